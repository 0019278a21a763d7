//! Kubernetes manifests, with Kustomize's patches, Go templates and KCL. Other tools find their objects through this one.

pub mod data_loss;
pub mod difference;
mod fixed_fields;
pub mod folders;
mod immutable_edit;
mod kcl_reader;
mod kustomize;
pub mod kustomize_tree;
mod links;
pub mod manifest;
pub mod overlay;
pub mod pods;
mod reader;
pub mod readiness;
pub mod recreation;
mod referents;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use reader::{ManifestReader, Templating};

use crate::analysis::{
    Context, DeploymentReader, Help, Language, Reader, Referent, RuleChecks, Secrets, Section, SectionKind,
    Tool, Vocabulary,
};
use crate::model::Item;

pub struct Kubernetes;

static RULES: &[RuleChecks] =
    &[(&data_loss::RULE, data_loss::CHECKS), (&immutable_edit::RULE, immutable_edit::CHECKS)];

impl Tool for Kubernetes {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&kustomize_tree::KustomizeTrees)
    }

    fn rules(&self) -> &'static [RuleChecks] {
        RULES
    }

    fn reader(
        &self,
        context: &Context,
        text: &str,
        vocabulary: &'static Vocabulary,
    ) -> Option<Rc<dyn Reader>> {
        match context.language {
            Language::Yaml | Language::Json => {
                Some(Rc::new(ManifestReader::of_file(context, text, vocabulary)))
            }
            Language::Kcl => Some(Rc::new(kcl_reader::KclReader { vocabulary: Some(vocabulary) })),
            _ => None,
        }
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
