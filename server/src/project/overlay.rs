//! An overlay is what a kustomization does to the objects that it includes.

use super::Renaming;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Overlay {
    pub renaming: Renaming,
    /// These labels are added to each selector and each pod template.
    pub selector_labels: Vec<(String, String)>,
    pub images: Vec<ImageEdit>,
    /// Patches are not applied, so only the kinds and the fields that each one names are kept.
    pub patches: Vec<Vec<&'static str>>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct ImageEdit {
    pub name: String,
    pub new_name: Option<String>,
    /// This is the new tag or digest, with the sign before it.
    pub new_version: Option<String>,
}

impl Overlay {
    /// Tells whether a patch may set `field` in an object of this kind.
    pub fn may_patch(&self, kind: &str, field: &str) -> bool {
        self.patches
            .iter()
            .any(|words| words.contains(&field) && (words.contains(&kind) || !words.contains(&"kind")))
    }
}

impl ImageEdit {
    pub fn apply(&self, image: &str) -> Option<String> {
        let version =
            image.strip_prefix(&self.name).filter(|rest| rest.is_empty() || rest.starts_with([':', '@']))?;
        Some(
            [self.new_name.as_ref().unwrap_or(&self.name), self.new_version.as_deref().unwrap_or(version)]
                .concat(),
        )
    }
}
