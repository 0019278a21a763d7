//! The checks of a field that the shared rules cannot make: of patterns, of unset values, and of the choice between a
//! dot and brackets.

use super::blocks::Provider;
use super::grammar::{FAILS, FieldComparison, TIMES_OUT};
use super::key::is_identifier;
use super::pattern::{self, GoPattern};
use super::waits::{FieldWait, fields};
use crate::analysis::{Context, Finding, Fix, Traced};
use crate::catalog::{SchemaSet, TraceStep, Type};
use crate::model::jsonpath::Selector;
use crate::model::{Edit, Item, Str};
use crate::rules::{wait_for_immediate, wait_for_misread, wait_for_path, wait_for_syntax, wait_for_value};
use crate::text::{Span, code, either, intended_flag, nearest};

/// No enum has this text, so it stands for an arbitrary value.
const ARBITRARY_TEXT: &str = "\u{1}";

impl FieldWait<'_> {
    fn value_span(&self) -> Span {
        self.value.as_str().map_or(self.value.span, Str::contents)
    }

    /// Returns the schemas that the key selects, if the key has no mistake.
    fn end(&self) -> Option<SchemaSet> {
        let traced = self.wait.traced().next()?;
        let is_sound = self.first_wrong_step(&traced).is_none();
        traced.trace.map(|trace| trace.end).filter(|end| is_sound && !end.is_empty())
    }

    fn first_wrong_step(&self, traced: &Traced) -> Option<Finding> {
        let trace = traced.trace.as_ref().filter(|_| self.provider == Provider::Kubernetes)?;
        // The provider takes a custom kind's metadata from its CRD, which may declare none of it.
        if trace.end.path.starts_with(".metadata") && !self.wait.context.is_built_in() {
            return None;
        }
        trace.steps.iter().find_map(|step| dot_or_brackets(traced, step))
    }
}

fn dot_or_brackets(traced: &Traced, step: &TraceStep) -> Option<Finding> {
    let Selector::Name(name, _) = step.selector else { return None };
    if !step.from.is_only(Type::Object) {
        return None;
    }
    let (span, declared) = (step.segment.span, step.from.fields());
    let has_brackets = traced.text[span].starts_with('[');
    let is_map = declared.is_empty() && !step.to.is_empty() && step.to.types().is_some();
    let (reason, meant) = if has_brackets && declared.contains_key(name) && is_identifier(name) {
        ("has declared fields, which must be written after a dot", format!(".{name}"))
    } else if !has_brackets && is_map {
        ("is a map, whose keys must be written in brackets", format!("[\"{name}\"]"))
    } else {
        return None;
    };
    // The shared rule reports a later step that leads nowhere.
    if traced.trace.as_ref()?.end.is_empty() {
        return None;
    }
    let message = format!("{} {reason}, so {TIMES_OUT}. Write {}.", step.from.quoted_path(), code(&meant));
    Some(wait_for_path::RULE.finding(traced.locate(span), message).fix(traced.fix(span, &meant)))
}

pub fn check_dots_and_brackets(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    for field in fields(item, context) {
        findings.extend(field.wait.traced().filter_map(|traced| field.first_wrong_step(&traced)));
    }
}

pub fn check_invalid_patterns(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    for field in fields(item, context) {
        let Some((text, GoPattern::Invalid(reason))) = field.comparison.pattern(field.provider) else {
            continue;
        };
        // With no anchors, the stars of a glob are not needed.
        let meant = if text == "*" { Some(".+") } else { pattern::literal(text.trim_matches('*')) };
        let message = format!("{FAILS}: this value is a regular expression, and {reason}.");
        let finding = wait_for_syntax::RULE.finding(field.value_span(), message);
        findings.push(finding.fix(meant.map(|meant| Fix::change_to(field.value, meant))));
    }
}

pub fn check_unmatched_values(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    findings.extend(fields(item, context).iter().filter_map(never_matched));
}

fn never_matched(field: &FieldWait) -> Option<Finding> {
    let node = field.end()?;
    let finding = |message| wait_for_value::RULE.finding(field.value_span(), message);
    if field.provider == Provider::Kubernetes && node.is_never_scalar() {
        return Some(finding(format!(
            "{FAILS}: {}, which no pattern can match. Name a field in it.",
            node.path_and_type()
        )));
    }
    let (text, pattern @ GoPattern::Valid(_)) = field.comparison.pattern(field.provider)? else {
        return None;
    };
    let (values, word) = (node.values(), pattern::literal(text));
    if node.is_only(Type::Integer) && word?.contains(|c: char| !c.is_ascii_digit() && c != '-') {
        return Some(finding(format!(
            "{TIMES_OUT}: {}, which the pattern {} never matches.",
            node.path_and_type(),
            code(text)
        )));
    }
    let is_listed_type = node.is_only(Type::String) || node.is_only(Type::Boolean);
    if !is_listed_type
        || values.is_empty()
        || pattern.matches("")
        || values.iter().any(|value| pattern.matches(value))
    {
        return None;
    }
    // If other values are possible, only a misspelling of a known value is reported.
    let is_open = node.admits(ARBITRARY_TEXT);
    if is_open && node.admits(word?) {
        return None;
    }
    let known = || values.iter().map(String::as_str);
    let meant =
        word.and_then(|word| nearest(word, known()).or_else(|| nearest(intended_flag(word)?, known())));
    let fix = meant.map(|meant| {
        let is_ambiguous = known().any(|other| other != meant && other.contains(meant));
        let meant = regex::escape(meant);
        Fix::change_to(
            field.value,
            &if is_ambiguous || word != Some(text) { format!("^{meant}$") } else { meant },
        )
    });
    let verb = if is_open { "is known to be" } else { "is" };
    let message = format!(
        "{TIMES_OUT}: {} {verb} {}, and {} matches none of them.",
        node.quoted_path(),
        either(known()),
        code(text)
    );
    Some(finding(message).fix(fix))
}

