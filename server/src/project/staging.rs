//! Helm and Argo CD apply objects in stages, and wait for one stage before the next.

use std::cmp::Ordering;

use super::PlaceId;

/// Only the workloads of manifests have this, and the kinds of object that a pod may need.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Staging {
    pub name: WrittenName,
    /// This is empty for the namespace of the release or the Application.
    pub namespace: WrittenName,
    /// A stage is `None` if it is not known, or is no part of a first install.
    pub helm: Option<Stage>,
    pub argo_cd: Option<Stage>,
    pub has_argo_cd_setting: bool,
    /// The stages hold only as long as the chart's values add no annotation.
    pub rests_on_defaults: bool,
    /// A template prints the object only if all these hold.
    pub guards: Vec<Guard>,
    /// The object's pods start at once, and need these objects.
    pub needs: Vec<StagedNeed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub phase: Phase,
    /// This is Helm's weight, or Argo CD's wave.
    pub wave: i64,
    pub place: PlaceId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Before,
    Main,
    After,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub condition: String,
    /// The condition is a switch that the chart's own values turn on.
    pub is_on_by_default: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct StagedNeed {
    pub kind: &'static str,
    pub name: WrittenName,
    /// These include the guards of the workload.
    pub guards: Vec<Guard>,
    pub place: PlaceId,
}

/// This is a name as text, in which a template's action stands between `{{` and `}}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WrittenName(pub String);

impl WrittenName {
    /// Returns the name, unless it has an action.
    pub fn literal(&self) -> Option<&str> {
        Some(&*self.0).filter(|name| !name.contains(['{', '}']))
    }

    /// Returns the order of two names, unless an action decides it.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        let shared = self.0.bytes().zip(other.0.bytes()).take_while(|(one, other)| one == other).count();
        let shared = self.0.floor_char_boundary(shared);
        let (start, rests) = (&self.0[..shared], [&self.0[shared..], &other.0[shared..]]);
        let is_in_action =
            start.rfind('{') > start.rfind('}') || rests.iter().any(|rest| rest.starts_with(['{', '}']));
        (!is_in_action).then(|| rests[0].cmp(rests[1]))
    }

    pub fn may_be(&self, other: &Self) -> bool {
        let [end, other_end] = [self, other].map(|name| name.0.rsplit('}').next().unwrap_or_default());
        self.order(other).is_none_or(Ordering::is_eq)
            && (end.ends_with(other_end) || other_end.ends_with(end))
    }
}
