//! Finds what Helm or Argo CD awaits in one stage, though it needs an object of a later stage.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::rule::RULE;
use crate::analysis::{AnnotationFix, Context, DeploymentFinding};
use crate::project::{
    DeployedObject, Deployment, DeploymentKind, Guard, Name, Phase, Role, Stage, StagedNeed, Staging,
    is_in_every_namespace,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Orderer {
    Helm,
    ArgoCd,
}

#[derive(Clone, Copy)]
struct Staged<'a> {
    object: &'a DeployedObject,
    staging: &'a Staging,
}

struct Stages<'a> {
    deployment: &'a Deployment,
    by_kind: HashMap<&'a str, Vec<Staged<'a>>>,
    /// This map has the objects by kind and name. An object whose name has an action is under `None`.
    by_name: HashMap<(&'a str, Option<&'a str>), Vec<Staged<'a>>>,
}

pub fn check(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    if matches!(deployment.kind, DeploymentKind::PulumiProject | DeploymentKind::FluxCluster) {
        return;
    }
    let staged = |object| Some(Staged { object, staging: DeployedObject::staging(object)? });
    let all: Vec<_> = deployment.objects.iter().filter_map(staged).collect();
    let is_ordered = |one: &Staged| {
        [one.staging.helm, one.staging.argo_cd]
            .iter()
            .flatten()
            .any(|stage| (stage.phase, stage.wave) != (Phase::Main, 0))
    };
    if !all.iter().any(is_ordered) {
        return;
    }
    let mut stages = Stages { deployment, by_kind: HashMap::new(), by_name: HashMap::new() };
    for &one in &all {
        let kind = &*one.object.facts.gvk.kind;
        stages.by_kind.entry(kind).or_default().push(one);
        stages.by_name.entry((kind, one.staging.name.literal())).or_default().push(one);
    }
    for &one in &all {
        let mut reported = Vec::new();
        for need in &one.staging.needs {
            if !reported.contains(&(need.kind, &need.name))
                && let Some(finding) = stages.late_need(one, need)
            {
                reported.push((need.kind, &need.name));
                findings.push(finding);
            }
        }
        findings.extend(stages.early_claim(one, &all));
    }
}

impl<'a> Stages<'a> {
    /// Returns the tool that orders two objects. Where no Application is known, Argo CD's annotations show one.
    fn orderer(&self, pair: [Staged; 2]) -> Option<Orderer> {
        let names_argo_cd = pair.iter().any(|one| one.staging.has_argo_cd_setting);
        match self.deployment.kind {
            _ if names_argo_cd => Some(Orderer::ArgoCd),
            DeploymentKind::ArgoCdApplication => Some(Orderer::ArgoCd),
            kind => (kind == DeploymentKind::Chart).then_some(Orderer::Helm),
        }
    }

    fn has_default_values(&self) -> bool {
        self.deployment.kind == DeploymentKind::Chart
    }

    fn stage(&self, one: Staged, orderer: Orderer) -> Option<Stage> {
        let kind = &one.object.facts.gvk.kind;
        let may_be_patched = one.object.overlays.iter().any(|(_, overlay)| {
            ["hook", "wave", "serviceAccountName"].iter().any(|word| overlay.may_patch(kind, word))
        });
        let is_known = !may_be_patched && (self.has_default_values() || !one.staging.rests_on_defaults);
        if orderer == Orderer::Helm { one.staging.helm } else { one.staging.argo_cd }.filter(|_| is_known)
    }

    /// Tells whether the tool certainly waits for `awaited` before it creates `other`.
    fn is_later(&self, other: Staged, awaited: Staged) -> Option<bool> {
        let orderer = self.orderer([other, awaited])?;
        let (late, early) = (self.stage(other, orderer)?, self.stage(awaited, orderer)?);
        let order = (late.phase, late.wave).cmp(&(early.phase, early.wave));
        if orderer == Orderer::ArgoCd {
            return Some(order.is_gt());
        }
        let gvk = &awaited.object.facts.gvk;
        let is_awaited = early.phase != Phase::Main && (gvk.is_job() || gvk.is_pod());
        let by_name = || other.staging.name.order(&awaited.staging.name);
        Some(is_awaited && if order.is_eq() { by_name()? } else { order } == Ordering::Greater)
    }

