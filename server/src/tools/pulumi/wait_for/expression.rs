//! Parses one `condition=` or `jsonpath=` expression, or says why the provider rejects it.

use super::error::{Correction, ExpressionError};
use super::{WaitParser, legacy, list, split};
use crate::model::jsonpath::{self, FilterOperator, Query, Selector, Test};
use crate::model::{CONDITION, Expression, JSONPATH, PathWait};
use crate::text::{Span, code, nearest};

pub fn parse(text: &str, parser: WaitParser) -> Result<Expression, ExpressionError> {
    if let Some(rest) = text.strip_prefix(CONDITION) {
        let separator = rest.find('=').map(|at| CONDITION.len() + at);
        return Ok(Expression::Condition {
            name: Span::new(CONDITION.len(), separator.unwrap_or(text.len())),
            status: separator.map(|at| Span::new(at + 1, text.len())),
        });
    }
    if !text.starts_with(JSONPATH) {
        return Err(missing_prefix(text));
    }
    path_wait(text, parser).map(Expression::Path)
}

fn path_wait(text: &str, parser: WaitParser) -> Result<PathWait, ExpressionError> {
    let separators = split::separators(text, JSONPATH.len(), parser);
    let subject = Span::new(JSONPATH.len(), separators.first().copied().unwrap_or(text.len()));
    let value = separators.first().map(|at| Span::new(at + 1, text.len()));
    if parser != WaitParser::Balanced
        && let Some(error) = split_inside_path(text, subject)
    {
        return Err(error);
    }
    if let [first, second, ..] = separators[..] {
        return Err(too_many_parts(text, first, second));
    }
    if let Some(value) = value {
        check_value(text, value, parser)?;
    }
    let written = &text[subject];
    if written.starts_with('\'') && written.ends_with('\'') {
        let error = ExpressionError::new(
            subject,
            "the quotes around the path are only for a shell, and Pulumi does not remove them",
        );
        return Err(error.certainly(subject, written.trim_matches('\'')));
    }
    let Some(braces) = split::braces(text, subject, parser) else {
        return if parser == WaitParser::Legacy && !written.contains('{') {
            Ok(PathWait { subject, braces: None, query: None, value })
        } else {
            Err(missing_braces(text, subject))
        };
    };
    let query = match jsonpath::parse(text, Span::new(braces.start + 1, braces.end - 1).trimmed(text)) {
        Ok(query) if parser == WaitParser::Legacy => Some(legacy::check(text, query)?),
        Ok(query) => Some(query),
        Err(_) if text[braces].starts_with("{{") => return Err(doubled_braces(text, subject)),
        Err(_) if parser == WaitParser::Legacy => None,
        Err(error) => return Err(path_error(text, braces, error)),
    };
    Ok(PathWait { subject, braces: Some(braces), query, value })
}

fn check_value(text: &str, value: Span, parser: WaitParser) -> Result<(), ExpressionError> {
    let separator = Span::new(value.start - 1, value.start);
    if value.is_empty() {
        return Err(ExpressionError::new(separator, "a value must follow `=`").likely(separator, ""));
    }
    if parser == WaitParser::Balanced && text[value].starts_with('{') {
        return Err(ExpressionError::new(value, "the value must be a literal, not another path"));
    }
    Ok(())
}

fn path_error(text: &str, braces: Span, error: jsonpath::PathError) -> ExpressionError {
    let inside = &text[error.span.start.min(braces.end - 1)..braces.end - 1];
    let error = ExpressionError {
        span: error.span,
        reason: error.reason,
        correction: error.respelling.map(Correction::Certain),
    };
    match inside.strip_prefix('=') {
        // Only the first match is compared with a value, and that is what `[]` meant.
        _ if &text[error.span] == "[]" && braces.end < text.len() => {
            let span = error.span;
            error.certainly(span, "[0]")
        }
        Some(value)
            if error.correction.is_none() && braces.end == text.len() && !value.contains([']', '=']) =>
        {
            ExpressionError::new(error.span, "the value goes after the closing brace")
                .certainly(Span::new(error.span.start, braces.end), format!("}}={value}"))
        }
        _ => error,
    }
}

/// Finds a single `=` inside the braces, which cuts the path in two before 4.34.
fn split_inside_path(text: &str, subject: Span) -> Option<ExpressionError> {
    let braces = split::braces(text, Span::new(subject.start, text.len()), WaitParser::Balanced)?;
    let is_cut = braces.start < subject.end && subject.end < braces.end;
    if !is_cut || text[subject].contains('}') {
        return None;
    }
    let query = match path_wait(text, WaitParser::Balanced) {
        Ok(wait) => wait.query,
        Err(error) => return Some(error),
    };
    let start = subject.end - usize::from(text[subject].ends_with(['!', '<', '>']));
    let span = Span::new(start, subject.end + 1);
    let error = ExpressionError::new(
        span,
        format!("before pulumi-kubernetes 4.34, the expression is cut in two at {}", code(&text[span])),
    );
    let inequality = query.iter().flat_map(Query::selectors).find_map(|selector| match selector {
        Selector::Filter(test, _) => inequality_around(test, span),
        _ => None,
    });
    Some(match inequality {
        Some(whole) => error.certainly(
            whole,
            format!("!({}=={})", &text[whole.start..span.start], &text[span.end..whole.end]),
        ),
        None => error,
    })
}

