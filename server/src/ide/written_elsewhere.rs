//! Findings on values that are written in another file.

use std::rc::Rc;

use super::diagnostic::USED_HERE;
use super::file::FilePart;
use super::ignore::Silencer;
use super::{Diagnostic, File};
use crate::analysis::Finding;
use crate::source::FileSpan;
use crate::text::{Span, has_word, line_end};

impl File {
    /// The other file in which a diagnostic's value is written, and the diagnostic as it would stand there.
    fn where_written(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        let (FileSpan { file, span }, text) =
            self.locate(diagnostic.written().filter(|span| span.is_in_another_file())?)?;
        let finding =
            Finding { span, fixes: Vec::new(), related: Vec::new(), ..Finding::clone(&diagnostic.finding) }
                .related_in(FileSpan { file: self.context().file.clone(), span: diagnostic.span }, USED_HERE);
        let (file, mut there) = (self.other_file_with_text(&file, text)?, Diagnostic::new(span, finding, 0));
        file.configure(&mut there);
        Some((file, there))
    }

    /// The same, for a mistake in the value itself, which belongs there if that file is being checked.
    pub fn home_of(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        diagnostic.finding.rule.is_about_value.then(|| self.where_written(diagnostic))?
    }

    /// Whether that file reports it by itself, ignores it, or has its rule turned off.
    pub(super) fn is_settled_where_written(&self, diagnostic: &Diagnostic) -> bool {
        let Some((file, there)) = self.where_written(diagnostic) else { return false };
        file.parts.iter().any(|part| file.checked(part).count(there.span, there.finding.rule) > 0)
            || Silencer::new(&file).silences(&there)
            || (there.finding.rule.is_about_value
                && file.context().configured_severity(there.finding.rule.id) == Some(None))
    }

    /// Whether the line holds a string that other files may use, and so may alone find a mistake in.
    pub(super) fn may_serve_other_files(&self, part: &FilePart, line: usize) -> bool {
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
