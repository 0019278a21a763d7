//! This module works out which tools may apply a file to a cluster.

use std::collections::HashSet;

use super::{Deployment, DeploymentKind};
use crate::source::FileId;

/// A chart or a Kustomize tree is often handed to one of these tools in a way that cannot be followed.
const GIT_OPS: [DeploymentKind; 2] = [DeploymentKind::ArgoCdApplication, DeploymentKind::FluxCluster];

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Deployers {
    kinds: HashSet<DeploymentKind>,
    /// A deployment holds the file. Otherwise the kinds are only those that the repository uses.
    pub are_certain: bool,
}

impl Deployers {
    pub fn of(file: &FileId, deployments: &[Deployment], in_repository: &HashSet<DeploymentKind>) -> Self {
        let around = deployments.iter().filter(|deployment| deployment.files.contains(file));
        let mut kinds: HashSet<_> = around.map(|deployment| deployment.kind).collect();
        kinds.retain(|kind| GIT_OPS.contains(kind) || *kind == DeploymentKind::PulumiProject);
        let are_certain = !kinds.is_empty();
        if !are_certain {
            kinds.extend(GIT_OPS.iter().filter(|kind| in_repository.contains(kind)));
        }
        Self { kinds, are_certain }
    }

    pub fn include(&self, kind: DeploymentKind) -> bool {
        self.kinds.contains(&kind)
    }
}
