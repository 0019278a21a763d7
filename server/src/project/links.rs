//! An object's links say what it needs from the other objects of its deployment, and what it gives them.

use super::{Name, PlaceId, Staging};
use crate::model::Identity;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Links {
    pub role: Role,
    pub wait: Option<CreateWait>,
    /// This annotation makes the object a Helm hook of an install or an upgrade.
    pub hook: Option<PlaceId>,
    pub staging: Option<Box<Staging>>,
    /// The declaration takes over an object that may exist already.
    pub may_exist: bool,
    /// Only a program's own resources have the next three.
    pub identity: Option<Identity>,
    pub label: Option<String>,
    pub provider: Name,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Other,
    Workload(Workload),
    /// The object is a Secret or a ConfigMap.
    Data(Data),
    /// The Service has this selector.
    Service(Labels),
    /// The claim gets a new volume from the class with this name.
    Claim(Name),
    /// The StorageClass binds a claim only once a pod uses the claim.
    FirstUseClass,
    /// The object is a Kustomization or a HelmRelease, with its dependencies and then its health checks.
    Reconciled(Vec<Prerequisite>),
}

/// A prerequisite is an item of Flux's `dependsOn`, or a health check on one of Flux's own kinds.
#[derive(Debug, PartialEq, Eq)]
pub struct Prerequisite {
    /// Only a health check names a kind. It does not delay the apply, only the readiness.
    pub checked_kind: Option<&'static str>,
    pub name: String,
    /// This is unset for the namespace of the object that depends on it.
    pub namespace: Name,
    /// An expression takes the place of the wait for readiness.
    pub has_own_test: bool,
    pub place: PlaceId,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Workload {
    pub needs: Vec<Need>,
    pub labels: Labels,
    pub port_names: Vec<Word>,
    /// The number of replicas is zero at this place.
    pub scaled_to_zero: Option<PlaceId>,
}

/// A need is a pod's reference to a Secret, a ConfigMap, a claim or a ServiceAccount.
#[derive(Debug, PartialEq, Eq)]
pub struct Need {
    pub kind: &'static str,
    pub name: Name,
    pub place: PlaceId,
    pub keys: Vec<Word>,
    pub is_optional: bool,
    /// The reference is in a volume that no container is seen to mount. The kubelet skips such a volume.
    pub is_unmounted: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Data {
    pub keys: Vec<Word>,
    pub has_unknown_keys: bool,
    /// An annotation or an option suggests that a controller adds keys.
    pub may_be_filled: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// A map that is computed as a whole is one label, with an empty key.
    pub known: Vec<Label>,
    pub may_have_more: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub key: String,
    pub value: Name,
    pub place: PlaceId,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub place: PlaceId,
}

/// The deploying tool goes on from the object only once this holds.
#[derive(Debug, PartialEq, Eq)]
pub struct CreateWait {
    pub until: Readiness,
    pub place: PlaceId,
    /// These words say how to end the wait without changing the order.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    PodsStart,
    SelectsAPod,
    IsBound,
}

impl Need {
    /// Tells whether the pod cannot start without the object.
    pub fn is_required(&self) -> bool {
        !self.is_optional && !self.is_unmounted
    }
}

impl Labels {
    pub fn value_of(&self, key: &str) -> Option<&Name> {
        self.known.iter().find(|label| label.key == key).map(|label| &label.value)
    }

    /// Tells whether this selector matches a pod with these labels. Returns `None` if that is not known.
    pub fn selects(&self, pod: &Self) -> Option<bool> {
        let mut is_certain = !self.may_have_more && !self.known.is_empty();
        for Label { key, value, .. } in &self.known {
            match pod.value_of(key) {
                Some(own) if own.is_certainly(value) => {}
                Some(own) if own.is_certainly_not(value) => return Some(false),
                None if !key.is_empty() && !pod.may_have_more && pod.value_of("").is_none() => {
                    return Some(false);
                }
                _ => is_certain = false,
            }
        }
        is_certain.then_some(true)
    }
}
