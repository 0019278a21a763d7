//! Turning abstract fixes into text edits, and proving each one before it is offered or applied.

use std::collections::HashMap;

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

impl File {
    /// The fixes of a diagnostic that this language can spell. Quick, but not yet proven.
    pub fn available_fixes<'a>(&self, diagnostic: &'a Diagnostic) -> Vec<&'a Fix> {
        let Some(piece) = self.piece_at(diagnostic.span.start) else { return Vec::new() };
        let view = &self.views(piece)[diagnostic.view];
        diagnostic.finding.fixes.iter().filter(|fix| view.spell(&fix.edits).is_some()).collect()
    }

    pub(super) fn proven_fix(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<Vec<TextEdit>> {
        let piece = self.piece_at(diagnostic.span.start)?;
        self.proven(piece, &self.views(piece)[diagnostic.view], &fix.edits, Some(&diagnostic.finding))
    }

    /// Spells `edits`, then reads the result back: it must parse as well as before, hold the values that were
    /// written, and lose the finding that it `clears`.
    pub(super) fn proven(
        &self,
        piece: &Piece,
        view: &View,
        edits: &[Edit],
        clears: Option<&Finding>,
    ) -> Option<Vec<TextEdit>> {
        let spelled = view.spell(edits)?;
        let within_piece = spelled.iter().map(|edit| {
            let span =
                Span::new(edit.span.start.checked_sub(piece.span.start)?, edit.span.end - piece.span.start);
            Some(TextEdit::replace(span, &*edit.text))
        });
        let before = self.document(piece);
        let after =
            before.syntax.reread(&apply_edits(&before.source, &within_piece.collect::<Option<Vec<_>>>()?)?);
        let clears = clears.filter(|finding| finding.rule.check.is_some()).is_none_or(|finding| {
            let count = |checked: &Checked| {
                checked.diagnostics.iter().filter(|one| one.finding.message == finding.message).count()
            };
            count(&self.check(&after)) < count(self.checked(piece))
        });
        let reads_back = edits.iter().filter_map(Edit::written_value).all(|value| holds(&after, value));
        (clears && reads_back && faults(&after) <= faults(before)).then_some(spelled)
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
        let mut batch: Vec<Vec<TextEdit>> = Vec::new();
        let mut reached = None;
        for diagnostic in &diagnostics {
            let allows_unsafe = matches!(scope, FixScope::Unsafe(least) if diagnostic.severity >= least);
            let mut allowed = diagnostic.finding.fixes.iter().filter(|fix| fix.is_safe || allows_unsafe);
            let Some(edits) = allowed.find_map(|fix| self.proven_fix(diagnostic, fix)) else { continue };
            // Fixes that touch wait for the next pass.
            if edits.iter().all(|edit| Some(edit.span.start) > reached) {
                reached = edits.iter().map(|edit| edit.span.end).max();
                batch.push(edits);
            }
        }
        // Each fix is proven alone. Should they clash, go on one at a time.
        [batch.len(), 1].into_iter().find_map(|count| {
            let next = self
                .with_text(apply_edits(self.text(), &batch.get(..count).filter(|_| count > 0)?.concat())?);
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

fn holds(document: &Document, value: &Literal) -> bool {
    let mut is_found = false;
    for resource in View::all(document, 0).iter().flat_map(|view| &view.document.resources) {
        for root in [&resource.body, &resource.inputs, &resource.options] {
            root.visit_entries(&mut |_, entry| {
                is_found |= entry.value.alternatives().iter().any(|node| value.is(node));
            });
        }
    }
    is_found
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
