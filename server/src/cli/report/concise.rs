//! One line for each finding, as compilers print them.

use super::{Report, ReportedFinding, summary};
use crate::cli::output::on_one_line;

pub fn render(report: &Report) -> String {
    let lines: String = report.diagnostics.iter().map(|entry| line(entry) + "\n").collect();
    lines + &summary::render(report)
}

pub fn line(entry: &ReportedFinding) -> String {
    let ReportedFinding { path, range, severity, rule, message, .. } = entry;
    let related: String = entry.related_lines(|path| &path.typed).map(|line| format!(" [{line}]")).collect();
    let start = format!("{}:{}:{}", path.typed, range.line, range.column);
    on_one_line(&format!("{start}: {severity}[{rule}] {message}{related}"))
}
