//! Chooses fixes, and applies them in bulk.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::halving::passing_groups;
use super::proof::SpelledEdits;
use crate::analysis::{Fix, Severity};
use crate::ide::file::FilePart;
use crate::ide::{Diagnostic, File, SyntaxErrors};
use crate::source::FileEdit;
use crate::text::{TextEdit, apply_edits};

/// Says which fixes to apply in bulk.
#[derive(Clone, Copy)]
pub enum FixScope {
    Safe,
    /// Takes the safe fixes, and the first unsafe fix of each finding of at least this severity.
    Unsafe(Severity),
}

impl FixScope {
    pub fn takes(self, diagnostic: &Diagnostic, fix: &Fix) -> bool {
        diagnostic.is_selected
            && (fix.is_safe || matches!(self, Self::Unsafe(least) if diagnostic.severity >= least))
    }
}

/// A fix that was applied.
#[derive(Clone)]
pub struct MadeFix {
    pub title: String,
    pub is_safe: bool,
}

impl From<&Fix> for MadeFix {
    fn from(fix: &Fix) -> Self {
        Self { title: fix.title.clone(), is_safe: fix.is_safe }
    }
}

/// A fix that its language can spell.
struct SpelledFix<'a> {
    /// The index of the fix's diagnostic.
    diagnostic: usize,
    fix: &'a Fix,
    change: SpelledEdits<'a>,
}

