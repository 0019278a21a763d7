//! Says when an object of each kind is ready, and follows one that is not to what it depends on.

use super::answer::{State, Trail};
use super::controllers;
use super::object::{LiveObject, items, text};
use super::pods;
use super::snapshot::Snapshot;
use crate::model::BUILT_IN_GROUPS;
use crate::text::{code, either};
use crate::tools::kubernetes::readiness;

/// A chain of owners and references is followed through this many objects.
const MOST_FOLLOWED: usize = 50;

fn built_in_kind(object: LiveObject<'_>) -> Option<&str> {
    BUILT_IN_GROUPS.contains(&object.group()).then(|| object.kind())
}

/// Returns words that complete "It waits for", if the object has a wait.
pub fn wait_of(object: LiveObject) -> Option<&'static str> {
    Some(match built_in_kind(object) {
        Some("PersistentVolume") => "the phase `Available` or `Bound`",
        Some("Ingress") => "an address",
        Some("Service") if object.text("/spec/type") == "LoadBalancer" => "an address and a ready pod",
        Some("Service") if has_selector(object) => "a ready pod",
        Some(kind) => return readiness::of_kind(kind),
        None => return controllers::wait_of(object),
    })
}

fn has_selector(service: LiveObject) -> bool {
    service.at("/spec/selector").is_object()
        && service.text("/spec/clusterIP") != "None"
        && service.text("/spec/type") != "ExternalName"
}

fn lacks_address(object: LiveObject) -> bool {
    let needs_one = object.kind() == "Ingress" || object.text("/spec/type") == "LoadBalancer";
    needs_one && items(object.at("/status/loadBalancer/ingress")).is_empty()
}

/// Returns how many pods a workload wants, how many are new, and how many are ready.
fn replicas(workload: LiveObject) -> [i64; 3] {
    let wanted = workload.at("/spec/replicas").as_i64().unwrap_or(1);
    let status = |field| workload.count(&format!("/status/{field}"));
    match workload.kind() {
        "DaemonSet" => ["desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable"].map(status),
        "Deployment" => [wanted, status("updatedReplicas"), status("availableReplicas")],
        "StatefulSet" if workload.text("/spec/updateStrategy/type") != "OnDelete" => {
            [wanted, status("updatedReplicas"), status("readyReplicas")]
        }
        _ => [wanted, wanted, status("readyReplicas")],
    }
}

pub fn is_ready<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>) -> bool {
    match built_in_kind(object) {
        _ if object.is_deleted() => false,
        Some("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "ReplicationController") => {
            let [wanted, new, ready] = replicas(object);
            let has_old_pods = object.kind() == "Deployment" && object.count("/status/replicas") > new;
            !object.is_behind() && new >= wanted && ready >= wanted && !has_old_pods
        }
        Some("Job") => object.has("Complete"),
        Some("Pod") => object.has("Ready") || object.text("/status/phase") == "Succeeded",
        Some("PersistentVolumeClaim" | "PersistentVolume") => {
            matches!(object.text("/status/phase"), "Bound" | "Available")
        }
        Some("Ingress") => !lacks_address(object),
        Some("Service") => {
            !lacks_address(object)
                && (!has_selector(object) || selected(object, snapshot).any(|pod| pod.has("Ready")))
        }
        Some(_) => true,
        None => controllers::is_ready(object),
    }
}

fn selected<'a>(service: LiveObject<'a>, snapshot: &Snapshot<'a>) -> impl Iterator<Item = LiveObject<'a>> {
    let selector = service.at("/spec/selector").as_object().into_iter().flatten();
    let is_selected = move |pod: &LiveObject| {
        selector.clone().all(|(key, value)| pod.at("/metadata/labels")[key] == *value)
    };
    snapshot.of_kind("Pod", service.namespace()).filter(is_selected)
}

/// Tells whether a Service that needs no address selects none of the pods, where pods were given.
pub fn selects_no_pod<'a>(service: LiveObject<'a>, snapshot: &Snapshot<'a>) -> bool {
    !lacks_address(service)
        && snapshot.has_pods(service.namespace())
        && selected(service, snapshot).next().is_none()
}

