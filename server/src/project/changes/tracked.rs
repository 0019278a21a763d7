//! Lists the objects and resources of one version of a deployment, with all that tells which they are.

use std::collections::{HashMap, HashSet};

use crate::limits;
use crate::model::ValueId;
use crate::project::{DeployedObject, Deployment, ItemKey, Lineage, Name, Relations, ResourceLink, Step};
use crate::source::FileId;

/// A tracked thing is an object of a manifest, a resource of a program, or a resource that is an object.
pub struct Tracked<'a> {
    pub file: &'a FileId,
    pub key: Option<ItemKey>,
    pub kind: &'a str,
    pub step: Option<&'a Step>,
    pub object: Option<&'a DeployedObject>,
    /// These are the object's namespace and name in the cluster.
    pub address: [Name; 2],
}

pub struct Version<'a> {
    pub tracked: Vec<Tracked<'a>>,
    /// This holds, by a resource's id, the first workload with a rollout that uses that resource's `metadata.name`.
    pub workload_by_need: HashMap<ValueId, &'a DeployedObject>,
    relations: Relations<'a>,
    has_own_providers: bool,
}

impl<'a> Version<'a> {
    pub fn of(deployment: &'a Deployment) -> Self {
        let relations = Relations::among(deployment.created_objects(), deployment);
        let identities = deployment.objects.iter().filter_map(DeployedObject::identity);
        let replaced: HashSet<_> = identities.flat_map(|identity| &identity.replaces).collect();
        let by_id: HashMap<_, _> =
            relations.objects.iter().filter_map(|&object| Some((object.identity()?.id, object))).collect();
        let address = |object: Option<&DeployedObject>| match object {
            Some(DeployedObject { facts, .. }) if facts.gvk.is_cluster_scoped() => {
                [Name::Unset, relations.resolved(&facts.name)]
            }
            Some(DeployedObject { facts, .. }) => {
                [&facts.namespace, &facts.name].map(|name| relations.resolved(name))
            }
            None => [Name::Unknown, Name::Unknown],
        };
        let mut tracked = Vec::new();
        for (file, step) in deployment.steps().filter(|(_, step)| !replaced.contains(&step.id)) {
            let (Lineage { key, kind, .. }, object) = (&step.lineage, by_id.get(&step.id).copied());
            tracked.push(Tracked {
                file,
                key: *key,
                kind,
                step: Some(step),
                object,
                address: address(object),
            });
        }
        for &object in relations.objects.iter().filter(|object| object.identity().is_none()) {
            let DeployedObject { file, facts, .. } = object;
            let (kind, object) = (&*facts.gvk.kind, Some(object));
            tracked.push(Tracked {
                file,
                key: facts.key,
                kind,
                step: None,
                object,
                address: address(object),
            });
        }
        let has_own_providers = deployment.steps().any(|(_, Step { lineage, .. })| {
            lineage.kind.ends_with("Provider") || lineage.provider != ResourceLink::Unset
        });
        let mut workload_by_need = HashMap::new();
        for (workload, need) in relations.needs().filter(|(workload, _)| workload.facts.gvk.has_rollout()) {
            if let Name::TakenFrom(id) = need.name {
                workload_by_need.entry(id).or_insert(workload);
            }
        }
        Self { tracked, workload_by_need, relations, has_own_providers }
    }

    pub fn step(&self, id: ValueId) -> Option<(&'a FileId, &'a Step)> {
        self.relations.order.step(id)
    }

    pub fn linked(&self, link: &ResourceLink) -> Option<&'a Lineage> {
        let ResourceLink::Other(Some(id), _) = link else { return None };
        Some(&self.step(*id)?.1.lineage)
    }

    /// Returns the resource itself, or else the resource that applies the object's file.
    pub fn owner_of(&self, one: &Tracked<'a>) -> Option<&'a Lineage> {
        Some(&one.step.or_else(|| Some(self.step(one.object?.step()?)?.1))?.lineage)
    }

    /// Returns the declaration in a function from which an instance is made.
    pub fn declaration_of(&self, instance: &Tracked) -> Option<(&'a FileId, &'a Step)> {
        self.step(*instance.object?.identity()?.replaces.first()?)
    }

    /// Tells whether a resource above this one may keep it, through aliases or `protect`.
    pub fn has_guarding_parent(&self, one: &Tracked<'a>) -> bool {
        let ancestors = std::iter::successors(self.owner_of(one), |child| self.linked(&child.parent));
        ancestors
            .skip(usize::from(one.step.is_some()))
            .take(limits::NESTING)
            .any(|above| above.may_guard_children)
    }

    /// Identifies the live objects that `one` stands for, so that both versions agree on them.
    pub fn live_id(&self, one: &Tracked<'a>) -> Option<ValueId> {
        let provider = self.owner_of(one).map_or(Some(None), |owner| self.provider_id(owner).map(Some))?;
        let Some(object) = one.object else {
            return Some(ValueId::of((provider, one.step?.lineage.applied_files.as_ref()?)));
        };
        let [namespace, name] = [0, 1].map(|part| self.name_id(one, part));
        (one.address[1] != Name::Unset).then_some(ValueId::of((
            provider,
            object.facts.gvk.id(),
            namespace?,
            name?,
        )))
    }

    fn name_id(&self, one: &Tracked, part: usize) -> Option<ValueId> {
        Some(match (&one.address[part], one.step) {
            (Name::Unknown, None) => return None,
            (name @ (Name::Known(_) | Name::Unset), _) | (name, None) => ValueId::of(name),
            (Name::TakenFrom(id), _) if self.step(*id).is_some() => {
                ValueId::of(self.step(*id)?.1.lineage.key?)
            }
            // The same expression may mean something else in another file.
            (_, Some(step)) => ValueId::of((one.file, step.lineage.spelled_address[part].as_ref()?)),
        })
    }

    fn provider_id(&self, resource: &Lineage) -> Option<ValueId> {
        Some(match (&resource.provider, self.linked(&resource.provider)) {
            (_, Some(Lineage { key: Some(key), .. })) => ValueId::of(key),
            (ResourceLink::Other(_, spelling), _) => ValueId::of(spelling),
            (ResourceLink::Unset, _) => {
                let may_inherit_one = self.has_own_providers && resource.parent != ResourceLink::Unset;
                ValueId::of(may_inherit_one)
            }
            _ => return None,
        })
    }
}
