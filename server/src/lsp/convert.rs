//! Conversions between byte offsets in a file and the protocol's types.

use std::path::PathBuf;

use lsp_types as lsp;

use crate::analysis::Severity;
use crate::ide::{Diagnostic, File};
use crate::source::{FileId, FileSpan};
use crate::text::{ColumnUnit, Position, Span, TextEdit, markdown};

/// Returns the path of a `file:` URI. An unsaved buffer has another scheme, and so no path.
pub fn path(uri: &lsp::Uri) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}

pub fn position(position: lsp::Position) -> Position {
    Position { line: position.line as usize, column: position.character as usize }
}

fn lsp_position(position: Position) -> lsp::Position {
    lsp::Position::new(position.line as u32, position.column as u32)
}

/// A file, with the unit that the client counts columns in.
#[derive(Clone, Copy)]
pub struct Positioned<'a> {
    pub uri: &'a lsp::Uri,
    pub file: &'a File,
    pub unit: ColumnUnit,
}

impl Positioned<'_> {
    pub fn offset(self, at: lsp::Position) -> usize {
        self.file.offset(position(at), self.unit)
    }

    pub fn span(self, range: lsp::Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }

    pub fn position(self, offset: usize) -> lsp::Position {
        lsp_position(self.file.position(offset, self.unit))
    }

    pub fn range(self, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn edit(self, edit: TextEdit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.text)
    }

    /// Returns the URI of this file or another file, and the ranges of `spans` in that file.
    pub fn locate(self, file: &FileId, spans: &[Span]) -> Option<(lsp::Uri, Vec<lsp::Range>)> {
        let is_own = *file == self.file.context().file;
        let uri = if is_own { self.uri.clone() } else { lsp::Uri::from_file_path(file.path()).ok()? };
        let range = |&span: &Span| {
            let [start, end] = self.file.positions(&FileSpan { file: file.clone(), span }, self.unit)?;
            Some(lsp::Range::new(lsp_position(start), lsp_position(end)))
        };
        Some((uri, spans.iter().map(range).collect::<Option<_>>()?))
    }

    fn related_information(self, diagnostic: &Diagnostic) -> Vec<lsp::DiagnosticRelatedInformation> {
        let convert = |(place, message): (FileSpan, &str)| {
            let (uri, ranges) = self.locate(&place.file, &[place.span])?;
            let location = lsp::Location::new(uri, ranges[0]);
            Some(lsp::DiagnosticRelatedInformation { location, message: message.to_owned() })
        };
        self.file.related(diagnostic).into_iter().filter_map(convert).collect()
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let related = self.related_information(diagnostic);
        lsp::Diagnostic {
            related_information: (!related.is_empty()).then_some(related),
            range: self.range(diagnostic.span),
            severity: Some(match diagnostic.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Info => lsp::DiagnosticSeverity::Information,
                Severity::Hint => lsp::DiagnosticSeverity::Hint,
            }),
            code: Some(lsp::Code::String(diagnostic.finding.rule.id.to_owned())),
            source: Some("iac-ls".to_owned()),
            data: diagnostic.is_repeated.then(|| serde_json::json!({"isRepeated": true})),
            message: diagnostic.finding.message.clone().into(),
            ..Default::default()
        }
    }
}

pub fn markup(text: String, shows_markdown: bool) -> lsp::MarkupContent {
    if shows_markdown {
        return lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: text };
    }
    lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: markdown::to_plain_text(&text) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_span_in_another_file_is_counted_in_its_buffer() {
        let file = Fixture::named("a.tf", "").file();
        let other = FileId::new(&std::env::temp_dir().join("b.tf"));
        file.context().sources.open_buffer(other.path(), "\n😀ab".into());
        let open = Positioned { uri: &"untitled:a".parse().unwrap(), file: &file, unit: ColumnUnit::Utf16 };
        let (uri, ranges) = open.locate(&other, &[Span::new(5, 7)]).unwrap();
        assert_eq!(path(&uri).unwrap(), other.path());
        assert_eq!(ranges, [lsp::Range::new(lsp::Position::new(1, 2), lsp::Position::new(1, 4))]);
    }
}
