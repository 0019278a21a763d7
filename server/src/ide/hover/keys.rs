//! What each annotation does.

use crate::analysis::Proposal;
use crate::ide::markdown::escape;
use crate::rules::Subject;
use crate::runtime::annotation::Key;
use crate::runtime::waits::{Source, Until};

/// A few words, for a completion list.
pub fn summary(key: Key) -> String {
    match key {
        Key::SkipAwait => "Do not wait for readiness",
        Key::WaitFor => "Wait for a condition or a field",
        Key::TimeoutSeconds => "How long to wait",
        Key::DeletionPropagationPolicy => "What a delete does to dependents",
        Key::ReplaceUnready => "Replace the Job if it did not succeed",
        Key::PatchForce => "Take over conflicting fields",
        Key::PatchFieldManager => "Name the field manager",
        Key::Autonamed => "Set by Pulumi",
        Key::UpjetTimeout(operation) => return format!("Timeout for {}", operation.name()),
    }
    .to_owned()
}

pub fn describe(key: Key, subject: &Subject) -> String {
    let purpose = match key {
        Key::SkipAwait => {
            "With exactly `\"true\"`, Pulumi does not wait for the object to be ready. It outranks `waitFor`."
        }
        Key::WaitFor => {
            "What Pulumi waits for on create and update: `condition=Type[=Status]`, `jsonpath={path}[=value]`, \
             or a JSON array of those, which must all hold."
        }
        Key::TimeoutSeconds => "How long Pulumi waits, in whole seconds. `customTimeouts` outranks it.",
        Key::DeletionPropagationPolicy => {
            "What a delete does to dependents: `foreground` (the default), `background` or `orphan`."
        }
        Key::ReplaceUnready => {
            "With exactly `\"true\"`, Pulumi replaces a Job that has not succeeded on the next update."
        }
        Key::PatchForce => {
            "With exactly `\"true\"`, server-side apply takes over fields that another manager owns."
        }
        Key::PatchFieldManager => "The name of the field manager that server-side apply uses.",
        Key::Autonamed => "Pulumi sets this on an object whose name it chose.",
        Key::UpjetTimeout(_) => {
            "How long upjet gives this operation, as a Go duration such as `45m`. It outranks the provider author's \
             setting, which outranks the Terraform provider's default. Released upjet gives an asynchronous create, \
             update or delete a deadline of one hour, which a few kinds ignore."
        }
    };
    let on_kind = on_this_kind(key, subject).map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{purpose}{on_kind}\n\n{}", availability(key, subject))
}

fn on_this_kind(key: Key, subject: &Subject) -> Option<String> {
    let gvk = subject.resource.gvk()?;
    let effect = match key {
        _ if subject.is_wrong_kind_for(key) => "it has no effect",
        Key::SkipAwait => match subject.waits_with_skip_await("true").delete.until {
            Until::Skipped => "it also skips the wait on delete",
            Until::Gone(_) => "the delete is still awaited",
            _ => return None,
        },
        Key::WaitFor if subject.is_too_new(key) => return None,
        Key::WaitFor => match subject.waits_with_skip_await("false").create.until {
            Until::BuiltIn => "it replaces the built-in wait",
            Until::Nothing => "Pulumi would otherwise not wait",
            _ => return None,
        },
        Key::TimeoutSeconds if matches!(subject.waits().create.timeout, Some((_, Source::FixedLimit))) => {
            "the built-in wait has a fixed limit, so it counts only for the delete and for a `waitFor`"
        }
        _ => return None,
    };
    Some(format!("On this {} {effect}.", escape(&gvk.kind)))
}

fn availability(key: Key, subject: &Subject) -> String {
    match key.since() {
        _ if key.is_upjet() && subject.context.has(Proposal::UpjetTimeouts) => {
            "A proposal, which `proposals` turns on here.".to_owned()
        }
        _ if key.is_upjet() => "**A proposal:** no released upjet provider reads it.".to_owned(),
        Some(since) if subject.is_too_new(key) => {
            format!(
                "Since pulumi-kubernetes {since}. **Ignored here** by {}.",
                escape(&subject.context.provider_name())
            )
        }
        Some(since) => format!("Since pulumi-kubernetes {since}."),
        None => "In every pulumi-kubernetes since before 4.0.".to_owned(),
    }
}
