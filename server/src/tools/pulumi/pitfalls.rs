//! Says what goes wrong when code relies on a resource that Pulumi does not wait for.

use super::awaited::effective_waits;
use super::precedence::Until;
use super::skip_await::READY_AT_ONCE;
use super::skipping::in_place_of_skip_await;
use super::wait_grammar::wait_context;
use super::{keys, kinds, releases};
use crate::analysis::{Context, Fix, Language, ObjectSubject};
use crate::model::{Item, ResourceType};
use crate::project::{Cause, Pitfall};

/// Returns the mistake of relying on `item` in this way, and a fix of the item's own declaration.
pub fn of(item: &Item, context: &Context, cause: Cause) -> Option<(Pitfall, Option<Fix>)> {
    let pitfall = |message, is_hint| Pitfall { cause, message, is_hint, is_per_use: false };
    let title = item.title();
    if is_old_chart(item) && cause == Cause::DependsOn {
        let has_ready = releases::in_project(context).range.all_from(releases::CHART_READY);
        let since = if has_ready {
            String::new()
        } else {
            format!(", which every language has from {}", releases::CHART_READY)
        };
        let message = format!(
            "A dependency on the {title} does not wait for the chart's objects, which a v3 Chart makes later. Depend on its `{}` instead{since}.",
            ready_member(context.language)
        );
        return Some((Pitfall { is_per_use: true, ..pitfall(message, false) }, None));
    }
    let object = item.as_object().filter(|object| object.is_whole())?;
    let gvk = object.gvk()?;
    let until = effective_waits(ObjectSubject { object, context }).create.until;
    let is_skipped = matches!(until, Until::Skipped | Until::Expression(READY_AT_ONCE));
    let is_custom_without_wait = !gvk.is_built_in() && until == Until::Nothing;
    let fills_status = !gvk.is_built_in()
        || gvk.has_rollout()
        || matches!(&*gvk.kind, "Service" | "Ingress" | "Job" | "Pod");
    let misses_status = cause == Cause::Status && is_skipped && fills_status;
    if !is_custom_without_wait && !misses_status {
        return None;
    }
    // Only the catalog says what readiness means, and a search for CRDs would slow every summary.
    let context = &Context { index: None, ..context.clone() };
    let subject = ObjectSubject { object, context };
    if wait_context(subject).type_without_address().is_some() {
        return None;
    }
    let (advice, fix) = readiness_wait(subject, is_skipped);
    let pitfall = match (cause, advice) {
        (Cause::Status, advice) => {
            let other = if gvk.is_built_in() {
                "Remove the annotation that skips its wait"
            } else {
                "Add a `pulumi.com/waitFor` for what is read"
            };
            let advice = advice.unwrap_or(other.to_owned());
            pitfall(
                format!(
                    "Pulumi does not wait for the {title}, so this reads its status before any controller has filled it. {advice}."
                ),
                false,
            )
        }
        (_, Some(advice)) if releases::in_use(subject).range.all_from(releases::WAIT_FOR) => pitfall(
            format!(
                "Pulumi goes on as soon as the {title} exists, whether or not it is ready. {advice}, if this resource needs it to be."
            ),
            true,
        ),
        _ => return None,
    };
    Some((pitfall, fix))
}

pub fn is_old_chart(item: &Item) -> bool {
    matches!(item.as_inputs(), Some((ResourceType::Pulumi { package, name }, _)) if package == "kubernetes" && name == "helm.v3.Chart")
}

/// Returns the member of a v3 Chart that stands for its objects.
pub fn ready_member(language: Language) -> &'static str {
    match language {
        Language::Go => "Ready",
        Language::CSharp => "Ready()",
        _ => "ready",
    }
}

/// Advises the `waitFor` that means "ready" for the object, if one is known that is as good as the built-in wait.
fn readiness_wait(subject: ObjectSubject, is_skipped: bool) -> (Option<String>, Option<Fix>) {
    let (object, wait) = (subject.object, wait_context(subject));
    let check = wait.readiness_check().filter(|check| !check.is_partial);
    let Some(expression) = check.map(|check| check.expression.as_str()) else { return (None, None) };
    let has_built_in = object.gvk().is_some_and(kinds::has_built_in_wait);
    let needed = if has_built_in { releases::WAIT_FOR_WINS } else { releases::WAIT_FOR };
    let skip_await = object.annotation(keys::SKIP_AWAIT).entry().filter(|_| is_skipped);
    let place = if skip_await.is_some() { " in place of `skipAwait`" } else { "" };
    let advice = format!("Give it `{}: \"{expression}\"`{place}", keys::WAIT_FOR);
    if !releases::in_use(subject).range.all_from(needed) {
        return (Some(format!("{advice}, which needs pulumi-kubernetes {needed}")), None);
    }
    let edits = match skip_await {
        Some(entry) => in_place_of_skip_await(object, entry, keys::WAIT_FOR, expression),
        None => wait
            .respelled(expression)
            .and_then(|wait| object.put_annotation(keys::WAIT_FOR, &wait))
            .map(|edit| vec![edit]),
    };
    (Some(advice), edits.map(|edits| Fix::new(format!("Wait for `{expression}`"), edits)))
}
