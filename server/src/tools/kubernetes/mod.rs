//! Kubernetes manifests, with Kustomize's patches and Go templates. Other tools find their objects through this one.

pub mod folders;
mod kustomize;
pub mod kustomize_tree;
mod links;
pub mod manifest;
pub mod pods;
mod reader;
pub mod recreation;
mod referents;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use reader::{ManifestReader, Templating};

use crate::analysis::{
    Context, DeploymentReader, Help, Language, Reader, Referent, Secrets, Section, SectionKind, Tool,
    Vocabulary,
};
use crate::model::Item;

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

impl Help for Kubernetes {
    fn sections<'a>(&self, item: &'a Item, offset: usize) -> Vec<Section<'a>> {
        Vec::from_iter(
            referents::at(item, offset).map(|(map, _)| Section { map, kind: SectionKind::References }),
        )
    }

    fn referent<'a>(&self, item: &'a Item, offset: usize) -> Option<Referent<'a>> {
        referents::at(item, offset).map(|(_, referent)| referent)
    }
}

impl Secrets for Kubernetes {}
