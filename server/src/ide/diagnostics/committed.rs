//! Finds the items that git has by what they are, rather than by where they stand.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::{Context, Language, Reader, View};
use crate::model::Item;
use crate::project::ItemKey;
use crate::source::{FileId, Sources};
use crate::text::Span;
use crate::tools::TOOLBOX;

/// `Committed` holds the files of git that one file has been compared with so far.
pub(in crate::ide) struct Committed {
    /// This is the context of the file itself, as git has it.
    context: Context,
    files: RefCell<HashMap<FileId, Option<Rc<CommittedFile>>>>,
}

/// A committed file is parsed only when an item is asked for.
struct CommittedFile {
    text: Arc<str>,
    reader: Rc<dyn Reader>,
    /// These are the documents that may hold items, sorted by their text.
    documents: Vec<Span>,
    /// This holds the document of each item, or `None` where two items share a key.
    document_by_item: OnceCell<HashMap<ItemKey, Option<Span>>>,
    /// Only one document's items are kept, since a large file's would take too much memory.
    last_read: RefCell<Option<(Span, HashMap<ItemKey, Item>)>>,
}

impl Committed {
    pub fn new(base: Sources, context: &Context) -> Self {
        Self { context: context.in_base(&base, &context.file), files: RefCell::default() }
    }

    fn file(&self, file: &FileId) -> Option<Rc<CommittedFile>> {
        let read = || CommittedFile::read(&self.context.in_base(&self.context.sources, file)).map(Rc::new);
        self.files.borrow_mut().entry(file.clone()).or_insert_with(read).clone()
    }

    /// Returns whether git has a document with exactly this text in the file itself.
    pub fn has_document(&self, source: &str) -> bool {
        let has = |own: Rc<CommittedFile>| {
            own.documents.binary_search_by_key(&source, |&span| &own.text[span]).is_ok()
        };
        self.file(&self.context.file).is_some_and(has)
    }

    pub fn item_in(&self, file: &FileId, key: ItemKey) -> Option<Item> {
        self.file(file)?.item(key)
    }

    /// Returns `item` as git has it in the same file. A Terraform resource may have been in any file of its module.
    pub fn version_of(&self, item: &Item, key: ItemKey) -> Option<Item> {
        let Context { file, language, sources, .. } = &self.context;
        let in_module = || {
            let label = item.label().filter(|_| language.is_terraform())?;
            let paths = sources.list(file.folder()).into_iter().map(|name| file.folder().join(name));
            let others = paths.filter(|path| Language::of_path(path).is_some_and(Language::is_terraform));
            let mut others = others.filter_map(|path| self.file(&FileId::new(&path)));
            others.find_map(|other| other.text.contains(label).then(|| other.item(key))?)
        };
        self.item_in(file, key).or_else(in_module)
    }
}

impl CommittedFile {
    fn read(context: &Context) -> Option<Self> {
        let text = context.sources.read(context.file.path()).ok()?;
        let reader = TOOLBOX.reader(context, &text);
        let mut documents = reader.split(&text);
        documents.retain(|&span| reader.may_hold_items(&text[span]));
        documents.sort_by_key(|&span| &text[span]);
        Some(Self {
            text,
            reader,
            documents,
            document_by_item: OnceCell::new(),
            last_read: RefCell::default(),
        })
    }

    fn item(&self, key: ItemKey) -> Option<Item> {
        let span = (*self.document_by_item.get_or_init(|| self.find_items()).get(&key)?)?;
        let mut last_read = self.last_read.borrow_mut();
        last_read.take_if(|(last, _)| *last != span);
        let (_, items) = last_read.get_or_insert_with(|| (span, self.items_in(span).into_iter().collect()));
        items.get(&key).cloned()
    }

    fn find_items(&self) -> HashMap<ItemKey, Option<Span>> {
        let mut found = HashMap::new();
        for &span in &self.documents {
            let items = self.items_in(span);
            for (key, _) in &items {
                found.entry(*key).and_modify(|twice| *twice = None).or_insert(Some(span));
            }
            self.last_read.replace(Some((span, items.into_iter().collect())));
        }
        found
    }

    fn items_in(&self, span: Span) -> Vec<(ItemKey, Item)> {
        let document = self.reader.read(&self.text[span]);
        let mut found = Vec::new();
        for View { document, .. } in View::all(&document, 0) {
            let keyed = |item: &Item| Some((ItemKey::of(item, &document.source)?, item.clone()));
            found.extend(document.items_and_instances().filter_map(keyed));
        }
        found
    }
}
