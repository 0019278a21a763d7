use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Report, ReportedFinding};
use crate::analysis::Severity;
use crate::cli::output::printable;

pub fn render(report: &Report) -> String {
    let mut printed: String = report.diagnostics.iter().map(|entry| render_entry(entry) + "\n\n").collect();
    printed.push_str(&summary(report));
    printed + "\n"
}

fn render_entry(entry: &ReportedFinding) -> String {
    let level = match entry.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let path = printable(&entry.path).replace('\n', " ");
    let group = Group::with_title(level.primary_title(printable(&entry.message)).id(entry.rule));
    let group = match &entry.excerpt {
        Some(excerpt) => {
            let snippet = Snippet::source(&excerpt.text).path(&path).line_start(entry.line);
            group.element(snippet.annotation(AnnotationKind::Primary.span(excerpt.span.into())))
        }
        None => group.element(Origin::path(&path).line(entry.line).char_column(entry.column)),
    };
    let fixes = entry.fixes.iter().map(|fix| {
        Level::HELP.with_name(if fix.safe { "safe fix" } else { "unsafe fix" }).message(printable(&fix.title))
    });
    let related = entry.related.iter().map(|related| {
        let file = related.path.as_ref().map(|path| format!("{}, ", printable(path).replace('\n', " ")));
        Level::NOTE.message(format!("{}line {}: {}", file.unwrap_or_default(), related.line, related.message))
    });
    Renderer::styled().render(&[group.elements(related).elements(fixes)])
}

fn summary(report: &Report) -> String {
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
        (fixable, "fixable with --fix"),
        (report.hidden, "more with --min-severity hint"),
    ] {
        if count > 0 {
            line += &format!(" {count} {note}.");
        }
    }
    line
}
