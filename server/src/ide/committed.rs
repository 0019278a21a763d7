//! The resources of a file as git has it, found by what they are rather than by where they stand.

use std::collections::HashMap;

use crate::analysis::{Reader, View, mentions_risk};
use crate::model::{Kind, Origin, Resource};

#[derive(Default)]
pub(super) struct Committed {
    /// `None` where two resources share an identity.
    resources: HashMap<Vec<String>, Option<Resource>>,
}

impl Committed {
    /// Reads only the documents that an edit could put at risk.
    pub fn new(reader: &dyn Reader, text: &str) -> Self {
        let mut committed = Self::default();
        for span in reader.split(text).into_iter().filter(|span| mentions_risk(&text[*span])) {
            let document = reader.read(&text[span]);
            for resource in View::all(&document, 0).iter().flat_map(|view| &view.document.resources) {
                if let Some(identity) = identity(resource) {
                    committed
                        .resources
                        .entry(identity)
                        .and_modify(|twice| *twice = None)
                        .or_insert(Some(resource.clone()));
                }
            }
        }
        committed
    }

    pub fn version_of(&self, resource: &Resource) -> Option<&Resource> {
        self.resources.get(&identity(resource).filter(|_| !self.resources.is_empty())?)?.as_ref()
    }
}

fn identity(resource: &Resource) -> Option<Vec<String>> {
    let kind = match &resource.kind {
        _ if !matches!(resource.origin, Origin::Manifest | Origin::Program) => return None,
        Kind::Kubernetes(gvk) => format!("{}.{}", gvk.kind, gvk.group),
        Kind::Provider { package, type_name } => format!("{package}:{type_name}"),
        Kind::Terraform { type_name, .. } => type_name.clone(),
        Kind::Unknown | Kind::StackConfiguration => return None,
    };
    Some(match &resource.label {
        Some(label) => vec![kind, label.to_string()],
        None => [vec![kind], resource.address()?.into()].concat(),
    })
}
