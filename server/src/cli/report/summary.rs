//! The last line of the formats that people read.

use super::Report;
use crate::analysis::Severity;

pub fn render(report: &Report) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let counts = [Severity::Error, Severity::Warning, Severity::Info, Severity::Hint].into_iter().filter_map(
        |severity| {
            let count = report.diagnostics.iter().filter(|entry| entry.severity == severity).count();
            (count > 0).then(|| counted(count, &severity.to_string()))
        },
    );
    let counts = Some(counts.collect::<Vec<_>>().join(", ")).filter(|counts| !counts.is_empty());
    let mut line = format!(
        "Checked {}: {}.",
        counted(report.files_checked, "file"),
        counts.as_deref().unwrap_or("no problems")
    );
    let fixable = report.diagnostics.iter().filter(|entry| entry.fixes.iter().any(|fix| fix.safe)).count();
    for (count, note) in [
        (report.fixed, "fixed"),
        (report.ignored, "now ignored"),
        (fixable, "fixable with --fix"),
        (report.hidden, "more with --min-severity hint"),
    ] {
        if count > 0 {
            line += &format!(" {count} {note}.");
        }
    }
    line + "\n"
}
