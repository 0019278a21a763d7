//! The objects that no fix may let a tool delete and create again.

use crate::analysis::Remedy;
use crate::model::Object;

pub const RECREATION_LOSES_DATA: &str =
    "To recreate this object loses what it holds, so remove the setting unless that is meant";

pub fn holds_data(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| {
        matches!(
            gvk.id(),
            ("", "Namespace" | "PersistentVolume" | "PersistentVolumeClaim")
                | ("apiextensions.k8s.io", "CustomResourceDefinition")
        )
    })
}

/// Returns the remedy for a misspelt setting. `recreates` says that the right spelling would recreate the object.
pub fn remedy(object: &Object, recreates: bool) -> Remedy {
    if recreates && holds_data(object) {
        Remedy::Advice(RECREATION_LOSES_DATA.to_owned())
    } else {
        Remedy::Nearest
    }
}
