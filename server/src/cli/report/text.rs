use std::collections::HashMap;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::related::Related;
use super::{Report, ReportedFinding, summary};
use crate::analysis::Severity;
use crate::cli::output::{on_one_line, printable};

/// A finding that is repeated this often is explained once.
const MANY: usize = 5;

pub fn render(report: &Report) -> String {
    let mut alike = HashMap::<_, Vec<_>>::new();
    for entry in report.diagnostics.iter().filter(|entry| entry.related.is_empty()) {
        alike.entry((entry.rule, entry.severity, &entry.message)).or_default().push(entry);
    }
    let mut printed = String::new();
    for entry in &report.diagnostics {
        let all = alike.get(&(entry.rule, entry.severity, &entry.message));
        match all
            .filter(|all| all.len() >= MANY && entry.related.is_empty())
            .and_then(|all| all.split_first())
        {
            Some((first, others)) if std::ptr::eq(*first, entry) => {
                printed += &(render_entry(entry, others) + "\n\n")
            }
            Some(_) => {}
            None => printed += &(render_entry(entry, &[]) + "\n\n"),
        }
    }
    printed + &summary::render(report)
}

fn render_entry(entry: &ReportedFinding, repeats: &[&ReportedFinding]) -> String {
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
    let related = entry.related.iter().map(|related| render_related(related, entry));
    let repeats = repeats.iter().map(|other| {
        let place = format!("{}:{}:{}", on_one_line(&other.path.typed), other.range.line, other.range.column);
        Level::NOTE.with_name("also at").message(place)
    });
    Renderer::styled().render(&[group.elements(related).elements(fixes).elements(repeats)])
}

fn render_related<'a>(related: &'a Related, entry: &ReportedFinding) -> Element<'a> {
    let path = on_one_line(&related.path.as_ref().unwrap_or(&entry.path).typed);
    let (range, label) = (related.range, on_one_line(&related.message));
    let Some(excerpt) = &related.excerpt else {
        return Level::NOTE.message(format!("{path}:{}:{}: {label}", range.line, range.column)).into();
    };
    let snippet = Snippet::source(&excerpt.text).path(path).line_start(range.line);
    snippet.annotation(AnnotationKind::Context.span(excerpt.span.into()).label(label)).into()
}
