//! This module holds what a summary says about one Kubernetes object.

use crate::model::{Gvk, Lookup};

/// A place in the file of the summary that holds this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaceId(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectFacts {
    pub gvk: Gvk,
    pub name: Name,
    pub namespace: Name,
    /// Kustomize ends the name with a hash of the contents, and updates the references to it.
    pub has_hashed_name: bool,
    pub place: PlaceId,
}

/// This is a name, or a part of a name, as far as it can be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    #[default]
    Unset,
    Unknown,
    Known(String),
}

impl Name {
    pub fn of(field: Lookup) -> Self {
        match field.text() {
            Some("") => Self::Unset,
            Some(text) => Self::Known(text.to_owned()),
            None if field.is_unset() => Self::Unset,
            None => Self::Unknown,
        }
    }

    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            Self::Unset | Self::Unknown => None,
        }
    }
}