pub fn binds_on_first_use<'a>(claim: LiveObject<'a>, snapshot: &Snapshot<'a>) -> bool {
    let class = snapshot.find("StorageClass", None, claim.text("/spec/storageClassName"));
    claim.text("/status/phase") == "Pending"
        && class.is_some_and(|class| class.text("/volumeBindingMode") == "WaitForFirstConsumer")
}

/// Adds what is wrong with an object whose wait holds all the same.
pub fn note_despite_readiness(object: LiveObject, trail: &mut Trail) {
    if let Some(unsynced) = object.condition("Synced").filter(|condition| condition.is_false()) {
        trail.note(object, unsynced.in_words());
    }
    let wanted = object.at("/spec/replicas").as_i64().unwrap_or(1);
    if object.kind() == "StatefulSet" && object.count("/status/updatedReplicas") < wanted {
        trail.note(object, "with `OnDelete`, its old pods run until someone deletes them");
    }
}

/// Adds why `object` is not ready, and goes on to the objects that it waits for.
pub fn follow<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) {
    if trail.visited.contains(&object.index) || trail.visited.len() >= MOST_FOLLOWED {
        return;
    }
    trail.visited.push(object.index);
    let next = match built_in_kind(object) {
        _ if object.is_deleted() => in_deletion(object, snapshot, trail),
        Some("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "ReplicationController" | "Job") => {
            in_workload(object, snapshot, trail)
        }
        Some("Pod") => pods::causes(object, snapshot, trail),
        Some("PersistentVolumeClaim") => in_claim(object, snapshot, trail),
        Some("Service" | "Ingress") => in_network(object, snapshot, trail),
        Some(_) => {
            trail.note(object, format!("its phase is {}", code(object.text("/status/phase"))));
            Vec::new()
        }
        None => controllers::causes(object, snapshot, trail),
    };
    if let Some(warning) = snapshot.last_warning(object) {
        trail.note(object, warning);
    }
    for other in next.into_iter().filter(|other| !is_ready(*other, snapshot)) {
        follow(other, snapshot, trail);
    }
}

fn in_workload<'a>(
    workload: LiveObject<'a>,
    snapshot: &Snapshot<'a>,
    trail: &mut Trail,
) -> Vec<LiveObject<'a>> {
    let [wanted, new, ready] = replicas(workload);
    let failure = workload.conditions().find(|condition| {
        (matches!(condition.name(), "Failed" | "ReplicaFailure") && condition.is_true())
            || condition.reason() == "ProgressDeadlineExceeded"
    });
    let switch = ["paused", "suspend"].into_iter().find(|field| workload.at("/spec")[field] == true);
    match (switch, failure) {
        (Some(field), _) => trail.block(workload, format!("`{field}` is set, so it makes no new pods")),
        (_, Some(failure)) => trail.block(workload, failure.in_words()),
        _ if workload.kind() == "Job" => trail.note(workload, "it has not completed"),
        _ if workload.is_behind() => {
            trail.note(workload, "its controller has not seen its newest generation")
        }
        _ if new < wanted
            && workload.count("/spec/updateStrategy/rollingUpdate/partition") > 0
            && ready >= wanted =>
        {
            trail.block(workload, "its `partition` keeps old pods")
        }
        _ => {
            let old = workload.count("/status/replicas") - new;
            let others = if old > 0 { format!(", counting {old} old") } else { String::new() };
            trail.note(
                workload,
                format!(
                    "of the pods that it wants, {new}/{wanted} are new and {ready}/{wanted} are ready{others}"
                ),
            );
        }
    }
    let owned = snapshot.owned_by(workload);
    if owned.is_empty() && switch.is_none() && !snapshot.has_pods(workload.namespace()) {
        trail.suggest(workload.namespace(), "all,persistentvolumeclaims,events", None);
    }
    // The pods of one workload nearly always share their trouble, so the newest stands for all.
    let revision = |one: &LiveObject| {
        one.annotation("deployment.kubernetes.io/revision").and_then(|text| text.parse::<u64>().ok())
    };
    let unready = owned.iter().copied().filter(|one| !is_ready(*one, snapshot));
    let newest = unready.max_by_key(|one| (revision(one), one.text("/metadata/creationTimestamp")));
    if let Some(pod) = newest.filter(|pod| holds_up_rollout(*pod, workload)) {
        trail.note(
            pod,
            "it has an older template, and its StatefulSet replaces it only once it is ready or deleted",
        );
    }
    Vec::from_iter(newest)
}

