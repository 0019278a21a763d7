//! This file collects what blocks define for the rest of their module.

use std::collections::{HashMap, HashSet};

use crate::model::VersionRange;
use crate::syntax::hcl::{Block, Term, TermKind};

#[derive(Default)]
pub struct Definitions {
    pub locals: HashMap<String, Term>,
    pub variables: HashMap<String, Variable>,
    /// A variable's type or default may leave the attributes with these names null.
    pub nullable_attributes: HashSet<String>,
    pub required_versions: Vec<String>,
    /// Each entry is a provider's name with its constraint or its locked version.
    pub provider_versions: Vec<(String, VersionRange)>,
}

pub struct Variable {
    pub default: Option<Term>,
    pub is_nullable: bool,
}

impl Definitions {
    pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Self {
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
