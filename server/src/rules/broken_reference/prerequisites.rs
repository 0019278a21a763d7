//! Finds a `dependsOn` or a health check that names nothing which Flux can find.

use super::rule::RULE;
use crate::analysis::{Context, DeploymentFinding};
use crate::project::{DeployedObject, Deployment, DeploymentKind, Place, Prerequisite, Prerequisites};
use crate::text::{code, nearest};

/// Flux's own installation makes a Kustomization of this name.
const BOOTSTRAP: &str = "flux-system";

pub fn check(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    let all = Prerequisites::of(deployment);
    for (user, wanted) in
        all.all().filter(|(user, wanted)| wanted.name != BOOTSTRAP && !all.may_resolve(user, wanted))
    {
        findings.extend(missing(deployment, &all, user, wanted));
    }
}

fn missing(
    deployment: &Deployment,
    all: &Prerequisites,
    user: &DeployedObject,
    wanted: &Prerequisite,
) -> Option<DeploymentFinding> {
    let (own_kind, kind, name) = (&user.facts.gvk.kind, wanted.kind_for(user), code(&wanted.name));
    let report = |cause: String, advice: String| {
        RULE.finding_on(user, wanted.place, format!("{cause}, so this {own_kind} waits for ever. {advice}."))
    };
    let is_cluster = deployment.kind == DeploymentKind::FluxCluster;
    let is_in_deployment = |place: &Place| all.named(&wanted.name).any(|(_, one)| one.place() == *place);
    // Where the repository has several trees and none applies itself, they may all be one cluster's.
    let has_no_other = deployment.applies_itself()
        || deployment.flux_objects.places(kind, &wanted.name).iter().all(is_in_deployment);
    if !has_no_other || deployment.may_rename_objects() {
        return None;
    }
    let namesakes = || all.named(&wanted.name).map(|(_, one)| one).filter(|one| !std::ptr::eq(*one, user));
    if let Some(other) = namesakes().find(|one| one.facts.gvk.kind == kind) {
        let (namespace, looked_in) =
            (other.facts.namespace.known()?, wanted.namespace_for(user).known().filter(|_| is_cluster)?);
        let cause = format!("Flux looks for {name} in the namespace {}", code(looked_in));
        let finding = report(cause, format!("Set its `namespace` to {}", code(namespace)));
        return Some(
            finding.related(other.place(), format!("The {} is in {}.", other.title(), code(namespace))),
        );
    }
    let is_all_read = is_cluster && deployment.gaps_that_hide_flux_objects() == 0;
    let is_whole = is_all_read && (deployment.applies_itself() || deployment.flux_objects.is_whole);
    // A repository that is only a part of a cluster may name the Kustomization that applies its own HelmRelease.
    if let Some(other) = namesakes().find(|one| is_all_read || one.file == user.file)
        && wanted.checked_kind.is_none()
    {
        let cause = format!("{name} is a {}, and a {kind} can depend only on a {kind}", other.facts.gvk.kind);
        return Some(
            report(cause, format!("Name a {kind}"))
                .related(other.place(), format!("The {} is declared here.", other.title())),
        );
    }
    let names = all
        .objects
        .iter()
        .filter(|(one, _)| one.facts.gvk.kind == kind)
        .filter_map(|(one, _)| one.facts.name.known());
    let advice = nearest(&wanted.name, names).map_or("Deploy it, or remove the item".to_owned(), |meant| {
        format!("Write {}, or remove the item", code(meant))
    });
    is_whole.then(|| report(format!("Nothing in this cluster's tree deploys a {kind} {name}"), advice))
}

/// Reports each item that found its object before the current edit, and finds none now.
pub fn check_edit([before, after]: [&Deployment; 2], findings: &mut Vec<DeploymentFinding>) {
    let (then, now) = (Prerequisites::of(before), Prerequisites::of(after));
    if after.gaps_that_hide_flux_objects() > before.gaps_that_hide_flux_objects() {
        return;
    }
    for (user, wanted) in now.all().filter(|(user, wanted)| !now.may_resolve(user, wanted)) {
        let Some(lost) = then.resolved(user, wanted).map(|index| then.objects[index].0) else { continue };
        let kind = &user.facts.gvk.kind;
        let declared = after.flux_objects.places(wanted.kind_for(user), &wanted.name);
        let may_have_moved = declared.iter().any(|place| place.file != lost.file);
        if after.applies_itself() || !may_have_moved {
            let message = format!(
                "This edit removes, renames or stops deploying the {}, so this {kind} waits for it for ever. Update the item, or remove it.",
                lost.title()
            );
            findings.push(RULE.finding_on(user, wanted.place, message));
        }
    }
}
