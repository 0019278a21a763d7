//! Compares a deployment with its base, and says which item takes the place of which.

mod pairing;
mod tracked;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pairing::Pair;
use tracked::{Tracked, Version};

use super::{Deployment, DeploymentKind, ItemKey, Lineage, Name, Overlay, Place, ResourceLink, Syncer};
use crate::source::{FileId, FileSpan};

/// This holds the changes of each item of a file. An item has one for each deployment that it is edited in.
pub type FileChanges = HashMap<ItemKey, Vec<Change>>;

#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    pub earlier_file: FileId,
    pub earlier_key: ItemKey,
    /// The title names the earlier object as it is deployed, as in "Namespace `billing`".
    pub earlier_title: String,
    /// The object certainly gets another name or namespace in the cluster.
    pub has_new_address: bool,
    /// The object certainly keeps its name and its namespace.
    pub has_same_address: bool,
    /// Pulumi takes the item for another resource than before.
    pub new_identity: Option<NewIdentity>,
    /// A parent may have aliases or `protect`, before or after the edit.
    pub has_guarding_parent: bool,
    /// This is the title of a workload whose pods took the earlier object's name from its outputs.
    pub dependent_workload: Option<String>,
    pub syncer: Option<Syncer>,
    /// These are the overlays before the edit, and after it.
    pub overlays: [Vec<Arc<Overlay>>; 2],
    pub edited_overlay: Option<FileSpan>,
    /// The item is an instance, and its declaration in the function has the same change.
    pub is_seen_in_function: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NewIdentity {
    /// The logical name is new, or the names that a `ConfigFile` gives to its objects are.
    Name,
    /// The resource had no parent before. Its logical name may be new too.
    FirstParent,
    /// The resource has another parent, or has a new logical name and a parent that cannot be compared.
    Other,
    /// The object has moved into, out of or between resources such as a `ConfigFile`.
    Applier,
}

impl Change {
    /// Tells whether the tool updates or replaces the earlier object in its place.
    pub fn keeps_identity(&self) -> bool {
        self.new_identity.is_none() && !self.has_new_address
    }
}

struct Comparison<'v, 'a> {
    versions: [&'v Version<'a>; 2],
    /// These are the keys of the resources that take each other's place.
    paired_keys: HashSet<[Option<ItemKey>; 2]>,
    is_pulumi: bool,
    /// A patch may change how a Flux Kustomization syncs.
    has_patched_syncer: bool,
}

/// Returns each item of `after` that is edited, moved or renamed, with its file. `is_edited` tells whether a file's text
/// differs from the base, and `locate` finds a place of `after`.
pub fn changes(
    [before, after]: [&Deployment; 2],
    is_edited: impl Fn(&FileId) -> bool,
    locate: impl Fn(&Place) -> FileSpan,
) -> Vec<(FileId, ItemKey, Change)> {
    let (earlier, current) = (Version::of(before), Version::of(after));
    let pairs = pairing::pairs([&earlier, &current], after.gaps.len() > before.gaps.len());
    let patches_syncer =
        |overlay: &Overlay| ["force", "prune"].iter().any(|field| overlay.may_patch("Kustomization", field));
    let comparison = Comparison {
        versions: [&earlier, &current],
        paired_keys: pairs.iter().map(|pair| pair.map(|one| one.key)).collect(),
        is_pulumi: after.kind == DeploymentKind::PulumiProject,
        has_patched_syncer: after.objects.iter().any(|object| {
            object.facts.gvk.kind == "Kustomization"
                && object.overlays.iter().any(|(_, overlay)| patches_syncer(overlay))
        }),
    };
    let is_renamed_namespace = |pair: &&Pair| pair[0].kind == "Namespace" && has_new_address(**pair);
    let renamed_namespaces: HashSet<_> =
        pairs.iter().filter(is_renamed_namespace).map(|[then, _]| &then.address[1]).collect();
    let mut found = Vec::new();
    // The change of a Namespace stands for those of the objects in it.
    for pair @ [then, now] in pairs
        .iter()
        .copied()
        .filter(|[then, _]| then.address[0] == Name::Unset || !renamed_namespaces.contains(&then.address[0]))
    {
        let (Some(key), Some(change)) = (now.key, comparison.change(pair, &locate)) else { continue };
        let has_other_values = match then.step.zip(now.step) {
            Some((then, now)) => then.lineage.digest != now.lineage.digest,
            None => is_edited(now.file) || change.overlays[0] != change.overlays[1],
        };
        if has_other_values || !change.keeps_identity() || then.file != now.file {
            let in_function = comparison.in_function(pair, &change);
            found.push((
                now.file.clone(),
                key,
                Change { is_seen_in_function: in_function.is_some(), ..change },
            ));
            found.extend(in_function);
        }
    }
    found
}

