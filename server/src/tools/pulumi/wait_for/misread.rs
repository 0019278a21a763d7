//! Finds expressions that the provider parses, but reads differently from how they were meant.

use super::error::{Correction, ExpressionError};
use super::{WaitParser, expression, list};
use crate::model::jsonpath::{Selector, string_literal};
use crate::model::{CONDITION, Expression, PathWait};
use crate::text::{Span, code};

const HANGS: &str = "so Pulumi waits until the timeout";

pub fn find(text: &str, expression: &Expression, parser: WaitParser) -> Option<ExpressionError> {
    match expression {
        Expression::Condition { name, status } => condition(text, *name, *status),
        Expression::Path(wait) => path(text, wait, parser),
        Expression::Cel(_) => None,
    }
}

fn condition(text: &str, name: Span, status: Option<Span>) -> Option<ExpressionError> {
    if let Some(error) = list::joined_expressions(text).or_else(|| comma_joined_names(text, name)) {
        return Some(ExpressionError { reason: format!("{}, {HANGS}", error.reason), ..error });
    }
    if text[name].trim().is_empty() {
        return Some(ExpressionError::new(Span::of(text), format!("no condition type is given, {HANGS}")));
    }
    if let Some(error) = wrong_separator(text, name, status) {
        return Some(error);
    }
    let last = status.map_or((name, "condition type"), |status| (status, "status"));
    wrapped(text, name, "condition type")
        .or_else(|| wrapped(text, status?, "status"))
        .or_else(|| stray_brace(text, last.0, last.1))
}

/// Finds a mistake between a condition's type and its status, such as `!=`, `==` or `:`.
fn wrong_separator(text: &str, name: Span, status: Option<Span>) -> Option<ExpressionError> {
    let error = |span, reason: &str| ExpressionError::new(span, format!("{reason}, {HANGS}"));
    let Some(status) = status else {
        let is_status = |word: &str| ["true", "false", "unknown"].contains(&&*word.trim().to_lowercase());
        let (before, _) = text[name].split_once(':').filter(|(_, after)| is_status(after))?;
        let colon = Span::new(0, 1).shifted(name.start + before.len());
        return Some(error(colon, "only `=` separates the type from the status").likely(colon, "="));
    };
    if text[name].ends_with('!') {
        let operator = Span::new(name.end - 1, status.start);
        let error = error(operator, "the `!` becomes part of the condition type");
        let rest = Span::new(operator.start, text.len());
        return Some(match text[status].to_lowercase().as_str() {
            "true" => error.likely(rest, "=False"),
            "false" => error.likely(rest, "=True"),
            _ => error,
        });
    }
    if text[status].trim().is_empty() {
        let after_name = Span::new(name.end, text.len());
        return Some(error(after_name, "the status is empty").likely(after_name, ""));
    }
    text[status].starts_with('=').then(|| {
        let doubled = Span::new(name.end, status.start + 1);
        error(doubled, "the second `=` becomes part of the status").likely(doubled, "=")
    })
}

fn comma_joined_names(text: &str, name: Span) -> Option<ExpressionError> {
    let rest = &text[name.start..];
    let parts = rest.split(',').map(str::trim).filter(|part| !part.is_empty());
    rest.contains(',').then(|| ExpressionError {
        correction: Some(Correction::Separate(parts.map(|part| format!("{CONDITION}{part}")).collect())),
        ..ExpressionError::new(Span::new(name.start, text.len()), "a comma does not separate conditions")
    })
}

/// Finds quotes or white space around a word that is compared exactly.
fn wrapped(text: &str, span: Span, role: &str) -> Option<ExpressionError> {
    let written = &text[span];
    let bare = list::unquoted(written.trim()).unwrap_or(written.trim());
    let extra = match written {
        _ if bare == written => return None,
        _ if bare != written.trim() => "the quotes are",
        _ if written.ends_with('\n') => "the final line break is",
        _ => "the white space is",
    };
    let error = ExpressionError::new(span, format!("{extra} part of the {role}, {HANGS}"));
    Some(if bare.is_empty() { error } else { error.likely(span, bare) })
}

/// Finds a `}` that closes nothing, with any other closing brackets beside it.
fn stray_brace(text: &str, span: Span, role: &str) -> Option<ExpressionError> {
    let (before, after) = text[span].split_once('}').filter(|(before, _)| !before.contains('{'))?;
    let kept = if before.contains(['(', '[']) { before } else { before.trim_end_matches([')', ']']) };
    let stray =
        Span::new(span.start + kept.len(), span.end - after.trim_start_matches([')', ']', '}']).len());
    let error = ExpressionError::new(
        stray,
        format!("the stray {} is part of the {role}, {HANGS}", code(&text[stray])),
    );
    Some(if stray == span { error } else { error.likely(stray, "") })
}

