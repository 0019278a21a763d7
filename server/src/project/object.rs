//! This module holds what a summary says about one Kubernetes object.

use std::sync::Arc;

use super::{ItemKey, Links, Name, PlaceId};
use crate::model::Gvk;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectFacts {
    pub gvk: Gvk,
    pub name: Name,
    pub namespace: Name,
    /// Kustomize ends the name with a hash of the contents, and updates the references to it.
    pub has_hashed_name: bool,
    pub key: Option<ItemKey>,
    pub place: PlaceId,
    pub links: Arc<Links>,
}
