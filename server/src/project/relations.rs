//! Finds the objects of a deployment that a name or a selector leads to.

use std::collections::{HashMap, HashSet};

use super::{DeployedObject, Deployment, Labels, Name, Need, Order, Role, Workload};
use crate::model::ValueId;

/// A chain of names that are each another object's name is followed this far.
const MOST_HOPS: usize = 8;

pub struct Relations<'a> {
    pub objects: Vec<&'a DeployedObject>,
    pub order: Order<'a>,
    by_id: HashMap<ValueId, &'a DeployedObject>,
    by_name: HashMap<(&'a str, Name), Vec<&'a DeployedObject>>,
    by_kind: HashMap<&'a str, Vec<&'a DeployedObject>>,
    mentioned: HashSet<Name>,
    patched: HashSet<Name>,
}

/// Kubernetes gives every namespace a ServiceAccount and a ConfigMap of these names.
pub fn is_in_every_namespace(name: &str) -> bool {
    matches!(name, "default" | "kube-root-ca.crt")
}

impl<'a> Relations<'a> {
    /// Returns each way to see a deployment: as it is written, and with each call's instances in the place of the
    /// declarations in its function. There is none unless some object is known to be applied as it is written.
    pub fn of(deployment: &'a Deployment) -> Vec<Self> {
        if !deployment.objects.iter().any(DeployedObject::is_as_written) {
            return Vec::new();
        }
        let written: Vec<_> = deployment.objects.iter().filter(|object| !object.is_instance()).collect();
        let created = (written.len() < deployment.objects.len()).then(|| deployment.created_objects());
        [written].into_iter().chain(created).map(|objects| Self::among(objects, deployment)).collect()
    }

    pub(super) fn among(objects: Vec<&'a DeployedObject>, deployment: &'a Deployment) -> Self {
        let is_built_in = |object: &&DeployedObject| object.facts.gvk.is_built_in();
        let identified = |object: &'a DeployedObject| Some((object.identity()?.id, object));
        let mut relations = Self {
            objects: objects.clone(),
            order: deployment.order(),
            by_id: deployment.objects.iter().filter(is_built_in).filter_map(identified).collect(),
            by_name: HashMap::new(),
            by_kind: HashMap::new(),
            mentioned: HashSet::new(),
            patched: HashSet::new(),
        };
        for object in objects.into_iter().filter(is_built_in) {
            let (kind, name) = (&*object.facts.gvk.kind, relations.name_of(object));
            relations.by_name.entry((kind, name)).or_default().push(object);
            relations.by_kind.entry(kind).or_default().push(object);
        }
        let contents = || deployment.contents().map(|(_, contents)| contents);
        relations.mentioned =
            contents().flat_map(|one| &one.mentions).map(|name| relations.resolved(name)).collect();
        relations.patched =
            contents().flat_map(|one| &one.patched).map(|name| relations.resolved(name)).collect();
        relations
    }

