//! The path to a field: an HCL traversal in `kubernetes_manifest`, and names between dots in `kubectl_manifest`.

use super::blocks::Provider;
use crate::model::jsonpath::{Query, Segment, Selector};
use crate::model::{CorrectedValue, Expression, PathWait, Verdict, WaitError};
use crate::text::Span;

enum KeyError {
    /// The key is wrong at this span, for this reason.
    Wrong(Span, &'static str),
    /// The provider's reading of the key is not known.
    Uncertain,
}

pub fn verdict(provider: Provider, text: &str) -> Verdict {
    match parse(provider, text) {
        Ok(query) => Verdict::Sound(Expression::Path(PathWait {
            subject: query.span,
            braces: None,
            query: Some(query),
            value: None,
        })),
        Err(KeyError::Wrong(span, reason)) => Verdict::Rejected(WaitError {
            span,
            reason: reason.to_owned(),
            corrected: corrected(provider, text),
        }),
        Err(KeyError::Uncertain) => Verdict::Uncertain,
    }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

fn is_index(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse(provider: Provider, text: &str) -> Result<Query, KeyError> {
    // HCL allows comments and blanks between steps, and escapes in a key.
    let is_unusual =
        !text.is_ascii() || ["#", "//", "/*", "\\", "${", "%{"].iter().any(|mark| text.contains(mark));
    if text.is_empty() || is_unusual || (text.contains(char::is_whitespace) && !text.contains("[?")) {
        return Err(KeyError::Uncertain);
    }
    if text.starts_with(['.', '$', '{']) {
        return Err(KeyError::Wrong(Span::new(0, 1), "a key is not a JSONPath, and must start with a name"));
    }
    let mut segments = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let start = at + usize::from(text[at..].starts_with('.'));
        let (selector, end) = match (text[start..].starts_with('['), at) {
            (true, 0) => return Err(KeyError::Uncertain),
            (true, _) => in_brackets(provider, text, at, start)?,
            (false, 1..) if start == at => {
                return Err(KeyError::Wrong(Span::new(at, at + 1), "a dot must stand before a name"));
            }
            (false, _) => name(provider, text, start)?,
        };
        segments.push(Segment { descendant: false, selectors: vec![selector], span: Span::new(at, end) });
        at = end;
    }
    Ok(Query { relative: false, segments, span: Span::of(text) })
}

fn name(provider: Provider, text: &str, start: usize) -> Result<(Selector, usize), KeyError> {
    let span = Span::new(start, text[start..].find(['.', '[']).map_or(text.len(), |length| start + length));
    let name = &text[span];
    match provider {
        _ if name.is_empty() => {
            Err(KeyError::Wrong(Span::new(start.saturating_sub(1), start), "a name must follow a dot"))
        }
        Provider::Kubernetes if is_index(name) => Err(KeyError::Wrong(span, "an index must be in brackets")),
        Provider::Kubernetes if !is_identifier(name) => Err(KeyError::Wrong(
            span,
            "a name has only letters, digits, `_` and `-`, and any other key must be in `[\"…\"]`",
        )),
        Provider::Kubectl { is_before_3: false } if is_index(name) => Err(KeyError::Uncertain),
        _ => Ok((Selector::Name(name.to_owned(), span), span.end)),
    }
}

/// Parses the step whose bracket is at `open`. If a dot stands before the bracket, `at` is the dot's offset.
fn in_brackets(
    provider: Provider,
    text: &str,
    at: usize,
    open: usize,
) -> Result<(Selector, usize), KeyError> {
    let Some(close) = text[open..].find(']').map(|length| open + length) else {
        return Err(KeyError::Wrong(Span::new(open, open + 1), "this `[` is not closed"));
    };
    let (inside, has_dot) = (&text[open + 1..close], at < open);
    let wrong = |reason| Err(KeyError::Wrong(Span::new(at, close + 1), reason));
    let quoted =
        inside.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|key| !key.contains('"'));
    let selector = match (provider, quoted) {
        (Provider::Kubectl { is_before_3: false }, None)
            if !is_index(inside) && inside != "*" && !inside.starts_with('?') =>
        {
            return Err(KeyError::Uncertain);
        }
        _ if inside.starts_with('?') => {
            return wrong("a key has no filters. For a condition, use a `condition` block");
        }
        _ if inside == "*" => return wrong("a key has no wildcards"),
        (Provider::Kubernetes, _) if has_dot => return wrong("a dot cannot stand before a bracket"),
        (Provider::Kubectl { is_before_3: true }, _) if !is_index(inside) => {
            return wrong("before 3.0, brackets hold only an index");
        }
        (Provider::Kubectl { is_before_3: true }, _) if !has_dot => {
            return wrong("before 3.0, a dot must stand before an index");
        }
        (_, Some(key)) => Selector::Name(key.to_owned(), Span::new(open + 2, close - 1)),
        _ if is_index(inside) => Selector::Index(inside.parse().map_err(|_| KeyError::Uncertain)?),
        // The brackets may hold a number such as `1.0`, or a key that holds a bracket.
        _ if inside.starts_with(|c: char| c.is_ascii_digit() || c == '"') => return Err(KeyError::Uncertain),
        _ => return wrong("brackets hold an index from 0, or a key in double quotes"),
    };
    Ok((selector, close + 1))
}

/// Returns the steps of a wrong key, spelled as the provider reads them.
fn corrected(provider: Provider, text: &str) -> Option<CorrectedValue> {
    let bare = text.trim_start_matches(['{', '$', '.']).trim_end_matches(['}', '.']);
    let mut value = bare.replace('\'', "\"");
    // Between quotes, dots and digits belong to the key.
    if !value.contains('"') {
        let steps = value.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let spelled = steps.map(|step| match provider {
            _ if !is_index(step) => format!(".{step}"),
            Provider::Kubernetes => format!("[{step}]"),
            Provider::Kubectl { .. } => format!(".[{step}]"),
        });
        value = spelled.collect::<String>().trim_start_matches('.').to_owned();
    }
    let query = parse(provider, &value).ok()?;
    let has_only_words = !value.contains(['*', '?', '=', '(']) && !text.contains("[-");
    let is_certain = !text.contains("..") && !text.ends_with('.') && query.segments.len() > 1;
    // A bare word in brackets may be a map's key.
    let keeps_brackets = value.matches('[').count() >= text.matches('[').count();
    (has_only_words && keeps_brackets).then_some(CorrectedValue { value, is_certain })
}
