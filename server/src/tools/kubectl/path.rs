//! Parses kubectl's own JSONPath, which differs from RFC 9535.

use serde_json::Value;

use crate::model::jsonpath::{FilterOperator, Operand, Query, Segment, Selector, Test};
use crate::text::{Span, TextEdit};

pub struct PathMistake {
    pub span: Span,
    pub reason: &'static str,
    /// If this is set, kubectl accepts the path, but the path selects nothing.
    pub is_accepted: bool,
    pub correction: Option<TextEdit>,
}

impl PathMistake {
    pub fn rejected(span: Span, reason: &'static str) -> Self {
        Self { span, reason, is_accepted: false, correction: None }
    }

    pub fn misread(span: Span, reason: &'static str) -> Self {
        Self { is_accepted: true, ..Self::rejected(span, reason) }
    }

    /// Adds a correction that writes `text` in place of the mistake.
    pub fn write(self, text: impl Into<String>) -> Self {
        Self { correction: Some(TextEdit::replace(self.span, text)), ..self }
    }
}

/// The error is `None` for a form whose meaning to kubectl is not known.
pub type PathResult<T> = Result<T, Option<PathMistake>>;

pub fn member(name: &str) -> String {
    format!(".{}", name.replace('.', r"\."))
}

/// Parses the path at `span`, which excludes any braces. The path's first dot may be left out.
pub fn parse(text: &str, span: Span) -> PathResult<Query> {
    let lead = Span::new(span.start, span.end - text[span].trim_start_matches([' ', '$', '@']).len());
    if !lead.is_empty() {
        return Err(Some(
            PathMistake::misread(
                lead,
                "kubectl puts a dot before this character, so the path selects nothing",
            )
            .write(""),
        ));
    }
    if matches!(&text[span], "." | "..") {
        return Err(Some(PathMistake::rejected(span, "this path selects every node of the object")));
    }
    if text[span].starts_with('[') {
        return Err(Some(PathMistake::misread(span, "a path that starts with a bracket selects nothing")));
    }
    segments(text, span.trimmed(text), false)
}

fn segments(text: &str, span: Span, relative: bool) -> PathResult<Query> {
    let mut segments = Vec::new();
    let mut at = span.start;
    while at < span.end {
        let rest = &text[at..span.end];
        let dots = rest.len() - rest.trim_start_matches('.').len();
        let (selectors, end) = match &rest[dots..] {
            filter if dots == 0 && filter.starts_with("[?(") => filter_at(text, Span::new(at, span.end))?,
            index if dots == 0 && index.starts_with('[') => index_at(text, Span::new(at, span.end))?,
            _ if dots == 0 && at > span.start => return Err(None),
            _ => name_at(text, Span::new(at + dots, span.end), dots)?,
        };
        segments.push(Segment { descendant: dots > 1, selectors, span: Span::new(at, end) });
        at = end;
    }
    Ok(Query { relative, segments, span })
}

fn name_at(text: &str, rest: Span, dots: usize) -> PathResult<(Vec<Selector>, usize)> {
    let mut is_escaped = false;
    let length = text[rest].find(|letter| {
        let ends = !is_escaped && ".[],$@ ".contains(letter);
        is_escaped = !is_escaped && letter == '\\';
        ends
    });
    let span = Span::new(rest.start, length.map_or(rest.end, |length| rest.start + length));
    let selector = match &text[span] {
        "" if dots == 1 && (span.end == rest.end || text[rest].starts_with('[')) => {
            return Err(Some(
                PathMistake::misread(
                    Span::new(span.start - 1, span.start),
                    "a dot with no name after it selects nothing",
                )
                .write(""),
            ));
        }
        "" => return Err(None),
        "*" => Selector::Wildcard,
        name if name.contains("==") => {
            return Err(Some(PathMistake::misread(
                span,
                "`==` is read as part of the field's name. Put the value after the closing brace and a single `=`",
            )));
        }
        name if name.contains(['"', '\'', '(']) => {
            return Err(Some(PathMistake::misread(
                span,
                "quotes and parentheses are read as part of the field's name",
            )));
        }
        name => Selector::Name(name.replace('\\', ""), span),
    };
    Ok((vec![selector], span.end))
}

