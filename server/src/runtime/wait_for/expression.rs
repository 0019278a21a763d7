//! One `condition=` or `jsonpath=` expression: what it means, or why the provider rejects it.

use super::{Dialect, Flaw, Remedy, kubectl, list, split};
use crate::runtime::jsonpath::{self, Comparison, Query, Selector, Test};
use crate::text::{Span, code, nearest};

pub const CONDITION: &str = "condition=";
pub const JSONPATH: &str = "jsonpath=";

#[derive(Debug)]
pub enum Expression {
    Condition { name: Span, status: Option<Span> },
    Path(PathWait),
}

#[derive(Debug)]
pub struct PathWait {
    /// All between the prefix and the value's `=`.
    pub subject: Span,
    /// Missing only where kubectl's parser takes plain text.
    pub braces: Option<Span>,
    /// Missing only where kubectl's syntax is not RFC 9535's too.
    pub query: Option<Query>,
    pub value: Option<Span>,
}

impl Expression {
    pub fn query(&self) -> Option<&Query> {
        match self {
            Self::Path(wait) => wait.query.as_ref(),
            Self::Condition { .. } => None,
        }
    }
}

pub fn parse(text: &str, dialect: Dialect) -> Result<Expression, Flaw> {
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
    path_wait(text, dialect).map(Expression::Path)
}

fn path_wait(text: &str, dialect: Dialect) -> Result<PathWait, Flaw> {
    let separators = split::separators(text, JSONPATH.len(), dialect);
    let subject = Span::new(JSONPATH.len(), separators.first().copied().unwrap_or(text.len()));
    let value = separators.first().map(|at| Span::new(at + 1, text.len()));
    if dialect != Dialect::Balanced
        && let Some(flaw) = split_inside_path(text, subject)
    {
        return Err(flaw);
    }
    if let [first, second, ..] = separators[..] {
        return Err(too_many_parts(text, first, second));
    }
    if let Some(value) = value {
        check_value(text, value, dialect)?;
    }
    let written = &text[subject];
    if written.starts_with('\'') && written.ends_with('\'') {
        let flaw = Flaw::new(subject, "the quotes around the path belong to the shell");
        return Err(flaw.certainly(subject, written.trim_matches('\'')));
    }
    let Some(braces) = split::braces(text, subject, dialect) else {
        return match dialect == Dialect::Kubectl && !written.contains('{') {
            true => Ok(PathWait { subject, braces: None, query: None, value }),
            false => Err(missing_braces(text, subject)),
        };
    };
    let query = match jsonpath::parse(text, Span::new(braces.start + 1, braces.end - 1).trimmed(text)) {
        Ok(query) if dialect == Dialect::Kubectl => Some(kubectl::check(text, query)?),
        Ok(query) => Some(query),
        Err(_) if text[braces].starts_with("{{") => return Err(doubled_braces(text, subject)),
        Err(_) if dialect == Dialect::Kubectl => None,
        Err(error) => return Err(path_flaw(text, braces, error)),
    };
    Ok(PathWait { subject, braces: Some(braces), query, value })
}

fn check_value(text: &str, value: Span, dialect: Dialect) -> Result<(), Flaw> {
    let separator = Span::new(value.start - 1, value.start);
    if value.is_empty() {
        return Err(Flaw::new(separator, "a value must follow `=`").likely(separator, ""));
    }
    if dialect == Dialect::Balanced && text[value].starts_with('{') {
        return Err(Flaw::new(value, "the value must be a literal, not another path"));
    }
    Ok(())
}

fn path_flaw(text: &str, braces: Span, error: jsonpath::PathError) -> Flaw {
    let inside = &text[error.span.start.min(braces.end - 1)..braces.end - 1];
    let flaw = Flaw { span: error.span, reason: error.reason, remedy: error.respelling.map(Remedy::Certain) };
    match inside.strip_prefix('=') {
        // Only the first match is compared with a value, and that is what `[]` meant.
        _ if &text[flaw.span] == "[]" && braces.end < text.len() => {
            let span = flaw.span;
            flaw.certainly(span, "[0]")
        }
        Some(value) if flaw.remedy.is_none() && braces.end == text.len() && !value.contains([']', '=']) => {
            Flaw::new(flaw.span, "the value goes after the closing brace")
                .certainly(Span::new(flaw.span.start, braces.end), format!("}}={value}"))
        }
        _ => flaw,
    }
}

