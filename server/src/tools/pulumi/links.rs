//! Summarizes the order of a program's resources, and what Pulumi waits for before it goes on from each.

use super::awaited::effective_waits;
use super::built_in::service_waits_for_pods;
use super::precedence::Until;
use super::{dependencies, keys, lineage, pitfalls, releases};
use crate::analysis::{DocumentSummary, ObjectSubject};
use crate::model::{Item, Node, Object, ResourceType};
use crate::project::{Cause, CreateWait, Dependency, Links, Name, Readiness, Step};
use crate::tools::kubernetes::pods::CLAIM;

const EVERY_CAUSE: &[Cause] = &[Cause::Output, Cause::DependsOn, Cause::Parent];

/// These packages have no components, whose outputs may be known before all their inputs are.
const PLAIN_PACKAGES: [&str; 10] =
    ["aws", "azure", "azure-native", "cloudflare", "command", "gcp", "postgresql", "random", "tls", "vault"];

pub fn describe(object: &Object, document: &mut DocumentSummary, links: &mut Links) {
    links.wait = create_wait(ObjectSubject { object, context: document.context }, document);
    links.may_exist =
        !object.options.all_at(&["import"]).is_empty() || object.may_have_annotation(keys::PATCH_FORCE);
    links.label = object.label.as_deref().map(str::to_owned);
    links.identity = object.identity.clone();
    links.provider = if object.identity.is_some() { provider(&object.options) } else { Name::Unknown };
}

/// Returns the provider that the options name. Without one, it may come from the parent.
pub fn provider(options: &Node) -> Name {
    match Name::of(options.lookup(&["provider"])) {
        Name::Unset
            if !options.lookup(&["parent"]).is_unset() || !options.lookup(&["providers"]).is_unset() =>
        {
            Name::Unknown
        }
        named => named,
    }
}

fn create_wait(subject: ObjectSubject, document: &mut DocumentSummary) -> Option<CreateWait> {
    let (object, range) = (subject.object, releases::in_use(subject).range);
    let gvk = object.gvk().filter(|gvk| gvk.is_built_in())?;
    let may_have_no_pods = || {
        let counts =
            ["replicas", "completions"].into_iter().flat_map(|key| object.body.all_at(&["spec", key]));
        counts.into_iter().any(|count| count.as_whole_number() == Some(0))
    };
    let upgrade =
        |version, gain| Some(format!("Upgrade pulumi-kubernetes to {version} or later, which {gain}"));
    let (until, remedy) = match (&*gvk.kind, effective_waits(subject).create.until) {
        ("Service", Until::BuiltIn) if range.all_before(releases::EMPTY_SERVICE_PASSES) => {
            service_waits_for_pods(object, releases::NEWEST)?.then_some(())?;
            (
                Readiness::SelectsAPod,
                upgrade(releases::EMPTY_SERVICE_PASSES, "does not wait for a Service that selects no pod"),
            )
        }
        (CLAIM, Until::BuiltIn) if range.all_before(releases::PENDING_CLAIM_PASSES) => (
            Readiness::IsBound,
            upgrade(releases::PENDING_CLAIM_PASSES, "accepts such a claim while it is `Pending`"),
        ),
        (CLAIM, Until::Expression("jsonpath={.status.phase}=Bound")) => {
            let place = document.place_of_value(object.annotation(keys::WAIT_FOR).entry()?, object.extent);
            let remedy =
                "Remove `waitFor`, since the built-in wait accepts such a claim while it is `Pending`";
            return Some(CreateWait { until: Readiness::IsBound, place, remedy: Some(remedy.to_owned()) });
        }
        (_, Until::BuiltIn) if (gvk.has_rollout() || gvk.is_job() || gvk.is_pod()) && !may_have_no_pods() => {
            (Readiness::PodsStart, None)
        }
        (_, Until::Expression("condition=Available" | "condition=Complete" | "condition=Ready"))
            if !may_have_no_pods() =>
        {
            (Readiness::PodsStart, None)
        }
        _ => return None,
    };
    Some(CreateWait { until, place: document.place(object.kind_span), remedy })
}

/// Adds a step for each resource, and each read of a status.
pub fn add_steps(document: &mut DocumentSummary) {
    let read = document.view.document;
    for item in read.items_and_instances() {
        let (Some(identity), Some(declared_at)) = (item.identity(), item.deployed_at()) else { continue };
        let dependency = |found: dependencies::Reliance| {
            let value =
                if found.cause == Cause::Output { found.entry.value.span } else { found.entry.key.span };
            let place = document.place_within(&[value, found.entry.key.span], item.extent());
            Dependency { on: found.on, cause: found.cause, place }
        };
        let after = dependencies::of(item).into_iter().map(dependency).collect();
        let pitfalls = [Cause::Status, Cause::DependsOn]
            .into_iter()
            .filter_map(|cause| pitfalls::of(item, document.context, cause));
        let step = Step {
            id: identity.id,
            is_instance: identity.is_instance(),
            title: item.title(),
            lineage: lineage::of(item, &read.source),
            after,
            is_awaited_by: causes_that_wait_for(item),
            pitfalls: pitfalls.map(|(pitfall, _)| pitfall).collect(),
            place: document.place(declared_at),
        };
        document.summary.facts.contents.steps.push(step);
    }
    for &(on, span) in &read.status_reads {
        let place = document.place(span);
        document.summary.facts.contents.status_reads.push(Dependency { on, cause: Cause::Status, place });
    }
}

/// The older components make their objects later, so that a dependency on such a component waits for none of them.
fn causes_that_wait_for(item: &Item) -> &'static [Cause] {
    let Some((ResourceType::Pulumi { package, name }, _)) = item.as_inputs() else { return EVERY_CAUSE };
    match (package.as_str(), name.as_str()) {
        ("kubernetes", "helm.v3.Release") => EVERY_CAUSE,
        (
            "kubernetes",
            "helm.v4.Chart" | "kustomize.v2.Directory" | "yaml.v2.ConfigFile" | "yaml.v2.ConfigGroup",
        ) => &[Cause::DependsOn],
        (package, _) if PLAIN_PACKAGES.contains(&package) => EVERY_CAUSE,
        _ => &[],
    }
}
