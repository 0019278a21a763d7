//! These are Pulumi's checks of a whole deployment, for rules that mostly look at one object.

use crate::analysis::{Context, DeploymentFinding};
use crate::project::{Deployment, Readiness, Relations, Role};
use crate::rules::{annotation_no_effect, needs_newer_version};

pub fn check_dropped_hooks(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    for object in &deployment.objects {
        let dropping = object.applier.as_ref().filter(|(_, applier)| applier.drops_hooks);
        let Some((hook, (chart, _))) = object.facts.links.hook.zip(dropping) else { continue };
        let message = format!(
            "Pulumi's v4 Chart leaves hooks out, so this {} is never created. Deploy the chart with a `helm.v3.Release`, which runs hooks, or declare the object in the program.",
            object.facts.gvk.kind
        );
        let finding = annotation_no_effect::RULE.finding_at(object.place_of(hook), message);
        findings.push(finding.related(chart.clone(), "This Chart deploys it."));
    }
}

pub fn check_services_without_pods(
    relations: &Relations,
    _: &Context,
    findings: &mut Vec<DeploymentFinding>,
) {
    for service in relations.of_kind("Service") {
        let wait = service.wait().filter(|wait| wait.until == Readiness::SelectsAPod);
        let (Some(wait), Role::Service(selector)) = (wait, &service.facts.links.role) else { continue };
        let selected = relations.selected_by(service, selector).unwrap_or_default().into_iter();
        let zeros: Option<Vec<_>> =
            selected.map(|(object, pods)| Some(object.place_of(pods.scaled_to_zero?))).collect();
        if let Some(zero) = zeros.into_iter().flatten().next() {
            let remedy = wait.remedy.as_deref().unwrap_or_default();
            let message = format!(
                "This Service is awaited until it selects a pod, and its workload has no replicas. So the deployment waits until the timeout. {remedy}."
            );
            let finding = needs_newer_version::RULE.finding_on(service, wait.place, message);
            findings.push(finding.related(zero, "The workload has no replicas."));
        }
    }
}
