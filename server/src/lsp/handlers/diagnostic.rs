use lsp_types::*;

use crate::lsp::server::Server;

pub fn diagnostic(server: &mut Server, params: DocumentDiagnosticParams) -> DocumentDiagnosticReport {
    let full = FullDocumentDiagnosticReport {
        result_id: None,
        items: server.diagnostics(&params.text_document.uri),
    };
    let report = RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: full,
    };
    report.into()
}
