//! Resources as trees of spanned values. Knows nothing of any language.

mod edit;
mod resource;
mod value;

pub use edit::{Edit, Literal};
pub use resource::{ANNOTATIONS, Kind, LABELS, Origin, Resource, annotation_path};
pub use value::{Entry, Lookup, Map, Node, Str, Value};
