//! Turning abstract fixes into text edits, and proving each one before it is offered or applied.

use std::collections::{HashMap, HashSet};

use super::diagnostics::Checked;
use super::file::Piece;
use super::{Diagnostic, File, SyntaxErrors};
use crate::model::{Edit, Literal, Resource};
use crate::readers::{Document, View};
use crate::rules::{Finding, Fix, Severity};
use crate::text::{Span, TextEdit, apply_edits};

/// Which fixes to apply in bulk.
#[derive(Clone, Copy)]
pub enum FixScope {
    Safe,
    /// Also the first unsafe fix of each finding of at least this severity.
    Unsafe(Severity),
}

/// Edits that are spelled, and what they must bring about.
struct Change<'a> {
    edits: &'a [Edit],
    spelled: Vec<TextEdit>,
    clears: Option<&'a Finding>,
}

impl File {
    /// The fixes of a diagnostic that this language can spell. Quick, but not yet proven.
    pub fn available_fixes<'a>(&self, diagnostic: &'a Diagnostic) -> Vec<&'a Fix> {
        diagnostic.finding.fixes.iter().filter(|fix| self.change(diagnostic, fix).is_some()).collect()
    }

    fn change<'a>(&self, diagnostic: &'a Diagnostic, fix: &'a Fix) -> Option<Change<'a>> {
        let spelled = self.views(self.piece_at(diagnostic.span.start)?)[diagnostic.view].spell(&fix.edits)?;
        Some(Change { edits: &fix.edits, spelled, clears: Some(&diagnostic.finding) })
    }

    pub(super) fn proven_fix(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<Vec<TextEdit>> {
        self.proven_change(self.piece_at(diagnostic.span.start)?, self.change(diagnostic, fix)?)
    }

    pub(super) fn proven_edits(&self, piece: &Piece, view: &View, edits: &[Edit]) -> Option<Vec<TextEdit>> {
        self.proven_change(piece, Change { edits, spelled: view.spell(edits)?, clears: None })
    }

    fn proven_change(&self, piece: &Piece, change: Change) -> Option<Vec<TextEdit>> {
        self.prove(piece, std::slice::from_ref(&change)).map(|()| change.spelled)
    }

    /// Reads the result back: it must parse as well as before, hold the values that were written, and lose the
    /// findings that were fixed.
    fn prove(&self, piece: &Piece, changes: &[Change]) -> Option<()> {
        let within_piece = changes.iter().flat_map(|change| &change.spelled).map(|edit| {
            let span =
                Span::new(edit.span.start.checked_sub(piece.span.start)?, edit.span.end - piece.span.start);
            Some(TextEdit::replace(span, &*edit.text))
        });
        let before = self.document(piece);
        let after =
            before.syntax.reread(&apply_edits(&before.source, &within_piece.collect::<Option<Vec<_>>>()?)?);
        let values = values_in(&after);
        let mut written = changes.iter().flat_map(|change| change.edits).filter_map(Edit::written_value);
        let is_sound = faults(&after) <= faults(before) && written.all(|value| values.contains(value));
        let fixed = tally(
            changes.iter().filter_map(|change| change.clears).filter(|finding| finding.rule.check.is_some()),
        );
        (is_sound && (fixed.is_empty() || loses(self.checked(piece), &self.check(&after), &fixed)))
            .then_some(())
    }

    /// Those of `changes` that hold. They are proven together where possible, as each proof reads the document.
    fn sound<'c, 'a>(&self, piece: &Piece, changes: &'c [Change<'a>]) -> Vec<&'c Change<'a>> {
        match changes.len() {
            0 => Vec::new(),
            _ if self.prove(piece, changes).is_some() => changes.iter().collect(),
            1 => Vec::new(),
            count => changes.chunks(count.div_ceil(2)).flat_map(|half| self.sound(piece, half)).collect(),
        }
    }

    /// Applies fixes until none is left. Gives the new file and how many were applied.
    pub fn fix_all(&self, scope: FixScope) -> Option<(File, usize)> {
        const MOST_PASSES: usize = 20;
        let (mut file, mut applied) = self.fix_once(scope)?;
        for _ in 1..MOST_PASSES {
            let Some((next, more)) = file.fix_once(scope) else { break };
            (file, applied) = (next, applied + more);
        }
        Some((file, applied))
    }

    fn fix_once(&self, scope: FixScope) -> Option<(File, usize)> {
        let diagnostics = self.diagnostics(SyntaxErrors::Leave);
        let piece_of = |diagnostic: &Diagnostic| self.piece_at(diagnostic.span.start);
        let mut batch = Vec::new();
        for group in diagnostics
            .chunk_by(|a, b| piece_of(a).map(|piece| piece.span) == piece_of(b).map(|piece| piece.span))
        {
            let changes: Vec<_> = group
                .iter()
                .filter_map(|diagnostic| {
                    let allows_unsafe =
                        matches!(scope, FixScope::Unsafe(least) if diagnostic.severity >= least);
                    let mut allowed =
                        diagnostic.finding.fixes.iter().filter(|fix| fix.is_safe || allows_unsafe);
                    allowed.find_map(|fix| self.change(diagnostic, fix))
                })
                .collect();
            let mut reached = None;
            for change in piece_of(&group[0]).map(|piece| self.sound(piece, &changes)).unwrap_or_default() {
                // Fixes that touch wait for the next pass.
                if change.spelled.iter().all(|edit| Some(edit.span.start) > reached) {
                    reached = change.spelled.iter().map(|edit| edit.span.end).max();
                    batch.push(change.spelled.clone());
                }
            }
        }
        // Fixes that were proven apart may still clash. Then go on one at a time.
        [batch.len(), 1].into_iter().find_map(|count| {
            let edits: Vec<_> = batch.get(..count).filter(|_| count > 0)?.concat();
            let next = self.with_text(apply_edits(self.text(), &edits)?);
            (next.fault_count() <= self.fault_count()).then_some((next, count))
        })
    }

    pub(super) fn fault_count(&self) -> usize {
        self.pieces.iter().map(|piece| self.checked(piece).faults).sum()
    }
}

