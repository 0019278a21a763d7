//! Reads upjet's timeouts in their two proposed forms, annotations and `spec.timeouts`, and checks them against upjet's
//! deadline.

use super::annotations::{RUNTIME, TABLE, TIMEOUT, operation_name};
use super::layers::{self, DEADLINE};
use crate::analysis::{
    Annotation, Check, Context, Finding, ObjectSubject, Offer, Proposal, RuleChecks, Section, SectionKind,
    Timeout, UsualTimeout,
};
use crate::catalog::managed;
use crate::model::duration::{self, MINUTE};
use crate::model::{Entry, Node, Object, Operation};
use crate::rules::{timeout_ceiling, unreleased_feature};

const IN_SPEC: [&str; 2] = ["spec", "timeouts"];

pub static RULES: &[RuleChecks] = &[
    (&unreleased_feature::RULE, &[Check::Object(check_spec_is_unreleased)]),
    (&timeout_ceiling::RULE, &[Check::Object(check_deadline)]),
];

fn in_annotations(object: &Object) -> impl Iterator<Item = (Operation, &Entry)> {
    object.annotations().filter_map(|entry| {
        let row = TABLE.row(&entry.key).filter(|row| !row.is_ignored_on(object))?;
        Some((Operation::named(operation_name(row))?, entry))
    })
}

fn in_spec(object: &Object) -> impl Iterator<Item = (Operation, &Entry)> {
    let entries = maps_in_spec(object).into_iter().flat_map(Node::entries);
    entries.filter_map(|entry| Some((Operation::named(&entry.key)?, entry)))
}

fn maps_in_spec(object: &Object) -> Vec<&Node> {
    if managed::is_upjet(object) { object.body.all_at(&IN_SPEC) } else { Vec::new() }
}

/// Returns the timeout that the object sets for `operation`, if that timeout is valid.
pub fn length(object: &Object, operation: Operation) -> Option<i64> {
    let (_, entry) =
        in_annotations(object).chain(in_spec(object)).find(|(set_for, _)| *set_for == operation)?;
    duration::parse(entry.value.text()?).ok()
}

/// Returns the kind's usual timeout for `operation`. A read has none: it is not asynchronous, so it must fit in one
/// reconcile.
pub fn usual(object: &Object, operation: Operation) -> Option<UsualTimeout> {
    let gvk = object.gvk().filter(|_| operation != Operation::Read)?;
    Some(UsualTimeout {
        length: layers::provider_timeout(gvk, operation)?.0,
        most: layers::limit(gvk).map(|(most, _)| most),
    })
}

pub fn all<'a>(object: &'a Object, context: &Context) -> Vec<Timeout<'a>> {
    let unread_by = (!context.has(Proposal::UpjetTimeouts)).then_some(RUNTIME);
    let timeout =
        |entry: &'a Entry, is_annotation| Timeout { is_annotation, unread_by, ..Timeout::new(&entry.value) };
    let annotated = in_annotations(object).map(|(_, entry)| timeout(entry, true));
    annotated.chain(in_spec(object).map(|(_, entry)| timeout(entry, false))).collect()
}

pub fn sections(object: &Object) -> Vec<Section<'_>> {
    let kind = SectionKind::Fields { title: "spec.timeouts", rows: TABLE.rows, field_name: operation_name };
    maps_in_spec(object).into_iter().map(|map| Section { map, kind }).collect()
}

pub fn offers(subject: ObjectSubject) -> Vec<Offer> {
    if !managed::is_upjet(subject.object) || !subject.context.has(Proposal::UpjetTimeouts) {
        return Vec::new();
    }
    let offer = |row: &Annotation| {
        let usual =
            Operation::named(operation_name(row)).and_then(|operation| usual(subject.object, operation));
        let length = usual.map_or(30 * MINUTE, |usual| usual.length.min(usual.most.unwrap_or(usual.length)));
        Offer::new(format!("Set an upjet {} timeout", operation_name(row)), row.key, &duration::spell(length))
    };
    TABLE.rows.iter().map(offer).collect()
}

fn check_spec_is_unreleased(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    if in_spec(subject.object).next().is_none() {
        return;
    }
    for entry in subject.object.body.entries_at(&["spec"]).filter(|entry| *entry.key == *"timeouts") {
        findings.extend(unreleased_feature::on_key(&TIMEOUT, "spec.timeouts", entry, subject.context));
    }
}

fn check_deadline(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let object = subject.object;
    if object.gvk().is_some_and(|gvk| !managed::is_upjet(object) || !layers::is_likely_to_obey_deadline(gvk))
    {
        return;
    }
    for (operation, entry) in in_annotations(object).chain(in_spec(object)) {
        for text in entry.value.alternatives().iter().filter_map(Node::as_str) {
            if let Ok(length) = duration::parse(text)
                && length > DEADLINE
                && operation != Operation::Read
            {
                let (operation, length) = (operation.name(), duration::in_words(length));
                let message = format!(
                    "upjet gives an asynchronous {operation} a deadline of one hour, so on most kinds it is stopped before this timeout of {length}."
                );
                findings.push(timeout_ceiling::RULE.finding(text.contents(), message));
            }
        }
    }
}
