//! All the files of a module together, and the modules that it calls.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenMap;
use serde::Deserialize;

use super::file_set::{FileSet, Search};
use super::module::Siblings;
use super::module_file::{FilePiece, ModuleFile};
use crate::model::{Version, VersionRange};
use crate::source::{FileSpan, Sources, disk};
use crate::syntax::hcl::{Block, Term};
use crate::text::Span;

/// What `terraform init` writes, below the root module.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

pub struct WholeModule {
    pub folder: PathBuf,
    /// The file that is being checked, if this is its module.
    own: Arc<FileSet>,
    pub siblings: Siblings,
    sources: Sources,
    /// The module that is being checked, and the calls that lead from it to this one.
    root: PathBuf,
    key: Vec<String>,
    children: FrozenMap<String, Box<Option<WholeModule>>>,
    texts: RefCell<HashMap<String, Rc<str>>>,
}

/// A block, and the file that holds it.
#[derive(Clone, Copy)]
pub struct FileBlock<'a> {
    pub file: &'a ModuleFile,
    pub block: &'a Block,
}

impl<'a> FileBlock<'a> {
    fn all_in(piece: FilePiece<'a>) -> impl Iterator<Item = Self> {
        piece.blocks().iter().map(move |block| Self { file: piece.file, block })
    }

    /// The address under which others can read a value that is used at `offset`, for a local or a module call.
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
struct Manifest {
    modules: Vec<Installed>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Installed {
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

    /// The module as one of its files sees it.
    pub fn around(&self, file: &ModuleFile) -> Siblings {
        self.siblings.with(self.own.clone(), &file.name)
    }

    /// The file that is being checked. `None` in a module that is called.
    pub fn own_file(&self) -> Option<&ModuleFile> {
        self.own.files().first().map(|file| &**file)
    }

    /// As values hold it. It is copied once.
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
        self.own_file().into_iter().flat_map(ModuleFile::pieces).flat_map(FileBlock::all_in)
    }

    /// For one of the few texts that every file asks for.
    pub fn mentions(&self, text: &str) -> bool {
        self.own.files_with(text).next().is_some() || self.siblings.mention(text)
    }

    /// Where `address` stands as whole names, in any file of the folder and its tests.
    pub fn places<'a>(&'a self, address: &str) -> impl Iterator<Item = (&'a ModuleFile, usize)> {
        self.own.places(address).chain(self.siblings.places(address).map(|(file, at, _)| (file, at)))
    }

    /// The block around each such place, in the files that are read together.
    pub fn blocks_naming<'a>(&'a self, address: &str) -> Vec<(FileBlock<'a>, usize)> {
        let others =
            self.siblings.places(address).filter(|(.., is_read)| *is_read).map(|(file, at, _)| (file, at));
        let with_block = |(file, at): (&'a ModuleFile, usize)| {
            Some((FileBlock { file, block: file.block_at(Span::at(at))? }, at))
        };
        self.own.places(address).chain(others).filter_map(with_block).collect()
    }

    /// The blocks that name one of `addresses`, or a local or a module call that does, and so on.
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

    fn pieces<'a>(&'a self, keyword: &str, search: Search) -> impl Iterator<Item = FilePiece<'a>> {
        self.own.pieces(keyword, search).chain(self.siblings.pieces(keyword, search))
    }

    /// The blocks of one kind that have `text`, one of the few that every file asks for. The others stay unparsed.
    pub fn blocks_with<'a>(&'a self, keyword: &str, text: &str) -> impl Iterator<Item = FileBlock<'a>> {
        self.pieces(keyword, Search::Text(text))
            .flat_map(FileBlock::all_in)
            .filter(move |found| found.block.is(keyword))
    }

    /// `None` also where it is declared twice.
    pub fn block(&self, keyword: &str, labels: &[&str]) -> Option<FileBlock<'_>> {
        let is_it = |found: &FileBlock| {
            found.block.is(keyword)
                && found.block.labels.iter().map(|label| &*label.text).eq(labels.iter().copied())
        };
        let names = labels.join(" ");
        let pieces =
            self.pieces(keyword, Search::Names(&names)).filter(|piece| piece.may_declare(keyword, labels));
        only(pieces.flat_map(FileBlock::all_in).filter(is_it))
    }

    pub fn local(&self, name: &str) -> Option<(FileBlock<'_>, &Term)> {
        let pieces = self.pieces("locals", Search::Names(name));
        only(pieces.flat_map(|piece| {
            piece.locals(name).map(move |(block, term)| (FileBlock { file: piece.file, block }, term))
        }))
    }

    /// The module that a `module` block calls, if it is local or installed.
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

    /// `None` where the call has changed since `terraform init`.
    fn installed(&self, key: &str, source: &str, wanted: Option<&Term>) -> Option<PathBuf> {
        let path = self.root.join(MANIFEST);
        let read = |sources: &Sources| {
            serde_json::from_str(&sources.read(&path).unwrap_or_default()).unwrap_or_default()
        };
        let manifest: Arc<Manifest> = self.sources.derived(&path, read);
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
