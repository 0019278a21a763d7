//! These checks must hold for any text. The property tests and the fuzzer share them.

use super::{File, FixScope, SyntaxErrors, Trigger};
use crate::analysis::Severity;
use crate::listing;
use crate::text::{Span, apply_edits};
use crate::tools::TOOLBOX;

pub fn described(file: &File) -> Vec<(Span, String)> {
    file.diagnostics(SyntaxErrors::Report)
        .iter()
        .map(|found| (found.span, found.finding.message.clone()))
        .collect()
}

/// Asks for everything that an editor can, and checks that each answer fits the text.
pub fn exercise(file: &File, cursor: usize) {
    let text = file.text();
    let fits = |span: Span| assert!(text.get(span.start..span.end).is_some(), "{span:?} in {text:?}");
    for (span, _) in described(file) {
        fits(span);
    }
    for completion in file.completions(cursor, Trigger::Request).items {
        fits(completion.edit.span);
    }
    if let Some(hover) = file.hover(cursor) {
        fits(hover.span);
    }
    for hint in file.inlay_hints(Span::of(text), None) {
        fits(Span::at(hint.offset));
    }
    for action in file.quick_fixes(Span::at(cursor)).into_iter().chain(file.insertions(cursor, false)) {
        assert!(
            action.edits.iter().all(|own| apply_edits(text, &own.edits).is_some()),
            "{} in {text:?}",
            action.title
        );
    }
}

/// Asks for everything that `check` and `waits` print or write, and checks that each answer fits the text.
pub fn exercise_reports(file: &File) {
    let text = file.text();
    for span in file.secrets().iter().chain(file.hidden()) {
        assert!(text.get(span.start..span.end).is_some(), "{span:?} in {text:?}");
    }
    let diagnostics = file.diagnostics(SyntaxErrors::Report);
    for diagnostic in &diagnostics {
        file.signature(diagnostic);
        file.related(diagnostic);
    }
    for (_, edits) in file.proven_fixes(&diagnostics).concat() {
        if let Some(printed) = file.edits_without_secrets(&edits, &[file]) {
            assert_eq!(apply_edits(text, &printed), apply_edits(text, &edits), "{text:?}");
        }
    }
    file.with_ignores(Severity::Hint);
    for schedule in TOOLBOX.schedulers().filter_map(|tool| file.schedule_alone(tool.kind())) {
        listing::as_lines(&schedule, &|_| String::new());
        listing::as_mermaid(&[schedule], &|_| String::new());
    }
}

pub fn assert_fixes_converge(file: &File) {
    for scope in [FixScope::Safe, FixScope::Unsafe(Severity::Hint)] {
        if let Some((fixed, _)) = file.fix_all(scope) {
            assert!(fixed.fix_all(scope).is_none(), "{:?} keeps changing", file.text());
            assert!(fixed.error_count() <= file.error_count(), "{:?} got worse", file.text());
        }
    }
}

pub fn assert_skipping_hides_nothing(file: &File) {
    for part in &file.parts {
        let (parsed, shortcut) = (file.check(file.document(part)), file.checked(part));
        let counts = [&parsed, shortcut]
            .map(|checked| (checked.diagnostics.len(), checked.syntax_errors.len(), checked.ignores.len()));
        assert_eq!(counts[0], counts[1], "{:?}", file.text());
    }
}