fn path(text: &str, wait: &PathWait, parser: WaitParser) -> Option<ExpressionError> {
    let Some(braces) = wait.braces else {
        let reason = "without braces, the path is read as plain text, so the wait ends at once".to_owned();
        return Some(ExpressionError { reason, ..expression::missing_braces(text, wait.subject) });
    };
    if let Some(error) = after_path(text, wait, braces) {
        return Some(error);
    }
    if parser == WaitParser::Legacy
        && let Some(error) = dotted_name_in_brackets(wait)
    {
        return Some(error);
    }
    let value = wait.value?;
    if text[value].starts_with('{') && text[value].ends_with('}') {
        return Some(ExpressionError::new(
            value,
            format!("the value is compared as text, not read as a path, {HANGS}"),
        ));
    }
    let Some(error) = wrapped(text, value, "value") else { return stray_brace(text, value, "value") };
    Some(match error.correction {
        // Drop the space before the `=` along with the one after it.
        Some(Correction::Likely(edit)) if text[braces.end..wait.subject.end].trim().is_empty() => {
            ExpressionError::new(error.span, error.reason)
                .likely(Span::new(braces.end, value.end), format!("={}", edit.text))
        }
        _ => error,
    })
}

/// Finds text between the closing brace and the value, which every parser drops.
fn after_path(text: &str, wait: &PathWait, braces: Span) -> Option<ExpressionError> {
    let dropped = Span::new(braces.end, wait.subject.end).trimmed(text);
    let rest = Span::new(braces.end, text.len());
    match (&text[dropped], wait.value) {
        ("" | "\"" | "'", _) => None,
        (operator @ ("!" | "<" | ">"), Some(value)) => {
            let meaning = if operator == "!" { ", which is the opposite" } else { " exactly" };
            let reason = format!(
                "the `{operator}` is dropped, so Pulumi waits for {}{meaning}",
                code(text[value].trim())
            );
            let error = ExpressionError::new(Span::new(dropped.start, value.start), reason);
            Some(as_filter(error, text, wait, &format!("{operator}="), text[value].trim()))
        }
        (written, Some(_)) => {
            Some(ExpressionError::new(dropped, format!("{} after the path is dropped", code(written))))
        }
        (written, None) => {
            let reason = format!("{} is dropped, so the wait ends as soon as the path exists", code(written));
            let error = ExpressionError::new(dropped, reason);
            Some(if let Some(value) = written.strip_prefix("==").or_else(|| written.strip_prefix(':')) {
                error.likely(rest, format!("={}", value.trim()))
            } else if written.starts_with(['<', '>']) {
                as_filter(error, text, wait, &written[..1], written[1..].trim())
            } else {
                error
            })
        }
    }
}

/// Adds a correction that makes the comparison in a filter, since only a filter has operators other than `=`. A filter
/// on the root can test any single field.
fn as_filter(
    error: ExpressionError,
    text: &str,
    wait: &PathWait,
    operator: &str,
    value: &str,
) -> ExpressionError {
    let Some(query) = wait.query.as_ref().filter(|query| query.is_singular()) else { return error };
    let field = format!("${}", text[query.span].trim_start_matches('$'));
    let is_bare = value.parse::<i64>().is_ok() || matches!(value, "true" | "false");
    let value =
        if is_bare { value.to_owned() } else { string_literal(list::unquoted(value).unwrap_or(value)) };
    // `!=` alone would also hold while the field is still missing.
    let exists = if operator == "!=" { format!("{field} && ") } else { String::new() };
    error.likely(
        Span::new(wait.subject.start, text.len()),
        format!("{{$[?({exists}{field}{operator}{value})]}}"),
    )
}

pub(super) fn dotted_name_in_brackets(wait: &PathWait) -> Option<ExpressionError> {
    wait.query.as_ref()?.segments.iter().find_map(|segment| match &segment.selectors[..] {
        [Selector::Name(name, span)] if name.contains('.') && !name.contains('\\') => {
            let error = ExpressionError::new(
                *span,
                format!("before pulumi-kubernetes 4.24, the dots split this name even in brackets, {HANGS}"),
            );
            let descend = if segment.descendant { "." } else { "" };
            Some(error.likely(segment.span, format!("{descend}{}", WaitParser::Legacy.member(name))))
        }
        _ => None,
    })
}