/// Before 4.34, a lone `=` inside the braces cuts the path in two.
fn split_inside_path(text: &str, subject: Span) -> Option<Flaw> {
    let braces = split::braces(text, Span::new(subject.start, text.len()), Dialect::Balanced)?;
    let is_cut = braces.start < subject.end && subject.end < braces.end;
    if !is_cut || text[subject].contains('}') {
        return None;
    }
    let query = match path_wait(text, Dialect::Balanced) {
        Ok(wait) => wait.query,
        Err(flaw) => return Some(flaw),
    };
    let start = subject.end - usize::from(text[subject].ends_with(['!', '<', '>']));
    let span = Span::new(start, subject.end + 1);
    let flaw = Flaw::new(span, format!("before 4.34 the expression is cut in two at {}", code(&text[span])));
    let inequality = query.iter().flat_map(Query::selectors).find_map(|selector| match selector {
        Selector::Filter(test, _) => inequality_around(test, span),
        _ => None,
    });
    Some(match inequality {
        Some(whole) => flaw.certainly(
            whole,
            format!("!({}=={})", &text[whole.start..span.start], &text[span.end..whole.end]),
        ),
        None => flaw,
    })
}

fn inequality_around(test: &Test, operator: Span) -> Option<Span> {
    match test {
        Test::Any(tests) | Test::All(tests) => {
            tests.iter().find_map(|test| inequality_around(test, operator))
        }
        Test::Not(test) | Test::Group(test) => inequality_around(test, operator),
        Test::Compare { left, operator: Comparison::NotEqual, right, span } if span.covers(operator) => {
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

fn too_many_parts(text: &str, first: usize, second: usize) -> Flaw {
    if let Some(flaw) = list::joined_expressions(text) {
        return flaw;
    }
    if second == first + 1 {
        let doubled = Span::new(first, second + 1);
        return Flaw::new(doubled, "the value follows a single `=`").certainly(doubled, "=");
    }
    Flaw::new(Span::new(second, second + 1), "a value cannot contain `=`; compare inside a filter instead")
}

fn doubled_braces(text: &str, subject: Span) -> Flaw {
    let flaw = Flaw::new(subject, "the path stands in single braces");
    match text[subject].strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) {
        Some(path) => flaw.certainly(subject, format!("{{{path}}}")),
        None => flaw,
    }
}

pub(super) fn missing_braces(text: &str, subject: Span) -> Flaw {
    let written = &text[subject];
    if written.trim().is_empty() {
        return Flaw::new(Span::of(text), "a path in braces must follow, as in `jsonpath={.status.phase}`");
    }
    // A value may follow the path, since an unclosed brace hides its `=`.
    let path_end = written.rfind(']').unwrap_or(0);
    let end = written[path_end..].find('=').map_or(subject.end, |at| subject.start + path_end + at);
    let path = Span::new(subject.start, end);
    let reason = match written.contains('{') {
        true if written.contains('}') => {
            return Flaw::new(subject, "a brace or a quote in the path is never closed");
        }
        true => "the brace before the path is never closed",
        false => "the path must stand in braces",
    };
    Flaw::new(path, reason).certainly(path, format!("{{{}}}", text[path].trim().trim_matches(['{', '}'])))
}

fn missing_prefix(text: &str) -> Flaw {
    let whole = Span::of(text);
    let reason = "it must start with exactly `jsonpath=` or `condition=`";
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
        return Flaw::new(lead.map_or(whole, |lead| Span::new(0, lead)), reason).certainly(whole, unwrapped);
    }
    if text.starts_with(['{', '.', '$']) {
        return Flaw::new(whole, reason).certainly(Span::at(0), JSONPATH);
    }
    let word = Span::new(0, text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len()));
    if let Some(prefix) = nearest(&text[word], ["condition", "jsonpath"]) {
        let rest = text[word.end..].trim_start().trim_start_matches(['=', ':']).trim_start();
        let written = Span::new(0, text.len() - rest.len());
        return Flaw::new(written, reason).certainly(written, format!("{prefix}="));
    }
    let is_condition_name =
        text.starts_with(char::is_uppercase) && (word == whole || text[word.end..].starts_with('='));
    match is_condition_name && !matches!(&text[word], "True" | "False") {
        true => Flaw::new(whole, reason).likely(Span::at(0), CONDITION),
        false => Flaw::new(whole, reason),
    }
}
