//! Explains why a tool cannot run a CEL expression.

use std::sync::LazyLock;

use cel::parser::ParseError;
use regex::Regex;

use super::dialect::Dialect;
use crate::model::{CorrectedValue, WaitError};
use crate::text::{Span, TextEdit, apply_edits, code, either};

const OWN_FIELDS: [&str; 3] = ["status", "spec", "metadata"];
/// People take these names for the object from other tools.
const OBJECT_NAMES: [&str; 4] = ["object", "self", "obj", "dep"];

/// Matches a string, or else an operator. Only the operators of other languages are captured.
static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|//.*|(===|\band\b|\bor\b)|[=!<>]=|(=)"#)
        .expect("the pattern is tested")
});

/// Returns the first mistake in the grammar. The library's other errors may be about what only it lacks.
pub(super) fn in_syntax(text: &str, errors: &[ParseError]) -> Option<WaitError> {
    let first = errors.iter().find(|error| error.msg.starts_with("Syntax error"))?;
    let foreign = OPERATOR.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let respelled = |operator: regex::Match| {
        let meant = match operator.as_str() {
            "and" => "&&",
            "or" => "||",
            _ => "==",
        };
        TextEdit::replace(Span::new(operator.start(), operator.end()), meant)
    };
    let edits: Vec<_> = foreign.map(respelled).collect();
    let parses = |value: &String| cel::parser::Parser::new().parse(value).is_ok();
    if let (Some(edit), Some(value)) = (edits.first(), apply_edits(text, &edits).filter(parses)) {
        let reason = format!("CEL has no {}", code(&text[edit.span]));
        return Some(WaitError {
            span: edit.span,
            reason,
            corrected: Some(CorrectedValue { value, is_certain: true }),
        });
    }
    let (line, column) = (usize::try_from(first.pos.0 - 1).ok()?, usize::try_from(first.pos.1 - 1).ok()?);
    let start = text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
    let written = Span::of(text).trimmed(text);
    let (span, reason) = if start < written.end {
        (Span::new(start, written.end), "it is not valid CEL from here on")
    } else {
        (written, "the CEL expression is not finished")
    };
    Some(WaitError { span, reason: reason.to_owned(), corrected: None })
}

/// Returns the mistake in the first of the `strays`, which are the names that nothing declares.
pub(super) fn in_variables(text: &str, strays: &[Span], dialect: Dialect) -> Option<WaitError> {
    let correction = |&span: &Span| {
        let is_before_field = text[span.end..]
            .strip_prefix('.')
            .is_some_and(|rest| OWN_FIELDS.iter().any(|f| rest.starts_with(f)));
        match &text[span] {
            name if OBJECT_NAMES.contains(&name) && is_before_field => {
                Some(TextEdit::replace(Span::new(span.start, span.end + 1), dialect.prefix()))
            }
            name if OWN_FIELDS.contains(&name) && !dialect.variables.is_empty() => {
                Some(TextEdit::insert(span.start, dialect.prefix()))
            }
            _ => None,
        }
    };
    let is_flag = |span: &Span| matches!(&text[*span], "True" | "False");
    // Where the fields are the variables, only the schema can tell what else is wrong.
    let is_wrong =
        |span: &&Span| !dialect.variables.is_empty() || is_flag(span) || correction(span).is_some();
    let wrong: Vec<_> = strays.iter().filter(is_wrong).collect();
    let &&span = wrong.first()?;
    let name = code(&text[span]);
    let reason = match dialect.variables {
        _ if is_flag(&span) => format!(
            "{name} is no value in CEL. A condition's status needs quotes, and a boolean is in lower case"
        ),
        [] => format!("there is no variable {name}, since the object's fields are the variables"),
        variables => format!("there is no variable {name}, only {}", either(variables.iter().copied())),
    };
    let edits: Option<Vec<_>> = wrong.into_iter().map(correction).collect();
    let value = edits.and_then(|edits| apply_edits(text, &edits));
    let corrected = value.map(|value| CorrectedValue { value, is_certain: dialect.variables.len() == 1 });
    Some(WaitError { span, reason, corrected })
}