    /// Tells whether a declaration is printed whenever its user is, or at least with the chart's own values.
    fn is_printed_with(&self, declared: &[Guard], user: &[Guard]) -> bool {
        let by_default = self.has_default_values() && user.iter().all(|guard| declared.contains(guard));
        declared.iter().all(|guard| user.contains(guard) || (by_default && guard.is_on_by_default))
    }

    fn late_need(&self, workload: Staged<'a>, need: &StagedNeed) -> Option<DeploymentFinding> {
        if is_in_every_namespace(&need.name.0) {
            return None;
        }
        let candidates = match need.name.literal() {
            Some(name) => [Some(name), None].map(|name| self.by_name.get(&(need.kind, name))),
            None => [self.by_kind.get(need.kind), None],
        };
        let possible: Vec<_> = candidates
            .into_iter()
            .flatten()
            .flatten()
            .copied()
            .filter(|one| {
                one.staging.name.may_be(&need.name) && are_neighbours(workload, *one) != Some(false)
            })
            .collect();
        let declared = *possible.iter().find(|one| {
            one.staging.name == need.name
                && are_neighbours(workload, **one) == Some(true)
                && self.is_printed_with(&one.staging.guards, &need.guards)
        })?;
        possible.iter().all(|&one| self.is_later(one, workload) == Some(true)).then_some(())?;
        let orderer = self.orderer([workload, declared])?;
        let (early, late) = (self.stage(workload, orderer)?, self.stage(declared, orderer)?);
        let (kind, needed) = (&workload.object.facts.gvk.kind, declared.object.title());
        let stage_of = |one: Staged, stage: Stage| {
            (
                one.object.place_of(stage.place),
                format!("The {} is {}.", one.object.title(), orderer.describe(stage)),
            )
        };
        let outcome = format!("So {} on a first install.", orderer.outcome());
        if orderer == Orderer::Helm && early.phase == late.phase {
            let weight = early.wave.saturating_sub(1);
            let message = format!(
                "Helm runs hooks by weight and then by name, and waits for the {}, whose pods need this {}. {outcome} Give it the weight {weight}.",
                workload.object.title(),
                need.kind
            );
            let title = format!("Give it the weight {weight}");
            return Some(DeploymentFinding {
                related: vec![
                    stage_of(workload, early),
                    (workload.object.place_of(need.place), "Its pods name it here.".to_owned()),
                ],
                fix: Some(AnnotationFix { title, key: "helm.sh/hook-weight", value: weight.to_string() }),
                ..RULE.finding_on(declared.object, late.place, message)
            });
        }
        let advice = match (orderer, early.phase == late.phase) {
            (Orderer::Helm, _) => {
                format!("Give the hook a {} of its own, as a hook of a lower weight", need.kind)
            }
            (Orderer::ArgoCd, true) => format!("Put the {} in this wave, or an earlier one", need.kind),
            (Orderer::ArgoCd, false) if early.phase == Phase::Before => {
                format!(
                    "Make this a `Sync` hook in a wave after the {0}, or give it a `PreSync` {0} of its own",
                    need.kind
                )
            }
            (Orderer::ArgoCd, false) => format!("Create the {} before the `PostSync` phase", need.kind),
        };
        let message = format!(
            "{} waits for this {kind}, and its pods need the {needed}, which is created only afterwards. {outcome} {advice}.",
            orderer.name()
        );
        let related = vec![stage_of(workload, early), stage_of(declared, late)];
        Some(DeploymentFinding { related, ..RULE.finding_on(workload.object, need.place, message) })
    }

