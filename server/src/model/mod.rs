//! This layer holds spanned values, edits of those values, and the items that tools find. It knows nothing of any
//! language.

pub mod cel;
mod computed;
pub mod duration;
mod edit;
mod expression;
mod formula;
mod go_format;
mod gvk;
mod item;
pub mod jsonpath;
mod object;
mod operation;
mod outline;
mod provenance;
mod provider_resource;
mod string;
mod value;
mod version;

pub use computed::Computed;
pub use edit::{Alias, Edit, Literal};
pub use expression::{
    CONDITION, CelWait, CorrectedValue, Expression, JSONPATH, PathWait, Verdict, WaitError, WaitPart,
};
pub use formula::{Formula, Identity, ValueId};
pub use go_format::as_go_prints;
pub use gvk::{BUILT_IN_GROUPS, Gvk};
pub use item::Item;
pub use object::{ANNOTATIONS, LABELS, Object, Origin};
pub use operation::Operation;
pub use outline::{Outline, ValueAtPath};
pub use provenance::{Provenance, ValueDefinition, ValueReference};
pub use provider_resource::{AttributeRead, Manifest, ProviderResource, Requirements, ResourceType};
pub use string::{Str, UNKNOWN_TEXT};
pub use value::{Entry, Lookup, Map, Node, Number, Presence, Value};
pub use version::{Version, VersionRange};
