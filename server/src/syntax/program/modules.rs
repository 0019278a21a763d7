//! The other files of a program's project. Each is read when a value is first wanted from it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use elsa::FrozenMap;
use self_cell::self_cell;

use super::imports::ImportLookup;
use super::parse::Statement;
use super::project_files::{ProjectLayout, files_in_language_of};
use super::{Bindings, Grammar, Idioms, Import, ModulePath, Program};
use crate::source::{FileId, FileQuery, NameIndex, NameScan, Sources, lock};
use crate::syntax::Keywords;
use crate::text::{Span, SpanFile};

struct ModuleText {
    source: Arc<str>,
    statements: Vec<Statement>,
    comments: Vec<Span>,
    is_whole: bool,
}

self_cell!(
    /// A file's text and resolved names, without its syntax tree. All programs that import the file share it.
    pub struct Module {
        owner: ModuleText,
        #[covariant]
        dependent: Bindings,
    }
);

impl Module {
    pub fn source(&self) -> &Arc<str> {
        &self.borrow_owner().source
    }

    pub fn comments(&self) -> &[Span] {
        &self.borrow_owner().comments
    }

    /// Tells whether the whole file parses.
    pub fn is_whole(&self) -> bool {
        self.borrow_owner().is_whole
    }

    pub fn names(&self) -> &Bindings<'_> {
        self.borrow_dependent()
    }
}

/// A module, and the number that its spans carry in the program that imports it.
pub struct Imported {
    pub file: FileId,
    pub number: SpanFile,
    pub module: Arc<Module>,
}

/// All that it takes to read the files of a program in one language.
#[derive(Clone, Copy)]
pub struct ModuleReader {
    pub grammar: &'static dyn Grammar,
    pub idioms: &'static Idioms,
    pub keywords: &'static dyn Keywords,
    pub layout: &'static ProjectLayout,
}

impl ModuleReader {
    /// Returns the module at `path`. Each version of a file is parsed once, however many files ask for it.
    pub fn read(self, sources: &Sources, path: &Path) -> Option<Arc<Module>> {
        let read = |sources: &Sources| Some(Arc::new(self.module_of(path, sources.read(path).ok()?)));
        Option::clone(&sources.parsed(path, read))
    }

    pub fn parse(self, path: &Path, text: &str) -> Program {
        let grammar = self.grammar.for_file(path).unwrap_or(self.grammar);
        Program::parse(grammar, self.idioms, text, None, self.keywords).0
    }

    /// A statement that does not parse declares nothing.
    fn module_of(self, path: &Path, source: Arc<str>) -> Module {
        let Program { mut statements, tree, text, .. } = self.parse(path, &source);
        let is_whole = tree.is_some() && statements.iter().all(|statement| !statement.lowered.has_error);
        statements.retain(|statement| !statement.lowered.has_error);
        let text = ModuleText { source, statements, comments: text.comments.to_vec(), is_whole };
        Module::new(text, |text| Bindings::of(&text.source, &text.statements, self.grammar.scoping()))
    }
}

/// A file that imports, the module that it names, and a name in that module.
type ImportedName = (PathBuf, Vec<String>, String);

/// The project as one file sees it. It serves every version of that file, until another file changes.
pub struct Modules {
    pub reader: ModuleReader,
    /// The file that is being checked.
    pub own: FileId,
    pub sources: Sources,
    root: OnceCell<Option<PathBuf>>,
    /// By the id of the scan.
    indexes: RefCell<HashMap<&'static str, Arc<NameIndex>>>,
    implicit_imports: OnceCell<Vec<ModulePath>>,
    imported: FrozenMap<PathBuf, Box<Imported>>,
    /// The paths of the imported files, by their numbers.
    paths: RefCell<Vec<PathBuf>>,
    declaring_files: RefCell<HashMap<ImportedName, Rc<[PathBuf]>>>,
}

impl Modules {
    pub fn new(reader: ModuleReader, own: FileId, sources: Sources) -> Self {
        Self {
            reader,
            own,
            sources,
            root: OnceCell::new(),
            indexes: RefCell::default(),
            implicit_imports: OnceCell::new(),
            imported: FrozenMap::new(),
            paths: RefCell::default(),
            declaring_files: RefCell::default(),
        }
    }

