//! Flux applies a Kustomization or a HelmRelease once those that it depends on are ready.

use std::collections::HashMap;

use super::{DeployedObject, Deployment, Name, Prerequisite, Role};

/// `Prerequisites` finds, within one deployment, what each `dependsOn` names.
pub struct Prerequisites<'a> {
    pub objects: Vec<(&'a DeployedObject, &'a [Prerequisite])>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Prerequisites<'a> {
    pub fn of(deployment: &'a Deployment) -> Self {
        let listed = |object: &'a DeployedObject| {
            let Role::Reconciled(prerequisites) = &object.facts.links.role else { return None };
            let is_patched = |key| {
                object.overlays.iter().any(|(_, overlay)| overlay.may_patch(&object.facts.gvk.kind, key))
            };
            let kept = if is_patched("dependsOn") {
                0
            } else if is_patched("healthChecks") || is_patched("wait") {
                prerequisites.partition_point(|one| one.checked_kind.is_none())
            } else {
                prerequisites.len()
            };
            Some((object, &prerequisites[..kept]))
        };
        let objects: Vec<_> = deployment.objects.iter().filter_map(listed).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, (object, _)) in objects.iter().enumerate() {
            by_name.entry(object.facts.name.known().unwrap_or_default()).or_default().push(index);
        }
        Self { objects, by_name }
    }

    pub fn all(&self) -> impl Iterator<Item = (&'a DeployedObject, &'a Prerequisite)> {
        self.objects.iter().flat_map(|&(object, listed)| listed.iter().map(move |one| (object, one)))
    }

    /// Returns the objects of either kind that have a name, each with its index. An unknown name counts as empty.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (usize, &'a DeployedObject)> {
        self.by_name.get(name).into_iter().flatten().map(|&index| (index, self.objects[index].0))
    }

    /// Returns the index of the object that is certainly meant.
    pub fn resolved(&self, user: &DeployedObject, wanted: &Prerequisite) -> Option<usize> {
        let is_meant = |one: &DeployedObject| {
            one.facts.gvk.kind == wanted.kind_for(user)
                && one.facts.namespace.is_certainly(wanted.namespace_for(user))
        };
        self.named(&wanted.name).find(|(_, one)| is_meant(one)).map(|(index, _)| index)
    }

    pub fn may_resolve(&self, user: &DeployedObject, wanted: &Prerequisite) -> bool {
        self.named(&wanted.name).chain(self.named("")).any(|(_, one)| {
            one.facts.gvk.kind == wanted.kind_for(user)
                && !one.facts.name.is_certainly_not(&Name::Known(wanted.name.clone()))
                && !one.facts.namespace.is_certainly_not(wanted.namespace_for(user))
        })
    }
}

impl Prerequisite {
    pub fn kind_for<'a>(&self, user: &'a DeployedObject) -> &'a str {
        self.checked_kind.unwrap_or(&user.facts.gvk.kind)
    }

    /// Tells whether the object is applied only once this one is ready.
    pub fn delays_apply(&self) -> bool {
        self.checked_kind.is_none() && !self.has_own_test
    }

    pub fn namespace_for<'a>(&'a self, user: &'a DeployedObject) -> &'a Name {
        if self.namespace == Name::Unset { &user.facts.namespace } else { &self.namespace }
    }
}
