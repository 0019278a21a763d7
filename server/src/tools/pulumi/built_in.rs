//! Says in words what Pulumi's built-in wait needs, in the release in use.

use super::awaited::{effective_waits, waits_with_skip_await};
use super::precedence::Until;
use super::releases;
use crate::analysis::ObjectSubject;
use crate::model::{Lookup, Object, Version};
use crate::tools::kubernetes::readiness;

/// Returns a sentence on the object's built-in wait, if that wait applies, or is the reason for a `skipAwait`.
pub fn describe(subject: ObjectSubject) -> Option<String> {
    let kind = subject.object.kind_name();
    match effective_waits(subject).create.until {
        Until::BuiltIn => Some(format!("Pulumi waits until this {kind} {}.", condition(subject)?)),
        Until::Nothing => Some(format!(
            "Pulumi has no built-in wait for this {kind}, so it goes on as soon as the object exists."
        )),
        Until::Skipped if waits_with_skip_await(subject, "false").create.until == Until::BuiltIn => {
            let (hang, ended_in) = ended_hang(subject.object)?;
            let is_pinned_before = releases::in_use(subject).range.all_before(ended_in);
            is_pinned_before.then(|| {
                format!(
                    "If `skipAwait` is here because of {hang}, upgrade to {ended_in}, which ends that hang."
                )
            })
        }
        _ => None,
    }
}

/// Returns a few words on the built-in wait, which complete "It waits for".
pub fn in_brief(subject: ObjectSubject) -> &'static str {
    let object = subject.object;
    match object.kind_name() {
        "Ingress" => "an address",
        "PersistentVolume" => "the phase `Available` or `Bound`",
        "ResourceQuota" => "its limits",
        "Secret" => "its token",
        "Service" if service_waits_for_pods(object, releases::in_use(subject).range.from) == Some(false) => {
            "its creation"
        }
        "Service" if spec(object, &["type"]).text() == Some("LoadBalancer") => "an address and a ready pod",
        "Service" => "a ready pod",
        kind => readiness::of_kind(kind).unwrap_or("its readiness"),
    }
}

fn spec<'a>(object: &'a Object, path: &[&str]) -> Lookup<'a> {
    object.body.lookup(&[&["spec"], path].concat())
}

pub fn updates_on_delete(object: &Object) -> bool {
    spec(object, &["updateStrategy", "type"]).text() == Some("OnDelete")
}

/// Tells whether a Service waits for pods at all in this release. Returns `None` if its spec cannot be seen.
pub fn service_waits_for_pods(service: &Object, version: Version) -> Option<bool> {
    let is = |field, value| {
        let found = spec(service, &[field]);
        if found.is_unset() { Some(false) } else { found.text().map(|text| text == value) }
    };
    let is_exempt =
        is("type", "ExternalName")? || (is("clusterIP", "None")? && version >= releases::HEADLESS_PASSES);
    Some(!is_exempt)
}

/// Returns words that complete "waits until this Deployment".
fn condition(subject: ObjectSubject) -> Option<String> {
    let (object, range) = (subject.object, releases::in_use(subject).range);
    let by_release = |change, before: &str, from: &str| {
        if range.all_from(change) {
            from.to_owned()
        } else if range.all_before(change) {
            before.to_owned()
        } else {
            format!("{from}; before {change}, until it {before}")
        }
    };
    let fixed = match object.kind_name() {
        "Deployment" => "has finished its rollout: its new pods are ready, and enough of them are available",
        "DaemonSet" => "has a ready pod of its new revision on each of its nodes",
        "StatefulSet" if updates_on_delete(object) => {
            let every_new =
                "has every replica ready and on its new revision, which takes deleting the old pods by hand";
            return Some(by_release(
                releases::ON_DELETE_PASSES,
                every_new,
                "has every replica ready, on any revision",
            ));
        }
        "StatefulSet" => "has every replica ready and on its new revision",
        "ReplicationController" => "has every replica available",
        "Job" => "has completed",
        "Pod" => "is ready, or has succeeded",
        "Ingress" => "has an address, which an ingress controller must give it",
        "PersistentVolume" => "is `Available` or `Bound`",
        "PersistentVolumeClaim" => {
            let also_pending = "is `Bound`, or `Pending` if its class binds on first use";
            return Some(by_release(releases::PENDING_CLAIM_PASSES, "is `Bound`", also_pending));
        }
        "ResourceQuota" => "shows its limits in its status",
        "Secret" => "has its token",
        "Service" => {
            let pods = by_release(
                releases::EMPTY_SERVICE_PASSES,
                "selects a ready pod",
                "has a ready pod, or selects no pod at all",
            );
            let service_type = spec(object, &["type"]);
            let address = match service_type.text() {
                Some("LoadBalancer") => "has its load balancer's address, and ",
                None if !service_type.is_unset() => "has an address if it is a `LoadBalancer`, and ",
                _ => "",
            };
            let is_exempt = service_waits_for_pods(object, range.from) == Some(false);
            return Some(if is_exempt { "exists".to_owned() } else { format!("{address}{pods}") });
        }
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// Returns a case in which the kind's built-in wait once hung, and the release that ended the hang.
fn ended_hang(object: &Object) -> Option<(&'static str, Version)> {
    Some(match object.kind_name() {
        "Service" if spec(object, &["clusterIP"]).text() == Some("None") => {
            ("a headless Service's wait for pods", releases::HEADLESS_PASSES)
        }
        "Service" => ("a Service that selects no pod yet", releases::EMPTY_SERVICE_PASSES),
        "PersistentVolumeClaim" => ("a class that binds on first use", releases::PENDING_CLAIM_PASSES),
        "StatefulSet" if updates_on_delete(object) => {
            ("an update with `OnDelete`", releases::ON_DELETE_PASSES)
        }
        "Ingress" => ("a Service that is created later", releases::INGRESS_WITHOUT_SERVICE_PASSES),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::catalog::built_in_kinds;
    use crate::testing::Fixture;
    use crate::tools::pulumi::kinds::has_built_in_wait;

    fn object(api_version: &str, kind: &str, rest: &str) -> Fixture {
        Fixture::named("a.yaml", &format!("apiVersion: {api_version}\nkind: ‸{kind}\n{rest}"))
    }

    #[test]
    fn every_kind_says_what_is_awaited_or_that_nothing_is() {
        for gvk in built_in_kinds() {
            let api_version = format!("{}/{}", gvk.group, gvk.version);
            let is_awaited = has_built_in_wait(gvk) && !["Secret", "ServiceAccount"].contains(&&*gvk.kind);
            let words = if is_awaited { "Pulumi waits until this" } else { "no built-in wait" };
            object(api_version.trim_start_matches('/'), &gvk.kind, "").hover_says(words);
        }
    }

    #[test]
    fn the_sentence_fits_the_release() {
        let service = object("v1", "Service", "spec: {type: LoadBalancer}");
        service.hover_says("address, and has a ready pod, or selects no pod at all.");
        service.clone().provider("4.16.0").hover_says("address, and selects a ready pod.");
        service.provider("^4.0.0").hover_says("before 4.17.0");
        object("v1", "Service", "spec: {clusterIP: None}").hover_says("this Service exists.");
    }

    #[test]
    fn a_skip_names_the_upgrade_that_ends_its_reason() {
        let skipped = object("v1", "Service", "metadata: {annotations: {pulumi.com/skipAwait: 'true'}}");
        skipped.clone().provider("4.16.0").hover_says("upgrade to 4.17.0");
        assert!(!skipped.provider("4.17.0").hover().contains("upgrade"));
    }
}
