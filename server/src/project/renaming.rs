//! A group may change the names and namespaces of its objects. It does so by Kustomize's rules.

use super::{Name, ObjectFacts};
use crate::model::Node;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Renaming {
    pub prefix: Name,
    pub suffix: Name,
    /// This namespace replaces each object's own.
    pub namespace: Name,
    /// This namespace goes to each object that has none.
    pub default_namespace: Name,
}

impl Renaming {
    /// Reads `namePrefix`, `nameSuffix` and `namespace_key` from a map.
    pub fn read(settings: &Node, namespace_key: &str) -> Self {
        let name = |key| Name::of(settings.lookup(&[key]));
        Self {
            prefix: name("namePrefix"),
            suffix: name("nameSuffix"),
            namespace: name(namespace_key),
            default_namespace: Name::Unset,
        }
    }

    /// Returns this renaming without the prefix and the suffix that `outer` sets in their place.
    pub fn overridden_by(&self, outer: &Self) -> Self {
        let kept = |own: &Name, other: &Name| if *other == Name::Unset { own.clone() } else { Name::Unset };
        Self {
            prefix: kept(&self.prefix, &outer.prefix),
            suffix: kept(&self.suffix, &outer.suffix),
            ..self.clone()
        }
    }

    pub fn apply(&self, object: &mut ObjectFacts) {
        let is_namespace = object.gvk.id() == ("", "Namespace");
        if !object.gvk.is_cluster_scoped() {
            if self.namespace != Name::Unset {
                object.namespace = self.namespace.clone();
            } else if object.namespace == Name::Unset {
                object.namespace = self.default_namespace.clone();
            }
        } else if is_namespace && self.namespace != Name::Unset {
            object.name = self.namespace.clone();
        }
        // The API server prescribes the names of CRDs and APIServices.
        if !matches!(&*object.gvk.kind, "Namespace" | "CustomResourceDefinition" | "APIService") {
            self.add_affixes(&mut object.name);
        }
    }

    fn add_affixes(&self, name: &mut Name) {
        let affixes = [&self.prefix, &self.suffix];
        let is_lost = |affix: &Name| affix.is_unknown() || (name.is_unknown() && *affix != Name::Unset);
        if *name != Name::Unset && affixes.into_iter().any(is_lost) {
            *name = Name::Unknown;
        }
        let Name::Known(text) = name else { return };
        text.insert_str(0, self.prefix.known().unwrap_or_default());
        text.push_str(self.suffix.known().unwrap_or_default());
    }
}
