//! The items of a file as git has it, found by what they are rather than by where they stand.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::{Context, Reader, View};
use crate::model::Item;
use crate::text::Span;
use crate::tools::TOOLBOX;

/// An item's kind, followed by its label or by its namespace and name.
type Identity = Vec<String>;

/// A file's committed text. It is parsed only when an edited document asks for an item.
pub(in crate::ide) struct Committed {
    text: Arc<str>,
    reader: Rc<dyn Reader>,
    /// The documents that may hold items, sorted by their text.
    documents: Vec<Span>,
    /// The document that holds each item, or `None` where two items share an identity.
    document_by_item: OnceCell<HashMap<Identity, Option<Span>>>,
    /// Only one document's items are kept, since a large file's would take too much memory.
    last_read: RefCell<Option<(Span, HashMap<Identity, Item>)>>,
}

impl Committed {
    pub fn new(text: Arc<str>, context: &Context) -> Self {
        let reader = TOOLBOX.reader(&Context { is_past: true, ..context.clone() }, &text);
        let mut documents = reader.split(&text);
        documents.retain(|&span| reader.may_hold_items(&text[span]));
        documents.sort_by_key(|&span| &text[span]);
        Self { text, reader, documents, document_by_item: OnceCell::new(), last_read: RefCell::default() }
    }

    /// Returns whether git has a document with exactly this text.
    pub fn has_document(&self, source: &str) -> bool {
        self.documents.binary_search_by_key(&source, |&span| &self.text[span]).is_ok()
    }

    /// Returns `item` as git has it.
    pub fn version_of(&self, item: &Item) -> Option<Item> {
        let identity = identity(item)?;
        let span = (*self.document_by_item.get_or_init(|| self.find_items()).get(&identity)?)?;
        let mut last_read = self.last_read.borrow_mut();
        last_read.take_if(|(last, _)| *last != span);
        let (_, items) = last_read.get_or_insert_with(|| (span, self.items_in(span).into_iter().collect()));
        items.get(&identity).cloned()
    }

    fn find_items(&self) -> HashMap<Identity, Option<Span>> {
        let mut found = HashMap::new();
        for &span in &self.documents {
            let items = self.items_in(span);
            for (identity, _) in &items {
                found.entry(identity.clone()).and_modify(|twice| *twice = None).or_insert(Some(span));
            }
            self.last_read.replace(Some((span, items.into_iter().collect())));
        }
        found
    }

    fn items_in(&self, span: Span) -> Vec<(Identity, Item)> {
        let document = self.reader.read(&self.text[span]);
        let views = View::all(&document, 0);
        let items = views.iter().flat_map(|view| &view.document.items);
        // Other files are read as they are now, and not as git has them.
        items
            .filter_map(|item| Some((identity(item)?, item.without_other_files(&document.provenance))))
            .collect()
    }
}

fn identity(item: &Item) -> Option<Identity> {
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
