//! Describes how long upjet gives each operation, for hovers, inlay hints and `iac-ls waits`.

use super::layers::{self, Layer, limit, provider_timeout};
use super::timeouts;
use crate::analysis::{ObjectSubject, OperationWait, Proposal};
use crate::catalog::managed;
use crate::catalog::timeouts::SlowResource;
use crate::model::{Operation, duration};
use crate::text::markdown;

struct AllowedTime {
    asked: Layer,
    /// This limit, if there is one, ends the operation before its timeout.
    cut_by: Option<Layer>,
}

impl AllowedTime {
    /// Works out the time for a create, an update or a delete. Returns `None` if no timeout is declared, or none is
    /// known.
    fn of(subject: ObjectSubject, operation: Operation) -> Option<Self> {
        let gvk = subject.object.gvk()?;
        let own = timeouts::length(subject.object, operation)
            .filter(|_| subject.context.has(Proposal::UpjetTimeouts));
        let asked = own.map(|length| (length, "this object")).or_else(|| provider_timeout(gvk, operation))?;
        Some(Self { asked, cut_by: limit(gvk).filter(|(most, _)| *most < asked.0) })
    }

    fn in_effect(&self) -> Layer {
        self.cut_by.unwrap_or(self.asked)
    }
}

/// Returns the timeout that the object sets, if the proposal is off, so that nothing reads the timeout.
fn ignored_length(subject: ObjectSubject, operation: Operation) -> Option<i64> {
    timeouts::length(subject.object, operation).filter(|_| !subject.context.has(Proposal::UpjetTimeouts))
}

pub fn table(subject: ObjectSubject) -> Option<String> {
    const OWN_TIMEOUT: &str = "the provider's own timeout";
    let gvk = subject.object.gvk().filter(|_| managed::is_upjet(subject.object))?;
    let measured = SlowResource::behind(gvk).map(|(resource, _)| resource.as_measured());
    let rows = Operation::CHANGES.map(|operation| {
        let in_words = |(length, layer)| format!("{} ({layer})", duration::in_words(length));
        let timeout = match AllowedTime::of(subject, operation) {
            Some(AllowedTime { asked, cut_by: Some(limit) }) => {
                format!("{}, cut from {}", in_words(limit), in_words(asked))
            }
            Some(AllowedTime { asked, cut_by: None }) => in_words(asked),
            None if measured.is_some() => "no timeout is declared".to_owned(),
            None => OWN_TIMEOUT.to_owned(),
        };
        let ignored = ignored_length(subject, operation).map(|length| {
            format!(
                "; this object's {} is ignored, as the setting is only a proposal",
                duration::spell(length)
            )
        });
        [operation.name().to_owned(), timeout + &ignored.unwrap_or_default()]
    });
    let source = measured.map_or(
        "The provider's author sets that timeout, or else Terraform's default holds.".to_owned(),
        |measured| format!("The defaults are those of {measured}."),
    );
    let deadline = match layers::obeys_deadline(gvk) {
        Some(true) => "upjet stops each of these operations after one hour.",
        Some(false) => "This kind ignores upjet's deadline of one hour.",
        None => "upjet has a deadline of one hour, which some kinds ignore.",
    };
    if rows.iter().all(|[_, timeout]| timeout == OWN_TIMEOUT) {
        return Some(format!("upjet allows each operation {OWN_TIMEOUT}. {source} {deadline}"));
    }
    Some(format!("{}\n{source} {deadline}", markdown::table(["On", "upjet allows"], &rows)))
}

pub fn hints(subject: ObjectSubject) -> Vec<String> {
    let allowed =
        |operation: Operation| AllowedTime::of(subject, operation).filter(|_| operation != Operation::Read);
    let listed = |length: &dyn Fn(Operation) -> Option<i64>| {
        let each = Operation::ALL.into_iter().filter_map(|operation| {
            Some(format!("{} {}", duration::spell(length(operation)?), operation.name()))
        });
        Some(each.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
    };
    let in_effect = listed(&|operation| Some(allowed(operation)?.in_effect().0));
    let ignored = listed(&|operation| ignored_length(subject, operation));
    let cut = listed(&|operation| Some(allowed(operation).filter(|time| time.cut_by.is_some())?.asked.0));
    let hints = [
        in_effect.map(|list| format!("{list} in upjet")),
        ignored.map(|list| format!("this object's {list} is ignored")),
        cut.map(|list| format!("{list} is cut")),
    ];
    hints.into_iter().flatten().collect()
}

/// Returns what upjet waits for in each operation, or `None` for a kind that was not measured.
pub fn operation_waits(subject: ObjectSubject) -> Option<[OperationWait; 3]> {
    SlowResource::behind(subject.object.gvk()?)?;
    Some(Operation::CHANGES.map(|operation| {
        let timeout = AllowedTime::of(subject, operation).map(|allowed| allowed.in_effect());
        OperationWait::new(operation, "the cloud", "default", timeout)
    }))
}
