//! Finds the Kustomizations or HelmReleases that depend on each other.

use super::rule::RULE;
use crate::analysis::{Context, DeploymentFinding};
use crate::project::{Deployment, Prerequisite, Prerequisites};
use crate::text::code;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    /// The object is at this depth of the path that is being followed.
    Open(usize),
    Done,
}

pub fn check(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    let all = Prerequisites::of(deployment);
    let mut visits = vec![Visit::NotYet; all.objects.len()];
    for start in 0..all.objects.len() {
        // Each step of the path is an object, and the number of its prerequisites that have been followed.
        let mut path = Vec::from_iter((visits[start] == Visit::NotYet).then_some((start, 0)));
        while let Some(&(index, followed)) = path.last() {
            let (depth, (object, listed)) = (path.len() - 1, all.objects[index]);
            let Some(next) = listed.get(followed) else {
                visits[index] = Visit::Done;
                path.pop();
                continue;
            };
            (visits[index], path[depth].1) = (Visit::Open(depth), followed + 1);
            match all
                .resolved(object, next)
                .filter(|_| next.delays_apply())
                .map(|target| (target, visits[target]))
            {
                Some((target, Visit::NotYet)) => path.push((target, 0)),
                Some((_, Visit::Open(first))) => findings.push(cycle(&all, &path[first..])),
                _ => {}
            }
        }
    }
}

fn cycle(all: &Prerequisites, path: &[(usize, usize)]) -> DeploymentFinding {
    const MOST_LABELS: usize = 20;
    let link = |&(index, followed): &(usize, usize)| -> (_, &Prerequisite) {
        (all.objects[index].0, &all.objects[index].1[followed - 1])
    };
    let (object, closing) = link(&path[path.len() - 1]);
    let message = match path.len() {
        1 => format!(
            "This {} depends on itself, so Flux never applies it on a first install. Remove the item.",
            object.facts.gvk.kind
        ),
        count => format!(
            "These {count} {}s depend on each other, so Flux applies none of them on a first install. Remove one of the dependencies.",
            object.facts.gvk.kind
        ),
    };
    let others = path[..path.len() - 1].iter().take(MOST_LABELS).map(link);
    let related = others.map(|(one, next)| {
        (one.place_of(next.place), format!("The {} depends on {}.", one.title(), code(&next.name)))
    });
    DeploymentFinding { related: related.collect(), ..RULE.finding_on(object, closing.place, message) }
}
