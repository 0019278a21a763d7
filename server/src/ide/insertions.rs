//! Code actions that give a resource an annotation.

use super::{Action, ActionKind, File, presets};
use crate::analysis::{Package, Proposal};
use crate::catalog::ReadyMade;
use crate::model::{Origin, Resource, annotation_path};
use crate::rules::Subject;
use crate::runtime::annotation::{DeletionPolicy, Key, Operation};
use crate::runtime::waits::Until;
use crate::text::line_start;
use crate::tools::pulumi::project::project_root;

struct Offer {
    title: String,
    key: Key,
    value: String,
}

impl Offer {
    fn new(title: impl Into<String>, key: Key, value: &str) -> Self {
        Self { title: title.into(), key, value: value.to_owned() }
    }
}

impl File {
    /// The annotations that the resource at `offset` could be given. With `near_header`, only when the offset is on
    /// its kind or metadata, so that an editor does not light a bulb on every line.
    pub fn insertions(&self, offset: usize, near_header: bool) -> Vec<Action> {
        let found = self.views_at(offset).find_map(|(view, offset)| {
            let holds_offset = |resource: &&Resource| {
                resource.origin != Origin::Loose
                    && resource.is_kubernetes()
                    && resource.extent.touches(offset)
            };
            let resource = view
                .document
                .resources
                .iter()
                .filter(holds_offset)
                .min_by_key(|resource| resource.extent.len())?;
            Some((view, resource, offset))
        });
        let (Some((view, resource, inner)), Some(piece)) = (found, self.piece_at(offset)) else {
            return Vec::new();
        };
        let source = &view.document.source;
        let on_kind = line_start(source, inner) == line_start(source, resource.kind_span.start);
        if near_header
            && !on_kind
            && !resource.body.lookup(&["metadata"]).entry().is_some_and(|entry| entry.span.touches(inner))
        {
            return Vec::new();
        }
        let subject = Subject::new(resource, self.context());
        let mut offers = upjet_offers(&subject);
        if self.pulumi_may_apply(resource) {
            offers.extend(pulumi_offers(&subject));
        }
        offers.retain(|offer| {
            resource.body.all_at(&annotation_path(offer.key)).is_empty() && !subject.is_too_new(offer.key)
        });
        let actions = offers.into_iter().filter_map(|offer| {
            let edits = [subject.put(offer.key, &offer.value)?];
            let change =
                self.change(piece, view.index, &edits).filter(|change| self.holds(piece, &[change]))?;
            Some(Action {
                title: offer.title,
                kind: ActionKind::Insert,
                edits: self.own_edits(change.spelled),
            })
        });
        actions.collect()
    }

    pub(super) fn pulumi_may_apply(&self, resource: &Resource) -> bool {
        if self.context().language.has_providers() {
            return self.text().contains("ulumi") || resource.origin != Origin::Nested;
        }
        if resource.origin == Origin::Nested {
            return false;
        }
        let context = self.context();
        if self.text().contains("pulumi.com/") || context.versions.contains_key(&Package::PulumiKubernetes) {
            return true;
        }
        if project_root(&context.sources, &context.file).is_some() {
            return true;
        }
        let in_workspace = context.index.as_ref().and_then(|index| index.has_pulumi_project());
        in_workspace.unwrap_or(!resource.is_managed())
    }
}

fn upjet_offers(subject: &Subject) -> Vec<Offer> {
    if !subject.resource.is_upjet() {
        return Vec::new();
    }
    let note = if subject.context.has(Proposal::UpjetTimeouts) { "" } else { " (proposal)" };
    let offer = |operation: Operation| {
        Offer::new(
            format!("Set an upjet {} timeout{note}", operation.name()),
            Key::UpjetTimeout(operation),
            "30m",
        )
    };
    Operation::ALL.map(offer).into()
}

fn pulumi_offers(subject: &Subject) -> Vec<Offer> {
    let mut offers = Vec::new();
    if !subject.skips_readiness() {
        for wait in presets::ready_made(subject).into_iter().filter(ReadyMade::is_on_status).take(8) {
            let title = format!("Wait for `{}` in Pulumi ({})", wait.expression, wait.means);
            offers.push(Offer::new(title, Key::WaitFor, &wait.expression));
        }
    }
    offers.extend(skips(subject));
    offers.push(Offer::new("Set a timeout for Pulumi's waits", Key::TimeoutSeconds, "300"));
    let background = DeletionPolicy::Background.name();
    offers.push(Offer::new(
        "Delete in the background, in Pulumi",
        Key::DeletionPropagationPolicy,
        background,
    ));
    offers
}

/// Each title says what `skipAwait` does on this kind. Where it does nothing, there is no offer.
fn skips(subject: &Subject) -> Vec<Offer> {
    const READINESS_ONLY: &str = "Skip the readiness wait only, in Pulumi";
    let delete = subject.waits_with_skip_await("true").delete.until;
    let awaits_readiness = !matches!(subject.waits().create.until, Until::Nothing | Until::Skipped);
    let skip_await = |title| Offer::new(title, Key::SkipAwait, "true");
    let mut offers = Vec::new();
    if awaits_readiness && matches!(delete, Until::Skipped | Until::Unknown) {
        offers.extend(subject.readiness_skip().map(|(key, value)| Offer::new(READINESS_ONLY, key, value)));
    }
    match delete {
        Until::Skipped => offers.push(skip_await("Skip all waits in Pulumi")),
        _ if !awaits_readiness => {}
        Until::Unknown => {
            offers.push(skip_await("Skip the readiness wait, and perhaps the delete's, in Pulumi"))
        }
        _ => offers.push(skip_await(READINESS_ONLY)),
    }
    offers
}