impl<'a> Comparison<'_, 'a> {
    fn change(
        &self,
        pair @ [then, now]: Pair<'_, 'a>,
        locate: impl Fn(&Place) -> FileSpan,
    ) -> Option<Change> {
        let [earlier, current] = self.versions;
        let [old_overlays, overlays] = pair.map(|one| one.object.map_or(&[][..], |object| &object.overlays));
        let is_new = |overlay| old_overlays.iter().all(|(_, old)| old != overlay);
        let new_identity = self.new_identity(pair).filter(|_| self.is_pulumi);
        let gets_new_suffix = new_identity.is_some() && pair.iter().all(|one| one.address[1] == Name::Unset);
        let is_pulumis_own = now.object.is_some_and(|object| object.is_as_written());
        Some(Change {
            earlier_file: then.file.clone(),
            earlier_key: then.key?,
            earlier_title: then
                .object
                .map(|object| object.title())
                .or(then.step.map(|step| step.title.clone()))?,
            has_new_address: gets_new_suffix || has_new_address(pair),
            has_same_address: earlier.live_id(then).is_some_and(|id| current.live_id(now) == Some(id)),
            new_identity,
            has_guarding_parent: earlier.has_guarding_parent(then) || current.has_guarding_parent(now),
            dependent_workload: then
                .step
                .and_then(|step| earlier.workload_by_need.get(&step.id))
                .map(|one| one.title()),
            syncer: now
                .object
                .and_then(|object| object.syncer)
                .filter(|_| !self.has_patched_syncer && self.is_pulumi == is_pulumis_own),
            overlays: [old_overlays, overlays]
                .map(|all| all.iter().map(|(_, overlay)| overlay.clone()).collect()),
            edited_overlay: overlays
                .iter()
                .find(|(_, overlay)| is_new(overlay))
                .map(|(place, _)| locate(place)),
            is_seen_in_function: false,
        })
    }

    fn new_identity(&self, [then, now]: Pair<'_, 'a>) -> Option<NewIdentity> {
        let (old, new) = (self.versions[0].owner_of(then)?, self.versions[1].owner_of(now)?);
        if then.step.is_none() || now.step.is_none() {
            let is_named_by =
                |one: &Tracked, owner: &Lineage| one.step.is_some() || owner.child_naming.is_some();
            let is_moved =
                is_named_by(then, old) && is_named_by(now, new) && old.child_naming != new.child_naming;
            let is_same_applier =
                then.step.is_none() && now.step.is_none() && self.paired_keys.contains(&[old.key, new.key]);
            return (is_moved && !is_same_applier).then_some(NewIdentity::Applier);
        }
        let has_new_name = match (&old.child_naming, &new.child_naming) {
            (Some(old), Some(new)) => old != new,
            _ => now.object.is_some() && old.label != new.label,
        };
        match self.has_other_parent(old, new) {
            Some(true) if old.parent == ResourceLink::Unset => Some(NewIdentity::FirstParent),
            Some(true) => Some(NewIdentity::Other),
            Some(false) => has_new_name.then_some(NewIdentity::Name),
            None => has_new_name.then_some(NewIdentity::Other),
        }
    }

    /// A resource's identity holds the type of its parent, and not the parent's name.
    fn has_other_parent(&self, old: &'a Lineage, new: &'a Lineage) -> Option<bool> {
        let parent_type = |version: &Version<'a>, child: &'a Lineage| match &child.parent {
            ResourceLink::Unset => Some("the stack"),
            ResourceLink::OwnComponent => Some("a component"),
            link => Some(&*version.linked(link)?.kind),
        };
        match (
            parent_type(self.versions[0], old),
            parent_type(self.versions[1], new),
            &old.parent,
            &new.parent,
        ) {
            (Some(old), Some(new), ..) => Some(old != new),
            (.., ResourceLink::Other(_, old), ResourceLink::Other(_, new)) => (old == new).then_some(false),
            _ => None,
        }
    }

    /// Returns the change of an instance's declaration, if that has a logical name of its own. A fix can stand there.
    fn in_function(&self, [then, now]: Pair<'_, 'a>, change: &Change) -> Option<(FileId, ItemKey, Change)> {
        let (file, declaration) = self.versions[1].declaration_of(now)?;
        let mut change = change.clone();
        if let Some((earlier_file, earlier)) = self.versions[0].declaration_of(then) {
            (change.earlier_file, change.earlier_key) = (earlier_file.clone(), earlier.lineage.key?);
        }
        // The other values of a declaration that was moved into a function are now its parameters.
        let is_comparable = !change.keeps_identity() || then.step.is_some_and(|step| step.is_instance);
        is_comparable.then_some((file.clone(), declaration.lineage.key?, change))
    }
}

fn has_new_address([then, now]: Pair) -> bool {
    let ([old_namespace, old_name], [namespace, name]) = (&then.address, &now.address);
    // A program may pin the name that Pulumi once made of the logical name.
    let label = then.step.and_then(|step| step.lineage.label.as_deref());
    let leaves_generated_name = *old_name == Name::Unset
        && name.known().zip(label).is_some_and(|(name, label)| !name.starts_with(label));
    let takes_generated_name = *name == Name::Unset && old_name.known().is_some();
    old_namespace.is_certainly_not(namespace)
        || old_name.is_certainly_not(name)
        || leaves_generated_name
        || takes_generated_name
}
