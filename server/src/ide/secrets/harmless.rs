//! Finds the values that are known to be harmless. A secret can take any form, so every other value is hidden.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::signs::pattern;
use crate::analysis::{Document, Embedded, compared_secrets};
use crate::model::{Entry, Item, Node, Value};
use crate::text::{Span, line_end, line_start, merged, outside};
use crate::tools::TOOLBOX;

/// Matches a flag, a small number, a duration, a range of versions, a wait, or a word of a patch that sets an
/// annotation.
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    let duration = r"(?:\d{1,4}(?:\.\d)? ?(?:[nuµm]?s|[mhd]|(?:sec|second|min|minute|hour|day)s?) ?)+";
    let versions = r"(?:[<>=~^!]* ?v?\d{1,2}(?:\.\d{1,3}){1,2},? ?)+";
    pattern(&format!(
        r"^(?i:|true|false|yes|no|null|add|replace|kind|annotations|/?metadata(?:/[\w./~-]+)?|\d{{1,3}}|{duration}|{versions}|(?:condition|jsonpath)=.*)$"
    ))
});

/// Matches the end of the text before a value that only names or describes something.
static DESCRIPTIVE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:\b(?:apiVersion|kind|description|source|image|uses)"?|- name)\s*[:=]\s*$|\brequire\($"#)
});

/// Matches a key whose value may be a secret that no rule knows of.
static SENSITIVE_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)secret|pass|pwd|token|key|credential|auth|value|data|content|string"));

/// Tools keep their waits and timeouts under these keys.
const SETTING_BLOCKS: [&str; 5] = ["wait", "wait_for", "readinessChecks", "timeouts", "customTimeouts"];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w./-]{0,80}$"));

/// Matches the text between the commands of a script, a Dockerfile, a Makefile or a manual.
static BETWEEN_COMMANDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[\s\\&|;(){}\[\],@$!]|```(?:sh|bash|shell|console)?|\b(?:if|then|else|fi|do|done|esac|sudo|RUN)\b)*$",
    )
});

/// Matches the parts of a JSON patch other than its values. A patch may be in a string that is not read as a document.
static AROUND_PATCH_VALUES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(?:[-\s{}\[\],"']|op"?: *"?(?:add|replace|remove)|path"?: *"?/[\w./~-]+|value"?:)*$"#)
});

/// Returns the parts of a document that may spell a value and are not known to be harmless, each within one line.
/// Comments are included if the document `handles_secrets`. The `reported` spans count as harmless.
pub fn doubtful_parts(document: &Document, handles_secrets: bool, reported: &[Span]) -> Vec<Span> {
    let source = &*document.source;
    let mut doubtful = document.syntax().literals();
    let mut harmless = [&in_items(document), reported].concat();
    // If this document handles no secret, only a value outside its resources can reach a secret in another file.
    harmless.extend(document.items.iter().map(Item::extent).filter(|_| !handles_secrets));
    let labels: HashSet<_> = document.items.iter().filter_map(Item::label).collect();
    doubtful.retain(|literal| !is_harmless_by_itself(source, *literal, &labels));
    for &comment in document.comments.iter() {
        let directive =
            source[comment].find(']').filter(|&end| source[comment][..end].contains("iac-ls: ignore"));
        harmless.extend(directive.map(|end| Span::new(comment.start, comment.start + end + 1)));
        doubtful.extend(handles_secrets.then_some(comment));
    }
    let scripts_and_patches: Vec<_> =
        document.embedded.iter().filter(|inner| is_in_one_place(inner)).collect();
    harmless.extend(scripts_and_patches.iter().map(|inner| extent(inner)));
    let harmless = merged(harmless);
    let mut parts: Vec<_> = merged(doubtful).into_iter().flat_map(|span| outside(span, &harmless)).collect();
    for inner in scripts_and_patches {
        let inside = doubtful_parts(&inner.document, handles_secrets, &[]).into_iter();
        let written = inside.map(|span| inner.host.offsets.to_source(span.shifted(inner.start)));
        parts.extend(written.flat_map(|span| outside(span, reported)));
    }
    parts.extend(
        document
            .errors
            .iter()
            .map(|error| Span::new(line_start(source, error.span.start), line_end(source, error.span.end))),
    );
    let is_between_commands =
        |span: &Span| document.reading.holds_only_commands() && BETWEEN_COMMANDS.is_match(&source[*span]);
    let lines = parts.into_iter().flat_map(|span| lines_of(source, span));
    lines.filter(|span| !is_between_commands(span) && !AROUND_PATCH_VALUES.is_match(&source[*span])).collect()
}

fn lines_of(source: &str, span: Span) -> impl Iterator<Item = Span> {
    let span = Span::new(source.floor_char_boundary(span.start), source.ceil_char_boundary(span.end));
    source[span].split_inclusive('\n').scan(span.start, |start, line| {
        let line = Span::of(line).shifted(std::mem::replace(start, *start + line.len()));
        Some(line.trimmed(source))
    })
}

/// Tells whether the string that holds a document is written in one place, rather than joined from constants.
fn is_in_one_place(Embedded { host, .. }: &Embedded) -> bool {
    !host.is_partly_in_another_file()
        && host.offsets.sources().all(|run| host.span.covers(run) || run.start == host.span.end)
}

/// Returns the span of an embedded document, with the string's quotes if the document fills the string.
fn extent(Embedded { host, start, document }: &Embedded) -> Span {
    if document.source.len() == host.len() {
        host.span
    } else {
        host.offsets.to_source(Span::of(&document.source).shifted(*start))
    }
}

/// Tells whether a literal only names a value, as the `"password"` of `a["password"]` does, or all of `"${var.p}"`.
pub fn is_name(source: &str, literal: Span) -> bool {
    let (Some(before), Some(after)) = (source.get(..literal.start), source.get(literal.end..)) else {
        return false;
    };
    let text = source[literal].trim_matches(['"', '\'']);
    let reference = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let indexed = before.strip_suffix('[').filter(|_| after.starts_with(']') && NAME.is_match(text));
    reference.is_some_and(|reference| !reference.contains(['}', ':', '"', '\'']))
        || indexed.is_some_and(|before| before.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c)))
}

fn is_harmless_by_itself(source: &str, literal: Span, labels: &HashSet<&str>) -> bool {
    const LONGEST_KEY: usize = 32;
    let text = source.get(literal.start..literal.end).unwrap_or("\n").trim_matches(['"', '\'', '`']);
    let end = source.floor_char_boundary(literal.start);
    let before = &source[source.floor_char_boundary(end.saturating_sub(LONGEST_KEY))..end];
    let is_setting = SETTING.is_match(text) && compared_secrets::in_wait(text, false).is_none();
    !text.contains('\n')
        && (is_setting
            || is_name(source, literal)
            || labels.contains(text)
            || TOOLBOX.vocabulary.row(text).is_some()
            || DESCRIPTIVE_KEY.is_match(before))
}