    /// Reports a claim that Argo CD waits for, and that binds only once a pod of a later wave uses it.
    fn early_claim(&self, claim: Staged<'a>, all: &[Staged<'a>]) -> Option<DeploymentFinding> {
        let Role::Claim(class @ Name::Known(_)) = &claim.object.facts.links.role else { return None };
        let objects = &self.deployment.objects;
        let class = objects
            .iter()
            .find(|one| one.facts.links.role == Role::FirstUseClass && one.facts.name == *class)?;
        let name = &claim.object.facts.name;
        let is_all_read = self.deployment.gaps.is_empty()
            && self.deployment.contents().all(|(_, contents)| !contents.mentions.contains(name));
        let may_use = |one: &&Staged| {
            let Role::Workload(workload) = &one.object.facts.links.role else { return false };
            workload
                .needs
                .iter()
                .any(|need| need.kind == "PersistentVolumeClaim" && !need.name.is_certainly_not(name))
        };
        let users: Vec<_> = all.iter().filter(may_use).copied().collect();
        let user = *users
            .iter()
            .find(|user| user.staging.needs.iter().any(|need| need.name == claim.staging.name))?;
        // Argo CD does not wait for the health of a hook that is a claim.
        let stage =
            self.stage(claim, Orderer::ArgoCd).filter(|stage| is_all_read && stage.phase == Phase::Main)?;
        let is_later = |user: &Staged| {
            self.orderer([*user, claim]) == Some(Orderer::ArgoCd) && self.is_later(*user, claim) == Some(true)
        };
        users.iter().all(is_later).then_some(())?;
        let message = format!(
            "Argo CD waits until this claim is bound, but it binds only once a pod uses it, and the {} is created only afterwards. So the sync hangs on a first install. Put both in the same phase and wave.",
            user.object.title()
        );
        let later = self.stage(user, Orderer::ArgoCd)?;
        let label = format!("The {} is {}.", user.object.title(), Orderer::ArgoCd.describe(later));
        let finding = RULE
            .finding_on(claim.object, stage.place, message)
            .related(user.object.place_of(later.place), label);
        Some(finding.related(class.place(), "This class binds a claim on its first use."))
    }
}

/// Tells whether a name means the same to two objects: they share a namespace, and any prefix or suffix.
fn are_neighbours(one: Staged, other: Staged) -> Option<bool> {
    let affixes = |one: Staged| {
        let renamings = one
            .object
            .overlays
            .iter()
            .map(|(_, overlay)| [overlay.renaming.prefix.clone(), overlay.renaming.suffix.clone()]);
        renamings.filter(|affixes| *affixes != [Name::Unset, Name::Unset]).collect::<Vec<_>>()
    };
    let is_same = match (&one.object.facts.namespace, &other.object.facts.namespace) {
        (Name::Known(one), Name::Known(other)) if one != other => return Some(false),
        (Name::Known(_), Name::Known(_)) => true,
        (Name::Known(_), Name::Unset) | (Name::Unset, Name::Known(_)) => false,
        _ => one.staging.namespace == other.staging.namespace,
    };
    (is_same && affixes(one) == affixes(other)).then_some(true)
}

impl Orderer {
    fn name(self) -> &'static str {
        if self == Self::Helm { "Helm" } else { "Argo CD" }
    }

    fn outcome(self) -> &'static str {
        if self == Self::Helm { "Helm times out" } else { "the sync hangs" }
    }

    /// Returns words that follow "is".
    fn describe(self, Stage { phase, wave, .. }: Stage) -> String {
        match (self, phase) {
            (Self::Helm, Phase::Before) => format!("a `pre-install` hook of weight {wave}"),
            (Self::Helm, Phase::Main) => "no hook, so it comes after every `pre-install` hook".to_owned(),
            (Self::Helm, Phase::After) => format!("a `post-install` hook of weight {wave}"),
            (Self::ArgoCd, Phase::Before) => format!("in the phase `PreSync`, wave {wave}"),
            (Self::ArgoCd, Phase::Main) => format!("in the phase `Sync`, wave {wave}"),
            (Self::ArgoCd, Phase::After) => format!("in the phase `PostSync`, wave {wave}"),
        }
    }
}