impl File {
    /// Returns each diagnostic's proven fixes that edit another file.
    pub fn fixes_in_other_files<'a>(&self, diagnostics: &'a [Diagnostic]) -> Vec<Vec<(&'a Fix, FileEdit)>> {
        // Every use of a value must want its fix, so one proof serves them all.
        let (mut indexes, mut distinct) = (HashMap::new(), Vec::new());
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.written().is_some()) {
            for fix in &diagnostic.finding.fixes {
                if *indexes.entry((diagnostic.written(), &fix.title)).or_insert(distinct.len())
                    == distinct.len()
                {
                    distinct.push((diagnostic, fix));
                }
            }
        }
        let proven = self.prove_in_other_files(&distinct);
        let fixes_of = |diagnostic: &'a Diagnostic| {
            let edit = |fix: &Fix| proven[*indexes.get(&(diagnostic.written(), &fix.title))?].clone();
            diagnostic.finding.fixes.iter().filter_map(|fix| Some((fix, edit(fix)?))).collect()
        };
        diagnostics.iter().map(fixes_of).collect()
    }

    /// Returns each diagnostic's proven fixes in this file, with their edits.
    pub fn proven_fixes<'a>(&self, diagnostics: &'a [Diagnostic]) -> Vec<Vec<(&'a Fix, Vec<TextEdit>)>> {
        let mut all = vec![Vec::new(); diagnostics.len()];
        for (_, candidates) in self.proven_by_part(diagnostics, |_, _| true) {
            for SpelledFix { diagnostic, fix, change } in candidates {
                all[diagnostic].push((fix, change.spelled));
            }
        }
        all
    }

    /// Returns the titles of the fixes that can be spelled, but fail their proof.
    #[cfg(test)]
    pub fn disproven_fixes(&self, diagnostic: &Diagnostic) -> Vec<String> {
        let part = self.part_at(diagnostic.span.start).unwrap();
        let fails = |fix: &&Fix| {
            self.fixing_change(part, diagnostic, fix).is_some_and(|change| !self.holds(part, &[&change]))
        };
        diagnostic.finding.fixes.iter().filter(fails).map(|fix| fix.title.clone()).collect()
    }

    fn fixing_change<'a>(
        &self,
        part: &FilePart,
        diagnostic: &Diagnostic,
        fix: &'a Fix,
    ) -> Option<SpelledEdits<'a>> {
        fix.migration.is_none().then_some(())?;
        let user = diagnostic.followed.as_ref().map_or(diagnostic.span, |followed| followed.uses[0]);
        let change = self.change(part, diagnostic.view, fix, user, true)?;
        Some(SpelledEdits { clears: Some((diagnostic.finding.rule, diagnostic.span)), ..change })
    }

    fn proven_by_part<'a>(
        &self,
        diagnostics: &'a [Diagnostic],
        is_wanted: impl Fn(&Diagnostic, &Fix) -> bool,
    ) -> impl Iterator<Item = (FilePart, Vec<SpelledFix<'a>>)> {
        let mut groups: Vec<(&FilePart, Vec<(usize, &Fix)>)> = Vec::new();
        for (index, diagnostic) in diagnostics.iter().enumerate() {
            let Some(part) = self.part_at(diagnostic.span.start) else { continue };
            for fix in diagnostic.finding.fixes.iter().filter(|fix| is_wanted(diagnostic, fix)) {
                match groups.last_mut() {
                    Some((last, fixes)) if last.span == part.span => fixes.push((index, fix)),
                    _ => groups.push((part, vec![(index, fix)])),
                }
            }
        }
        groups.into_iter().map(move |(part, fixes)| {
            let part = self.temporary_part(part);
            let spelled = fixes.into_iter().filter_map(|(index, fix)| {
                let change = self.fixing_change(&part, &diagnostics[index], fix)?;
                Some(SpelledFix { diagnostic: index, fix, change })
            });
            let proven = self.proven(&part, spelled.collect());
            (part, proven)
        })
    }

    /// Returns the candidates that are proven. Each round proves fixes that can be made together.
    fn proven<'a>(&self, part: &FilePart, candidates: Vec<SpelledFix<'a>>) -> Vec<SpelledFix<'a>> {
        let mut is_proven = vec![false; candidates.len()];
        let mut pending: Vec<_> = (0..candidates.len()).collect();
        while !pending.is_empty() {
            let round = compatible(&candidates, &pending);
            for &index in
                passing_groups(&round, |group| self.hold_together(part, &candidates, group)).flatten()
            {
                is_proven[index] = true;
            }
            pending.retain(|index| round.binary_search(index).is_err());
        }
        candidates
            .into_iter()
            .zip(is_proven)
            .filter(|(_, is_proven)| *is_proven)
            .map(|(candidate, _)| candidate)
            .collect()
    }

    fn hold_together(&self, part: &FilePart, candidates: &[SpelledFix], chosen: &[usize]) -> bool {
        self.holds(part, &Vec::from_iter(chosen.iter().map(|&index| &candidates[index].change)))
    }

    /// Applies fixes until none is left. Returns the new file, and the fixes that were applied.
    pub fn fix_all(&self, scope: FixScope) -> Option<(File, Vec<MadeFix>)> {
        const MOST_PASSES: usize = 20;
        let (mut file, mut made) = self.fix_once(scope)?;
        for _ in 1..MOST_PASSES {
            let Some((next, more)) = file.fix_once(scope) else { break };
            file = next;
            made.extend(more);
        }
        Some((file, made))
    }

    fn fix_once(&self, scope: FixScope) -> Option<(File, Vec<MadeFix>)> {
        let diagnostics = self.diagnostics(SyntaxErrors::Leave);
        let is_wanted = |diagnostic: &Diagnostic, fix: &Fix| scope.takes(diagnostic, fix);
        let (mut edits, mut made) = (Vec::new(), Vec::new());
        for (part, mut candidates) in self.proven_by_part(&diagnostics, is_wanted) {
            candidates.dedup_by_key(|candidate| candidate.diagnostic);
            let all: Vec<_> = (0..candidates.len()).collect();
            let chosen = compatible(&candidates, &all);
            // Fixes that were proven apart may still clash. The fixes that are left out wait for the next pass.
            let holds = |group: &[usize]| group.len() == 1 || self.hold_together(&part, &candidates, group);
            for &index in passing_groups(&chosen, holds).next().unwrap_or_default() {
                let SpelledFix { fix, change, .. } = &candidates[index];
                made.push(MadeFix::from(*fix));
                edits.extend_from_slice(&change.spelled);
            }
        }
        let fixed = self.with_text(apply_edits(self.text(), &edits)?);
        (!made.is_empty() && fixed.error_count() <= self.error_count()).then_some((fixed, made))
    }

    pub(in crate::ide) fn error_count(&self) -> usize {
        self.parts.iter().map(|part| self.checked(part).errors).sum()
    }
}

/// Chooses the `pending` candidates that can be made together: their diagnostics differ, and their edits do not touch.
fn compatible(candidates: &[SpelledFix], pending: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    let mut diagnostics = HashSet::new();
    // The end of each chosen edit, by its start.
    let mut taken = BTreeMap::<usize, usize>::new();
    for &index in pending {
        let SpelledFix { diagnostic, change, .. } = &candidates[index];
        let is_touched = |edit: &TextEdit| {
            taken.range(..=edit.span.end).next_back().is_some_and(|(_, &end)| end >= edit.span.start)
        };
        if change.spelled.iter().any(is_touched) || !diagnostics.insert(*diagnostic) {
            continue;
        }
        for TextEdit { span, .. } in &change.spelled {
            let end = taken.entry(span.start).or_default();
            *end = span.end.max(*end);
        }
        chosen.push(index);
    }
    chosen
}
