//! Checks the timeouts and write-only attributes of the Crossplane managed resources that upjet generates.

mod annotations;
mod layers;
mod summary;
#[cfg(test)]
mod tests;
mod timeouts;
mod write_only;

use crate::analysis::OperationWait;
use crate::analysis::UsualTimeout;
use crate::analysis::{
    AnnotationTable, Context, Help, ObjectSubject, Offer, RuleChecks, Secrets, Section, Slot, Timeout, Tool,
    Words,
};
use crate::model::{Item, Object, Operation};

pub struct Upjet;

impl Tool for Upjet {
    fn words(&self) -> Words {
        Words { completed: &["timeouts"], ..Words::NONE }
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }

    fn rules(&self) -> &'static [RuleChecks] {
        timeouts::RULES
    }

    fn timeouts<'a>(&self, item: &'a Item, context: &Context) -> Vec<Timeout<'a>> {
        item.as_object().map(|object| timeouts::all(object, context)).unwrap_or_default()
    }

    fn write_only_slots<'a>(&self, item: &'a Item, _: &'a Context) -> Vec<Slot<'a>> {
        item.as_object().map(write_only::slots).unwrap_or_default()
    }
}

impl Help for Upjet {
    fn sections<'a>(&self, item: &'a Item, _: usize) -> Vec<Section<'a>> {
        item.as_object().map(timeouts::sections).unwrap_or_default()
    }

    fn offers(&self, subject: ObjectSubject) -> Vec<Offer> {
        timeouts::offers(subject)
    }

    fn summary(&self, item: &Item, context: &Context, _: bool) -> Option<String> {
        summary::table(ObjectSubject::of(item, context)?)
    }

    fn hints(&self, item: &Item, context: &Context) -> Vec<String> {
        ObjectSubject::of(item, context).map(summary::hints).unwrap_or_default()
    }

    fn controller_waits(&self, item: &Item, context: &Context) -> Option<(&'static str, [OperationWait; 3])> {
        Some(("upjet", operation_waits(item.as_object()?, context)?))
    }

    fn usual_timeout(&self, item: &Item, operation: Operation) -> Option<UsualTimeout> {
        timeouts::usual(item.as_object()?, operation)
    }
}

impl Secrets for Upjet {}

/// Returns what upjet waits for on a managed resource, if its kind was measured.
pub fn operation_waits(object: &Object, context: &Context) -> Option<[OperationWait; 3]> {
    summary::operation_waits(ObjectSubject { object, context })
}
