//! This module forms deployments by following the includes of summaries.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{
    Applier, Concealment, Contents, DeployedObject, Deployment, DeploymentKind, FluxObjects, Gap, GapCause,
    Group, Include, IncludeTarget, Name, Overlay, Place, Renaming, Role, Summary,
};
use crate::limits;
use crate::source::FileId;

pub type Summaries = HashMap<FileId, Arc<Summary>>;

/// A group is identified by its file, and by its index in the file's summary.
type GroupId<'a> = (&'a FileId, usize);

/// Forms a deployment from each group that no other group includes. A file without a summary is listed in its
/// deployment's `files`, and adds nothing else.
pub fn form_deployments(summaries: &Summaries) -> Vec<Deployment> {
    let foreign_sources =
        summaries.values().flat_map(|summary| &summary.facts.foreign_sources).map(String::as_str).collect();
    let (mut deployments, mut included) = (Vec::new(), HashSet::new());
    for root in possible_roots(summaries) {
        if !included.contains(&root) {
            let (deployment, groups) = Expansion::of(root, summaries, &foreign_sources);
            included.extend(groups.into_iter().filter(|group| *group != root));
            deployments.push((root, deployment));
        }
    }
    // Only an expansion shows that one Flux Kustomization applies another.
    deployments.retain(|(root, _)| !included.contains(root));
    let flux_objects = Arc::new(flux_objects(summaries));
    deployments.into_iter().map(|(_, one)| Deployment { flux_objects: flux_objects.clone(), ..one }).collect()
}

/// Forms a deployment of each of the `files` that orders its own objects. They are certainly applied together, though
/// nothing here says by what.
pub fn form_loose_files<'a>(
    files: impl Iterator<Item = &'a FileId>,
    summaries: &Summaries,
) -> Vec<Deployment> {
    let flux_objects = LazyCell::new(|| Arc::new(flux_objects(summaries)));
    let form = |file: &FileId| {
        let summary = summaries.get(file)?;
        let objects = &summary.facts.contents.objects;
        let ordering = objects.iter().find(|object| {
            matches!(&object.links.role, Role::Reconciled(listed) if !listed.is_empty())
                || object.links.staging.as_ref().is_some_and(|one| one.has_argo_cd_setting)
        })?;
        let root = Place { file: file.clone(), id: ordering.place };
        let mut deployment = Deployment::empty(DeploymentKind::KustomizeTree, None, root);
        deployment.add_file(file, summary);
        Some(Deployment { flux_objects: Arc::clone(&flux_objects), gaps: Vec::new(), ..deployment })
    };
    files.filter_map(form).collect()
}

fn flux_objects(summaries: &Summaries) -> FluxObjects {
    let (mut found, mut is_hidden) = (FluxObjects::default(), false);
    for (file, summary) in summaries {
        for object in summary
            .facts
            .contents
            .objects
            .iter()
            .filter(|object| matches!(object.links.role, Role::Reconciled(_)))
        {
            let key = (object.gvk.kind.clone(), object.name.known().unwrap_or_default().to_owned());
            found.declared.entry(key).or_default().push(Place { file: file.clone(), id: object.place });
            is_hidden |= object.name.is_unknown();
        }
        is_hidden |= !summary.facts.foreign_sources.is_empty();
        for group in summary.facts.groups.iter().filter(|group| group.kind == DeploymentKind::FluxCluster) {
            let affixes = [&group.renaming.prefix, &group.renaming.suffix];
            is_hidden |= group.source.is_none() || affixes != [&Name::Unset; 2];
            found.is_whole |= group.source.as_deref() == Some("flux-system");
        }
    }
    FluxObjects { is_whole: found.is_whole && !is_hidden, ..found }
}

/// Returns the deployable groups. Those that an include names come last, and are roots only in a cycle.
fn possible_roots(summaries: &Summaries) -> Vec<GroupId<'_>> {
    let (mut roots, mut named) = (Vec::new(), HashSet::new());
    for (file, summary) in summaries {
        let groups = &summary.facts.groups;
        roots.extend(
            (0..groups.len()).filter(|&index| groups[index].is_deployable).map(|index| (file, index)),
        );
        let all_contents = groups.iter().map(|group| &group.contents).chain([&summary.facts.contents]);
        for include in all_contents.flat_map(|contents| &contents.includes) {
            if let IncludeTarget::Group(file) | IncludeTarget::Overridden(file) = &include.target {
                named.insert(file);
            }
        }
    }
    roots.sort_by_key(|&(file, index)| (named.contains(file), file.path(), index));
    roots
}

