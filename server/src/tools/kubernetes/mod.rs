//! Kubernetes manifests, with Kustomize's patches and Go templates. Other tools find their objects through this one.

mod kustomize;
pub mod manifest;
mod reader;

pub use reader::{ManifestReader, Templating};
