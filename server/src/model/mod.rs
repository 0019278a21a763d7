//! Resources as trees of spanned values. Knows nothing of any language.

mod computed;
mod difference;
mod edit;
mod outline;
mod resource;
mod value;

pub use computed::{Computed, Stored};
pub use edit::{Edit, Literal};
pub use outline::Outline;
pub use resource::{ANNOTATIONS, Kind, LABELS, Origin, Requirements, Resource, annotation_path};
pub use value::{Entry, Lookup, Map, Node, Number, Str, Value};
