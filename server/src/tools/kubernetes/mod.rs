//! Kubernetes manifests, with Kustomize's patches and Go templates. Other tools find their objects through this one.

pub mod folders;
mod kustomize;
pub mod kustomize_tree;
pub mod manifest;
mod reader;
pub mod recreation;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use reader::{ManifestReader, Templating};

use crate::analysis::{Context, DeploymentReader, Help, Language, Reader, Secrets, Tool, Vocabulary};

pub struct Kubernetes;

impl Tool for Kubernetes {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&kustomize_tree::KustomizeTrees)
    }

    fn reader(
        &self,
        context: &Context,
        text: &str,
        vocabulary: &'static Vocabulary,
    ) -> Option<Rc<dyn Reader>> {
        if !matches!(context.language, Language::Yaml | Language::Json) {
            return None;
        }
        Some(Rc::new(ManifestReader::of_file(context, text, vocabulary)))
    }
}

impl Help for Kubernetes {}

impl Secrets for Kubernetes {}