    /// Returns the project as it would be if these files had these texts.
    pub fn with_texts(&self, texts: &[(FileId, String)]) -> Self {
        let changed = Self::new(self.reader, self.own.clone(), self.sources.clone());
        for (file, text) in texts {
            changed.add(file.path(), self.edited_module(file.path(), text));
        }
        changed
    }

    /// The importers of a wrong constant all try the same fix, so the last edited version of each file is kept.
    fn edited_module(&self, path: &Path, text: &str) -> Arc<Module> {
        #[derive(Default)]
        struct LastEdited(Mutex<Option<Arc<Module>>>);
        let last = self.sources.parsed(path, |_| LastEdited::default());
        let known = lock(&last.0).clone().filter(|module| **module.source() == *text);
        known.unwrap_or_else(|| {
            let module = Arc::new(self.reader.module_of(path, text.into()));
            lock(&last.0).insert(module).clone()
        })
    }

    /// Returns the folder of the project that the checked file is in.
    pub fn root(&self) -> Option<&Path> {
        let find = || self.reader.layout.root_of(&self.sources, self.own.path()).map(Path::to_owned);
        self.root.get_or_init(find).as_deref()
    }

    /// Returns the index of the project's files, nested projects included. Outside a project, it covers one folder.
    pub fn index(&self, scan: NameScan) -> Arc<NameIndex> {
        let build =
            || NameIndex::of(&self.sources, &files_in_language_of(self.own.path(), self.root()), scan);
        self.indexes.borrow_mut().entry(scan.id).or_insert_with(build).clone()
    }

    /// Runs [`NameIndex::any_file`] over the project's files, imported or not. A nested project's files do not count.
    pub fn any_project_file(
        &self,
        scan: NameScan,
        query: &FileQuery,
        test: impl Fn(&Sources, &Path) -> bool,
    ) -> bool {
        self.index(scan).any_file(&self.sources, query, |sources, path| {
            self.reader.layout.root_of(sources, path) == self.root() && test(sources, path)
        })
    }

    fn lookup<'a>(
        &'a self,
        from: &'a Path,
        text: &'a str,
        path: &'a [String],
        name: &'a str,
    ) -> ImportLookup<'a> {
        ImportLookup {
            sources: &self.sources,
            layout: self.reader.layout,
            own: self.own.path(),
            from,
            text,
            path,
            name,
        }
    }

    /// Returns the files that may declare `name` in the module that the file `from`, with this `text`, calls `path`.
    pub(super) fn files_declaring(
        &self,
        from: &Path,
        text: &str,
        path: &[String],
        name: &str,
    ) -> Rc<[PathBuf]> {
        let find = || self.reader.grammar.files_declaring(&self.lookup(from, text, path, name)).into();
        let key = (from.to_owned(), path.to_vec(), name.to_owned());
        self.declaring_files.borrow_mut().entry(key).or_insert_with(find).clone()
    }

    /// Returns the imports that other files make for the checked file.
    pub fn implicit_imports(&self) -> impl Iterator<Item = Import> {
        let find = || self.reader.grammar.implicit_imports(&self.lookup(self.own.path(), "", &[], ""));
        self.implicit_imports.get_or_init(find).iter().map(|path| Import { name: None, path: path.parts() })
    }

    pub fn import(&self, path: &Path) -> Option<&Imported> {
        self.imported.get(path).or_else(|| Some(self.add(path, self.reader.read(&self.sources, path)?)))
    }

    fn add(&self, path: &Path, module: Arc<Module>) -> &Imported {
        let mut paths = self.paths.borrow_mut();
        let number = SpanFile::Imported(paths.len() as u32);
        paths.push(path.to_owned());
        self.imported.insert(path.to_owned(), Box::new(Imported { file: FileId::new(path), number, module }))
    }

    /// Returns the imported file that `span` points into, or `None` for a span of the checked file.
    pub fn file_of(&self, span: Span) -> Option<&Imported> {
        let SpanFile::Imported(number) = span.file else { return None };
        self.imported.get(self.paths.borrow().get(number as usize)?)
    }
}