fn index_at(text: &str, rest: Span) -> PathResult<(Vec<Selector>, usize)> {
    let close = text[rest].find(']').ok_or_else(|| {
        PathMistake::rejected(Span::new(rest.start, rest.start + 1), "this `[` is not closed")
    })?;
    let (whole, inside) =
        (Span::new(rest.start, rest.start + close + 1), Span::new(rest.start + 1, rest.start + close));
    let key = text[inside].trim_matches(['"', '\'']);
    let is_key = key.len() + 2 == inside.len() && !key.contains(['"', '\'']);
    let selectors = match &text[inside] {
        "*" => vec![Selector::Wildcard],
        written if is_key && written.starts_with('"') => {
            return Err(Some(
                PathMistake::rejected(whole, "a key in brackets cannot have double quotes")
                    .write(member(key)),
            ));
        }
        _ if is_key && key.replace(r"\.", "").contains('.') => {
            return Err(Some(
                PathMistake::misread(whole, "a dot splits a key, even in brackets, unless it is escaped")
                    .write(member(key)),
            ));
        }
        _ if is_key => {
            vec![Selector::Name(key.replace('\\', ""), Span::new(inside.start + 1, inside.end - 1))]
        }
        filter if filter.starts_with('?') => {
            return Err(Some(
                PathMistake::rejected(inside, "a filter needs parentheses")
                    .write(format!("?({})", &filter[1..])),
            ));
        }
        union if union.contains('\'') => return Err(None),
        union => union.split(',').map(position).collect::<Option<_>>().ok_or_else(|| {
            PathMistake::rejected(inside, "brackets must hold an index, a slice or a filter")
        })?,
    };
    Ok((selectors, whole.end))
}

fn position(text: &str) -> Option<Selector> {
    let bound =
        |text: &str| if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) };
    Some(match text.split(':').map(bound).collect::<Option<Vec<_>>>()?[..] {
        [index] => Selector::Index(index.unwrap_or(0)),
        [start, end] => Selector::Slice { start, end, step: None },
        [start, end, step] => Selector::Slice { start, end, step },
        _ => return None,
    })
}

/// Returns the offset of the first `wanted` character that is outside quotes.
fn unquoted(text: &str, span: Span, wanted: &[char]) -> Option<usize> {
    let (mut quote, mut previous) = (None, ' ');
    let found = text[span].find(|letter| {
        match quote {
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            Some(open) if open == letter && previous != '\\' => quote = None,
            _ => {}
        }
        previous = letter;
        quote.is_none() && wanted.contains(&letter)
    });
    found.map(|at| span.start + at)
}

fn filter_at(text: &str, rest: Span) -> PathResult<(Vec<Selector>, usize)> {
    let start = rest.start + "[?(".len();
    let close = unquoted(text, Span::new(start, rest.end), &[')'])
        .filter(|close| text[close + 1..rest.end].starts_with(']'));
    let Some(close) = close else {
        let unclosed = PathMistake::rejected(rest, "this filter is not closed");
        return Err(Some(if text[rest].contains("\\\"") {
            unclosed.write(text[rest].replace("\\\"", "\""))
        } else {
            unclosed
        }));
    };
    let inside = Span::new(start, close);
    if let Some(at) = unquoted(text, inside, &['&', '|']) {
        return Err(Some(PathMistake::rejected(
            Span::new(at, at + 1),
            "a filter can have only one test, with no `&&` or `||`",
        )));
    }
    let test = match unquoted(text, inside, &['=', '<', '>', '!']) {
        None => Test::Holds(operand(text, inside)?),
        Some(at) => {
            let right = text[at..close].trim_start_matches(['=', '<', '>', '!']);
            let operator = match &text[at..close - right.len()] {
                "==" => FilterOperator::Equal,
                "<" => FilterOperator::Less,
                ">" => FilterOperator::Greater,
                _ => return Err(None),
            };
            let (left, right) = (Span::new(start, at), Span::new(close - right.len(), close));
            Test::Compare { left: operand(text, left)?, operator, right: operand(text, right)?, span: inside }
        }
    };
    Ok((vec![Selector::Filter(test, inside)], close + 2))
}

fn operand(text: &str, span: Span) -> PathResult<Operand> {
    let span = span.trimmed(text);
    let written = &text[span];
    let is_string = written.len() > 1
        && ['"', '\''].iter().any(|quote| written.starts_with(*quote) && written.ends_with(*quote));
    if is_string {
        let inside = Span::new(span.start + 1, span.end - 1);
        return Ok(Operand::Literal(text[inside].into(), inside));
    }
    if written.starts_with(['@', '.']) {
        return Ok(Operand::Path(segments(
            text,
            Span::new(span.start + usize::from(written.starts_with('@')), span.end),
            true,
        )?));
    }
    match serde_json::from_str(written) {
        Ok(literal @ (Value::Number(_) | Value::Bool(_))) => Ok(Operand::Literal(literal, span)),
        _ if written.starts_with(char::is_alphabetic) => {
            let meant = if text[..span.start].trim_end().ends_with('(') {
                format!("@.{written}")
            } else {
                format!("\"{written}\"")
            };
            Err(Some(PathMistake::rejected(span, "a bare word is neither a field nor a string. The shell removes quotes unless they stand inside other quotes").write(meant)))
        }
        _ => Err(None),
    }
}
