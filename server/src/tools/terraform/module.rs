//! What the files of one folder define for each other.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::analysis::{Context, Language};
use crate::model::VersionRange;
use crate::source::Sources;
use crate::syntax::data;
use crate::syntax::hcl::{Block, Term, TermKind, json, parse_blocks};

const LOCK_FILE: &str = ".terraform.lock.hcl";

/// It is parsed when its blocks are first asked for.
pub struct ModuleFile {
    pub name: String,
    pub text: Arc<str>,
    blocks: OnceLock<Vec<Block>>,
    definitions: OnceLock<Definitions>,
    /// Every file of a module asks each of the others for the same few words.
    searches: Mutex<HashMap<String, bool>>,
}

#[derive(Default)]
pub struct Definitions {
    pub locals: HashMap<String, Term>,
    pub variables: HashMap<String, Variable>,
    /// The attributes that a variable's type or default may leave null.
    pub nullable_attributes: HashSet<String>,
    pub required_versions: Vec<String>,
    /// Each provider's constraint, or its locked version.
    pub provider_versions: Vec<(String, VersionRange)>,
}

pub struct Variable {
    pub default: Option<Term>,
    pub is_nullable: bool,
}

impl ModuleFile {
    pub fn new(name: &str, text: Arc<str>) -> Self {
        Self {
            name: name.to_owned(),
            text,
            blocks: OnceLock::new(),
            definitions: OnceLock::new(),
            searches: Mutex::default(),
        }
    }

    pub fn parsed(name: &str, text: &str, blocks: &[Block]) -> Self {
        Self { blocks: blocks.to_vec().into(), ..Self::new(name, text.into()) }
    }

    pub fn read(sources: &Sources, folder: &Path, name: &str) -> Option<Arc<Self>> {
        let path = folder.join(name);
        let read = |sources: &Sources| Some(Arc::new(Self::new(name, sources.read(&path).ok()?)));
        Option::clone(&sources.derived(&path, read))
    }

    pub fn is_json(&self) -> bool {
        self.name.ends_with(".json")
    }

    pub fn mentions(&self, word: &str) -> bool {
        let mut searches = self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        let known = searches.get(word).copied();
        known.unwrap_or_else(|| *searches.entry(word.to_owned()).or_insert(self.text.contains(word)))
    }

    pub fn blocks(&self) -> &[Block] {
        self.blocks.get_or_init(|| match self.is_json() {
            _ if is_test(&self.name) => Vec::new(),
            true => json::lower(&data::read(&self.text, false).0),
            false => parse_blocks(&self.text),
        })
    }

    pub fn definitions(&self) -> &Definitions {
        self.definitions.get_or_init(|| {
            let defines_something = self.name == LOCK_FILE
                || ["locals", "variable", "required_"].iter().any(|word| self.text.contains(word));
            if defines_something { Definitions::of(self.blocks()) } else { Definitions::default() }
        })
    }
}

/// The files that make up the module in a folder, and its tests.
struct ModuleFileNames(Vec<String>);

impl ModuleFileNames {
    fn list(sources: &Sources, folder: &Path) -> Self {
        let mut names = sources.list(folder);
        names.retain(|name| {
            name == LOCK_FILE
                || is_test(name)
                || Language::of_path(Path::new(name)).is_some_and(Language::is_terraform)
        });
        let tests = sources.list(&folder.join("tests"));
        names.extend(tests.iter().filter(|name| is_test(name)).map(|name| format!("tests/{name}")));
        Self(names)
    }
}

