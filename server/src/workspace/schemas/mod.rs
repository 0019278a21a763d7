//! Finding schemas in the user's files. An index says which file names which kind, and only kinds in use are parsed.

mod definition_file;
mod definitions;
mod fetched;
mod functions;
mod index;

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use definition_file::may_feed_index;
use definition_file::{DefinitionFile, PROVIDER_SCHEMAS};
pub use fetched::fetched_folder;
use index::SchemaIndex;
pub use index::{SchemaFolders, is_indexed};

use crate::analysis::{GeneratedClass, InstalledFunction, WorkspaceIndex};
use crate::catalog::{KindModel, ProviderSchemas, UserSchemas, bundled, custom, names};
use crate::model::Gvk;
use crate::model::jsonpath::Query;
use crate::source::{Deferred, Dependency, FileId, FileSpan, Sources, Worker, lock};

#[derive(Clone)]
pub struct Schemas(Arc<SchemaSearch>);

struct SchemaSearch {
    folders: SchemaFolders,
    sources: Sources,
    worker: Arc<Worker>,
    /// The index is built when the first kind is asked for.
    index: Mutex<Option<Arc<SchemaIndex>>>,
    /// This flag lets a burst of changes start only one search.
    is_search_queued: AtomicBool,
    kinds: Deferred<Gvk, Arc<KindModel>>,
    providers: Deferred<(), Arc<ProviderSchemas>>,
    pulumi_project: Deferred<(), ()>,
    functions: Deferred<(), Arc<[InstalledFunction]>>,
    /// These kinds are composites that only Crossplane 2 serves.
    newer_composites: Deferred<Gvk, ()>,
    /// The API group of each class that crd2pulumi generated.
    groups: Deferred<GeneratedClass, String>,
    /// The kinds that a name on kubectl's command line may stand for.
    called: Deferred<String, Vec<Gvk>>,
}

impl Schemas {
    pub fn new(folders: SchemaFolders, sources: Sources, worker: Arc<Worker>) -> Self {
        Self(Arc::new(SchemaSearch {
            folders,
            sources,
            worker,
            index: Mutex::default(),
            is_search_queued: false.into(),
            kinds: Deferred::default(),
            providers: Deferred::default(),
            pulumi_project: Deferred::default(),
            functions: Deferred::default(),
            newer_composites: Deferred::default(),
            groups: Deferred::default(),
            called: Deferred::default(),
        }))
    }

    /// Returns a view that records in `sources` what depends on the index.
    pub fn seen_through(&self, sources: &Sources) -> IndexView {
        IndexView { search: self.0.clone(), sources: sources.clone() }
    }

    /// Asks the worker to update the index, if one exists. Unless `is_urgent`, a recent index is left as it is.
    pub fn look_for_changes(&self, is_urgent: bool) {
        let is_due = match self.0.index.try_lock() {
            Ok(index) => {
                index.as_ref().is_some_and(|index| is_urgent || (index.is_old() && self.0.worker.is_idle()))
            }
            // The search that is under way may have passed the changed file.
            Err(_) => is_urgent,
        };
        if !is_due || self.0.is_search_queued.swap(true, Ordering::Relaxed) {
            return;
        }
        let search = self.0.clone();
        self.0.worker.submit(Dependency::Index, move || {
            search.is_search_queued.store(false, Ordering::Relaxed);
            let old = search.index();
            let new =
                Arc::new(SchemaIndex::build(&search.sources, &search.folders, Some(&old), &search.worker));
            *lock(&search.index) = Some(new.clone());
            let has_changed = new.differs_from(&old);
            if has_changed {
                search.kinds.refresh(|gvk| search.load(gvk));
                search.groups.refresh(|class| search.find_group(class));
                search.called.refresh(|name| search.find_called(name));
                search.providers.refresh(|()| search.load_providers());
                search.functions.refresh(|()| search.load_functions());
                search.newer_composites.refresh(|gvk| search.find_newer_composite(gvk));
                search.pulumi_project.refresh(|()| new.has_pulumi_project().then_some(()));
            }
            has_changed
        });
    }
}

impl SchemaSearch {
    fn index(&self) -> Arc<SchemaIndex> {
        lock(&self.index)
            .get_or_insert_with(|| {
                Arc::new(SchemaIndex::build(&self.sources, &self.folders, None, &self.worker))
            })
            .clone()
    }

