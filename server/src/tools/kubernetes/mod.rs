//! Kubernetes manifests, with Kustomize's patches and Go templates. Other tools find their objects through this one.

mod kustomize;
pub mod manifest;
mod reader;
pub mod recreation;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use reader::{ManifestReader, Templating};

use crate::analysis::{Context, Language, Reader, Tool, Vocabulary};

pub struct Kubernetes;

impl Tool for Kubernetes {
    fn reader(&self, context: &Context, text: &str, _: &'static Vocabulary) -> Option<Rc<dyn Reader>> {
        if !matches!(context.language, Language::Yaml | Language::Json) {
            return None;
        }
        Some(Rc::new(ManifestReader::of_file(context, text)))
    }
}
