//! The items of a file as git has it, found by what they are rather than by where they stand.

use std::collections::HashMap;

use crate::analysis::{Reader, View};
use crate::model::Item;

#[derive(Default)]
pub(in crate::ide) struct Committed {
    /// `None` where two items share an identity.
    items: HashMap<Vec<String>, Option<Item>>,
}

impl Committed {
    pub fn new(reader: &dyn Reader, text: &str) -> Self {
        let mut committed = Self::default();
        for span in reader.split(text).into_iter().filter(|span| reader.may_hold_items(&text[*span])) {
            let document = reader.read(&text[span]);
            for item in View::all(&document, 0).iter().flat_map(|view| &view.document.items) {
                if let Some(identity) = identity(item) {
                    committed
                        .items
                        .entry(identity)
                        .and_modify(|twice| *twice = None)
                        // Other files are read as they are now, and not as git has them.
                        .or_insert(Some(item.without_other_files(&document.provenance)));
                }
            }
        }
        committed
    }

    pub fn version_of(&self, item: &Item) -> Option<&Item> {
        if self.items.is_empty() {
            return None;
        }
        self.items.get(&identity(item)?)?.as_ref()
    }
}

fn identity(item: &Item) -> Option<Vec<String>> {
    let kind = match item {
        Item::Object(object) if object.is_whole() => {
            object.gvk().map(|gvk| format!("{}.{}", gvk.kind, gvk.group))?
        }
        Item::Resource(resource) => resource.resource_type.full_name(),
        _ => return None,
    };
    Some(match item.label() {
        Some(label) => vec![kind, label.to_owned()],
        None => [vec![kind], item.as_object()?.address()?.into()].concat(),
    })
}
