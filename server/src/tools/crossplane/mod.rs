//! Crossplane's managed resources, as upjet generates them.

mod annotations;
mod summary;
mod timeouts;
mod write_only;

use crate::analysis::{
    AnnotationTable, Context, ObjectSubject, Offer, RuleChecks, Section, Slot, Timeout, Tool, Words,
};
use crate::model::Item;

pub struct Crossplane;

impl Tool for Crossplane {
    fn words(&self) -> Words {
        Words { checked: &["timeouts"], ..Words::NONE }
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
        ObjectSubject::of(item, context).and_then(summary::hint).into_iter().collect()
    }
}