pub fn check_misread_values(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    for field in fields(item, context) {
        findings.extend(matches_another_value(&field).or_else(|| pattern_taken_as_text(&field)));
    }
}

fn matches_another_value(field: &FieldWait) -> Option<Finding> {
    let FieldComparison::Pattern(text) = &field.comparison else { return None };
    let node = field.end()?;
    let values = node.values();
    if pattern::literal(text) != Some(text) || !values.contains(text) {
        return None;
    }
    let other = values.iter().find(|other| *other != text && other.contains(text))?;
    let anchored = format!("^{text}$");
    let message = format!(
        "This is a pattern with no anchors, so the wait also ends when {} is {}. Write {}.",
        node.quoted_path(),
        code(other),
        code(&anchored)
    );
    Some(
        wait_for_misread::RULE
            .finding(field.value_span(), message)
            .fix(Fix::change_to(field.value, &anchored)),
    )
}

fn pattern_taken_as_text(field: &FieldWait) -> Option<Finding> {
    let FieldComparison::Exact(text) = &field.comparison else { return None };
    // Outside the status, a field may well hold a pattern.
    if !pattern::looks_like_a_pattern(text) || !field.wait.text.starts_with("status.") {
        return None;
    }
    let edit = Edit::put(field.holder, &["value_type"], "regex")
        .filter(|_| matches!(GoPattern::read(text), GoPattern::Valid(_)));
    let message =
        format!("This pattern is compared as plain text, so {TIMES_OUT}. Set `value_type = \"regex\"`.");
    let finding = wait_for_misread::RULE.finding(field.value_span(), message);
    Some(finding.fix(edit.map(|edit| Fix::new("Set `value_type` to `regex`", [edit]))))
}

pub fn check_immediate_matches(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    findings.extend(fields(item, context).iter().filter_map(met_while_unset));
}

fn met_while_unset(field: &FieldWait) -> Option<Finding> {
    let (text, pattern) =
        field.comparison.pattern(field.provider).filter(|_| field.provider == Provider::Kubernetes)?;
    let (node, traced) = (field.end()?, field.wait.traced().next()?);
    let (last, facts) = (traced.trace.as_ref()?.steps.last()?, &traced.kind()?.facts);
    let Selector::Name(name, _) = last.selector else { return None };
    // A field of an object that is itself unset is not found, so the wait goes on.
    let is_at_once = facts.present_from_start.contains(&last.from.path);
    if !last.from.fields().contains_key(name) || !(is_at_once || last.from.path == ".status") {
        return None;
    }
    let (unset, better) = match Vec::from_iter(node.types()?)[..] {
        [Type::String] => ("", ".+"),
        [Type::Integer] => ("0", "[1-9]"),
        [Type::Boolean] => ("false", "true"),
        _ => return None,
    };
    let matches_anything = pattern.matches(unset) && pattern.matches(ARBITRARY_TEXT);
    let is_filled = facts.present_from_start.contains(&node.path);
    // A controller may write a custom kind's whole status at once, and then `0` or `false` means what it says.
    if !(matches_anything || (is_at_once && unset == "0" && pattern.matches(unset))) {
        return None;
    }
    let when = if is_at_once { "at once on a new object" } else { "as soon as the object has any status" };
    let message = match (is_filled, unset) {
        (true, _) => format!(
            "This {} has {} from the start, and {} matches it, so the wait holds {when}.",
            field.wait.context.kind_name(),
            node.quoted_path(),
            code(text)
        ),
        (false, _) => format!(
            "While {} is unset it reads as `\"{unset}\"`, which {} matches, so the wait holds {when}.",
            node.quoted_path(),
            code(text)
        ),
    };
    // A phase or a class is often filled from the start, so `.+` would be no better.
    let may_be_filled = unset.is_empty() && (is_filled || !node.values().is_empty());
    let asks_for_any = pattern::literal(text).is_none() && !may_be_filled;
    let fix = asks_for_any.then(|| Fix::change_to(field.value, better));
    let advice = fix.as_ref().map_or("Wait for a value that comes later", |fix| &fix.title);
    Some(wait_for_immediate::RULE.finding(field.value_span(), format!("{message} {advice}.")).fix(fix))
}
