//! An index of the kinds that each file of the workspace may define. Building it parses no file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::definition_file::{DefinitionFile, kinds_named};
use super::fetched::fetched_folder;
use crate::analysis::{GeneratedClass, Language};
use crate::source::{Sources, Stamp, Walk, Worker, disk, on_every_core};

/// The folders and files that are searched for schemas.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct SchemaFolders {
    /// In these folders, what git ignores is left out.
    pub workspace: Vec<PathBuf>,
    /// The `schemas` setting lists these paths. They are searched even if git ignores them.
    pub listed: Vec<PathBuf>,
}

/// Records the kinds that each YAML and JSON file may define.
pub struct SchemaIndex {
    files: BTreeMap<PathBuf, Arc<IndexedFile>>,
    by_kind: BTreeMap<Box<str>, Vec<Arc<IndexedFile>>>,
    /// The program files whose paths look like the classes of a generated SDK.
    classes: Vec<(GeneratedClass, PathBuf)>,
    good_until: Instant,
}

pub struct IndexedFile {
    pub path: PathBuf,
    stamp: Stamp,
    kinds: BTreeSet<Box<str>>,
    contents: OnceLock<Option<DefinitionFile>>,
}

impl IndexedFile {
    /// Returns the text of each object that may define the kind. The file is read on the first call.
    pub fn objects_naming(&self, kind: &str, sources: &Sources) -> impl Iterator<Item = &str> {
        let cut = || {
            let warn = |error: &anyhow::Error| {
                tracing::warn!("{}: skipped its definitions: {error:#}", self.path.display())
            };
            sources.read(&self.path).inspect_err(warn).ok().map(DefinitionFile::of)
        };
        self.contents
            .get_or_init(cut)
            .iter()
            .flat_map(move |contents| contents.naming(kind))
            .map(|(_, text)| text)
    }
}

impl SchemaIndex {
    /// Builds the index. It reads only the files that changed since `previous`.
    pub fn build(
        sources: &Sources,
        folders: &SchemaFolders,
        previous: Option<&Self>,
        worker: &Worker,
    ) -> Self {
        /// The user is shown progress once files have been read for this long.
        const PROGRESS_DELAY: Duration = Duration::from_millis(100);
        let started = Instant::now();
        let (mut files, mut classes, mut unread) = (BTreeMap::new(), Vec::new(), Vec::new());
        for path in candidates(folders, sources).into_iter().chain(deleted_candidates(sources, folders)) {
            let known = previous.and_then(|index| index.files.get(&path));
            match (class_at(&path), known.filter(|file| file.stamp == sources.stamp(&path))) {
                (Some(class), _) => classes.push((class, path)),
                (None, Some(file)) => drop(files.insert(path, file.clone())),
                (None, None) => unread.push(path),
            }
        }
        let looking = started.elapsed();
        files.extend(on_every_core(&unread, |path| {
            let stamp = sources.stamp(path);
            let kinds = sources.look_at(path, kinds_named).unwrap_or_default();
            if started.elapsed() - looking > PROGRESS_DELAY {
                worker.announce_search();
            }
            (
                path.clone(),
                Arc::new(IndexedFile { path: path.clone(), stamp, kinds, contents: OnceLock::new() }),
            )
        }));
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for file in files.values() {
            for kind in &file.kinds {
                by_kind.entry(kind.clone()).or_default().push(file.clone());
            }
        }
        tracing::trace!("searched {} files for schemas in {:?}", files.len(), started.elapsed());
        // Looking for changes takes at most a fiftieth of the time.
        let pause = (looking * 50).max(Duration::from_secs(1));
        classes.sort_by(|a, b| a.1.cmp(&b.1));
        Self { files, by_kind, classes, good_until: Instant::now() + pause }
    }

    pub fn is_old(&self) -> bool {
        Instant::now() > self.good_until
    }

    fn with_schemas(&self) -> impl Iterator<Item = (&PathBuf, Stamp)> {
        self.files.values().filter(|file| !file.kinds.is_empty()).map(|file| (&file.path, file.stamp))
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.with_schemas().ne(other.with_schemas())
            || self.classes != other.classes
            || self.has_pulumi_project() != other.has_pulumi_project()
    }

    pub fn has_pulumi_project(&self) -> bool {
        self.files.keys().any(|path| path.file_stem().is_some_and(|stem| stem == "Pulumi"))
    }

    pub fn files_of(&self, wanted: &GeneratedClass) -> impl Iterator<Item = &Path> {
        let wanted = GeneratedClass { kind: GeneratedClass::plain(&wanted.kind), ..wanted.clone() };
        self.classes.iter().filter(move |(class, _)| *class == wanted).map(|(_, path)| path.as_path())
    }

    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.by_kind.keys().map(|kind| &**kind)
    }

    pub fn files_naming(&self, kind: &str) -> impl Iterator<Item = &IndexedFile> {
        self.by_kind.get(kind).into_iter().flatten().map(|file| &**file)
    }
}

fn candidates(folders: &SchemaFolders, sources: &Sources) -> Vec<PathBuf> {
    let walk_listed = |root: &PathBuf| {
        let mut walker = disk::walker(root);
        walker.standard_filters(false).follow_links(true);
        Arc::new(Walk::of(walker))
    };
    let in_workspace = folders.workspace.iter().map(|root| (root, sources.walk(root)));
    let fetched = folders.workspace.iter().filter_map(|root| fetched_folder(root, sources));
    let outside: Vec<_> =
        fetched.filter(|folder| folder.is_dir()).chain(folders.listed.iter().cloned()).collect();
    let mut paths = Vec::new();
    for (root, walk) in in_workspace.chain(outside.iter().map(|root| (root, walk_listed(root)))) {
        let is_wanted = |path: &&PathBuf| is_indexed(path) || class_at(path).is_some() || *path == root;
        paths.extend(walk.files.iter().filter(is_wanted).cloned());
    }
    paths
}

fn deleted_candidates(sources: &Sources, folders: &SchemaFolders) -> impl Iterator<Item = PathBuf> {
    let is_inside =
        |path: &Path| folders.workspace.iter().chain(&folders.listed).any(|root| path.starts_with(root));
    let deleted = sources.deleted_files();
    deleted.filter(move |path| is_inside(path) && (is_indexed(path) || class_at(path).is_some())).cloned()
}

pub fn is_indexed(path: &Path) -> bool {
    matches!(Language::of_path(path), Some(Language::Yaml | Language::Json | Language::PulumiYaml))
}

/// Returns the generated class that a path such as `certmanager/v1/certificate.ts` would hold.
fn class_at(path: &Path) -> Option<GeneratedClass> {
    let [version, module] = [1, 2].map(|level| path.ancestors().nth(level)?.file_name()?.to_str());
    let class = GeneratedClass::new(module?, version?, &GeneratedClass::plain(path.file_stem()?.to_str()?))?;
    Language::of_path(path).filter(|language| !language.is_yaml()).map(|_| class)
}
