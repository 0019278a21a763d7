//! GitLab's Code Quality report, which shows in a merge request.

use serde_json::{Value, json};

use super::{Report, ReportedFinding, fingerprint, json};
use crate::analysis::Severity;

pub fn render(report: &Report) -> String {
    json::render(&report.diagnostics.iter().zip(fingerprint::all(report)).map(issue).collect())
}

fn issue((entry, fingerprint): (&ReportedFinding, String)) -> Value {
    let severity = match entry.severity {
        Severity::Error => "critical",
        Severity::Warning => "major",
        Severity::Info => "minor",
        Severity::Hint => "info",
    };
    json!({
        "check_name": entry.rule,
        "description": entry.message_with_related(),
        "severity": severity,
        "fingerprint": fingerprint,
        "location": {
            "path": entry.path.from_root,
            "lines": {"begin": entry.range.line, "end": entry.range.end_line},
        },
    })
}