fn holds_up_rollout(pod: LiveObject, set: LiveObject) -> bool {
    let (own, wanted) =
        (text(&pod.at("/metadata/labels")["controller-revision-hash"]), set.text("/status/updateRevision"));
    set.kind() == "StatefulSet"
        && set.text("/spec/podManagementPolicy") != "Parallel"
        && !own.is_empty()
        && own != wanted
}

fn in_claim<'a>(claim: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    let name = claim.text("/spec/storageClassName");
    let says_missing = snapshot
        .last_warning(claim)
        .is_some_and(|warning| warning.contains(&format!("\"{name}\" not found")));
    match snapshot.find("StorageClass", None, name) {
        _ if claim.text("/status/phase") == "Lost" => trail.block(claim, "its volume is gone"),
        _ if name.is_empty() => {
            trail.note(claim, "it has no class, so only a volume that someone makes can bind it")
        }
        Some(_) if binds_on_first_use(claim, snapshot) => trail
            .note(claim, format!("its class {} binds it once a pod that uses it is scheduled", code(name))),
        Some(class) => trail.note(
            claim,
            format!("the provisioner {} has not made its volume", code(class.text("/provisioner"))),
        ),
        None if says_missing => trail.block(claim, format!("its class {} does not exist", code(name))),
        None => {
            trail.note(claim, format!("its class {} was not seen", code(name)));
            trail.suggest(claim.namespace(), "persistentvolumeclaims,storageclasses,events", None);
        }
    }
    Vec::new()
}

fn in_network<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    if lacks_address(object) {
        let giver = if object.kind() == "Ingress" { "ingress controller" } else { "load balancer" };
        trail.note(object, format!("no {giver} has given it an address"));
        return Vec::new();
    }
    let pod = selected(object, snapshot).next();
    if !snapshot.has_pods(object.namespace()) {
        trail.state = State::Unknown;
        trail.note(object, "no pod was given");
        trail.suggest(object.namespace(), "services,pods", None);
    } else {
        trail.note(object, if pod.is_some() { "none of its pods is ready" } else { "it selects no pod" });
    }
    Vec::from_iter(pod)
}

fn in_deletion<'a>(
    object: LiveObject<'a>,
    snapshot: &Snapshot<'a>,
    trail: &mut Trail,
) -> Vec<LiveObject<'a>> {
    let finalizers: Vec<_> = ["/metadata/finalizers", "/spec/finalizers"]
        .iter()
        .flat_map(|path| items(object.at(path)))
        .map(text)
        .collect();
    match &finalizers[..] {
        [] => trail.note(object, "it is deleted, and its node has not stopped it yet"),
        [only] => {
            trail.note(object, format!("it is deleted, and the finalizer {} has not let it go", code(only)))
        }
        all => trail.note(
            object,
            format!("it is deleted, and stays while it has the finalizer {}", either(all.iter().copied())),
        ),
    }
    let tells_why = |name: &str| name.starts_with("Namespace") || name == "Synced";
    for condition in
        object.conditions().filter(|one| tells_why(one.name()) && one.is_true() != (one.name() == "Synced"))
    {
        trail.note(object, condition.in_words());
    }
    if finalizers.contains(&"kubernetes.io/pvc-protection") {
        let uses_it = |pod: &LiveObject| {
            pods::needs(*pod).iter().any(|need| need.kind == object.kind() && need.name == object.name())
        };
        match snapshot.of_kind("Pod", object.namespace()).find(uses_it) {
            Some(pod) if pod.is_deleted() => return vec![pod],
            Some(pod) => trail.block(pod, "it still uses the claim"),
            None => trail.suggest(object.namespace(), "persistentvolumeclaims,pods", None),
        }
    }
    let inside = snapshot
        .objects
        .iter()
        .filter(|one| object.kind() == "Namespace" && one.namespace() == Some(object.name()));
    snapshot.owned_by(object).iter().chain(inside).copied().filter(|one| one.is_deleted()).collect()
}