fn inequality_around(test: &Test, operator: Span) -> Option<Span> {
    match test {
        Test::Any(tests) | Test::All(tests) => {
            tests.iter().find_map(|test| inequality_around(test, operator))
        }
        Test::Not(test) | Test::Group(test) => inequality_around(test, operator),
        Test::Compare { left, operator: FilterOperator::NotEqual, right, span } if span.covers(operator) => {
            let holds_operator = |operand: &jsonpath::Operand| match operand {
                jsonpath::Operand::Literal(_, span) => span.covers(operator),
                jsonpath::Operand::Path(query) => query.span.covers(operator),
                jsonpath::Operand::Call(..) => true,
            };
            (!holds_operator(left) && !holds_operator(right)).then_some(*span)
        }
        _ => None,
    }
}

fn too_many_parts(text: &str, first: usize, second: usize) -> ExpressionError {
    if let Some(error) = list::joined_expressions(text) {
        return error;
    }
    if second == first + 1 {
        let doubled = Span::new(first, second + 1);
        return ExpressionError::new(doubled, "the value must follow a single `=`").certainly(doubled, "=");
    }
    ExpressionError::new(
        Span::new(second, second + 1),
        "a value cannot contain `=`; compare inside a filter instead",
    )
}

fn doubled_braces(text: &str, subject: Span) -> ExpressionError {
    let error = ExpressionError::new(subject, "the path must stand in a single pair of braces");
    match text[subject].strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) {
        Some(path) => error.certainly(subject, format!("{{{path}}}")),
        None => error,
    }
}

pub(super) fn missing_braces(text: &str, subject: Span) -> ExpressionError {
    let written = &text[subject];
    if written.trim().is_empty() {
        return ExpressionError::new(
            Span::of(text),
            "a path in braces must follow, as in `jsonpath={.status.phase}`",
        );
    }
    // A value may follow the path, since an unclosed brace hides its `=`.
    let path_end = written.rfind(']').unwrap_or(0);
    let end = written[path_end..].find('=').map_or(subject.end, |at| subject.start + path_end + at);
    let path = Span::new(subject.start, end);
    if written.contains('{') && written.contains('}') {
        return ExpressionError::new(subject, "a brace or a quote in the path is never closed");
    }
    let reason = if written.contains('{') {
        "the brace before the path is never closed"
    } else {
        "the path must stand in braces"
    };
    ExpressionError::new(path, reason)
        .certainly(path, format!("{{{}}}", text[path].trim().trim_matches(['{', '}'])))
}

fn missing_prefix(text: &str) -> ExpressionError {
    let whole = Span::of(text);
    let reason = "an expression must start with exactly `jsonpath=` or `condition=`";
    let trimmed = text.trim();
    if trimmed.starts_with('[') {
        return list::malformed(text);
    }
    let unwrapped = ["--for=", "--for ", "for="]
        .iter()
        .find_map(|flag| trimmed.strip_prefix(flag))
        .or_else(|| list::unquoted(trimmed))
        .unwrap_or(trimmed);
    if unwrapped != text {
        let lead = text.find(unwrapped).filter(|&lead| lead > 0 && text.ends_with(unwrapped));
        return ExpressionError::new(lead.map_or(whole, |lead| Span::new(0, lead)), reason)
            .certainly(whole, unwrapped);
    }
    if text.starts_with(['{', '.', '$']) {
        return ExpressionError::new(whole, reason).certainly(Span::at(0), JSONPATH);
    }
    let word = Span::new(0, text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len()));
    if let Some(prefix) = nearest(&text[word], ["condition", "jsonpath"]) {
        let rest = text[word.end..].trim_start().trim_start_matches(['=', ':']).trim_start();
        let written = Span::new(0, text.len() - rest.len());
        return ExpressionError::new(written, reason).certainly(written, format!("{prefix}="));
    }
    let is_condition_name =
        text.starts_with(char::is_uppercase) && (word == whole || text[word.end..].starts_with('='));
    if is_condition_name && !matches!(&text[word], "True" | "False") {
        ExpressionError::new(whole, reason).likely(Span::at(0), CONDITION)
    } else {
        ExpressionError::new(whole, reason)
    }
}
