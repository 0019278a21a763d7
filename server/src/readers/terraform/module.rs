//! What the files of one folder define for each other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::term::{Block, Form, Term};
use super::{hcl, json};
use crate::readers::data;
use crate::runtime::version::VersionRange;

#[derive(Default)]
pub struct Module {
    files: Vec<File>,
    has_tofu: bool,
}

pub struct File {
    pub name: String,
    pub text: String,
    pub definitions: Definitions,
}

#[derive(Default)]
pub struct Definitions {
    pub locals: HashMap<String, Term>,
    pub variables: HashMap<String, Variable>,
    /// The attributes that a variable's type or default may leave null.
    pub nullable_attributes: HashSet<String>,
    /// The address of each `ephemeral` block, without that word.
    pub ephemerals: HashSet<String>,
    pub required_versions: Vec<String>,
    /// Each provider's constraint, or its locked version.
    pub provider_versions: Vec<(String, VersionRange)>,
}

pub struct Variable {
    pub default: Option<Term>,
    pub is_nullable: bool,
}

impl Module {
    pub const LOCK_FILE: &str = ".terraform.lock.hcl";

    /// From each file's name and text.
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let read = |(name, text): (String, String)| {
            let defines_something = name == Self::LOCK_FILE
                || ["locals", "variable", "required_", "ephemeral"].iter().any(|word| text.contains(word));
            let blocks = match name.ends_with(".json") {
                _ if !defines_something || is_test(&name) => Vec::new(),
                true => json::lower(&data::read(&text, false).0),
                false => hcl::parse(&text),
            };
            File { definitions: Definitions::of(&blocks), name, text }
        };
        let files: Vec<_> = files.into_iter().map(read).collect();
        Self { has_tofu: files.iter().any(|file| is_tofu(&file.name)), files }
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
                "ephemeral" => {
                    found
                        .ephemerals
                        .insert(labels.iter().map(|label| &*label.text).collect::<Vec<_>>().join("."));
                }
                "variable" => {
                    for term in ["type", "default"].iter().filter_map(|key| body.field(key)) {
                        term.visit(&mut |inner| {
                            let nulls =
                                inner.fields().iter().filter(|field| matches!(field.value.form, Form::Null));
                            found.nullable_attributes.extend(nulls.map(|field| field.key.text.clone()));
                        });
                    }
                    let is_nullable =
                        !body.field("nullable").is_some_and(|term| matches!(term.form, Form::Bool(false)));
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
                    body.field("version").into_iter().for_each(|version| found.add_provider(&label, version))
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

/// A module as one of its files sees it. That file's own text is the one being read, not the one on disk.
#[derive(Clone, Default)]
pub struct Siblings {
    pub module: Arc<Module>,
    pub own_name: String,
}

impl Siblings {
    /// The files that are read together with this one. OpenTofu takes `x.tofu` instead of `x.tf`.
    pub(super) fn files(&self) -> impl Iterator<Item = &File> {
        let (own, is_tofu) = (as_tofu(&self.own_name), is_tofu(&self.own_name));
        let is_replaced = move |file: &File| {
            let name = as_tofu(&file.name);
            name == own
                || (is_tofu && name != file.name && self.module.files.iter().any(|other| other.name == name))
        };
        let has_tofu = self.has_tofu();
        self.others().filter(move |file| !is_test(&file.name) && (!has_tofu || !is_replaced(file)))
    }

    /// The text of each other file that is read with this one.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files().map(|file| &*file.text)
    }

    /// Every other file, whichever tool reads it, and the tests.
    pub(super) fn others(&self) -> impl Iterator<Item = &File> {
        self.module.files.iter().filter(|file| file.name != self.own_name)
    }

    pub(super) fn has_tofu(&self) -> bool {
        self.module.has_tofu || is_tofu(&self.own_name)
    }

    /// Whether an override file may add to a resource of this type, or take from it.
    pub(super) fn may_override(&self, type_name: &str) -> bool {
        let is_override = |name: &str| {
            name.split('.').next().is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
        };
        is_override(&self.own_name)
            || self.files().any(|file| is_override(&file.name) && file.text.contains(type_name))
    }
}

pub fn is_test(name: &str) -> bool {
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

impl PartialEq for Siblings {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.module, &other.module) && self.own_name == other.own_name
    }
}

impl std::fmt::Debug for Siblings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the siblings of {}", self.own_name)
    }
}