fn faults(document: &Document) -> usize {
    View::all(document, 0).iter().map(|view| view.document.faults.len()).sum()
}

fn values_in(document: &Document) -> HashSet<Literal> {
    let mut values = HashSet::new();
    for resource in View::all(document, 0).iter().flat_map(|view| &view.document.resources) {
        for root in [&resource.body, &resource.inputs, &resource.options] {
            root.visit_entries(&mut |_, entry| {
                values.extend(entry.value.alternatives().iter().filter_map(Literal::of))
            });
        }
    }
    values
}

/// How often each message stands among `findings`.
fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    findings.for_each(|finding| *counts.entry(&*finding.message).or_default() += 1);
    counts
}

fn loses(before: &Checked, after: &Checked, fixed: &HashMap<&str, usize>) -> bool {
    let [before, after] =
        [before, after].map(|checked| tally(checked.diagnostics.iter().map(|one| &*one.finding)));
    fixed
        .iter()
        .all(|(message, count)| Some(&(after.get(message).unwrap_or(&0) + count)) <= before.get(message))
}

/// A value that several resources share may be changed only if each of them calls for that change.
pub(super) fn drop_fixes_that_others_do_not_want(findings: &mut [Finding], document: &Document) {
    let changed_value = |fix: &Fix| {
        fix.edits
            .iter()
            .find_map(|edit| if let Edit::Set { node, .. } = edit { Some(node.span) } else { None })
    };
    let mut wanted = HashMap::<_, usize>::new();
    for fix in findings.iter().flat_map(|finding| &finding.fixes).filter(|fix| !fix.is_safe) {
        *wanted.entry((changed_value(fix), fix.title.clone())).or_default() += 1;
    }
    if wanted.is_empty() {
        return;
    }
    let mut users = HashMap::<_, usize>::new();
    for value in
        document.resources.iter().flat_map(Resource::annotations).flat_map(|entry| entry.value.alternatives())
    {
        *users.entry(Some(value.span)).or_default() += 1;
    }
    for finding in findings {
        finding.fixes.retain(|fix| {
            fix.is_safe
                || users.get(&changed_value(fix)) <= wanted.get(&(changed_value(fix), fix.title.clone()))
        });
    }
}