    /// Reads the provider schemas that `schemas` lists.
    fn load_providers(&self) -> Option<Arc<ProviderSchemas>> {
        let index = self.index();
        let listed = index
            .files_naming(PROVIDER_SCHEMAS)
            .map(|file| &file.path)
            .filter(|path| self.folders.listed.iter().any(|root| path.starts_with(root)));
        let read = listed.filter_map(|path| {
            let json = self.sources.read(path).and_then(|text| Ok(serde_json::from_str(&text)?));
            json.inspect_err(|error| {
                tracing::warn!("{}: skipped a provider schema: {error:#}", path.display())
            })
            .ok()
        });
        let mut schemas = None::<ProviderSchemas>;
        for json in read {
            schemas.get_or_insert_default().add(&json);
        }
        schemas.map(Arc::new)
    }

    fn load_functions(&self) -> Option<Arc<[InstalledFunction]>> {
        let index = self.index();
        let found: Arc<[_]> = self
            .objects_naming(&index, functions::FUNCTIONS)
            .flat_map(|(_, text)| functions::read(text))
            .collect();
        Some(found).filter(|found| !found.is_empty())
    }

    fn find_newer_composite(&self, gvk: &Gvk) -> Option<()> {
        let index = self.index();
        let mut defining = self
            .objects_naming(&index, &gvk.kind)
            .filter(|(_, text)| !definitions::read(text, gvk).is_empty())
            .peekable();
        defining.peek()?;
        defining.all(|(_, text)| text.contains("apiextensions.crossplane.io/v2")).then_some(())
    }

    /// Returns the API group of a generated class, from its own file, a CRD or the bundled kinds, in that order.
    fn find_group(&self, class: &GeneratedClass) -> Option<String> {
        let index = self.index();
        let read = |path| self.sources.read(path).unwrap_or_default();
        let token_end = format!("/{}:{}", class.version, class.kind);
        let in_token =
            |text: Arc<str>| Some(text[..text.find(&token_end)?].rsplit_once("kubernetes:")?.1.to_owned());
        let mut groups: BTreeSet<_> = index.files_of(class).map(read).filter_map(in_token).collect();
        if groups.is_empty() {
            let is_defined = |group: &String| {
                self.is_defined(&Gvk::new(&format!("{group}/{}", class.version), &class.kind))
            };
            groups = self.groups_with(&class.kind);
            groups.retain(|group| class.is_in(group) && is_defined(group));
        }
        if groups.is_empty() {
            let fits =
                |gvk: &Gvk| gvk.kind == class.kind && gvk.version == class.version && class.is_in(&gvk.group);
            groups = bundled::kinds().filter(fits).map(|gvk| gvk.group).collect();
        }
        groups.pop_first().filter(|group| groups.is_empty() && class.is_in(group))
    }

    fn find_called(&self, name: &str) -> Option<Vec<Gvk>> {
        let index = self.index();
        let mut found = Vec::new();
        for kind in index.kinds().filter(|kind| names::is_called(kind, name)) {
            let groups = self.groups_with(kind);
            let each = groups.iter().map(|group| Gvk::new(&format!("{group}/"), kind));
            found.extend(each.filter(|gvk| !gvk.is_built_in() && self.is_defined(gvk)));
        }
        Some(found).filter(|found| !found.is_empty())
    }

