//! Finds the references that break because of how Pulumi names objects, and the probes of ports that do not exist.

use std::collections::HashMap;

use crate::analysis::{Check, Context, DeploymentFinding, Finding, Fix, ObjectSubject};
use crate::model::Gvk;
use crate::project::{DeployedObject, Name, Relations};
use crate::rules::broken_reference::RULE;
use crate::text::{code, either, is_placeholder, nearest};
use crate::tools::kubernetes::pods;
use crate::tools::pulumi::awaited::if_pulumi_awaits;
use crate::tools::pulumi::stack_configuration::may_set_auto_naming;

pub const CHECKS: &[Check] = &[Check::Relations(check_names), Check::Object(check_probes)];

fn check_names(relations: &Relations, context: &Context, findings: &mut Vec<DeploymentFinding>) {
    let mut auto_named = HashMap::<_, Vec<_>>::new();
    for object in relations
        .objects
        .iter()
        .copied()
        .filter(|object| object.facts.name == Name::Unset && object.facts.gvk.is_built_in())
    {
        if let Some(label) = &object.facts.links.label {
            auto_named.entry((&*object.facts.gvk.kind, &**label)).or_default().push(object);
        }
    }
    for (user, need) in relations.needs() {
        let is_meant = |object: &&&DeployedObject| {
            relations.are_neighbours(user, object) == Some(true)
                && !relations.may_exist_already(object, &need.name)
                && !relations.may_be_declared(user, need.kind, &need.name)
                && !may_set_auto_naming(&context.sources, context.file.folder())
        };
        let (meant, cause) = match &need.name {
            Name::IdOf(id) => (
                relations.object(*id).filter(|object| object.facts.gvk.kind == need.kind),
                format!("A {}'s `id` is `namespace/name`, which names no object", need.kind),
            ),
            Name::Known(name) if !need.is_optional => (
                auto_named.get(&(need.kind, name)).into_iter().flatten().find(is_meant).copied(),
                format!(
                    "{} is only the logical name of the {}, whose real name gets a random suffix",
                    code(name),
                    need.kind
                ),
            ),
            _ => continue,
        };
        if let Some(meant) = meant {
            let message = format!("{cause}, so a pod that needs it never starts. Use its `metadata.name`.");
            let label = format!("The {} is declared here.", need.kind);
            findings.push(RULE.finding_on(user, need.place, message).related(meant.place(), label));
        }
    }
}

/// A liveness probe that cannot run changes nothing, and a Job completes without being ready.
fn check_probes(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let object = subject.object;
    let runs_for_ever = |gvk: &Gvk| {
        gvk.has_rollout() || (gvk.is_pod() && object.body.lookup(&["spec", "restartPolicy"]).is_unset())
    };
    if !object.is_whole() || !object.gvk().is_some_and(runs_for_ever) {
        return;
    }
    let probes = pods::probes(object);
    for probe in probes.iter().filter(|probe| probe.name != "livenessProbe") {
        let node = &probe.port.entry.value;
        let Some(port) =
            node.as_str().filter(|port| port.contains(char::is_alphabetic) && !is_placeholder(port))
        else {
            continue;
        };
        let (entries, has_all) = pods::port_names(probe.container);
        let names: Vec<_> = entries.iter().filter_map(|entry| entry.value.text()).collect();
        if !has_all || names.contains(&&**port) {
            continue;
        }
        let advice = if names.is_empty() {
            "Write the port's number".to_owned()
        } else {
            format!("Write {}", either(names.iter().copied()))
        };
        let message = format!(
            "This container has no port called {}, so its `{}` never passes, and the pod is never ready. {advice}.",
            code(port),
            probe.name
        );
        // `http` and `https` are one letter apart, and may be two ports.
        let meant = nearest(port, names.iter().copied())
            .filter(|meant| !meant.starts_with(&**port) && !port.starts_with(meant));
        // A probe that is shared may be right for another container.
        let uses = probes.iter().filter(|other| other.port.entry.value.span == node.span).count();
        let meant = meant.filter(|_| uses == 1 && object.extent.covers(node.span));
        findings.push(if_pulumi_awaits(
            subject,
            RULE.finding(port.contents(), message).fix(meant.map(|meant| Fix::change_to(node, meant))),
        ));
    }
}
