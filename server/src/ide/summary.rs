//! A file's summary, which is all that the project layer knows of it.

use super::File;
use crate::analysis::{DocumentSummary, View};
use crate::model::Item;
use crate::project::{Links, Summary};
use crate::tools::TOOLBOX;

impl File {
    pub fn summary(&self) -> Summary {
        if self.limit_passed.is_some() {
            return Summary::unreadable();
        }
        let (mut summary, template) = (Summary::default(), Default::default());
        for part in self.parts.iter().filter(|part| self.reader.may_hold_items(&self.text()[part.span])) {
            let part = self.temporary_part(part);
            for view in &View::all(self.document(&part), part.span.start) {
                let mut document = DocumentSummary {
                    view,
                    text: self.text(),
                    template: &template,
                    context: self.context(),
                    summary: &mut summary,
                };
                add_objects(&mut document);
                for reader in TOOLBOX.deployment_readers() {
                    reader.summarize(&mut document);
                }
            }
        }
        summary
    }
}

fn add_objects(document: &mut DocumentSummary) {
    let read = document.view.document;
    for object in read.items_and_instances().filter_map(Item::as_object).filter(|object| object.is_whole()) {
        let place = document.place(object.kind_span);
        let mut links = Links::default();
        for reader in TOOLBOX.deployment_readers() {
            reader.describe(object, document, &mut links);
        }
        document.summary.facts.contents.add_object(object, &read.source, place, links);
    }
    if let Some(error) = read.errors.first().filter(|_| !read.reading.holds_only_commands()) {
        let place = document.place(error.span);
        document.summary.facts.contents.leave_unread("a part of the file cannot be parsed", place);
    }
}
