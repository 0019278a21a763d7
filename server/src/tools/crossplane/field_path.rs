//! Parses crossplane-runtime's field paths, such as `a.b[0].c` and `a[x.y]`.

use crate::model::jsonpath::{Query, Segment, Selector};
use crate::model::{CorrectedValue, Expression, PathWait, Verdict, WaitError};
use crate::text::Span;

/// Parses a field path. An error holds the characters at fault, and the reason.
pub fn parse(text: &str) -> Result<Query, (Span, &'static str)> {
    let character = |at: usize| Span::new(at, at + 1);
    let mut segments = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let (selector, end) = match text.as_bytes()[at] {
            b']' => return Err((character(at), "this `]` closes nothing")),
            b'[' => {
                let close = at + text[at..].find(']').ok_or((character(at), "this `[` is not closed"))?;
                let inside = Span::new(at + 1, close);
                if inside.is_empty() || text[inside].contains('[') {
                    return Err((Span::new(at, close + 1), "brackets must hold one index or one key"));
                }
                let index = text[inside].parse::<u32>().ok().filter(|_| !text[inside].starts_with('+'));
                (index.map_or_else(|| name(text, inside), |index| Selector::Index(index.into())), close + 1)
            }
            first => {
                let start = at + usize::from(first == b'.');
                let end = text[start..].find(['.', '[', ']']).map_or(text.len(), |length| start + length);
                if first == b'.' && at == 0 {
                    return Err((character(at), "a field path cannot start with a dot"));
                }
                if start == end {
                    return Err((character(at), "a name must follow a dot"));
                }
                (name(text, Span::new(start, end)), end)
            }
        };
        segments.push(Segment { descendant: false, selectors: vec![selector], span: Span::new(at, end) });
        at = end;
    }
    Ok(Query { relative: false, segments, span: Span::of(text) })
}

/// Returns the selector for the name at `span`, without any quotes around the name.
fn name(text: &str, span: Span) -> Selector {
    let quotes = ['"', '\''];
    let start = span.end - text[span].trim_start_matches(quotes).len();
    let name = text[span].trim_matches(quotes);
    Selector::Name(name.to_owned(), Span::of(name).shifted(start))
}

/// Spells the step of a path that selects the field `name`.
pub fn member(name: &str) -> String {
    if name.contains('.') { format!("[{name}]") } else { format!(".{name}") }
}

pub fn verdict(text: &str) -> Verdict {
    let bare = text
        .trim_start_matches(['{', '$', '.'])
        .trim_end_matches(['}', '.'])
        .replace(".[", "[")
        .replace("..", ".");
    let error = |span, reason: &str| {
        let is_corrected = !bare.is_empty() && parse(&bare).is_ok_and(|query| misread_step(&query).is_none());
        let corrected =
            is_corrected.then(|| CorrectedValue { value: bare.clone(), is_certain: !text.contains("..") });
        WaitError { span, reason: reason.to_owned(), corrected }
    };
    let query = match parse(text) {
        Ok(query) if query.segments.is_empty() => return Verdict::Uncertain,
        Ok(query) => query,
        Err((span, reason)) => return Verdict::Rejected(error(span, reason)),
    };
    match misread_step(&query) {
        Some((span, reason)) => Verdict::Misread(error(span, reason)),
        None => Verdict::Sound(Expression::Path(PathWait {
            subject: query.span,
            braces: None,
            query: Some(query),
            value: None,
        })),
    }
}

/// Finds a step that is written as JSONPath, which Crossplane reads as the name of a field.
fn misread_step(query: &Query) -> Option<(Span, &'static str)> {
    query.segments.iter().enumerate().find_map(|(index, segment)| {
        let Selector::Name(name, _) = &segment.selectors[0] else { return None };
        let reason = match name.as_str() {
            "*" => "a readiness check has no wildcards, so `*` is read as a field name",
            filter if filter.starts_with('?') => {
                "a field path has no filters, so the filter is read as a field name. For a condition, use `MatchCondition`"
            }
            start if index == 0 && (start == "$" || start.starts_with('{')) => {
                "a field path is not JSONPath, so this step is read as a field name"
            }
            _ => return None,
        };
        Some((segment.span, reason))
    })
}
