//! Finds the kind that a command's resource type names.

use super::invocation::Invocation;
use crate::analysis::Context;
use crate::catalog::names::{self, SHORT_NAMES, built_in_called};
use crate::model::{Gvk, UNKNOWN_TEXT};

/// Other projects use these short names of bundled kinds too. Any short name of one or two letters is treated the same
/// way.
const SHARED_SHORT_NAMES: [&str; 9] = ["ces", "crs", "css", "helmrepo", "kvs", "mcp", "prs", "trs", "vsc"];

/// The objects of these built-in kinds are in a namespace.
const NAMESPACED: [&str; 30] = [
    "ConfigMap",
    "Endpoints",
    "Event",
    "LimitRange",
    "PersistentVolumeClaim",
    "Pod",
    "PodTemplate",
    "ReplicationController",
    "ResourceQuota",
    "Secret",
    "ServiceAccount",
    "Service",
    "ControllerRevision",
    "DaemonSet",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "HorizontalPodAutoscaler",
    "CronJob",
    "Job",
    "Lease",
    "EndpointSlice",
    "Ingress",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "RoleBinding",
    "Role",
    "ResourceClaim",
    "ResourceClaimTemplate",
    "CSIStorageCapacity",
];

/// Tells whether the objects of the `written` type are certainly in a namespace.
pub fn is_namespaced(written: &str) -> bool {
    built_in_kind(written).is_some_and(|gvk| NAMESPACED.contains(&gvk.kind.as_str()))
}

fn built_in_kind(written: &str) -> Option<Gvk> {
    let (name, qualifier) = written.split_once('.').unwrap_or((written, ""));
    qualified(built_in_called(name)?, qualifier)
}

/// Returns the resource type as it is written, if all the targets have the same type.
pub fn type_of<'a>(call: &Invocation<'a>) -> Option<&'a str> {
    let first = call.targets.first()?.text();
    let name = match first.split_once('/') {
        Some((name, _)) => Some(name)
            .filter(|name| call.targets.iter().all(|other| other.text().split('/').next() == Some(name)))?,
        None => Some(first).filter(|_| !call.may_have_earlier_target)?,
    };
    Some(name).filter(|name| !name.contains([',', UNKNOWN_TEXT]))
}

pub fn kind_of(call: &Invocation, context: &Context) -> Option<Gvk> {
    let written = type_of(call)?;
    if let Some(built_in) = built_in_kind(written) {
        return Some(built_in);
    }
    let (name, qualifier) = written.split_once('.').unwrap_or((written, ""));
    let defined =
        context.index.as_ref().map(|index| index.kinds_called(&name.to_lowercase())).unwrap_or_default();
    let bundled: Vec<_> = names::bundled().filter(|known| known.is(name)).collect();
    if qualifier.is_empty() && bundled.iter().any(|known| may_mean_another(known, name, call)) {
        return None;
    }
    let mut fitting: Vec<_> = defined
        .into_iter()
        .chain(bundled.into_iter().map(|known| known.gvk))
        .filter_map(|gvk| qualified(gvk, qualifier))
        .collect();
    fitting.dedup();
    fitting.pop().filter(|_| fitting.is_empty())
}

/// Tells whether a cluster may serve another project's kind under `name`, which is one of the names of `known`.
fn may_mean_another(known: &names::BundledName, name: &str, call: &Invocation) -> bool {
    let is_openshifts = call.is_oc() && known.gvk.group.ends_with(".openshift.io");
    known.is_ambiguous() || (!is_openshifts && (name.len() <= 2 || SHARED_SHORT_NAMES.contains(&name)))
}

/// Returns `gvk` if `qualifier` is the start of its group, or is a version and its whole group.
fn qualified(gvk: Gvk, qualifier: &str) -> Option<Gvk> {
    // The start of one group may be the whole of another.
    let is_prefix = gvk.group.starts_with(qualifier) && (gvk.is_built_in() || !qualifier.contains('.'));
    match qualifier.split_once('.') {
        _ if is_prefix || qualifier == gvk.group => Some(gvk),
        Some((version, group)) if group == gvk.group && version.starts_with('v') => {
            Some(Gvk { version: version.to_owned(), ..gvk })
        }
        _ => None,
    }
}

/// Returns the built-in type that the author meant, if `written` is a misspelling that no cluster serves.
pub fn mistaken_type(written: &str) -> Option<String> {
    let lower = written.to_lowercase();
    let is_short = |name: &str| SHORT_NAMES.iter().any(|(short, _)| *short == name);
    let Some((name, qualifier)) = written.split_once('.') else {
        // A custom kind may be called by a whole word.
        if matches!(&*lower, "quota" | "quotas" | "limits") {
            return None;
        }
        // A custom kind may well have a short name of three letters that ends in `s`.
        let singular =
            lower.strip_suffix('s').filter(|name| name.len() > 2 && is_short(name) && !is_short(&lower));
        return singular
            .or(Some(&*lower).filter(|lower| *lower != written && is_short(lower)))
            .map(str::to_owned);
    };
    let gvk = built_in_called(name)?;
    let group = if gvk.group.is_empty() { "core" } else { &gvk.group };
    let wrong = [gvk.version.clone(), format!("{group}.{}", gvk.version), "core".to_owned()];
    let has_wrong_case = qualifier != gvk.group && qualifier.eq_ignore_ascii_case(&gvk.group);
    (has_wrong_case || wrong.iter().any(|wrong| wrong == qualifier)).then(|| name.to_owned())
}