impl Definitions {
    pub fn of(blocks: &[Block]) -> Self {
        let mut found = Self::default();
        for Block { keyword, labels, body, .. } in blocks {
            let label = labels.first().map(|label| label.text.clone()).unwrap_or_default();
            match keyword.text.as_str() {
                "locals" => found
                    .locals
                    .extend(body.fields().iter().map(|field| (field.key.text.clone(), field.value.clone()))),
                "variable" => {
                    for term in ["type", "default"].iter().filter_map(|key| body.field(key)) {
                        term.visit(&mut |inner| {
                            let nulls = inner
                                .fields()
                                .iter()
                                .filter(|field| matches!(field.value.kind, TermKind::Null));
                            found.nullable_attributes.extend(nulls.map(|field| field.key.text.clone()));
                        });
                    }
                    let is_nullable = !body
                        .field("nullable")
                        .is_some_and(|term| matches!(term.kind, TermKind::Bool(false)));
                    found
                        .variables
                        .insert(label, Variable { default: body.field("default").cloned(), is_nullable });
                }
                "terraform" => {
                    found
                        .required_versions
                        .extend(body.field("required_version").and_then(Term::text).map(str::to_owned));
                    for provider in body.field("required_providers").map_or(&[][..], Term::fields) {
                        found.add_provider(
                            &provider.key.text,
                            provider.value.field("version").unwrap_or(&provider.value),
                        );
                    }
                }
                "provider" => {
                    if let Some(version) = body.field("version") {
                        found.add_provider(&label, version);
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn add_provider(&mut self, address: &str, version: &Term) {
        let name = address.rsplit('/').next().unwrap_or(address).to_owned();
        self.provider_versions
            .extend(version.text().and_then(VersionRange::parse).map(|range| (name, range)));
    }
}

/// A module as one of its files sees it.
#[derive(Clone)]
pub struct Siblings {
    others: Arc<[Arc<ModuleFile>]>,
    pub own_name: String,
}

impl Siblings {
    pub fn of(context: &Context) -> Self {
        Self::in_folder(&context.sources, context.file.folder(), &context.file.name())
    }

    /// Every file in `folder` but the one named.
    pub fn in_folder(sources: &Sources, folder: &Path, own_name: &str) -> Self {
        let names = sources.derived(folder, |sources| ModuleFileNames::list(sources, folder));
        let others = names.0.iter().filter(|name| *name != own_name);
        Self::new(others.filter_map(|name| ModuleFile::read(sources, folder, name)), own_name)
    }

    pub fn new(others: impl Iterator<Item = Arc<ModuleFile>>, own_name: &str) -> Self {
        Self { others: others.collect(), own_name: own_name.to_owned() }
    }

    /// The same files as git has them. One that it lacks is left out.
    pub fn committed(&self, context: &Context) -> Self {
        let each = self.others.iter().filter_map(|file| {
            let text = context.history.as_ref()?(&context.file.folder().join(&file.name))?;
            Some(if text == file.text { file.clone() } else { Arc::new(ModuleFile::new(&file.name, text)) })
        });
        Self::new(each, &self.own_name)
    }

    /// The files that are read together with this one. OpenTofu takes `x.tofu` instead of `x.tf`.
    pub(super) fn files(&self) -> impl Iterator<Item = &Arc<ModuleFile>> {
        let (own, is_tofu) = (as_tofu(&self.own_name), is_tofu(&self.own_name));
        let is_replaced = move |file: &ModuleFile| {
            let name = as_tofu(&file.name);
            name == own
                || (is_tofu && name != file.name && self.others.iter().any(|other| other.name == name))
        };
        let has_tofu = self.has_tofu();
        self.others().filter(move |file| !is_test(&file.name) && (!has_tofu || !is_replaced(file)))
    }

    /// The text of each other file that is read with this one.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files().map(|file| &*file.text)
    }

    /// Every other file, whichever tool reads it, and the tests.
    pub(super) fn others(&self) -> impl Iterator<Item = &Arc<ModuleFile>> {
        self.others.iter()
    }

    pub(super) fn has_tofu(&self) -> bool {
        self.others().any(|file| is_tofu(&file.name)) || is_tofu(&self.own_name)
    }

    /// Whether an override file may add to a resource of this type, or take from it.
    pub(super) fn may_override(&self, type_name: &str) -> bool {
        is_override(&self.own_name)
            || self.files().any(|file| is_override(&file.name) && file.text.contains(type_name))
    }
}

fn is_test(name: &str) -> bool {
    [".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

pub(super) fn is_tofu(name: &str) -> bool {
    name.trim_end_matches(".json").ends_with(".tofu")
}

/// The name of the OpenTofu file that would replace this one.
fn as_tofu(name: &str) -> String {
    let (stem, json) = name.strip_suffix(".json").map_or((name, ""), |stem| (stem, ".json"));
    stem.strip_suffix(".tf").map_or(name.to_owned(), |stem| format!("{stem}.tofu{json}"))
}

pub(super) fn is_override(name: &str) -> bool {
    name.split('.').next().is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
