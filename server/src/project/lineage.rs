//! A lineage says how Pulumi knows a resource from one deployment to the next, in terms that no move of its code changes.

use super::ItemKey;
use crate::model::ValueId;

#[derive(Debug, PartialEq, Eq)]
pub struct Lineage {
    /// A resource whose logical name is computed has no key.
    pub key: Option<ItemKey>,
    pub kind: String,
    pub label: Option<String>,
    pub parent: ResourceLink,
    pub provider: ResourceLink,
    /// These are the expressions of a computed namespace and a computed name.
    pub spelled_address: [Option<String>; 2],
    /// The resource may have aliases or `protect`, which its children inherit.
    pub may_guard_children: bool,
    /// A `ConfigFile` or its like applies these files.
    pub applied_files: Option<String>,
    /// The logical names of the objects in those files follow from this text.
    pub child_naming: Option<String>,
    /// This is a hash of the inputs and the options, which tells an edited resource from an untouched one.
    pub digest: ValueId,
}

/// A resource link is the value of an option that names another resource.
#[derive(Debug, PartialEq, Eq)]
pub enum ResourceLink {
    Unset,
    /// The value is the component whose code declares the resource.
    OwnComponent,
    /// The value has this id, if it has one, and this expression.
    Other(Option<ValueId>, String),
    Hidden,
}
