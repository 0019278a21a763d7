//! Finds the keys that a pod needs, and that the deployment's own Secret or ConfigMap lacks.

use super::rule::RULE;
use crate::analysis::DeploymentFinding;
use crate::project::{Data, DeployedObject, Relations, Role, Word};
use crate::text::{code, nearest};

pub fn check(relations: &Relations, findings: &mut Vec<DeploymentFinding>) {
    for (user, need) in relations.needs().filter(|(_, need)| need.is_required() && !need.keys.is_empty()) {
        let declarations = relations.declarations(user, need.kind, &need.name);
        let Some(all) = declarations.iter().map(|one| seen_data(one)).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let Some(declared) = declarations.first().filter(|_| !relations.may_be_patched(&need.name)) else {
            continue;
        };
        let may_be_filled = all.iter().any(|data| data.may_be_filled) || relations.is_mentioned(&need.name);
        let written: Vec<_> = all.iter().flat_map(|data| &data.keys).map(|key| &*key.text).collect();
        for key in need.keys.iter().filter(|key| !written.contains(&&*key.text)) {
            let meant = nearest(&key.text, written.iter().copied());
            // A controller would not add a key that is so like one of the author's own.
            if !may_be_filled || meant.is_some_and(|meant| is_slip(&key.text, meant)) {
                findings.push(finding(user, key, declared, meant));
            }
        }
    }
}

fn seen_data(object: &DeployedObject) -> Option<&Data> {
    match &object.facts.links.role {
        Role::Data(data) if !data.has_unknown_keys && !object.facts.links.may_exist => Some(data),
        _ => None,
    }
}

fn is_slip(key: &str, meant: &str) -> bool {
    strsim::osa_distance(key, meant) == 1
        && key.chars().filter(char::is_ascii_digit).eq(meant.chars().filter(char::is_ascii_digit))
}

fn finding(
    user: &DeployedObject,
    key: &Word,
    declared: &DeployedObject,
    meant: Option<&str>,
) -> DeploymentFinding {
    let advice = match meant {
        Some(meant) => format!("Write {}, or add the key", code(meant)),
        None => "Add the key, or name one that it has".to_owned(),
    };
    let message = format!(
        "The {} has no key {}, so the pods of this {} never start. {advice}.",
        declared.title(),
        code(&key.text),
        user.facts.gvk.kind
    );
    RULE.finding_on(user, key.place, message)
        .related(declared.place(), format!("The {} is declared here.", declared.facts.gvk.kind))
}
