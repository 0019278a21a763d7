//! Finds a name or a selector that is one slip away from an object of the deployment which nothing else uses.

use std::collections::{HashMap, HashSet};

use super::rule::RULE;
use crate::analysis::DeploymentFinding;
use crate::project::{DeployedObject, Label, Labels, Name, Relations, Role, Workload};
use crate::text::{code, is_obvious_typo};

/// Finds the items whose name is at most one letter away from a word.
struct SimilarNames<T>(HashMap<String, Vec<T>>);

impl<T: Copy> SimilarNames<T> {
    fn new<'a>(items: impl Iterator<Item = (&'a str, T)>) -> Self {
        let mut by_variant = HashMap::<_, Vec<_>>::new();
        for (name, item) in items {
            for variant in variants(name) {
                by_variant.entry(variant).or_default().push(item);
            }
        }
        Self(by_variant)
    }

    fn near(&self, word: &str) -> Vec<T> {
        variants(word).filter_map(|variant| self.0.get(&variant)).flatten().copied().collect()
    }
}

/// Returns a word, and the word without each of its letters. No slip touches a digit.
fn variants(word: &str) -> impl Iterator<Item = String> {
    let letters = word.match_indices(|c: char| c.is_ascii_alphabetic());
    letters.map(|(at, _)| [&word[..at], &word[at + 1..]].concat()).chain([word.to_owned()])
}

/// Tells whether the names differ by a slip inside one long word. `db-ro` and `db-rw` are two names.
fn is_near_miss(written: &str, declared: &str) -> bool {
    let words = |name| str::split(name, ['-', '.', '_']).collect::<Vec<_>>();
    let (written, declared) = (words(written), words(declared));
    let different: Vec<_> = written.iter().zip(&declared).filter(|(one, other)| one != other).collect();
    written.len() == declared.len() && matches!(different[..], [(one, other)] if is_slip(one, other))
}

/// A slip drops, adds or swaps a letter inside a word. Other changes make real words, such as `oauth` and `mssql`.
fn is_slip(written: &str, declared: &str) -> bool {
    let ends = |word: &str| (word.chars().next(), word.chars().next_back());
    let is_replaced = strsim::hamming(written, declared) == Ok(1);
    is_obvious_typo(written, declared)
        && ends(written) == ends(declared)
        && !is_replaced
        && !declared.contains(|c: char| c.is_ascii_digit())
}

pub fn check_names(relations: &Relations, findings: &mut Vec<DeploymentFinding>) {
    let all_needs = relations.workloads().flat_map(|(_, workload)| &workload.needs);
    let used: HashSet<_> = all_needs.map(|need| (need.kind, relations.resolved(&need.name))).collect();
    let kinds: HashSet<_> = used.iter().map(|(kind, _)| *kind).collect();
    let is_unused =
        |kind, name: &Name| !used.contains(&(kind, name.clone())) && !relations.is_mentioned(name);
    let declared =
        kinds.into_iter().flat_map(|kind| relations.of_kind(kind).iter().map(move |object| (kind, *object)));
    let unused = declared.filter(|(kind, object)| is_unused(kind, &object.facts.name));
    let unused =
        SimilarNames::new(unused.filter_map(|(_, object)| Some((object.facts.name.known()?, object))));
    for (user, need) in relations.needs().filter(|(_, need)| !need.is_optional) {
        let Some(written) = need.name.known().filter(|_| !relations.is_mentioned(&need.name)) else {
            continue;
        };
        let is_meant = |object: &&DeployedObject| {
            object.facts.gvk.kind == need.kind
                && object.facts.name.known().is_some_and(|name| is_near_miss(written, name))
                && relations.are_neighbours(user, object) == Some(true)
        };
        let Some(meant) = unused.near(written).into_iter().find(is_meant) else { continue };
        if !relations.may_be_declared(user, need.kind, &need.name) {
            let message = format!(
                "No {} of this deployment is called {}, and a pod that needs it never starts. Write {}.",
                need.kind,
                code(written),
                code(meant.facts.name.known().unwrap_or_default())
            );
            let label = format!("No pod of this deployment uses this {}.", need.kind);
            findings.push(RULE.finding_on(user, need.place, message).related(meant.place(), label));
        }
    }
}

pub fn check_selectors(relations: &Relations, findings: &mut Vec<DeploymentFinding>) {
    let services =
        relations.of_kind("Service").iter().filter_map(|service| match &service.facts.links.role {
            Role::Service(selector) => Some((*service, selector)),
            _ => None,
        });
    let labelled = || {
        relations.workloads().flat_map(|(object, workload)| {
            workload
                .labels
                .known
                .iter()
                .filter_map(move |label| Some((label.value.known()?, (object, workload, label))))
        })
    };
    let exact: HashSet<_> = labelled().map(|(value, (_, _, label))| (&*label.key, value)).collect();
    let similar = SimilarNames::new(labelled());
    let wanted = services
        .clone()
        .flat_map(|(service, selector)| selector.known.iter().map(move |label| (service, selector, label)));
    for (service, selector, label) in wanted {
        let Some(written) = label.value.known().filter(|value| !exact.contains(&(&*label.key, value))) else {
            continue;
        };
        let is_meant = |&(object, workload, own): &(&DeployedObject, &Workload, &Label)| {
            own.key == label.key
                && own.value.known().is_some_and(|value| is_near_miss(written, value))
                && has_other_labels(selector, &label.key, workload)
                && relations.are_neighbours(service, object) == Some(true)
                && services.clone().all(|(_, other)| {
                    other.known.is_empty() || other.selects(&workload.labels) == Some(false)
                })
        };
        let Some((object, _, own)) = similar.near(written).into_iter().find(is_meant) else { continue };
        if relations.selected_by(service, selector).is_some_and(|found| found.is_empty())
            && !relations.is_mentioned(&label.value)
        {
            let message = format!(
                "No pod of this deployment has the label {}, so this Service sends its traffic nowhere. Write {}.",
                code(&format!("{}: {written}", label.key)),
                code(own.value.known().unwrap_or_default())
            );
            let unselected = format!("No Service selects the {}.", object.title());
            findings.push(
                RULE.finding_on(service, label.place, message)
                    .related(object.place_of(own.place), unselected),
            );
        }
    }
}

/// Tells whether the workload's pods have each label of the selector besides `key`.
fn has_other_labels(selector: &Labels, key: &str, workload: &Workload) -> bool {
    let mut others = selector.known.iter().filter(|label| label.key != key);
    others.all(|label| workload.labels.value_of(&label.key).is_some_and(|own| own.is_certainly(&label.value)))
}
