//! Parses the value of `--for`.

use super::path::{self, PathMistake, PathResult};
use crate::model::{CONDITION, Expression, JSONPATH, PathWait};
use crate::text::{Span, TextEdit, nearest};

pub const EVENTS: [&str; 2] = ["delete", "create"];

/// Parses a `--for` value. Returns `Ok(None)` for `delete` and `create`, which are events and have no expression.
pub fn parse(text: &str) -> PathResult<Option<Expression>> {
    if EVENTS.iter().any(|event| event.eq_ignore_ascii_case(text)) {
        Ok(None)
    } else if text.starts_with(CONDITION) {
        condition(text).map(Some)
    } else if text.starts_with(JSONPATH) {
        jsonpath(text).map(Some)
    } else {
        let mistake = PathMistake::rejected(
            Span::of(text),
            "`--for` takes `condition=…`, `jsonpath=…`, `delete` or `create`",
        );
        Err(Some(match intended(text) {
            Some(meant) => mistake.write(meant),
            None => mistake,
        }))
    }
}

fn intended(text: &str) -> Option<String> {
    let text = text.trim_matches([' ', '"', '\'']);
    if text.starts_with('{') {
        return Some(format!("{JSONPATH}{text}"));
    }
    match text.split_once(['=', ':']) {
        Some((form, rest)) => nearest(form, ["condition", "jsonpath"]).map(|form| format!("{form}={rest}")),
        None if text.is_empty() || nearest(text, ["condition", "jsonpath"]).is_some() => None,
        None => Some(match text.to_lowercase().as_str() {
            "deleted" | "deletion" => "delete".to_owned(),
            "created" | "creation" | "exists" => "create".to_owned(),
            other => nearest(other, EVENTS).map_or_else(|| format!("{CONDITION}{text}"), str::to_owned),
        }),
    }
}

fn condition(text: &str) -> PathResult<Expression> {
    let rest = Span::new(CONDITION.len(), text.len());
    let name = Span::new(rest.start, text[rest].find('=').map_or(rest.end, |at| rest.start + at));
    let status = (name.end < rest.end).then(|| Span::new(name.end + 1, rest.end));
    let bare = text[name].trim_matches([' ', '"', '\'']);
    let mistake = match (&text[name], status.map(|status| &text[status])) {
        ("", _) => PathMistake::misread(Span::of(text), "no condition has an empty type"),
        (event, None) if EVENTS.iter().any(|known| known.eq_ignore_ascii_case(event)) => {
            PathMistake::misread(Span::of(text), "`delete` and `create` are events, not conditions")
                .write(event.to_lowercase())
        }
        (written, _) if written.contains([',', '|']) => PathMistake::misread(
            name,
            "all of this is read as one condition type. kubectl has no list of conditions, and no \"or\"",
        ),
        (written, _) if written.ends_with('!') => PathMistake::misread(
            Span::new(name.end - 1, rest.end.min(name.end + 1)),
            "kubectl has no `!=`, so the `!` becomes part of the condition type",
        ),
        (written, _) if written != bare => {
            PathMistake::misread(name, "quotes and spaces become part of the condition type").write(bare)
        }
        (_, Some("")) => {
            PathMistake::misread(Span::new(name.end, rest.end), "no condition has an empty status").write("")
        }
        (_, Some(value)) if value.starts_with('=') => PathMistake::misread(
            Span::new(name.end, name.end + 2),
            "the second `=` becomes part of the status",
        )
        .write("="),
        _ => return Ok(Expression::Condition { name, status }),
    };
    Err(Some(mistake))
}

fn jsonpath(text: &str) -> PathResult<Expression> {
    let rest = Span::new(JSONPATH.len(), text.len());
    let separators = separators(text, rest);
    let subject = Span::new(rest.start, separators.first().copied().unwrap_or(rest.end));
    let is_split_inside = text[subject].matches('[').count() > text[subject].matches(']').count();
    if let Some(&at) = separators.first().filter(|_| is_split_inside && !text[rest].contains("[?@")) {
        let mistake = PathMistake::rejected(
            Span::new(at, at + 1),
            "kubectl splits the wait at each single `=`, so a filter can use only `==`, `<` and `>`",
        );
        if text[at..].contains(']') {
            return Err(Some(if text[..at].ends_with(['!', '<', '>']) || text[at + 1..].starts_with('~') {
                mistake
            } else {
                mistake.write("==")
            }));
        }
    }
    if let Some(&at) = separators.get(1) {
        return Err(Some(PathMistake::rejected(Span::new(at, at + 1), "the value cannot hold a single `=`")));
    }
    let value = separators.first().map(|at| value_in(text, Span::new(at + 1, rest.end))).transpose()?;
    let (braces, inside) = braces(text, subject)?;
    Ok(Expression::Path(PathWait { subject, braces, query: Some(path::parse(text, inside)?), value }))
}

/// Returns the offset of each `=` that is not half of `==`.
fn separators(text: &str, span: Span) -> Vec<usize> {
    let singles = text[span].replace("==", "  ");
    singles.match_indices('=').map(|(at, _)| span.start + at).collect()
}

fn value_in(text: &str, span: Span) -> PathResult<Span> {
    let start = span.end - text[span].trim_start_matches(['"', '\'']).len();
    let value = Span::of(text[span].trim_matches(['"', '\''])).shifted(start);
    if value.is_empty() {
        return Err(Some(PathMistake::rejected(
            Span::new(span.start - 1, span.end),
            "a value must follow the `=`",
        )));
    }
    if text[value].starts_with("{.") {
        return Err(Some(PathMistake::misread(
            value,
            "the value is compared as plain text, not read as a path",
        )));
    }
    Ok(value.trimmed(text))
}

/// Returns the span of the braces, if there are any, and the span of the path.
fn braces(text: &str, subject: Span) -> PathResult<(Option<Span>, Span)> {
    let written = &text[subject];
    let inside = written.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    if let Some(path) =
        Some(inside.unwrap_or(written)).filter(|path| !path.is_empty() && !path.contains(['{', '}']))
    {
        return Ok((
            inside.map(|_| subject),
            Span::of(path).shifted(subject.start + usize::from(inside.is_some())),
        ));
    }
    let mistake = PathMistake::rejected(
        subject,
        "the path must stand in one pair of braces, with nothing outside them but `=` and a value",
    );
    if let Some(value) = text[subject.end..].strip_suffix('}').filter(|_| written.starts_with('{')) {
        let closed_sooner =
            TextEdit::replace(Span::new(subject.start, text.len()), format!("{written}}}{value}"));
        return Err(Some(PathMistake { correction: Some(closed_sooner), ..mistake }));
    }
    let bare = written.trim_matches([' ', '"', '\'']);
    let path = bare.trim_matches(['{', '}']);
    let correction = match bare.split_once("}==") {
        Some((path, value)) => Some(format!("{path}}}={value}")),
        None if !path.is_empty() && !path.contains(['{', '}']) => Some(format!("{{{path}}}")),
        None => None,
    };
    Err(Some(PathMistake { correction: correction.map(|text| TextEdit::replace(subject, text)), ..mistake }))
}
