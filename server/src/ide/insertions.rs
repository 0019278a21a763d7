//! Code actions that give an object an annotation.

use super::{Action, ActionKind, File};
use crate::analysis::{Document, ObjectSubject, Offer};
use crate::model::{Object, Origin};
use crate::text::line_start;
use crate::tools::TOOLBOX;

impl File {
    /// The annotations that the object at `offset` could be given. With `near_header`, only when the offset is on
    /// its kind or metadata, so that an editor does not light a bulb on every line.
    pub fn insertions(&self, offset: usize, near_header: bool) -> Vec<Action> {
        let found = self
            .views_at(offset)
            .find_map(|(view, inner)| Some((innermost_object(view.document, inner)?, view, inner)));
        let (Some((object, view, inner)), Some(part)) = (found, self.part_at(offset)) else {
            return Vec::new();
        };
        if near_header && !is_on_header(object, &view.document.source, inner) {
            return Vec::new();
        }
        let mut actions = Vec::new();
        for offer in self.offers(ObjectSubject { object, context: self.context() }) {
            let Some(edit) = object.put_annotation(offer.key, &offer.value) else { continue };
            let edits = [edit];
            if let Some(change) = self.change(part, view.index, &edits)
                && self.holds(part, &[&change])
            {
                actions.push(Action {
                    title: offer.title,
                    kind: ActionKind::Insert,
                    edits: self.own_edits(change.spelled),
                });
            }
        }
        actions
    }

    /// The most specific tool's come first.
    fn offers(&self, subject: ObjectSubject) -> Vec<Offer> {
        let tools = TOOLBOX.tools.iter().rev().filter(|tool| tool.may_deploy(subject, self.text()));
        let mut offers: Vec<_> = tools.flat_map(|tool| tool.offers(subject)).collect();
        offers.retain(|offer| {
            let is_read = TOOLBOX.vocabulary.row(offer.key).is_some_and(|row| row.too_old(subject).is_none());
            is_read && !subject.object.may_have_annotation(offer.key)
        });
        offers
    }
}

fn innermost_object(document: &Document, offset: usize) -> Option<&Object> {
    let around =
        document.objects().filter(|object| object.origin != Origin::Loose && object.extent.touches(offset));
    around.min_by_key(|object| object.extent.len())
}

fn is_on_header(object: &Object, source: &str, offset: usize) -> bool {
    line_start(source, offset) == line_start(source, object.kind_span.start)
        || object.body.lookup(&["metadata"]).entry().is_some_and(|entry| entry.span.touches(offset))
}
