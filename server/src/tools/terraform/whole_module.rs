//! All the files of a module together, and the modules that it calls.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenMap;
use serde::Deserialize;

use super::file_set::{ChunkQuery, FileSet};
use super::module::Siblings;
use super::module_file::{FileChunk, ModuleFile};
use crate::model::{Version, VersionRange};
use crate::source::{FileSpan, Sources, disk};
use crate::syntax::hcl::{Block, Term};
use crate::text::Span;

/// `terraform init` lists the installed modules in this file, below the root module.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

pub struct WholeModule {
    pub folder: PathBuf,
    /// This set holds the file that is being checked, or is empty in any other module.
    own: Arc<FileSet>,
    pub siblings: Siblings,
    sources: Sources,
    /// This is the folder of the module that is being checked.
    root: PathBuf,
    /// These are the names of the calls that lead from `root` to this module.
    key: Vec<String>,
    children: FrozenMap<String, Box<Option<WholeModule>>>,
    texts: RefCell<HashMap<String, Rc<str>>>,
}

/// A block together with the file that holds it.
#[derive(Clone, Copy)]
pub struct FileBlock<'a> {
    pub file: &'a ModuleFile,
    pub block: &'a Block,
}

impl<'a> FileBlock<'a> {
    fn all_in(chunk: FileChunk<'a>) -> impl Iterator<Item = Self> {
        chunk.blocks().iter().map(move |block| Self { file: chunk.file, block })
    }

    /// Returns the address of the local or the module call that uses a value at `offset`. Other blocks can read the
    /// value through that address.
    fn passed_on_as(self, offset: usize) -> Option<String> {
        if self.block.is("module") {
            return Some(self.block.address());
        }
        let locals = if self.block.is("locals") { self.block.body.fields() } else { &[] };
        let local = locals.get(locals.partition_point(|local| local.span.end <= offset))?;
        Some(format!("local.{}", local.key.text))
    }

    /// Returns the place of the block's keyword and labels.
    pub fn header(self) -> FileSpan {
        let Block { keyword, labels, .. } = self.block;
        let end = labels.last().unwrap_or(keyword).span;
        // In the JSON syntax, other blocks may stand between the keyword and the labels.
        self.file.place(if self.file.is_json() { end } else { Span::new(keyword.span.start, end.end) })
    }

    /// Returns the place of the key of the block's argument that holds `value`.
    pub fn key_of(self, value: &Term) -> FileSpan {
        let fields = self.block.body.fields();
        let field = fields.get(fields.partition_point(|field| field.span.end <= value.span.start));
        self.file.place(field.map_or(value.span, |field| field.key.span))
    }

    pub fn text_of(self, term: &Term) -> &'a str {
        &self.file.text[term.span]
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct InstalledModules {
    modules: Vec<InstalledModule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct InstalledModule {
    key: String,
    source: String,
    version: String,
    dir: String,
}

impl WholeModule {
    pub fn new(own: Option<ModuleFile>, siblings: &Siblings, folder: &Path, sources: &Sources) -> Self {
        let (own, siblings) = (Arc::new(FileSet::new(own.map(Arc::new))), siblings.clone());
        let (folder, root, sources) = (folder.to_owned(), folder.to_owned(), sources.clone());
        Self {
            folder,
            own,
            siblings,
            sources,
            root,
            key: Vec::new(),
            children: FrozenMap::new(),
            texts: RefCell::default(),
        }
    }

    /// Returns all the module's files except `file`.
    pub fn siblings_of(&self, file: &ModuleFile) -> Siblings {
        self.siblings.with(self.own.clone(), &file.name)
    }

    /// Returns the file that is being checked, or `None` in any other module than that file's.
    pub fn own_file(&self) -> Option<&ModuleFile> {
        self.own.files().first().map(|file| &**file)
    }

    /// Returns a file's text in the form that values hold. Each text is copied once.
    pub fn text_of(&self, file: &ModuleFile) -> Rc<str> {
        self.texts.borrow_mut().entry(file.name.clone()).or_insert_with(|| Rc::from(&*file.text)).clone()
    }

    pub fn is_own(&self, file: &ModuleFile) -> bool {
        self.own_file().is_some_and(|own| std::ptr::eq(own, file))
    }

    /// An override file may change any block.
    pub fn has_overrides(&self) -> bool {
        self.siblings.has_overrides()
    }

    pub fn own_blocks(&self) -> impl Iterator<Item = FileBlock<'_>> {
        self.own_file().into_iter().flat_map(ModuleFile::chunks).flat_map(FileBlock::all_in)
    }

    /// Returns whether any file holds `text`. Use it only for the few texts that every file asks for.
    pub fn mentions(&self, text: &str) -> bool {
        self.own.files_with(text).next().is_some() || self.siblings.mention(text)
    }

    /// Returns each offset at which `address` is written as whole names, in any file of the folder or its tests.
    pub fn places<'a>(&'a self, address: &str) -> impl Iterator<Item = (&'a ModuleFile, usize)> {
        self.own.places(address).chain(self.siblings.places(address).map(|(file, at, _)| (file, at)))
    }