/// This struct holds the state of forming one deployment.
struct Expansion<'a> {
    summaries: &'a Summaries,
    foreign_sources: &'a HashSet<&'a str>,
    deployment: Deployment,
    groups: HashSet<GroupId<'a>>,
    included_files: HashSet<&'a FileId>,
    /// This lists each group that is being expanded, with the include that leads to the group.
    open_groups: Vec<(GroupId<'a>, Place)>,
    /// Flux applies each of these Kustomizations by itself, so the renamings around one do not reach its objects.
    pending_groups: Vec<GroupId<'a>>,
    steps: usize,
}

impl<'a> Expansion<'a> {
    /// Returns the deployment that starts at `root`, and every group in it.
    fn of(
        root: GroupId<'a>,
        summaries: &'a Summaries,
        foreign_sources: &'a HashSet<&'a str>,
    ) -> (Deployment, HashSet<GroupId<'a>>) {
        let group = &summaries[root.0].facts.groups[root.1];
        let deployment = Deployment::empty(
            group.kind,
            group.name.clone(),
            Place { file: root.0.clone(), id: group.place },
        );
        let mut expansion = Self {
            summaries,
            foreign_sources,
            deployment,
            groups: HashSet::new(),
            included_files: HashSet::new(),
            open_groups: Vec::new(),
            pending_groups: vec![root],
            steps: 0,
        };
        while let Some(next) = expansion.pending_groups.pop() {
            let first_object = expansion.deployment.objects.len();
            expansion.add_group(next, expansion.deployment.root.clone(), first_object, None);
            let group = &summaries[next.0].facts.groups[next.1];
            for object in &mut expansion.deployment.objects[first_object..] {
                object.syncer = group.syncer;
                object.applied_by = Some(Place { file: next.0.clone(), id: group.place });
            }
        }
        (expansion.deployment, expansion.groups)
    }

    /// Adds the group's contents, and renames the objects from the index `first_object` on. `overriding` is the renaming
    /// of a group that edits this one.
    fn add_group(
        &mut self,
        id: GroupId<'a>,
        include: Place,
        first_object: usize,
        overriding: Option<&Renaming>,
    ) {
        let (file, index) = id;
        self.deployment.files.insert(file.clone());
        let Some(summary) = self.summaries.get(file) else { return };
        let Some(group) = summary.facts.groups.get(index) else {
            let reason = format!("`{}` could not be read", file.name());
            return self.add_gap(include, GapCause::Unread(reason));
        };
        if !self.may_enter(id, group, &include) {
            return;
        }
        self.open_groups.push((id, include));
        self.add_contents(file, group, first_object);
        self.open_groups.pop();
        self.rename(first_object, &group.renaming.overridden_by(overriding.unwrap_or(&Renaming::default())));
        if *group.overlay != Overlay::default() {
            let place = Place { file: file.clone(), id: group.place };
            for object in &mut self.deployment.objects[first_object..] {
                object.overlays.push((place.clone(), group.overlay.clone()));
            }
        }
    }

    fn rename(&mut self, first_object: usize, renaming: &Renaming) {
        if *renaming != Renaming::default() {
            for object in &mut self.deployment.objects[first_object..] {
                renaming.apply(&mut object.facts);
            }
        }
    }

    /// Returns whether the group is to be expanded. Where it cannot be, this adds a gap.
    fn may_enter(&mut self, id: GroupId<'a>, group: &Group, include: &Place) -> bool {
        // Only Kustomize makes other objects each time that it includes a group.
        let may_repeat =
            group.kind == DeploymentKind::KustomizeTree && self.steps <= limits::DEPLOYMENT_PARTS;
        if !self.groups.insert(id) && !may_repeat {
            return false;
        }
        if group.source.as_deref().is_some_and(|source| self.foreign_sources.contains(source)) {
            let place = Place { file: id.0.clone(), id: group.place };
            self.add_gap(place, GapCause::Unread("the source is another repository".to_owned()));
            return false;
        }
        if let Some(start) = self.open_groups.iter().position(|(open, _)| *open == id) {
            let steps = self.open_groups[start + 1..].iter().map(|(_, step)| step.clone());
            self.add_gap(include.clone(), GapCause::Cycle(steps.collect()));
            return false;
        }
        if self.open_groups.len() >= limits::NESTING {
            self.add_gap(include.clone(), GapCause::TooLarge);
            return false;
        }
        true
    }

