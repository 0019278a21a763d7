//! Fixes that change several files together.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Diagnostic, File, SyntaxErrors};
use crate::analysis::{Context, Fix, Severity};
use crate::source::FileEdit;
use crate::text::apply_edits;

impl File {
    /// Its edits, in each file's own layout. `None` unless no file gains an error by them, and the finding goes.
    pub fn proven_migration(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<Vec<FileEdit>> {
        let context = self.context();
        let (mut edited, mut texts) = (Vec::new(), Vec::<(PathBuf, Arc<str>)>::new());
        for FileEdit { file, edits } in Some(&fix.migration).filter(|all| !all.is_empty())? {
            let text = if *file == context.file {
                self.shared_text().clone()
            } else {
                context.sources.read(file.path()).ok()?
            };
            let before = self.neighbour(file, text)?;
            let edits = before.document(before.parts.first()?).syntax().keep_layout(edits.clone());
            texts.push((file.path().to_owned(), apply_edits(before.text(), &edits)?.into()));
            edited.push((before, FileEdit { file: file.clone(), edits }));
        }
        let own = (context.file.path().to_owned(), self.shared_text().clone());
        let sources = context.sources.with_texts(std::iter::once(own).chain(texts));
        let after = |before: &File| {
            let context = Context { sources: sources.clone(), history: None, ..before.context().clone() };
            Some(File::new(sources.read(context.file.path()).ok()?, context, None))
        };
        let count = |file: &File, counts: &dyn Fn(&Diagnostic) -> bool| {
            file.diagnostics(SyntaxErrors::Leave).iter().filter(|found| counts(found)).count()
        };
        let is_error = |found: &Diagnostic| found.finding.severity == Severity::Error;
        for (before, _) in &edited {
            let after = after(before)?;
            if after.error_count() > 0 || count(&after, &is_error) > count(before, &is_error) {
                return None;
            }
        }
        let is_same_rule = |found: &Diagnostic| found.finding.rule.id == diagnostic.finding.rule.id;
        (count(&after(self)?, &is_same_rule) < count(self, &is_same_rule))
            .then(|| edited.into_iter().map(|(_, edit)| edit).collect())
    }
}
