//! Checks the type of a readiness check, and the fields that the type needs.

use super::composition::{self, Template};
use super::readiness_checks::{TYPES, TYPES_IN_FUNCTION, keys_of};
use crate::analysis::{Finding, Fix, ObjectSubject};
use crate::model::Lookup;
use crate::model::{Edit, Node, Value};
use crate::rules::wait_for_syntax::RULE;
use crate::rules::{setting_no_effect, wait_for_impossible};
use crate::text::{Span, code, either, nearest, string_value};

pub fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    for template in composition::templates(subject.object) {
        for check in template.readiness_checks() {
            findings.extend(
                first_mistake(template, check)
                    .map(|finding| Finding { held_within: Some(check.span), ..finding }),
            );
        }
    }
}

/// Reports a valid `MatchInteger` check that the function runs.
pub fn check_integer(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    for template in composition::templates(subject.object).filter(|template| !template.is_native) {
        let valid = template.readiness_checks().filter(|check| first_mistake(template, check).is_none());
        let types = valid.filter_map(|check| check.lookup(&["type"]).node()?.as_str());
        for check_type in types.filter(|check_type| ***check_type == *"MatchInteger") {
            let message = "function-patch-and-transform reads every number as a float, so `MatchInteger` never passes. \
                           Check a condition or a string instead.";
            findings.push(wait_for_impossible::RULE.finding(check_type.contents(), message));
        }
    }
}

/// Reports `readinessChecks` inside a `base`. The base's spec is searched only on a managed resource, since another
/// kind may have its own field of that name.
pub fn check_place(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    for base in composition::templates(subject.object).flat_map(|template| template.node.all_at(&["base"])) {
        let is_managed = !base.all_at(&["spec", "forProvider"]).is_empty();
        let holders: &[&[&str]] =
            if is_managed { &[&[], &["spec"], &["spec", "forProvider"]] } else { &[&[]] };
        for entry in holders
            .iter()
            .flat_map(|path| base.entries_at(path))
            .filter(|entry| *entry.key == *"readinessChecks")
        {
            let message = "`readinessChecks` is not read inside `base`. Put it beside `base`.";
            findings.push(setting_no_effect::RULE.finding(entry.key.contents(), message));
        }
    }
}

fn report(template: Template, span: Span, reason: &str) -> Finding {
    let effect = if template.is_native {
        "Crossplane refuses this check"
    } else {
        "The composition function fails, and composes no resources"
    };
    RULE.finding(span, format!("{effect}: {reason}."))
}

fn first_mistake(template: Template, check: &Node) -> Option<Finding> {
    if check.lookup(&["type"]).is_unset() {
        return missing(template, check, check.entries().first()?.key.contents(), "a check", "type");
    }
    let type_node = check.lookup(&["type"]).node()?;
    let check_type = type_node.as_str()?;
    let Some(needed) = keys_of(check_type) else {
        let usable = if template.is_native { TYPES } else { TYPES_IN_FUNCTION };
        let types = || usable.iter().map(|choice| choice.value);
        let reason = format!("a check's type must be {}, not {}", either(types()), code(check_type));
        let fix = nearest(check_type, types()).map(|meant| Fix::change_to(type_node, meant));
        return Some(report(template, check_type.contents(), &reason).fix(fix));
    };
    needed.iter().map(|setting| setting.key).find_map(|key| {
        missing(template, check, check_type.contents(), &code(check_type), key).or_else(|| {
            let entry = check.lookup(&[key]).entry()?;
            match key {
                "matchCondition" => in_condition(template, &entry.value, entry.key.contents()),
                "matchInteger" => in_integer(template, &entry.value),
                _ => in_string(template, &entry.value, key),
            }
        })
    })
}

/// Reports that `map` lacks `key`. The finding is on a misspelling of the key if there is one, and otherwise at `span`.
fn missing(template: Template, map: &Node, span: Span, owner: &str, key: &str) -> Option<Finding> {
    // A key with nothing after it is still being written, or is filled in by a template.
    if map.as_map().is_none() || !matches!(map.lookup(&[key]), Lookup::Absent) {
        return None;
    }
    let misspelt =
        map.entries().iter().find(|entry| *entry.key != *key && nearest(&entry.key, [key]).is_some());
    let fix = misspelt.map(|entry| Fix::new(format!("Rename to `{key}`"), [Edit::rename(entry, key)]));
    let span = misspelt.map_or(span, |entry| entry.key.contents());
    Some(report(template, span, &format!("{owner} needs `{key}`")).fix(fix))
}

fn in_condition(template: Template, condition: &Node, span: Span) -> Option<Finding> {
    let wrong = match &condition.value {
        Value::Null => Some(span),
        Value::Str(_) | Value::Bool(_) | Value::Number(_) | Value::List(_) => Some(condition.span),
        _ => None,
    };
    if let Some(span) = wrong {
        return Some(report(template, span, "`matchCondition` takes a map with `type` and `status`"));
    }
    ["type", "status"].into_iter().find_map(|key| {
        let absent =
            missing(template, condition, span, "`matchCondition`", key).filter(|_| !template.is_native);
        absent.or_else(|| in_string(template, condition.lookup(&[key]).node()?, key))
    })
}

fn in_string(template: Template, node: &Node, key: &str) -> Option<Finding> {
    let (found, meant) = match &node.value {
        Value::Bool(true) if key == "status" => ("a boolean", Some("True".to_owned())),
        Value::Bool(false) if key == "status" => ("a boolean", Some("False".to_owned())),
        // YAML does not keep whether it was `true` or `True`.
        Value::Bool(_) => ("a boolean", None),
        Value::Number(number) => ("a number", Some(number.written.to_string())),
        Value::Str(text) if text.is_empty() && template.is_native && key == "matchString" => {
            return Some(report(template, node.span, "an empty `matchString` counts as missing"));
        }
        _ => return None,
    };
    let fix = meant.map(|meant| {
        Fix::new(format!("Write the string {}", string_value(&meant)), [Edit::set(node, &*meant)]).safe()
    });
    Some(report(template, node.span, &format!("`{key}` takes a string in quotes, not {found}")).fix(fix))
}

fn in_integer(template: Template, node: &Node) -> Option<Finding> {
    match &node.value {
        Value::Str(text) => {
            // The function reads every number as a float, so there the check would never hold.
            let number = text.parse::<i64>().ok().filter(|_| template.is_native);
            let fix = number.map(|number| {
                Fix::new(format!("Write the number {number}"), [Edit::set(node, number)]).safe()
            });
            Some(report(template, node.span, "`matchInteger` takes a number, not a string").fix(fix))
        }
        Value::Number(number) if &**number == "0" && template.is_native => {
            Some(report(template, node.span, "a `matchInteger` of 0 counts as missing"))
        }
        _ => None,
    }
}
