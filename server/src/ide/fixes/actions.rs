//! These code actions apply fixes and add ignore comments.

use crate::analysis::{Fix, Proposal};
use crate::ide::{Diagnostic, File, FixScope, SyntaxErrors};
use crate::source::FileEdit;
use crate::text::{Span, TextEdit, line_end, line_start};

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<FileEdit>,
}

pub enum ActionKind {
    Fix {
        diagnostic: Diagnostic,
        is_preferred: bool,
    },
    /// This action has no edits, because it changes the configuration.
    EnableProposal {
        diagnostic: Diagnostic,
        proposal: Proposal,
    },
    Insert,
    FixAll,
}

impl File {
    /// Returns the fixes and the ignore action of each diagnostic on the lines of `span`.
    pub fn quick_fixes(&self, span: Span) -> Vec<Action> {
        let lines = Span::new(line_start(self.text(), span.start), line_end(self.text(), span.end));
        let mut diagnostics = self.diagnostics(SyntaxErrors::Leave);
        diagnostics
            .retain(|diagnostic| diagnostic.span.start <= lines.end && lines.start <= diagnostic.span.end);
        // Proving a fix reads its document again, so a selection of the whole file gets only the first few.
        diagnostics.truncate(16);
        let all = if diagnostics.is_empty() { Vec::new() } else { self.diagnostics(SyntaxErrors::Report) };
        let mut actions = Vec::new();
        for (diagnostic, fixes) in diagnostics.iter().zip(self.proven_fixes(&diagnostics)) {
            let action = |title: String, edits, is_preferred| Action {
                title,
                edits: self.own_edits(edits),
                kind: ActionKind::Fix { diagnostic: diagnostic.clone(), is_preferred },
            };
            actions
                .extend(fixes.into_iter().map(|(fix, edits)| action(fix.title.clone(), edits, fix.is_safe)));
            actions.extend(self.actions_in_other_files(diagnostic));
            actions.extend(diagnostic.finding.fixes.iter().filter_map(|fix| {
                Some(Action {
                    edits: self.proven_migration(diagnostic, fix)?,
                    ..action(fix.title.clone(), Vec::new(), false)
                })
            }));
            actions.extend(diagnostic.finding.needs_proposal.map(|proposal| Action {
                title: format!("Turn on the `{}` proposal in iac-ls.toml", proposal.name()),
                kind: ActionKind::EnableProposal { diagnostic: diagnostic.clone(), proposal },
                edits: Vec::new(),
            }));
            let title = format!("Ignore `{}` here", diagnostic.finding.rule.id);
            actions.extend(self.ignore_edits(diagnostic, &all).map(|edits| action(title, edits, false)));
        }
        actions
    }

    pub fn actions_in_other_files(&self, diagnostic: &Diagnostic) -> Vec<Action> {
        let action = |(fix, edit): (&Fix, FileEdit)| Action {
            title: format!("{} in {}", fix.title, edit.file.name()),
            kind: ActionKind::Fix { diagnostic: diagnostic.clone(), is_preferred: fix.is_safe },
            edits: vec![edit],
        };
        self.fixes_in_other_files(std::slice::from_ref(diagnostic))
            .into_iter()
            .flatten()
            .map(action)
            .collect()
    }

    pub(in crate::ide) fn own_edits(&self, edits: Vec<TextEdit>) -> Vec<FileEdit> {
        vec![FileEdit { file: self.context().file.clone(), edits }]
    }

    pub fn fix_all_action(&self) -> Option<Action> {
        let (fixed, _) = self.fix_all(FixScope::Safe)?;
        let edits = self.own_edits(TextEdit::by_line(self.text(), fixed.text()));
        Some(Action { title: "Apply all safe iac-ls fixes".to_owned(), kind: ActionKind::FixAll, edits })
    }
}

#[cfg(test)]
mod tests;
