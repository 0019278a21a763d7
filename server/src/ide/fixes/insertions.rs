//! These code actions add an annotation to an object, or an input to a resource.

use crate::analysis::{Document, Fix, ObjectSubject};
use crate::ide::{Action, ActionKind, File};
use crate::model::{Item, Origin};
use crate::text::{Span, line_start};
use crate::tools::TOOLBOX;

impl File {
    /// Returns the actions that add a setting to the item at `offset`. With `near_header`, there are actions only on
    /// the item's kind or metadata, so that an editor does not show a light bulb on every line.
    pub fn insertions(&self, offset: usize, near_header: bool) -> Vec<Action> {
        let found = self
            .views_at(offset)
            .find_map(|(view, inner)| Some((innermost_item(view.document, inner)?, view, inner)));
        let (Some((item, view, inner)), Some(part)) = (found, self.part_at(offset)) else {
            return Vec::new();
        };
        if near_header && !is_on_header(item, &view.document.source, inner) {
            return Vec::new();
        }
        let offers = match ObjectSubject::of(item, self.context()) {
            Some(subject) => self.annotation_offers(subject),
            None => TOOLBOX.tools.iter().flat_map(|tool| tool.input_offers(item)).collect(),
        };
        let mut actions = Vec::new();
        for offer in offers {
            if let Some(change) = self.change(part, view.index, &offer, item.extent(), false)
                && self.holds(part, &[&change])
            {
                actions.push(Action {
                    title: offer.title.clone(),
                    kind: ActionKind::Insert,
                    edits: self.own_edits(change.spelled),
                });
            }
        }
        actions
    }

    /// Returns the annotations that can be added to the object, with those of the most specific tool first.
    fn annotation_offers(&self, subject: ObjectSubject) -> Vec<Fix> {
        let tools = TOOLBOX.tools.iter().rev().filter(|tool| self.may_be_deployed_by(**tool, subject));
        let mut offers = Vec::new();
        for offer in tools.flat_map(|tool| tool.offers(subject)) {
            let is_read = TOOLBOX.vocabulary.row(offer.key).is_some_and(|row| row.too_old(subject).is_none());
            if is_read
                && !subject.object.may_have_annotation(offer.key)
                && let Some(edit) = subject.object.put_annotation(offer.key, &offer.value)
            {
                offers.push(Fix::new(offer.title, [edit]));
            }
        }
        offers
    }
}

fn innermost_item(document: &Document, offset: usize) -> Option<&Item> {
    let has_header = |item: &&Item| type_span(item).is_some() && item.extent().touches(offset);
    document.items.iter().filter(has_header).min_by_key(|item| item.extent().len())
}

fn type_span(item: &Item) -> Option<Span> {
    match item {
        Item::Object(object) => (object.origin != Origin::Loose).then_some(object.kind_span),
        _ => item.deployed_at(),
    }
}

fn is_on_header(item: &Item, source: &str, offset: usize) -> bool {
    type_span(item).is_some_and(|span| line_start(source, offset) == line_start(source, span.start))
        || item.values().lookup(&["metadata"]).entry().is_some_and(|entry| entry.span.touches(offset))
}