    /// Returns each mention of `address` in the files that are read together, as its block and its offset.
    pub fn blocks_naming<'a>(&'a self, address: &str) -> Vec<(FileBlock<'a>, usize)> {
        let others =
            self.siblings.places(address).filter(|(.., is_read)| *is_read).map(|(file, at, _)| (file, at));
        let with_block = |(file, at): (&'a ModuleFile, usize)| {
            Some((FileBlock { file, block: file.block_at(Span::at(at))? }, at))
        };
        self.own.places(address).chain(others).filter_map(with_block).collect()
    }

    /// Returns the blocks that name one of `addresses`, directly or through locals and module calls.
    pub fn blocks_that_may_use(&self, mut addresses: BTreeSet<String>) -> Vec<FileBlock<'_>> {
        let mut pending: Vec<_> = addresses.iter().cloned().collect();
        let mut blocks = BTreeMap::new();
        while let Some(address) = pending.pop() {
            for (found, offset) in self.blocks_naming(&address) {
                blocks.insert((&found.file.name, found.block.span), found);
                pending
                    .extend(found.passed_on_as(offset).filter(|address| addresses.insert(address.clone())));
            }
        }
        blocks.into_values().collect()
    }

    fn chunks<'a>(&'a self, keyword: &str, query: ChunkQuery) -> impl Iterator<Item = FileChunk<'a>> {
        self.own.chunks(keyword, query).chain(self.siblings.chunks(keyword, query))
    }

    /// Returns the blocks with `keyword` that hold `text`, and leaves the other blocks unparsed. Use it only for the
    /// few texts that every file asks for.
    pub fn blocks_with<'a>(&'a self, keyword: &str, text: &str) -> impl Iterator<Item = FileBlock<'a>> {
        self.chunks(keyword, ChunkQuery::Text(text))
            .flat_map(FileBlock::all_in)
            .filter(move |found| found.block.is(keyword))
    }

    /// Returns the block with this keyword and these labels, or `None` unless there is exactly one.
    pub fn block(&self, keyword: &str, labels: &[&str]) -> Option<FileBlock<'_>> {
        let is_wanted = |found: &FileBlock| {
            found.block.is(keyword)
                && found.block.labels.iter().map(|label| &*label.text).eq(labels.iter().copied())
        };
        let names = labels.join(" ");
        let chunks = self
            .chunks(keyword, ChunkQuery::Names(&names))
            .filter(|chunk| chunk.may_declare(keyword, labels));
        only(chunks.flat_map(FileBlock::all_in).filter(is_wanted))
    }

    pub fn local(&self, name: &str) -> Option<(FileBlock<'_>, &Term)> {
        let chunks = self.chunks("locals", ChunkQuery::Names(name));
        only(chunks.flat_map(|chunk| {
            chunk.locals(name).map(move |(block, term)| (FileBlock { file: chunk.file, block }, term))
        }))
    }

    /// Returns the module that a `module` block calls, if that module is local or installed.
    pub fn child(&self, call: &Block) -> Option<&Self> {
        let name = call.label(0);
        self.children
            .get(name)
            .unwrap_or_else(|| self.children.insert(name.to_owned(), Box::new(self.load(call))))
            .as_ref()
    }

    fn load(&self, call: &Block) -> Option<Self> {
        const DEEPEST: usize = 8;
        let source = call.body.field("source")?.text().filter(|_| self.key.len() < DEEPEST)?;
        let key = [&self.key[..], &[call.label(0).to_owned()]].concat();
        let folder = if source.starts_with("./") || source.starts_with("../") {
            disk::absolute(&self.folder, Path::new(source))
        } else {
            self.installed(&key.join("."), source, call.body.field("version"))?
        };
        // A module that calls itself would read the file that is being checked as it was saved.
        let siblings = (folder != self.root).then(|| Siblings::in_folder(&self.sources, &folder, ""))?;
        let child =
            Self { root: self.root.clone(), key, ..Self::new(None, &siblings, &folder, &self.sources) };
        (siblings.files().next().is_some() && !child.has_overrides()).then_some(child)
    }

    /// Returns the folder of an installed module, or `None` if the call has changed since `terraform init`.
    fn installed(&self, key: &str, source: &str, wanted: Option<&Term>) -> Option<PathBuf> {
        let path = self.root.join(MANIFEST);
        let read = |sources: &Sources| {
            serde_json::from_str(&sources.read(&path).unwrap_or_default()).unwrap_or_default()
        };
        let manifest: Arc<InstalledModules> = self.sources.derived(&path, read);
        let installed =
            manifest.modules.iter().find(|module| module.key == key && module.source.ends_with(source))?;
        if let Some(wanted) = wanted {
            VersionRange::parse(wanted.text()?)?
                .intersect(VersionRange::exactly(Version::parse(&installed.version)?))?;
        }
        Some(disk::absolute(&self.root, Path::new(&installed.dir)))
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    let first = all.next()?;
    all.next().is_none().then_some(first)
}