    /// Returns the text of each object that may define the kind. Exact copies, which are common, are left out.
    fn objects_naming<'a>(
        &'a self,
        index: &'a SchemaIndex,
        kind: &'a str,
    ) -> impl Iterator<Item = (&'a Path, &'a str)> {
        let mut seen = HashSet::with_hasher(rustc_hash::FxBuildHasher);
        let each = index.files_naming(kind).flat_map(move |file| {
            file.objects_naming(kind, &self.sources).map(|text| (file.path.as_path(), text))
        });
        each.filter(move |(_, text)| seen.insert(*text))
    }

    fn groups_with(&self, kind: &str) -> BTreeSet<String> {
        self.objects_naming(&self.index(), kind).filter_map(|(_, text)| definitions::group(text)).collect()
    }

    fn is_defined(&self, gvk: &Gvk) -> bool {
        self.objects_naming(&self.index(), &gvk.kind).any(|(_, text)| definitions::defines(text, gvk))
    }

    /// Returns one model that admits whatever any definition of the kind admits.
    fn load(&self, gvk: &Gvk) -> Option<Arc<KindModel>> {
        let index = self.index();
        let in_group =
            |(_, text): &(_, &str)| memchr::memmem::find(text.as_bytes(), gvk.group.as_bytes()).is_some();
        let read = self.objects_naming(&index, &gvk.kind).filter(in_group).flat_map(|(path, text)| {
            definitions::read(text, gvk).into_iter().map(move |found| (path, found))
        });
        let sound = read.filter_map(|(path, found)| {
            match &found {
                Ok(_) => tracing::debug!("{} defines {}", path.display(), gvk.kind),
                Err(error) => {
                    tracing::warn!("{}: skipped a definition of {}: {error:#}", path.display(), gvk.kind)
                }
            }
            found.ok()
        });
        sound.reduce(custom::union).map(|model| Arc::new(custom::with_bundled_facts(model, gvk)))
    }
}

/// The schemas as one file sees them. Each question makes that file's results depend on the index.
pub struct IndexView {
    search: Arc<SchemaSearch>,
    sources: Sources,
}

impl IndexView {
    fn ask<K, V>(
        &self,
        answers: &Deferred<K, V>,
        key: &K,
        compute: fn(&SchemaSearch, &K) -> Option<V>,
    ) -> Option<V>
    where
        K: Clone + Eq + std::hash::Hash + Send + 'static,
        V: Clone + Send + Sync + 'static,
    {
        // A first answer concerns only the files that asked that question.
        let answer = Dependency::IndexAnswer(BuildHasherDefault::<DefaultHasher>::new().hash_one(key));
        self.sources.depend_on(answer.clone());
        self.sources.depend_on(Dependency::Index);
        let (search, wanted) = (self.search.clone(), key.clone());
        answers.get(&self.search.worker, answer, key, move || compute(&search, &wanted))
    }
}

impl UserSchemas for IndexView {
    fn find(&self, gvk: &Gvk) -> Option<Arc<KindModel>> {
        self.ask(&self.search.kinds, gvk, SchemaSearch::load)
    }

    fn provider_schemas(&self) -> Option<Arc<ProviderSchemas>> {
        if self.search.folders.listed.is_empty() {
            return None;
        }
        self.ask(&self.search.providers, &(), |search, ()| search.load_providers())
    }
}

impl WorkspaceIndex for IndexView {
    fn group_of(&self, class: &GeneratedClass) -> Option<String> {
        self.ask(&self.search.groups, class, SchemaSearch::find_group)
    }

    fn kinds_called(&self, name: &str) -> Vec<Gvk> {
        self.ask(&self.search.called, &name.to_owned(), |search, name| search.find_called(name))
            .unwrap_or_default()
    }

    fn functions(&self) -> Option<Arc<[InstalledFunction]>> {
        self.ask(&self.search.functions, &(), |search, ()| search.load_functions())
    }

    fn needs_crossplane_2(&self, gvk: &Gvk) -> bool {
        self.ask(&self.search.newer_composites, gvk, SchemaSearch::find_newer_composite).is_some()
    }

    fn declarations_of(&self, gvk: &Gvk, path: &Query) -> Vec<FileSpan> {
        // Until the kind is found, the index may be under construction.
        if self.find(gvk).is_none() {
            return Vec::new();
        }
        let mut found = Vec::new();
        for file in self.search.index().files_naming(&gvk.kind) {
            // The text may be newer than the index.
            let contents = DefinitionFile::of(self.sources.read(&file.path).unwrap_or_default());
            let spans = definitions::field_spans(&contents, gvk, path);
            found.extend(spans.into_iter().map(|span| FileSpan { file: FileId::new(&file.path), span }));
        }
        found
    }

    fn has_pulumi_project(&self) -> Option<bool> {
        if self.search.folders.workspace.is_empty() {
            return None;
        }
        let found = self.ask(&self.search.pulumi_project, &(), |search, ()| {
            search.index().has_pulumi_project().then_some(())
        });
        Some(found.is_some())
    }
}
