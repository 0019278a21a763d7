//! Finds what Pulumi awaits, though it needs a resource that comes after it.

use std::collections::HashMap;

use super::rule::RULE;
use crate::analysis::{Context, DeploymentFinding};
use crate::project::{CreateWait, DeployedObject, Place, Readiness, Relations, Role};

pub fn check(relations: &Relations, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    let users = users_of_claims(relations);
    for (object, wait) in relations.objects.iter().filter_map(|&object| Some((object, object.wait()?))) {
        match wait.until {
            Readiness::PodsStart => findings.extend(late_needs(object, relations)),
            Readiness::SelectsAPod => findings.extend(late_pods(object, wait, relations)),
            Readiness::IsBound => findings.extend(late_users(object, wait, &users, relations)),
        }
    }
}

/// Explains why the first of `later` comes after `awaited`. Returns `None` unless they all do.
fn all_after(
    later: &[&DeployedObject],
    awaited: &DeployedObject,
    relations: &Relations,
) -> Option<Vec<(Place, String)>> {
    let why = |object: &&DeployedObject| relations.order.why_after(object.step()?, awaited.step()?);
    later.iter().map(why).collect::<Option<Vec<_>>>()?.into_iter().next()
}

fn late_needs(workload: &DeployedObject, relations: &Relations) -> Vec<DeploymentFinding> {
    let Role::Workload(pods) = &workload.facts.links.role else { return Vec::new() };
    let (mut findings, mut reported) = (Vec::new(), Vec::new());
    for need in pods.needs.iter().filter(|need| need.is_required()) {
        let declarations = relations.declarations(workload, need.kind, &need.name);
        let Some(steps) = all_after(&declarations, workload, relations) else { continue };
        let may_exist = declarations.iter().any(|one| relations.may_exist_already(one, &need.name));
        if may_exist || reported.contains(&declarations[0].place()) {
            continue;
        }
        reported.push(declarations[0].place());
        let message = format!(
            "This {} is awaited, and its pods need the {}, which is created only afterwards. So a first deployment waits until the timeout. Create the {} first.",
            workload.facts.gvk.kind,
            declarations[0].title(),
            need.kind
        );
        findings.push(DeploymentFinding { related: steps, ..RULE.finding_on(workload, need.place, message) });
    }
    findings
}

fn late_pods(
    service: &DeployedObject,
    wait: &CreateWait,
    relations: &Relations,
) -> Option<DeploymentFinding> {
    let Role::Service(selector) = &service.facts.links.role else { return None };
    let selected = relations.selected_by(service, selector)?;
    let with_pods: Vec<_> =
        selected.iter().filter(|(_, pods)| pods.scaled_to_zero.is_none()).map(|(one, _)| *one).collect();
    let steps = all_after(&with_pods, service, relations)?;
    let cause = format!(
        "This Service is awaited until it selects a pod, and the {} is created only afterwards.",
        with_pods[0].title()
    );
    Some(on_wait(service, wait, &cause, steps))
}

type UsersOfClaims<'a> = HashMap<Place, Vec<&'a DeployedObject>>;

fn users_of_claims<'a>(relations: &Relations<'a>) -> UsersOfClaims<'a> {
    let mut users = UsersOfClaims::new();
    for (user, need) in relations.needs().filter(|(_, need)| need.kind == "PersistentVolumeClaim") {
        for claim in relations.declarations(user, need.kind, &need.name) {
            users.entry(claim.place()).or_default().push(user);
        }
    }
    users
}

fn late_users(
    claim: &DeployedObject,
    wait: &CreateWait,
    users: &UsersOfClaims,
    relations: &Relations,
) -> Option<DeploymentFinding> {
    let Role::Claim(class) = &claim.facts.links.role else { return None };
    let classes = relations.declarations(claim, "StorageClass", class);
    let binds_on_first_use = classes.iter().all(|class| class.facts.links.role == Role::FirstUseClass);
    // A chart may have a pod that uses the claim by its name.
    let may_have_other_users =
        claim.facts.name.known().is_some() && relations.is_mentioned(&claim.facts.name);
    let class = classes.first().filter(|_| binds_on_first_use && !may_have_other_users)?;
    let users = users.get(&claim.place())?;
    let steps = all_after(users, claim, relations)?;
    let cause = format!(
        "This claim is awaited until it is `Bound`, but it binds only once a pod uses it, and the {} is created only afterwards.",
        users[0].title()
    );
    Some(
        on_wait(claim, wait, &cause, steps)
            .related(class.place(), "This class binds a claim on its first use."),
    )
}

fn on_wait(
    object: &DeployedObject,
    wait: &CreateWait,
    cause: &str,
    steps: Vec<(Place, String)>,
) -> DeploymentFinding {
    let remedy = wait.remedy.as_deref().unwrap_or("Remove that dependency");
    let message = format!("{cause} So a first deployment waits until the timeout. {remedy}.");
    DeploymentFinding { related: steps, ..RULE.finding_on(object, wait.place, message) }
}
