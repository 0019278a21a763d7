use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Report, ReportedFinding, summary};
use crate::analysis::Severity;
use crate::cli::output::{on_one_line, printable};

pub fn render(report: &Report) -> String {
    let printed: String = report.diagnostics.iter().map(|entry| render_entry(entry) + "\n\n").collect();
    printed + &summary::render(report)
}

fn render_entry(entry: &ReportedFinding) -> String {
    let level = match entry.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let path = on_one_line(&entry.path.typed);
    let group = Group::with_title(level.primary_title(printable(&entry.message)).id(entry.rule));
    let group = match &entry.excerpt {
        Some(excerpt) => {
            let snippet = Snippet::source(&excerpt.text).path(&path).line_start(entry.range.line);
            group.element(snippet.annotation(AnnotationKind::Primary.span(excerpt.span.into())))
        }
        None => group.element(Origin::path(&path).line(entry.range.line).char_column(entry.range.column)),
    };
    let fixes = entry.fixes.iter().map(|fix| {
        Level::HELP.with_name(if fix.safe { "safe fix" } else { "unsafe fix" }).message(printable(&fix.title))
    });
    let related = entry.related.iter().map(|related| {
        let file = related.path.as_ref().map(|path| format!("{}, ", on_one_line(&path.typed)));
        Level::NOTE.message(format!("{}line {}: {}", file.unwrap_or_default(), related.line, related.message))
    });
    Renderer::styled().render(&[group.elements(related).elements(fixes)])
}
