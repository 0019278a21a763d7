//! GitHub Actions workflow commands, which show as annotations on a pull request.

use super::{Report, ReportedFinding};
use crate::analysis::Severity;
use crate::cli::output::printable;

pub fn render(report: &Report) -> String {
    report.diagnostics.iter().map(command).collect()
}

fn command(entry: &ReportedFinding) -> String {
    let level = match entry.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let range = entry.range;
    // GitHub takes columns only within one line.
    let columns = if range.line == range.end_line {
        format!(",col={},endColumn={}", range.column, range.end_column)
    } else {
        String::new()
    };
    let file = data(&entry.path.from_root).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={},endLine={}{columns},title={}::{}\n",
        range.line,
        range.end_line,
        entry.rule,
        data(&entry.message_with_related())
    )
}

/// Escapes a command's data. A line break would let the user's text start a command of its own.
fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
