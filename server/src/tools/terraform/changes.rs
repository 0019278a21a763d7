//! Compares a resource's arguments across an edit.

use crate::model::{Computed, Node, Value};
use crate::syntax::hcl::{Derivation, Term, TermKind, parse_blocks};
use crate::text::{Span, has_word};

/// Returns whether the edit may replace the resource, or leave it with other instances. A change at one of the `fixed`
/// paths replaces it.
pub fn may_replace(before: &Node, after: &Node, fixed: &[&[&str]]) -> bool {
    const META_ARGUMENTS: [&[&str]; 4] =
        [&["count"], &["for_each"], &["provider"], &["lifecycle", "enabled"]];
    let is_unchanged = |path: &&[&str]| {
        let [old, new] = [before, after].map(|body| body.lookup(path));
        let spelling = old.node().and_then(Node::spelling);
        (old.is_unset() && new.is_unset())
            || (spelling.is_some() && spelling == new.node().and_then(Node::spelling))
    };
    !META_ARGUMENTS.iter().chain(fixed).all(is_unchanged)
        || after.lookup(&["count"]).node().and_then(Node::as_whole_number) == Some(0)
        || !after.lookup(&["lifecycle", "replace_triggered_by"]).is_unset()
}

/// Returns whether `ignore_changes` may cover the argument, or a part of it.
pub fn may_be_ignored(body: &Node, key: &str) -> bool {
    let covers = |node: &Node| {
        node.spelling().is_none_or(|text| ["all", key].iter().any(|word| has_word(&text, word)))
    };
    body.all_at(&["lifecycle", "ignore_changes"]).into_iter().any(|list| match &list.value {
        Value::List(items) => items.iter().any(covers),
        _ => covers(list),
    })
}

/// Returns a string, a number or a flag as the string that Terraform would convert it to.
pub fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        Value::Str(text) => Some(text.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Returns whether two values certainly differ. Another expression may well give the same value.
pub fn differs(old: &Node, new: &Node) -> bool {
    match (&old.value, &new.value) {
        (Value::List(old), Value::List(new)) => {
            old.len() != new.len() || old.iter().zip(new.iter()).any(|(old, new)| differs(old, new))
        }
        (Value::Map(_), Value::Map(_)) => {
            old.entries().iter().chain(new.entries()).any(|entry| differs_at(old, new, &entry.key))
        }
        (Value::Computed(old), Value::Computed(new)) => {
            let both = Expression::of(old).zip(Expression::of(new));
            both.is_some_and(|(old, new)| terms_differ((&old.term, &old.text), (&new.term, &new.text)))
        }
        _ => scalar(old).zip(scalar(new)).is_some_and(|(old, new)| old != new),
    }
}

/// Returns whether two blocks or maps certainly differ at `key`, which has no default.
pub fn differs_at(before: &Node, after: &Node, key: &str) -> bool {
    let [old, new] = [before, after].map(|body| body.lookup(&[key]));
    let is_written =
        |node: &Node| scalar(node).is_some() || matches!(node.value, Value::List(_) | Value::Map(_));
    (old.is_unset() && new.node().is_some_and(is_written))
        || (new.is_unset() && old.node().is_some_and(is_written))
        || old.node().zip(new.node()).is_some_and(|(old, new)| differs(old, new))
}

/// A computed value, parsed again. The term's spans count within `text`.
pub struct Expression {
    pub text: String,
    pub term: Term,
}

impl Expression {
    pub fn of(computed: &Computed) -> Option<Self> {
        let (source, span) = &computed.written;
        let text = format!("block {{\nvalue = {}\n}}\n", &source[*span]);
        let term = parse_blocks(&text, Span::of(&text)).first()?.body.field("value")?.clone();
        Some(Self { text, term })
    }
}

/// Looks for a difference inside the encoders and templates, which give another result for each other input.
fn terms_differ((old, old_text): (&Term, &str), (new, new_text): (&Term, &str)) -> bool {
    let differ = |old: &Term, new: &Term| terms_differ((old, old_text), (new, new_text));
    match (&old.kind, &new.kind) {
        (TermKind::Text(old), TermKind::Text(new)) => old != new,
        (TermKind::Bool(old), TermKind::Bool(new)) => old != new,
        (TermKind::Number(old), TermKind::Number(new)) => old.parse::<f64>() != new.parse(),
        (TermKind::List(old), TermKind::List(new)) => {
            old.len() != new.len() || old.iter().zip(new).any(|(old, new)| differ(old, new))
        }
        (TermKind::Object { fields, open: false }, TermKind::Object { fields: others, open: false })
            if !has_computed_key(old, old_text) && !has_computed_key(new, new_text) =>
        {
            others.iter().any(|field| old.field(&field.key.text).is_none())
                || fields.iter().any(|one| new.field(&one.key.text).is_none_or(|new| differ(&one.value, new)))
        }
        (
            TermKind::Derived { form: Derivation::Call(name), parts, .. },
            TermKind::Derived { form: Derivation::Call(other_name), parts: others, .. },
        ) => {
            name == other_name
                && matches!(&**name, "yamlencode" | "jsonencode")
                && parts.iter().zip(others).any(|(old, new)| differ(old, new))
        }
        _ => template(old, old_text)
            .zip(template(new, new_text))
            .is_some_and(|(old, new)| old.interpolations == new.interpolations && old.letters != new.letters),
    }
}

fn has_computed_key(object: &Term, text: &str) -> bool {
    object.fields().iter().any(|field| text[field.key.span].contains(['(', '$']))
}

struct Template<'a> {
    interpolations: Vec<&'a str>,
    /// These are the letters and digits of the template, which no formatter changes.
    letters: String,
}

/// Returns `None` for a template with a directive, which may leave some of its text out, or with an escape.
fn template<'a>(term: &Term, text: &'a str) -> Option<Template<'a>> {
    let TermKind::Derived { form: Derivation::Combined, parts, .. } = &term.kind else { return None };
    let written = text[term.span].trim();
    let content = match written.strip_prefix("<<") {
        Some(heredoc) => heredoc.split_once('\n')?.1.rsplit_once('\n')?.0,
        None => written.strip_prefix('"')?.strip_suffix('"')?,
    };
    let interpolations = parts.iter().filter(|part| part.text().is_none()).map(|part| &text[part.span]);
    (!content.contains("%{") && !content.contains('\\')).then(|| Template {
        interpolations: interpolations.collect(),
        letters: content.chars().filter(|c| c.is_alphanumeric()).collect(),
    })
}
