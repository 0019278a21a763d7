//! Code actions: fixes, ignore comments, and annotations to insert.

use super::{Diagnostic, File, FixScope, SyntaxErrors, ignore, presets};
use crate::model::{Origin, Resource, annotation_path};
use crate::rules::{Proposal, Subject, unused_ignore};
use crate::runtime::annotation::{DeletionPolicy, Key, Operation};
use crate::text::{Span, TextEdit, line_end, line_start};

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<TextEdit>,
}

pub enum ActionKind {
    Fix { diagnostic: Diagnostic, is_preferred: bool },
    Insert,
    FixAll,
}

impl File {
    /// The fixes and the ignore action of each diagnostic on the lines of `span`.
    pub fn quick_fixes(&self, span: Span) -> Vec<Action> {
        let lines = Span::new(line_start(self.text(), span.start), line_end(self.text(), span.end));
        let mut diagnostics = self.diagnostics(SyntaxErrors::Leave);
        let count = diagnostics.len();
        diagnostics
            .retain(|diagnostic| diagnostic.span.start <= lines.end && lines.start <= diagnostic.span.end);
        // Proving a fix reads its document again, so a selection of the whole file gets only the first few.
        diagnostics.truncate(16);
        let mut actions = Vec::new();
        for diagnostic in &diagnostics {
            let action = |title: String, edits, is_preferred| Action {
                title,
                edits,
                kind: ActionKind::Fix { diagnostic: diagnostic.clone(), is_preferred },
            };
            for fix in &diagnostic.finding.fixes {
                actions.extend(
                    self.proven_fix(diagnostic, fix)
                        .map(|edits| action(fix.title.clone(), edits, fix.is_safe)),
                );
            }
            let title = format!("Ignore `{}` here", diagnostic.finding.rule.id);
            actions
                .extend(self.ignore_comment(diagnostic, count).map(|edit| action(title, vec![edit], false)));
        }
        actions
    }

    fn ignore_comment(&self, diagnostic: &Diagnostic, count_before: usize) -> Option<TextEdit> {
        let rule = Some(diagnostic.finding.rule).filter(|rule| rule.id != unused_ignore::RULE.id)?;
        let mut comments = self
            .views_at(diagnostic.span.start)
            .filter_map(|(view, offset)| ignore::comment_for(&view, offset, rule));
        comments.find(|edit| {
            let after = self.with_text(edit.applied_to(self.text()));
            after.diagnostics(SyntaxErrors::Leave).len() < count_before
                && after.fault_count() <= self.fault_count()
        })
    }

    pub fn fix_all_action(&self) -> Option<Action> {
        let (fixed, _) = self.fix_all(FixScope::Safe)?;
        let edits = TextEdit::by_line(self.text(), fixed.text());
        Some(Action { title: "Apply all safe iac-ls fixes".to_owned(), kind: ActionKind::FixAll, edits })
    }

    /// The annotations that the resource at `offset` could be given. With `near_header`, only when the offset is on
    /// its kind or metadata, so that an editor does not light a bulb on every line.
    pub fn insertions(&self, offset: usize, near_header: bool) -> Vec<Action> {
        let found = self.views_at(offset).find_map(|(view, offset)| {
            let holds_offset = |resource: &&Resource| {
                resource.origin != Origin::Loose
                    && resource.is_kubernetes()
                    && resource.extent.touches(offset)
            };
            let resource = view
                .document
                .resources
                .iter()
                .filter(holds_offset)
                .min_by_key(|resource| resource.extent.len())?;
            Some((view, resource, offset))
        });
        let (Some((view, resource, inner)), Some(piece)) = (found, self.piece_at(offset)) else {
            return Vec::new();
        };
        let source = &view.document.source;
        let on_kind = line_start(source, inner) == line_start(source, resource.kind_span.start);
        if near_header
            && !on_kind
            && !resource.body.lookup(&["metadata"]).entry().is_some_and(|entry| entry.span.touches(inner))
        {
            return Vec::new();
        }
        let subject = Subject::new(resource, self.context());
        let is_missing = |key| resource.body.all_at(&annotation_path(key)).is_empty();
        let offers = annotations_to_offer(&subject)
            .into_iter()
            .filter(|(_, key, _)| is_missing(*key) && !subject.is_too_new(*key));
        let actions = offers.filter_map(|(title, key, value)| {
            Some(Action {
                title,
                kind: ActionKind::Insert,
                edits: self.proven_edits(piece, &view, &[subject.put(key, &value)?])?,
            })
        });
        actions.collect()
    }
}

fn annotations_to_offer(subject: &Subject) -> Vec<(String, Key, String)> {
    let mut offers = Vec::new();
    let mut offer = |title: &str, key, value: &str| offers.push((title.to_owned(), key, value.to_owned()));
    if subject.resource.is_upjet() {
        let note = if subject.context.has(Proposal::UpjetTimeouts) { "" } else { " (proposal)" };
        for operation in Operation::ALL {
            offer(
                &format!("Set an upjet {} timeout{note}", operation.name()),
                Key::UpjetTimeout(operation),
                "30m",
            );
        }
    }
    if !subject.skips_readiness() {
        for wait in presets::ready_made(subject).into_iter().take(8) {
            offer(
                &format!("Wait for `{}` ({})", wait.expression, wait.means),
                Key::WaitFor,
                &wait.expression,
            );
        }
        if let Some((key, value)) = subject.readiness_skip() {
            offer("Skip the readiness wait only", key, value);
        }
    }
    offer("Skip all waits", Key::SkipAwait, "true");
    offer("Set a timeout", Key::TimeoutSeconds, "300");
    offer("Delete in the background", Key::DeletionPropagationPolicy, DeletionPolicy::Background.name());
    offers
}

#[cfg(test)]
mod tests;