    pub fn object(&self, id: ValueId) -> Option<&'a DeployedObject> {
        self.by_id.get(&id).copied()
    }

    pub fn of_kind(&self, kind: &str) -> &[&'a DeployedObject] {
        self.by_kind.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn workloads(&self) -> impl Iterator<Item = (&'a DeployedObject, &'a Workload)> {
        self.objects.iter().filter_map(|&object| match &object.facts.links.role {
            Role::Workload(workload) => Some((object, workload)),
            _ => None,
        })
    }

    /// Lists each need of the workloads that are applied as they are written.
    pub fn needs(&self) -> impl Iterator<Item = (&'a DeployedObject, &'a Need)> {
        let as_written = self.workloads().filter(|(object, _)| object.is_as_written());
        as_written.flat_map(|(object, workload)| workload.needs.iter().map(move |need| (object, need)))
    }

    /// Returns the plainest form of a name, so that two ways to say the same name are equal.
    pub fn resolved(&self, name: &Name) -> Name {
        let mut name = name.clone();
        for _ in 0..MOST_HOPS {
            let (Name::TakenFrom(id) | Name::IdOf(id)) = name else { break };
            let Some(DeployedObject { facts, .. }) = self.object(id) else { break };
            name = match (&name, &facts.name) {
                (Name::IdOf(_), _) if facts.gvk.is_cluster_scoped() => Name::TakenFrom(id),
                (Name::IdOf(_), _) | (_, Name::Unset | Name::Unknown) => break,
                (_, own) => own.clone(),
            };
        }
        name
    }

    pub fn name_of(&self, object: &DeployedObject) -> Name {
        let by_reference = object.identity().map(|identity| Name::TakenFrom(identity.id));
        self.resolved(by_reference.as_ref().unwrap_or(&object.facts.name))
    }

    /// Tells whether something that may make or fill an object, such as a chart or a custom resource, has this name.
    pub fn is_mentioned(&self, name: &Name) -> bool {
        self.mentioned.contains(&self.resolved(name))
    }

    /// Tells whether an object with this name may be there without the declaration `object`.
    pub fn may_exist_already(&self, object: &DeployedObject, name: &Name) -> bool {
        name.known().is_some_and(is_in_every_namespace)
            || object.facts.links.may_exist
            || self.is_mentioned(name)
    }

    /// Tells whether a patch may add keys to the Secret or the ConfigMap with this name.
    pub fn may_be_patched(&self, name: &Name) -> bool {
        let name = self.resolved(name);
        self.patched.iter().any(|patched| !patched.is_certainly_not(&name))
    }

    /// Tells whether two objects are in the same namespace of the same cluster. Returns `None` if that is not known.
    pub fn are_neighbours(&self, one: &DeployedObject, other: &DeployedObject) -> Option<bool> {
        let [namespace, other_namespace] = [one, other].map(|object| self.resolved(&object.facts.namespace));
        let is_cluster_wide = one.facts.gvk.is_cluster_scoped() || other.facts.gvk.is_cluster_scoped();
        if !is_cluster_wide && namespace.is_certainly_not(&other_namespace) {
            return Some(false);
        }
        let providers = [one.provider(), other.provider()];
        let may_share_provider = providers.contains(&&Name::Unknown) || providers[0] == providers[1];
        let identities = one.identity().zip(other.identity());
        let is_certain = (is_cluster_wide || namespace.is_certainly(&other_namespace))
            && may_share_provider
            && identities.is_none_or(|(one, other)| one.is_declared_with(other))
            && one.is_as_written()
            && other.is_as_written();
        is_certain.then_some(true)
    }

    /// Returns every declaration of the object that `user` refers to, or none unless they are all certain.
    pub fn declarations(&self, user: &DeployedObject, kind: &'a str, name: &Name) -> Vec<&'a DeployedObject> {
        if let Name::TakenFrom(id) = name
            && let Some(object) = self.object(*id).filter(|object| object.facts.gvk.kind == kind)
        {
            return vec![object];
        }
        let name = self.resolved(name);
        let is_comparable = !matches!(name, Name::Unknown | Name::Unset);
        let named = self.by_name.get(&(kind, name)).filter(|_| is_comparable);
        let mut found = Vec::new();
        for &object in named.into_iter().flatten() {
            match self.are_neighbours(user, object) {
                Some(true) => found.push(object),
                Some(false) => {}
                None => return Vec::new(),
            }
        }
        found
    }

    /// Tells whether any object of the deployment may be the one that `user` calls `name`.
    pub fn may_be_declared(&self, user: &DeployedObject, kind: &str, name: &Name) -> bool {
        self.of_kind(kind).iter().any(|object| {
            let own = self.resolved(&object.facts.name);
            own != Name::Unset
                && !own.is_certainly_not(name)
                && self.are_neighbours(user, object) != Some(false)
        })
    }

    /// Returns the workloads that a Service selects, or `None` unless it is certain which those are.
    pub fn selected_by(
        &self,
        service: &DeployedObject,
        selector: &Labels,
    ) -> Option<Vec<(&'a DeployedObject, &'a Workload)>> {
        let mut found = Vec::new();
        for (object, workload) in self.workloads() {
            let selects = selector.selects(&workload.labels);
            if selects != Some(false) && self.are_neighbours(service, object)? {
                found.push(selects.map(|_| (object, workload))?);
            }
        }
        Some(found)
    }
}
