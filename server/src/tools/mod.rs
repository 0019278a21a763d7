//! One folder a tool. Each says how to find its items, and gives its annotations, its waits and its own rules.

mod argo_cd;
mod crossplane;
mod flux;
mod helm;
pub mod kubectl;
pub mod kubernetes;
pub mod parsing_alone;
pub mod pulumi;
mod terraform;
#[cfg(test)]
mod tests;
mod upjet;

use std::sync::LazyLock;

use crate::analysis::{Tool, Toolbox};
use crate::rules::SHARED_RULES;

/// Where several have something to say about one object, the more specific stands later.
static TOOLS: &[&dyn Tool] = &[
    &kubernetes::Kubernetes,
    &kubectl::Kubectl,
    &pulumi::Pulumi,
    &crossplane::Crossplane,
    &&crossplane::functions::GO_TEMPLATING,
    &&crossplane::functions::KCL,
    &upjet::Upjet,
    &terraform::Terraform,
    &helm::Helm,
    &argo_cd::ArgoCd,
    &flux::Flux,
];

pub static TOOLBOX: LazyLock<Toolbox> = LazyLock::new(|| Toolbox::new(TOOLS, SHARED_RULES));
