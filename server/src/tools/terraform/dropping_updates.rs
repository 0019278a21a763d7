//! Says which updates a provider sends without the resource's write-only value.

use super::changes::{Expression, differs, differs_at, may_be_ignored, may_replace, scalar};
use crate::analysis::Context;
use crate::model::{Node, Value, Version, VersionRange};
use crate::syntax::hcl::{Derivation, TermKind};

pub const RELEASE: &str = "helm_release";
const PARAMETER: &str = "aws_ssm_parameter";
/// No earlier release of the aws provider has been tried.
const PARAMETER_SINCE: Version = Version(6, 46, 0);

/// Returns what an update does to the value, as the end of a sentence about the update. Returns `None` unless it
/// certainly does harm.
pub fn loss(type_name: &str, body: &Node, releases: VersionRange, context: &Context) -> Option<&'static str> {
    match type_name {
        // Such a release is never updated, or not helped by a higher revision.
        RELEASE if may_be_ignored(body, "set_wo_revision") => None,
        RELEASE if has_write_only_values(body) && !may_reuse_values(body, context) => {
            Some("removes the values of `set_wo` from the release")
        }
        PARAMETER if releases.all_from(PARAMETER_SINCE) => {
            Some("sends an empty value in place of `value_wo`")
        }
        _ => None,
    }
}

/// Returns the first argument whose change certainly updates the resource in place, and so loses the value.
pub fn changed_argument(type_name: &str, before: &Node, after: &Node) -> Option<String> {
    let is_release = type_name == RELEASE;
    let fixed: &[&[&str]] = if is_release {
        &[&["name"], &["namespace"]]
    } else {
        &[&["name"], &["region"], &["tier"], &["data_type"]]
    };
    let has_changed = if is_release { updates_release } else { updates_parameter };
    if may_replace(before, after, fixed) {
        return None;
    }
    let mut keys = after.entries().iter().chain(before.entries()).map(|entry| &*entry.key);
    keys.find(|key| has_changed(before, after, key) && !may_be_ignored(after, key)).map(str::to_owned)
}

fn updates_parameter(before: &Node, after: &Node, key: &str) -> bool {
    matches!(key, "description" | "allowed_pattern")
        // Unlike a release, a parameter is sent its value with a lower version too.
        && !differs_at(before, after, "value_wo_version")
        && differs_from_default(before, after, key, "")
}

fn updates_release(before: &Node, after: &Node, key: &str) -> bool {
    let both = before.lookup(&[key]).node().zip(after.lookup(&[key]).node());
    let is_flag = |body: &Node| body.lookup(&[key]).node().and_then(Node::as_bool).is_some();
    match key {
        "chart" | "repository" | "values" | "set" | "set_list" | "set_sensitive" | "timeouts" => {
            differs_at(before, after, key)
        }
        // The state holds the version that a range, or no version at all, has led to.
        "version" => both.is_some_and(|(old, new)| exact(old).zip(exact(new)).is_some_and(|(a, b)| a != b)),
        // The provider keeps the old description when the argument is removed.
        "description" => both.is_some_and(|(old, new)| differs(old, new) && new.text() != Some("")),
        // The provider sends the values only with a higher revision, so a lower one is an update like any other.
        "set_wo_revision" => both.is_some_and(|(old, new)| {
            old.as_whole_number().zip(new.as_whole_number()).is_some_and(|(old, new)| new < old)
        }),
        "timeout" => differs_from_default(before, after, key, "300"),
        "max_history" => differs_from_default(before, after, key, "0"),
        "wait" | "render_subchart_notes" => differs_from_default(before, after, key, "true"),
        // The provider hides some changes of this flag.
        "devel" => false,
        _ => (is_flag(before) || is_flag(after)) && differs_from_default(before, after, key, "false"),
    }
}

fn differs_from_default(before: &Node, after: &Node, key: &str, default: &str) -> bool {
    let [old, new] = [before, after].map(|body| match body.lookup(&[key]) {
        found if found.is_unset() => Some(default.to_owned()),
        found => found.node().and_then(scalar),
    });
    old.zip(new).is_some_and(|(old, new)| old != new)
}

/// Returns a chart's version, or `None` if it is a range.
fn exact(version: &Node) -> Option<&str> {
    let text = version.text()?.trim_start_matches('v');
    let numbers: Vec<_> = text.split(['-', '+']).next()?.split('.').collect();
    (numbers.len() == 3 && numbers.iter().all(|number| number.parse::<u64>().is_ok())).then_some(text)
}

fn has_write_only_values(release: &Node) -> bool {
    let is_empty =
        |node: &Node| node.is_null() || matches!(&node.value, Value::List(items) if items.is_empty());
    release.lookup(&["set_wo"]).node().is_some_and(|values| !values.alternatives().iter().any(is_empty))
}

/// Helm keeps the last values if it is told to, or if it is given none at all.
fn may_reuse_values(release: &Node, context: &Context) -> bool {
    let flag = |key| release.lookup(&[key]).node().and_then(Node::as_bool);
    let items = |key| release.lookup(&[key]).node().map_or(&[][..], Node::items);
    let is_told_to = !release.lookup(&["reuse_values"]).is_unset() && flag("reuse_values") != Some(false);
    let is_given_values = ["set", "set_list", "set_sensitive"].iter().any(|key| !items(key).is_empty())
        || items("values").iter().any(|document| sets_a_value(document, context));
    flag("reset_values") != Some(true) && (is_told_to || !is_given_values)
}

/// Returns whether an item of `values` certainly has a key.
fn sets_a_value(document: &Node, context: &Context) -> bool {
    let Some(Expression { text, term }) = document.as_computed().and_then(Expression::of) else {
        return document.text().is_some_and(has_key);
    };
    let TermKind::Derived { form, parts, .. } = &term.kind else { return false };
    match (form, parts.first()) {
        (Derivation::Combined, _) => has_key(text[term.span].trim_start_matches('"')),
        (Derivation::Call(name), Some(first)) => match &**name {
            "yamlencode" | "jsonencode" => !first.fields().is_empty(),
            "file" | "templatefile" => {
                let path = text[first.span].trim_matches('"').trim_start_matches("${path.module}/");
                !path.contains('$')
                    && context
                        .sources
                        .read(&context.file.folder().join(path))
                        .is_ok_and(|text| has_key(&text))
            }
            _ => false,
        },
        _ => false,
    }
}

/// Returns whether YAML has a key before the first directive of a template.
fn has_key(yaml: &str) -> bool {
    let mut lines = yaml.split("%{").next().unwrap_or_default().lines();
    lines.any(|line| line.trim_start().starts_with(char::is_alphabetic) && line.contains(':'))
}
