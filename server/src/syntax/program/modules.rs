//! The other files of a program's project, each read when a value is first wanted from it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenMap;
use self_cell::self_cell;

use super::imports::Search;
use super::parse::Statement;
use super::project_files::ProjectFiles;
use super::{Bindings, Grammar, Idioms, Import, Program};
use crate::source::{FileId, Sources};
use crate::syntax::Keywords;
use crate::text::{Span, SpanFile};

struct Lowered {
    source: Arc<str>,
    statements: Vec<Statement>,
    comments: Vec<Span>,
    is_whole: bool,
}

self_cell!(
    pub struct Module {
        owner: Lowered,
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

/// A file, the module that it names, and a name in that.
type Wanted = (PathBuf, Vec<String>, String);

pub struct Modules {
    pub grammar: &'static dyn Grammar,
    pub idioms: &'static Idioms,
    pub keywords: &'static dyn Keywords,
    pub own: FileId,
    pub sources: Sources,
    project_files: OnceCell<ProjectFiles>,
    imported: FrozenMap<PathBuf, Box<Imported>>,
    /// The paths of the imported files, by their numbers.
    paths: RefCell<Vec<PathBuf>>,
    found: RefCell<HashMap<Wanted, Rc<[PathBuf]>>>,
}

impl Modules {
    pub fn new(
        grammar: &'static dyn Grammar,
        idioms: &'static Idioms,
        keywords: &'static dyn Keywords,
        own: FileId,
        sources: Sources,
    ) -> Self {
        let (imported, paths, found) = Default::default();
        Self {
            grammar,
            idioms,
            keywords,
            own,
            sources,
            project_files: OnceCell::new(),
            imported,
            paths,
            found,
        }
    }

    /// The same project, after edits of some files.
    pub fn with_texts(&self, texts: &[(FileId, String)]) -> Self {
        let changed =
            Self::new(self.grammar, self.idioms, self.keywords, self.own.clone(), self.sources.clone());
        for (file, text) in texts {
            changed.add(file.path(), Arc::new(self.lower(file.path(), text.as_str().into())));
        }
        changed
    }

    /// The files in which `name` of the module at `path` may be declared, as the file `from` spells them.
    pub(super) fn files_declaring(
        &self,
        from: &Path,
        text: &str,
        path: &[String],
        name: &str,
    ) -> Rc<[PathBuf]> {
        let search = Search { sources: &self.sources, own: self.own.path(), from, text, path, name };
        let wanted = (from.to_owned(), path.to_vec(), name.to_owned());
        self.found
            .borrow_mut()
            .entry(wanted)
            .or_insert_with(|| self.grammar.files_declaring(&search).into())
            .clone()
    }

    /// The project's other files in which one of `words` may stand, whether or not the program imports them.
    pub fn other_files_with(&self, words: &[&str]) -> Vec<&Path> {
        let files = self.project_files.get_or_init(|| ProjectFiles::around(&self.sources, self.own.path()));
        files.others_with(&self.sources, self.own.path(), words)
    }

    pub fn implicit_imports(&self) -> Vec<Import> {
        let own = self.own.path();
        let search = Search { sources: &self.sources, own, from: own, text: "", path: &[], name: "" };
        let paths = self.grammar.implicit_imports(&search);
        paths.iter().map(|path| Import { name: None, path: path.parts() }).collect()
    }

    pub fn import(&self, path: &Path) -> Option<&Imported> {
        self.imported.get(path).or_else(|| Some(self.add(path, self.read(path)?)))
    }

    /// Every program that imports a file shares one reading of it.
    pub fn read(&self, path: &Path) -> Option<Arc<Module>> {
        self.read_through(&self.sources, path)
    }

    /// The same, as a part of the computation that `sources` records.
    pub fn read_through(&self, sources: &Sources, path: &Path) -> Option<Arc<Module>> {
        let read = |sources: &Sources| Some(Arc::new(self.lower(path, sources.read(path).ok()?)));
        Option::clone(&sources.derived(path, read))
    }

    pub fn parse(&self, path: &Path, text: &str) -> Program {
        Program::parse(
            self.grammar.for_file(path).unwrap_or(self.grammar),
            self.idioms,
            text,
            None,
            self.keywords,
        )
        .0
    }

    /// A statement that does not parse declares nothing.
    fn lower(&self, path: &Path, source: Arc<str>) -> Module {
        let Program { mut statements, tree, text, .. } = self.parse(path, &source);
        let is_whole = tree.is_some() && statements.iter().all(|statement| !statement.lowered.has_error);
        statements.retain(|statement| !statement.lowered.has_error);
        let scoping = self.grammar.scoping();
        Module::new(Lowered { source, statements, comments: text.comments.to_vec(), is_whole }, |own| {
            Bindings::of(&own.source, &own.statements, scoping)
        })
    }

    fn add(&self, path: &Path, module: Arc<Module>) -> &Imported {
        let mut paths = self.paths.borrow_mut();
        let number = SpanFile::Imported(paths.len() as u32);
        paths.push(path.to_owned());
        self.imported.insert(path.to_owned(), Box::new(Imported { file: FileId::new(path), number, module }))
    }

    /// Returns the imported file that `span` points into, or `None` for a span of the program's own text.
    pub fn file_of(&self, span: Span) -> Option<&Imported> {
        let SpanFile::Imported(number) = span.file else { return None };
        self.imported.get(self.paths.borrow().get(number as usize)?)
    }
}
