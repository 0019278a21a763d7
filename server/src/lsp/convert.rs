//! Between byte offsets in a file and the protocol's types.

use std::path::PathBuf;

use lsp_types as lsp;

use crate::ide::{Diagnostic, File};
use crate::rules::Severity;
use crate::text::{ColumnUnit, Position, Span, TextEdit};

/// `None` for an unsaved buffer, or any other scheme.
pub fn path(uri: &lsp::Uri) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}

pub fn position(position: lsp::Position) -> Position {
    Position { line: position.line as usize, column: position.character as usize }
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
        let Position { line, column } = self.file.position(offset, self.unit);
        lsp::Position::new(line as u32, column as u32)
    }

    pub fn range(self, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn edit(self, edit: TextEdit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.span), edit.text)
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let related =
            self.file.related(diagnostic).map(|(span, message)| lsp::DiagnosticRelatedInformation {
                location: lsp::Location::new(self.uri.clone(), self.range(span)),
                message: message.to_owned(),
            });
        lsp::Diagnostic {
            related_information: related.map(|related| vec![related]),
            range: self.range(diagnostic.span),
            severity: Some(match diagnostic.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                Severity::Info => lsp::DiagnosticSeverity::Information,
                Severity::Hint => lsp::DiagnosticSeverity::Hint,
            }),
            code: Some(lsp::Code::String(diagnostic.finding.rule.id.to_owned())),
            source: Some("iac-ls".to_owned()),
            message: diagnostic.finding.message.clone().into(),
            ..Default::default()
        }
    }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}
