//! Fixes that change several files together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::{Diagnostic, File, SyntaxErrors};
use crate::analysis::{Context, Fix, Severity};
use crate::source::{FileEdit, FileId};
use crate::text::{Span, TextEdit, apply_edits};

/// Each proof reads the edited files again, so a file full of failing migrations must stop somewhere.
const MOST_PROOFS: usize = 64;

/// One fix, in each file's own layout.
struct Migration<'a> {
    /// Among those that were asked for.
    index: usize,
    diagnostic: &'a Diagnostic,
    fix: &'a Fix,
    edits: Vec<FileEdit>,
}

struct Prover<'a> {
    own: &'a File,
    /// The other files that are edited.
    others: HashMap<FileId, Rc<File>>,
}

impl File {
    /// Returns the edits of a migration, in each file's own layout. Returns `None` unless they change exactly the values
    /// that the fix names, no file gains an error by them, and the finding goes.
    pub fn proven_migration(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<Vec<FileEdit>> {
        self.proven_migrations(&[(diagnostic, fix)]).pop()?
    }

    /// Proves many migrations. Those that can be made together share a proof.
    pub fn proven_migrations(&self, fixes: &[(&Diagnostic, &Fix)]) -> Vec<Option<Vec<FileEdit>>> {
        let mut prover = Prover { own: self, others: HashMap::new() };
        let spelled = fixes.iter().enumerate().filter_map(|(index, &(diagnostic, fix))| {
            let edits = fix.migration.iter().map(|edit| prover.spell(edit)).collect::<Option<Vec<_>>>()?;
            (!edits.is_empty()).then_some(Migration { index, diagnostic, fix, edits })
        });
        let mut groups = vec![spelled.collect::<Vec<_>>()];
        let mut proven = vec![None; fixes.len()];
        for _ in 0..MOST_PROOFS {
            groups.retain(|group| !group.is_empty());
            let Some(group) = groups.pop() else { break };
            let mut combined = Combined::default();
            let (mut round, rest): (Vec<_>, Vec<_>) = group.into_iter().partition(|one| combined.add(one));
            groups.push(rest);
            if prover.holds(&combined).is_some() {
                for Migration { index, edits, .. } in round {
                    proven[index] = Some(edits);
                }
            } else if round.len() > 1 {
                groups.extend([round.split_off(round.len() / 2), round]);
            }
        }
        proven
    }
}

impl Prover<'_> {
    fn before(&self, file: &FileId) -> &File {
        self.others.get(file).map_or(self.own, |other| other)
    }

    fn spell(&mut self, FileEdit { file, edits }: &FileEdit) -> Option<FileEdit> {
        let context = self.own.context();
        if *file != context.file && !self.others.contains_key(file) {
            let text = context.sources.read(file.path()).ok()?;
            self.others.insert(file.clone(), self.own.neighbour(file, text)?);
        }
        let before = self.before(file);
        let edits = before.document(before.parts.first()?).syntax().keep_layout(edits.clone());
        Some(FileEdit { file: file.clone(), edits })
    }

    fn holds(&self, combined: &Combined) -> Option<()> {
        let own = self.own.context();
        let mut texts: Vec<(PathBuf, Arc<str>)> =
            vec![(own.file.path().to_owned(), self.own.shared_text().clone())];
        for (file, edits) in &combined.edits {
            let edits: Vec<_> = edits.values().flatten().cloned().collect();
            texts.push((file.path().to_owned(), apply_edits(self.before(file).text(), &edits)?.into()));
        }
        let sources = own.sources.with_texts(texts);
        for file in combined.edits.keys().filter(|file| **file != own.file).chain([&own.file]) {
            let before = self.before(file);
            let context = Context { sources: sources.clone(), history: None, ..before.context().clone() };
            let after = File::new(sources.read(file.path()).ok()?, context, None);
            let [old, new] = [before, &after].map(|file| file.diagnostics(SyntaxErrors::Leave));
            let errors = |all: &[Diagnostic]| {
                all.iter().filter(|found| found.finding.severity == Severity::Error).count()
            };
            let is_sound = || {
                after.error_count() == 0
                    && errors(&new) <= errors(&old)
                    && combined.changes_only_what_it_says(before, &after) == Some(true)
            };
            if combined.edits.contains_key(file) && !is_sound() {
                return None;
            }
            let of_rule =
                |all: &[Diagnostic], id| all.iter().filter(|found| found.finding.rule.id == id).count();
            let is_cleared = |(id, places): (&&'static str, &HashSet<Span>)| {
                of_rule(&new, *id) + places.len() <= of_rule(&old, *id)
            };
            if *file == own.file && !combined.cleared.iter().all(is_cleared) {
                return None;
            }
        }
        Some(())
    }
}

/// Migrations of different findings, whose edits are the same or lie apart.
#[derive(Default)]
struct Combined<'a> {
    /// By where they are. Only the insertions of one migration share a place.
    edits: HashMap<FileId, BTreeMap<Span, Vec<TextEdit>>>,
    fixes: Vec<&'a Fix>,
    /// By rule.
    cleared: HashMap<&'static str, HashSet<Span>>,
}

impl<'a> Combined<'a> {
    /// Returns false if the migration does not go with the others.
    fn add(&mut self, Migration { diagnostic, fix, edits: files, .. }: &Migration<'a>) -> bool {
        let by_place = |edits: &[TextEdit]| {
            let mut places = BTreeMap::<_, Vec<_>>::new();
            for edit in edits {
                places.entry(edit.span).or_default().push(edit.clone());
            }
            places
        };
        let files: Vec<_> = files.iter().map(|FileEdit { file, edits }| (file, by_place(edits))).collect();
        let fits = files.iter().all(|(file, places)| {
            let fit = |taken| places.iter().all(|(span, edits)| fits_among(taken, *span, edits));
            self.edits.get(file).is_none_or(fit)
        });
        if !fits || !self.cleared.entry(diagnostic.finding.rule.id).or_default().insert(diagnostic.span) {
            return false;
        }
        for (file, places) in files {
            self.edits.entry(file.clone()).or_default().extend(places);
        }
        self.fixes.push(fix);
        true
    }

    /// Whether `after` has the values of `before`, but for those that the fixes replace or add.
    fn changes_only_what_it_says(&self, before: &File, after: &File) -> Option<bool> {
        let id = &before.context().file;
        let values = |file: &File, replacements: &[TextEdit]| {
            file.document(file.parts.first()?).syntax().values_by_path(replacements)
        };
        let edits = self.fixes.iter().flat_map(|fix| &fix.migration).filter(|edit| edit.file == *id);
        let replacements: Vec<_> = edits.flat_map(|edit| edit.edits.clone()).collect();
        let additions: HashSet<_> =
            self.fixes.iter().flat_map(|fix| &fix.additions).filter(|added| added.file == *id).collect();
        let (mut expected, mut found) = (values(before, &replacements)?, values(after, &[])?);
        expected.extend(additions.into_iter().map(|added| added.value.clone()));
        expected.sort();
        found.sort();
        Some(expected == found)
    }
}

fn fits_among(taken: &BTreeMap<Span, Vec<TextEdit>>, place: Span, edits: &[TextEdit]) -> bool {
    if let Some(same) = taken.get(&place) {
        return same == edits;
    }
    let before = taken.range(..place).next_back().is_none_or(|(span, _)| span.end <= place.start);
    before && taken.range(place..).next().is_none_or(|(span, _)| place.end <= span.start)
}
