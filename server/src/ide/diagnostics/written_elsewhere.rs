//! This module handles findings on values that are written in another file.

use std::rc::Rc;

use super::ignore::Silencer;
use crate::analysis::{Finding, IGNORE_PREFIX};
use crate::ide::file::FilePart;
use crate::ide::{Diagnostic, File, ProjectFinding};
use crate::source::{FileId, FileSpan};
use crate::text::{Span, has_word, line_end};

/// One file finds this mistake in a value that another file holds.
#[derive(Clone)]
pub struct ImportedMistake {
    pub used_at: FileSpan,
    pub written_in: FileId,
    pub where_written: ProjectFinding,
}

impl File {
    /// Returns the other file that holds a diagnostic's value, and the diagnostic as it would stand there.
    pub(in crate::ide) fn where_written(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        let ImportedMistake { written_in, where_written, .. } = self.imported_mistake(diagnostic)?;
        let ProjectFinding { rule, severity, text, span, message, .. } = where_written;
        let file = self.other_file_with_text(&written_in, text)?;
        let mut there = Diagnostic::new(span, rule.finding(span, message).severity(severity), 0);
        file.configure(&mut there);
        Some((file, there))
    }

    /// Returns where the value of a diagnostic is written, if that is in another file.
    pub fn imported_place(&self, diagnostic: &Diagnostic) -> Option<FileSpan> {
        Some(self.locate(diagnostic.written().filter(|span| span.is_in_another_file())?)?.0)
    }

    pub fn imported_mistake(&self, diagnostic: &Diagnostic) -> Option<ImportedMistake> {
        let (FileSpan { file, span }, text) =
            self.locate(diagnostic.written().filter(|span| span.is_in_another_file())?)?;
        let Finding { rule, severity, message, .. } = &*diagnostic.finding;
        Some(ImportedMistake {
            used_at: FileSpan { file: self.context().file.clone(), span: diagnostic.span },
            written_in: file,
            where_written: ProjectFinding {
                fix: None,
                rule,
                severity: *severity,
                text,
                span,
                message: message.clone(),
                related: Vec::new(),
                is_repeated: false,
            },
        })
    }

    /// Returns whether the file that holds the value ignores the diagnostic, or has its rule turned off.
    pub(in crate::ide) fn is_settled_where_written(&self, diagnostic: &Diagnostic) -> bool {
        let Some((file, there)) = self.where_written(diagnostic) else { return false };
        let rule = there.finding.rule;
        (rule.is_about_value && file.context().configured_severity(rule.id) == Some(None))
            || (file.text().contains(IGNORE_PREFIX) && Silencer::new(&file).silences(&there))
    }

    /// Returns whether the line holds a string that other files may use, and so may alone find a mistake in.
    pub(in crate::ide) fn may_serve_other_files(&self, part: &FilePart, line: usize) -> bool {
        let document = self.document(part);
        let line = Span::new(line, line_end(self.text(), line).min(part.span.end)).within(part.span);
        let text = &document.source[line];
        let Some(quote) = text.find(['"', '\'', '`']).filter(|_| document.reading.other_files().is_some())
        else {
            return false;
        };
        has_word(text, "return")
            || document.reading.is_used_by_other_files(document, Span::at(line.start + quote))
    }
}
