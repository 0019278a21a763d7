//! A listing shows some things as one deployment, though no file says that they are one.

use super::{DeployedObject, Deployment, DeploymentKind, Place, PlaceId, Summaries};
use crate::source::FileId;

/// Returns the deployments, with the Flux Kustomizations that are applied together joined into one. Those are the ones
/// in one Kustomize tree, or else in one folder.
pub fn join_flux_roots(deployments: &[Deployment], summaries: &Summaries) -> Vec<Deployment> {
    let (roots, others): (Vec<_>, Vec<_>) = deployments.iter().partition(|one| one.is_part_of_a_cluster());
    let mut joined: Vec<_> = others.into_iter().cloned().collect();
    let (first_folder, mut is_cluster) = (joined.len(), vec![false; joined.len()]);
    for root in roots {
        let file = &root.root.file;
        let holds_root =
            |one: &Deployment| one.kind == DeploymentKind::KustomizeTree && one.files.contains(file);
        let mut holders: Vec<_> = (0..first_folder).filter(|&index| holds_root(&joined[index])).collect();
        if holders.is_empty() {
            let folder =
                joined[first_folder..].iter().position(|one| one.root.file.folder() == file.folder());
            let index = folder.map_or(joined.len(), |index| first_folder + index);
            if folder.is_none() {
                joined.push(Deployment::empty(root.kind, None, root.root.clone()));
            }
            if !joined[index].summaries.iter().any(|(included, _)| included == file) {
                joined[index].add_file(file, &summaries[file]);
            }
            holders.push(index);
        }
        for index in holders {
            joined[index].absorb(root);
            if let Some(flag) = is_cluster.get_mut(index) {
                *flag = true;
            }
        }
    }
    for (tree, _) in joined.iter_mut().zip(is_cluster).filter(|(_, is_cluster)| *is_cluster) {
        tree.kind = DeploymentKind::FluxCluster;
    }
    joined
}

impl Deployment {
    /// Tells whether something that is not known applies this Flux Kustomization.
    pub fn is_part_of_a_cluster(&self) -> bool {
        self.kind == DeploymentKind::FluxCluster && !self.applies_itself()
    }

    /// Returns a deployment of the files' own contents, or `None` if they have none.
    pub fn of_files(
        files: &[&FileId],
        summaries: &Summaries,
        is_kept: impl Fn(&DeployedObject) -> bool,
    ) -> Option<Self> {
        let mut all = Self::empty(
            DeploymentKind::KustomizeTree,
            None,
            Place { file: (*files.first()?).clone(), id: PlaceId(0) },
        );
        for &file in files {
            all.add_file(file, summaries.get(file)?);
        }
        all.objects.retain(is_kept);
        let step = || all.steps().next().map(|(file, step)| Place { file: file.clone(), id: step.place });
        let root = all.objects.first().map(DeployedObject::place).or_else(step);
        Some(Self { root: root.or(all.gaps.first().map(|gap| gap.place.clone()))?, ..all })
    }

    fn absorb(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.summaries.extend(other.summaries.iter().cloned());
        self.objects.extend(other.objects.iter().cloned());
        self.gaps.extend(other.gaps.iter().cloned());
    }
}