/// Returns the harmless spans of the items: their keys, kinds, metadata and plain attributes, and whatever their tools
/// add.
fn in_items(document: &Document) -> Vec<Span> {
    let mut spans = Vec::new();
    for item in &document.items {
        spans.extend(item.deployed_at());
        spans.extend(TOOLBOX.tools.iter().flat_map(|tool| tool.harmless_parts(item)));
        for root in item.options().into_iter().chain([item.values()]) {
            root.visit_entries(&mut |path, entry| {
                let is_setting = TOOLBOX.vocabulary.row(&entry.key).is_some()
                    || path.iter().any(|holder| SETTING_BLOCKS.contains(&&*holder.key));
                if is_setting || (NAME.is_match(&entry.key) && !entry.value.is_null()) {
                    spans.push(entry.key.span);
                }
                for value in entry.value.alternatives() {
                    let is_scalar = matches!(value.value, Value::Str(_) | Value::Number(_) | Value::Bool(_));
                    if is_scalar && (is_setting || is_plain_attribute(item, path, entry, value)) {
                        spans.push(value.span);
                    }
                }
            });
        }
    }
    spans
}

/// Tells whether `value` is a plain name in an object's metadata, or directly in a resource that is not about secrets.
fn is_plain_attribute(item: &Item, path: &[&Entry], entry: &Entry, value: &Node) -> bool {
    let is_metadata = path.iter().any(|holder| matches!(&*holder.key, "metadata" | "annotations"));
    let is_own = path.is_empty()
        && match item {
            Item::Resource(_) => *entry.key == *"name" || !SENSITIVE_KEY.is_match(item.kind_name()),
            Item::Object(_) => *entry.key == *"type",
            Item::Read(_) | Item::Configuration(_) | Item::Options(_) | Item::Command(_) => false,
        };
    (is_metadata || is_own)
        && !SENSITIVE_KEY.is_match(&entry.key)
        && value.text().is_some_and(|text| NAME.is_match(text))
}
