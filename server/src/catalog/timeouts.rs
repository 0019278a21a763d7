//! Looks up the default timeouts of slow resources. `schemas/README.md` says how that was measured.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::duration::SECOND;
use crate::model::{Gvk, Operation, Version, VersionRange};

#[derive(Deserialize)]
struct TimeoutCatalog {
    providers: HashMap<String, String>,
    resources: Vec<SlowResource>,
}

#[derive(Deserialize)]
pub struct SlowResource {
    terraform: String,
    provider: String,
    pub default: Lengths,
    kinds: Vec<SlowKind>,
}

/// A `SlowKind` is the kind that upjet makes of a resource.
#[derive(Deserialize)]
pub struct SlowKind {
    group: String,
    kind: String,
    pub author: Lengths,
    /// This says whether upjet's deadline ends the kind's waits. It is `None` where that is not established.
    pub obeys_deadline: Option<bool>,
    /// The upjet provider ends every wait after this many seconds.
    stops_after: Option<i64>,
}

/// `Lengths` maps each operation to its timeout in seconds.
#[derive(Deserialize)]
pub struct Lengths(HashMap<String, Option<i64>>);

static CATALOG: LazyLock<TimeoutCatalog> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schemas/data/timeouts.json"))
        .expect("the embedded timeouts.json is tested")
});

impl Lengths {
    pub fn of(&self, operation: Operation) -> Option<i64> {
        Some((*self.0.get(operation.name())?)? * SECOND)
    }
}

impl SlowKind {
    pub fn stops_after(&self) -> Option<i64> {
        Some(self.stops_after? * SECOND)
    }
}

impl SlowResource {
    pub fn named(name: &str) -> Option<&'static Self> {
        CATALOG.resources.iter().find(|resource| resource.terraform == name)
    }

    pub fn behind(gvk: &Gvk) -> Option<(&'static Self, &'static SlowKind)> {
        // Namespaced resources have an `m` in their group.
        let group = Some(&gvk.group).filter(|group| group.ends_with(".upbound.io"))?.replace(".m.", ".");
        CATALOG.resources.iter().find_map(|resource| {
            Some((resource, resource.kinds.iter().find(|kind| kind.kind == gvk.kind && kind.group == group)?))
        })
    }

    /// Returns whether some release in `range` has the major version that was measured, or a later one.
    pub fn may_be_as_measured(&self, range: VersionRange) -> bool {
        Version::parse(&CATALOG.providers[&self.provider])
            .is_some_and(|Version(major, ..)| !range.all_before(Version(major, 0, 0)))
    }

    /// Returns a phrase such as "`aws_db_instance` in the aws provider 6.46.0".
    pub fn as_measured(&self) -> String {
        format!(
            "`{}` in the {} provider {}",
            self.terraform, self.provider, CATALOG.providers[&self.provider]
        )
    }
}
