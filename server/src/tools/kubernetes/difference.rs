//! Compares two versions of a value. Only a certain difference counts.

use crate::model::{Lookup, Node, Value};
use crate::text::Span;

/// In a path, this step stands for each item of a list.
pub const EACH: &str = "*";

/// Returns the first place, at or below `path`, where `new` certainly differs from `old`.
pub fn first_change(old: &Node, new: &Node, path: &[&str]) -> Option<Span> {
    change(old, new, path, new.span)
}

/// Does what [`first_change`] does, for a field that both versions set. The cluster may have filled in a field that is
/// not set, with the very value that the other version has.
pub fn first_change_of_value(old: &Node, new: &Node, path: &[&str]) -> Option<Span> {
    [old, new].iter().all(|body| body.lookup(path).node().is_some()).then(|| first_change(old, new, path))?
}

/// Tells whether `value` may be the default of `field`, so that adding or removing it changes nothing in the live
/// object.
fn is_default(field: &str, value: &str) -> bool {
    matches!(
        (field, value),
        ("podManagementPolicy", "OrderedReady")
            | ("revisionHistoryLimit", "10")
            | ("completions" | "parallelism" | "successThreshold" | "timeoutSeconds", "1")
            | ("restartPolicy", "Always")
            | ("dnsPolicy", "ClusterFirst")
            | ("terminationGracePeriodSeconds", "30")
            | ("protocol", "TCP")
            | ("type", "Opaque")
            | ("imagePullPolicy", "IfNotPresent" | "Always")
            | ("schedulerName", "default-scheduler")
            | ("terminationMessagePath", "/dev/termination-log")
            | ("terminationMessagePolicy", "File")
            | ("defaultMode", "420")
            | ("apiVersion", "v1")
            | ("kind", "PersistentVolumeClaim")
            | ("volumeMode", "Filesystem")
            | ("phase", "Pending")
            | ("reclaimPolicy", "Delete")
            | ("volumeBindingMode", "Immediate")
            | (_, "false" | "")
    )
}

/// Returns the value of a quantity with a unit, since `1Gi` and `1024Mi` are the same to the cluster.
fn quantity(text: &str) -> Option<f64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let factor = match &text[digits.len()..] {
        "" => 1.0,
        "m" => 1e-3,
        unit => {
            let power = "kMGT".find(unit.trim_end_matches('i').replace('K', "k").as_str())? + 1;
            f64::powi(if unit.ends_with('i') { 1024.0 } else { 1000.0 }, power as i32)
        }
    };
    Some((digits.parse::<f64>().ok()? * factor * 1000.0).round())
}

fn scalar(node: &Node) -> Option<&str> {
    match &node.value {
        // SOPS encrypts the same value differently each time.
        Value::Str(text) if text.starts_with("ENC[") => None,
        Value::Str(text) => Some(text),
        Value::Number(decimal) => Some(decimal),
        Value::Bool(flag) => Some(if *flag { "true" } else { "false" }),
        _ => None,
    }
}

/// Tells whether `node` certainly holds something other than defaults, so that adding or removing it is a change.
fn has_content(node: &Node, key: &str) -> bool {
    scalar(node).is_some_and(|value| !is_default(key, value))
        || node.items().iter().any(|item| has_content(item, ""))
        || node.entries().iter().any(|entry| entry.is_certain() && has_content(&entry.value, &entry.key))
}

/// Returns the span of the first change. A change that has no span in `new`, such as a removal, is reported at
/// `heading`.
fn change(old: &Node, new: &Node, path: &[&str], heading: Span) -> Option<Span> {
    let rest = path.get(1..).unwrap_or_default();
    match (&old.value, &new.value, path.first()) {
        (Value::Map(_), Value::Map(_), Some(key)) => entry_change(old, new, key, rest, heading),
        (Value::Map(_), Value::Map(_), None) => new
            .entries()
            .iter()
            .chain(old.entries())
            .find_map(|entry| entry_change(old, new, &entry.key, &[], heading)),
        (Value::List(before), Value::List(after), None | Some(&EACH)) => {
            // A computed item may be a spread, which hides how the items line up.
            let is_plain =
                |items: &[Node]| items.iter().all(|item| scalar(item).is_some() || item.as_map().is_some());
            let mut pairs = before.iter().zip(after.iter());
            if before.len() == after.len() {
                pairs.find_map(|(old, new)| change(old, new, rest, heading))
            } else {
                (is_plain(before) && is_plain(after)).then_some(heading)
            }
        }
        (_, _, None) => (scalar(old)? != scalar(new)?).then_some(new.span),
        _ => None,
    }
}

fn entry_change(old: &Node, new: &Node, key: &str, rest: &[&str], heading: Span) -> Option<Span> {
    let (before, after) = (old.lookup(&[key]), new.lookup(&[key]));
    let holds = |node: &Node| {
        if rest.is_empty() {
            has_content(node, key)
        } else {
            node.all_at(rest).iter().any(|inner| has_content(inner, rest[rest.len() - 1]))
        }
    };
    match (before, after) {
        (_, Lookup::Found(added)) if before.is_unset() => holds(&added.value).then_some(added.key.span),
        (Lookup::Found(removed), _) if after.is_unset() => holds(&removed.value).then_some(heading),
        (Lookup::Found(old), Lookup::Found(new)) if is_same_quantity(key, &old.value, &new.value) => None,
        (Lookup::Found(old), Lookup::Found(new)) => change(&old.value, &new.value, rest, new.key.span),
        _ => None,
    }
}

fn is_same_quantity(key: &str, old: &Node, new: &Node) -> bool {
    let [old, new] = [old, new].map(|node| quantity(scalar(node)?));
    matches!(key, "cpu" | "memory" | "storage" | "ephemeral-storage") && old.is_some() && old == new
}
