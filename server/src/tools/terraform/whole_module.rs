//! All the files of a module together, and the modules that it calls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use elsa::FrozenMap;
use serde::Deserialize;

use super::module::{ModuleFile, Siblings, is_override};
use crate::model::{Version, VersionRange};
use crate::source::{Sources, disk};
use crate::syntax::hcl::{Block, Term};

/// What `terraform init` writes, below the root module.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

pub struct WholeModule {
    pub folder: PathBuf,
    /// The file that is being checked is the first of its module.
    pub files: Vec<Arc<ModuleFile>>,
    /// Its tests, and the files that OpenTofu reads in place of others.
    unread: Vec<Arc<ModuleFile>>,
    sources: Sources,
    /// The module that is being checked, and the calls that lead from it to this one.
    root: PathBuf,
    key: Vec<String>,
    children: FrozenMap<String, Box<Option<WholeModule>>>,
}

/// A block, and the file that holds it.
#[derive(Clone, Copy)]
pub struct FileBlock<'a> {
    pub file: &'a ModuleFile,
    pub block: &'a Block,
}

impl<'a> FileBlock<'a> {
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
        let files: Vec<_> = own.map(Arc::new).into_iter().chain(siblings.files().cloned()).collect();
        let unread = siblings
            .others()
            .filter(|file| !files.iter().any(|read| Arc::ptr_eq(read, file)))
            .cloned()
            .collect();
        let (folder, root, sources) = (folder.to_owned(), folder.to_owned(), sources.clone());
        Self { folder, files, unread, sources, root, key: Vec::new(), children: FrozenMap::new() }
    }

    /// The module as one of its files sees it.
    pub fn around(&self, own: &ModuleFile) -> Siblings {
        Siblings::new(self.every_file().filter(|file| file.name != own.name).cloned(), &own.name)
    }

    pub fn every_file(&self) -> impl Iterator<Item = &Arc<ModuleFile>> {
        self.files.iter().chain(&self.unread)
    }

    /// An override file may change any block.
    pub fn has_overrides(&self) -> bool {
        self.files.iter().any(|file| is_override(&file.name))
    }

    /// Those of the file that is being checked.
    pub fn own_blocks(&self) -> impl Iterator<Item = FileBlock<'_>> {
        self.files
            .iter()
            .take(1)
            .flat_map(|file| file.blocks().iter().map(move |block| FileBlock { file, block }))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.files.iter().any(|file| file.mentions(word))
    }

    /// The blocks of the files in which `word` stands. The other files stay unparsed.
    pub fn blocks_near<'a, 'w>(&'a self, word: &'w str) -> impl Iterator<Item = FileBlock<'a>> + use<'a, 'w> {
        let files = self.files.iter().filter(move |file| file.mentions(word));
        files.flat_map(|file| file.blocks().iter().map(move |block| FileBlock { file, block }))
    }

    /// `None` also where it is declared twice.
    pub fn block(&self, keyword: &str, labels: &[&str]) -> Option<FileBlock<'_>> {
        let is_it = |found: &FileBlock| {
            found.block.is(keyword)
                && found.block.labels.iter().map(|label| &*label.text).eq(labels.iter().copied())
        };
        only(self.blocks_near(labels.first()?).filter(is_it))
    }

    pub fn local(&self, name: &str) -> Option<(FileBlock<'_>, &Term)> {
        let blocks = self.blocks_near("locals").filter(|found| found.block.is("locals"));
        only(blocks.filter_map(|found| Some((found, found.block.body.field(name)?))))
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
        (!child.files.is_empty() && !child.has_overrides()).then_some(child)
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