    /// Adds the contents of a group, with the contents of the files that they lead to.
    fn add_contents(&mut self, file: &'a FileId, group: &'a Group, first_object: usize) {
        let mut seen = HashSet::new();
        let mut pending = Vec::new();
        self.add_own_contents(file, &group.contents, &mut pending);
        while let Some((Include { target, default_namespace, applier, .. }, place)) = pending.pop() {
            if !seen.insert((target, default_namespace)) {
                continue;
            }
            self.take_steps(1);
            let next = self.deployment.objects.len();
            let applier = applier.clone().map(|applier| (place.clone(), applier));
            match target {
                IncludeTarget::File(file) => self.add_file(file, group.kind, &mut pending),
                IncludeTarget::Group(file) => self.add_group((file, 0), place, next, None),
                IncludeTarget::Overridden(file) => {
                    self.add_group((file, 0), place, next, Some(&group.renaming))
                }
                IncludeTarget::Component(file) => self.add_group((file, 0), place, first_object, None),
            }
            self.rename(
                next,
                &Renaming { default_namespace: default_namespace.clone(), ..Renaming::default() },
            );
            if let Some(applier) = applier {
                self.note_applier(next, target, &applier);
            }
        }
    }

    fn note_applier(&mut self, first_object: usize, target: &IncludeTarget, applier: &(Place, Arc<Applier>)) {
        for object in &mut self.deployment.objects[first_object..] {
            object.applier = Some(applier.clone());
        }
        if let IncludeTarget::File(file) = target
            && applier.1.is_as_written
            && applier.1.is_awaited
        {
            self.deployment.awaited_files.insert(file.clone());
        }
    }

    /// Adds a file that a group of the kind `includer` holds.
    fn add_file(
        &mut self,
        file: &'a FileId,
        includer: DeploymentKind,
        pending: &mut Vec<(&'a Include, Place)>,
    ) {
        // Flux writes a kustomization for a folder that has none.
        if matches!(includer, DeploymentKind::KustomizeTree | DeploymentKind::FluxCluster) {
            self.deployment.kustomized_files.insert(file.clone());
        }
        self.deployment.files.insert(file.clone());
        let Some(summary) = self.summaries.get(file) else { return };
        if self.included_files.insert(file) {
            self.deployment.summaries.push((file.clone(), summary.clone()));
        }
        self.add_own_contents(file, &summary.facts.contents, pending);
        for (index, group) in summary.facts.groups.iter().enumerate() {
            if group.kind == DeploymentKind::FluxCluster && self.deployment.kind == group.kind {
                self.pending_groups.push((file, index));
            }
        }
    }

    /// Adds the objects and the gaps, and puts the includes on the stack `pending`.
    fn add_own_contents(
        &mut self,
        file: &FileId,
        contents: &'a Contents,
        pending: &mut Vec<(&'a Include, Place)>,
    ) {
        let place = |id| Place { file: file.clone(), id };
        pending.extend(contents.includes.iter().rev().map(|include| (include, place(include.place))));
        if !self.take_steps(contents.objects.len() + contents.unread.len()) {
            return;
        }
        let deployed = contents.objects.iter().map(|facts| DeployedObject::new(file, facts));
        self.deployment.objects.extend(deployed);
        for unread in &contents.unread {
            let cause = GapCause::Unread(unread.reason.clone());
            self.deployment.gaps.push(Gap { place: place(unread.place), cause, conceals: unread.conceals });
        }
    }

    /// Returns false once the deployment is past the limit, as a tree that multiplies at each level soon is.
    fn take_steps(&mut self, count: usize) -> bool {
        let was_within = self.steps <= limits::DEPLOYMENT_PARTS;
        self.steps += count;
        let is_within = self.steps <= limits::DEPLOYMENT_PARTS;
        if was_within && !is_within {
            self.add_gap(self.deployment.root.clone(), GapCause::TooLarge);
        }
        is_within
    }

    fn add_gap(&mut self, place: Place, cause: GapCause) {
        self.deployment.gaps.push(Gap { place, cause, conceals: Concealment::Objects });
    }
}
