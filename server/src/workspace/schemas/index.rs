use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use memchr::memmem;

use crate::analysis::{GeneratedClass, Language};
use crate::source::{Sources, Stamp, Worker, disk};

/// Stands for a kind in the entry of a file that `terraform providers schema -json` wrote.
pub const PROVIDER_SCHEMAS: &str = "provider_schemas";

/// Where to look.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Places {
    /// Searched as git sees them.
    pub workspace: Vec<PathBuf>,
    /// From `schemas`: searched even if git ignores them.
    pub listed: Vec<PathBuf>,
}

/// For each YAML and JSON file, the kinds that it may define.
pub struct Index {
    files: BTreeMap<PathBuf, (Stamp, BTreeSet<Box<str>>)>,
    /// The programs' files that stand where a generated SDK has its classes.
    classes: Vec<(GeneratedClass, PathBuf)>,
    good_until: Instant,
}

impl Index {
    /// Reads only the files that changed since `previous`.
    pub fn build(sources: &Sources, places: &Places, previous: Option<&Self>, worker: &Worker) -> Self {
        /// A look for changes counts as a search once it has read for this long.
        const MANY_CHANGES: Duration = Duration::from_millis(100);
        let started = Instant::now();
        let mut reading = Duration::ZERO;
        let mut files = BTreeMap::new();
        let mut classes = Vec::new();
        for path in candidates(places).chain(deleted_candidates(sources, places)) {
            if let Some(class) = class_at(&path) {
                classes.push((class, path));
                continue;
            }
            let now = sources.stamp(&path);
            let known =
                previous.and_then(|index| index.files.get(&path)).filter(|(before, _)| *before == now);
            let entry = known.cloned().unwrap_or_else(|| {
                let before = Instant::now();
                let kinds = sources.read(&path).map(|text| kinds_named(&text)).unwrap_or_default();
                reading += before.elapsed();
                if reading > MANY_CHANGES {
                    worker.announce_search();
                }
                (now, kinds)
            });
            files.insert(path, entry);
        }
        tracing::trace!("searched {} files for schemas in {:?}", files.len(), started.elapsed());
        // Looking for changes takes at most a fiftieth of the time.
        let pause = (started.elapsed().saturating_sub(reading) * 50).max(Duration::from_secs(1));
        classes.sort_by(|a, b| a.1.cmp(&b.1));
        Self { files, classes, good_until: Instant::now() + pause }
    }

    pub fn is_old(&self) -> bool {
        Instant::now() > self.good_until
    }

    fn with_schemas(&self) -> impl Iterator<Item = (&PathBuf, &(Stamp, BTreeSet<Box<str>>))> {
        self.files.iter().filter(|(_, (_, kinds))| !kinds.is_empty())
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

    pub fn kinds(&self) -> BTreeSet<&str> {
        self.with_schemas().flat_map(|(_, (_, kinds))| kinds).map(|kind| &**kind).collect()
    }

    pub fn files_naming(&self, kind: &str) -> impl Iterator<Item = &Path> {
        self.with_schemas()
            .filter(move |(_, (_, kinds))| kinds.contains(kind))
            .map(|(path, _)| path.as_path())
    }
}

fn candidates(places: &Places) -> impl Iterator<Item = PathBuf> {
    let in_workspace = places.workspace.iter().flat_map(|root| disk::walker(root).build());
    let listed = places
        .listed
        .iter()
        .flat_map(|root| disk::walker(root).standard_filters(false).follow_links(true).build());
    let entries = in_workspace
        .chain(listed)
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    entries
        .filter(|entry| entry.depth() == 0 || is_indexed(entry.path()) || class_at(entry.path()).is_some())
        .map(ignore::DirEntry::into_path)
}

fn deleted_candidates(sources: &Sources, places: &Places) -> impl Iterator<Item = PathBuf> {
    let is_inside =
        |path: &Path| places.workspace.iter().chain(&places.listed).any(|root| path.starts_with(root));
    let deleted = sources.deleted_files().iter();
    deleted.filter(move |path| is_inside(path) && (is_indexed(path) || class_at(path).is_some())).cloned()
}

pub fn is_indexed(path: &Path) -> bool {
    matches!(Language::of_path(path), Some(Language::Yaml | Language::Json | Language::PulumiYaml))
}

pub fn may_define_schemas(text: &str) -> bool {
    memmem::find(text.as_bytes(), b"ResourceDefinition").is_some()
}

/// Every word that follows a `kind:`, in a file that holds a definition.
pub fn kinds_named(text: &str) -> BTreeSet<Box<str>> {
    if text[..text.floor_char_boundary(200)].contains(PROVIDER_SCHEMAS) {
        return [PROVIDER_SCHEMAS.into()].into();
    }
    let holds_definition = may_define_schemas(text);
    let after_kind =
        memmem::find_iter(text.as_bytes(), "kind").take_while(|_| holds_definition).filter_map(|at| {
            let value =
                text[at + "kind".len()..].trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?;
            value.trim_start().trim_start_matches(['"', '\'']).split(|c: char| !c.is_alphanumeric()).next()
        });
    after_kind.filter(|word| word.starts_with(char::is_uppercase)).map(Box::from).collect()
}

/// For `certmanager/v1/certificate.ts` and its like.
fn class_at(path: &Path) -> Option<GeneratedClass> {
    let [version, module] = [1, 2].map(|level| path.ancestors().nth(level)?.file_name()?.to_str());
    let class = GeneratedClass::new(module?, version?, &GeneratedClass::plain(path.file_stem()?.to_str()?))?;
    Language::of_path(path).filter(|language| !language.is_yaml()).map(|_| class)
}
