//! A resource's effective waits, in words: as a short hint, and as the rows of a table.

use super::File;
use crate::analysis::Proposal;
use crate::model::{Entry, Origin, Resource};
use crate::rules::Subject;
use crate::runtime::annotation::{DeletionPolicy, Key, Operation};
use crate::runtime::duration;
use crate::runtime::skip_await::READY_AT_ONCE;
use crate::runtime::wait_for::{self, CONDITION, JSONPATH, Verdict, WaitFor};
use crate::runtime::waits::{Source, Until, Wait};
use crate::text::{Span, line_end};

const INVALID: &str = "nothing valid, and fails";

pub struct ResourceWaits {
    /// Where its kind is named.
    pub offset: usize,
    pub kind: String,
    pub name: Option<String>,
    /// Create, update and delete.
    pub steps: [Step; 3],
}

pub struct Step {
    pub operation: Operation,
    pub waits_for: String,
    pub decided_by: &'static str,
    /// The length and the setting that gives it. `None` where nothing is awaited, or the length is not known.
    pub timeout: Option<(i64, &'static str)>,
}

pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}

impl File {
    /// For each object that Pulumi would apply.
    pub fn waits(&self) -> Vec<ResourceWaits> {
        self.each_applied(
            Span::of(self.text()),
            |_| true,
            |subject, offset| {
                let resource = subject.resource;
                let name =
                    resource.label.as_deref().or_else(|| resource.body.lookup(&["metadata", "name"]).text());
                Some(ResourceWaits {
                    offset,
                    kind: resource.kind_name().to_owned(),
                    name: name.map(str::to_owned),
                    steps: steps(subject),
                })
            },
        )
    }

    /// At the end of the line that names the kind, for the resources in `span` that carry a setting.
    pub fn inlay_hints(&self, span: Span) -> Vec<InlayHint> {
        let hints = self.each_applied(
            span,
            |source| self.may_have_findings(source),
            |subject, offset| {
                Some(InlayHint { offset: line_end(self.text(), offset), label: hint(subject)? })
            },
        );
        hints.into_iter().filter(|hint| span.touches(hint.offset)).collect()
    }

    fn each_applied<T>(
        &self,
        span: Span,
        is_worth_reading: impl Fn(&str) -> bool,
        describe: impl Fn(&Subject, usize) -> Option<T>,
    ) -> Vec<T> {
        let pieces =
            self.pieces.iter().filter(|piece| piece.span.start <= span.end && span.start <= piece.span.end);
        let mut found = Vec::new();
        for view in pieces
            .filter(|piece| is_worth_reading(&self.text()[piece.span]))
            .flat_map(|piece| self.views(piece))
        {
            for resource in view.document.resources.iter().filter(|resource| is_applied(resource)) {
                found.extend(describe(
                    &Subject::new(resource, self.context()),
                    view.span_in_file(resource.kind_span).start,
                ));
            }
        }
        found
    }
}

pub(super) fn is_applied(resource: &Resource) -> bool {
    resource.is_whole() || (resource.origin == Origin::Patch && resource.is_kubernetes())
}

pub(super) fn is_await_key(key: Key) -> bool {
    matches!(key, Key::SkipAwait | Key::WaitFor | Key::TimeoutSeconds | Key::DeletionPropagationPolicy)
}

pub(super) fn steps(subject: &Subject) -> [Step; 3] {
    let waits = subject.waits().all();
    std::array::from_fn(|index| {
        let wait = waits[index];
        let timeout =
            wait.timeout.filter(|_| takes_time(wait)).map(|(length, source)| (length, source_name(source)));
        Step {
            operation: Operation::CHANGES[index],
            waits_for: target(wait.until, subject),
            decided_by: source_name(wait.decided_by),
            timeout,
        }
    })
}

fn takes_time(wait: &Wait) -> bool {
    matches!(wait.until, Until::Expression(_) | Until::BuiltIn | Until::Gone(_))
}

fn source_name(source: Source) -> &'static str {
    match source {
        Source::Annotation(key) => key.short_name(),
        Source::CustomTimeouts => "customTimeouts",
        Source::RetainOnDelete => "retainOnDelete",
        Source::Patch => "patch",
        Source::FixedLimit => "fixed limit",
        Source::Default => "default",
    }
}

/// Completes "waits for".
fn target(until: Until, subject: &Subject) -> String {
    match until {
        Until::Expression(value) => return expressions(value, subject),
        Until::Skipped | Until::Nothing => "nothing",
        Until::BuiltIn => "built-in readiness",
        Until::Gone(Some(DeletionPolicy::Foreground)) => "removal, with dependents",
        Until::Gone(Some(DeletionPolicy::Background)) => "removal, without dependents",
        Until::Gone(Some(DeletionPolicy::Orphan)) => "removal, orphaning dependents",
        Until::Gone(None) => "removal",
        Until::NotDeleted => "nothing, as it is not deleted",
        Until::Unknown => "unknown",
    }
    .to_owned()
}

fn expressions(value: &str, subject: &Subject) -> String {
    let parts = if wait_for::is_within_limits(value) {
        WaitFor::read(value, &subject.dialects()).parts
    } else {
        Vec::new()
    };
    if parts.is_empty() || parts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Rejected(_))) {
        return INVALID.to_owned();
    }
    let each = parts.iter().map(|(element, _)| {
        element.text.strip_prefix(CONDITION).or(element.text.strip_prefix(JSONPATH)).unwrap_or(&element.text)
    });
    each.collect::<Vec<_>>().join(" and ").replace(char::is_control, " ")
}

/// The annotations that are set and decide nothing.
pub(super) fn overridden(subject: &Subject) -> Vec<Key> {
    let waits = subject.waits().all();
    let decides = |key| {
        waits.iter().any(|wait| {
            let sets_timeout =
                takes_time(wait) && wait.timeout.is_some_and(|(_, source)| source == Source::Annotation(key));
            wait.decided_by == Source::Annotation(key) || sets_timeout
        })
    };
    let is_certain = waits.iter().all(|wait| wait.until != Until::Unknown && wait.timeout.is_some());
    let is_set =
        |key| subject.resource.annotation(key).text().is_some_and(|value| !matches!(value, "" | "false"));
    [Key::SkipAwait, Key::WaitFor, Key::TimeoutSeconds]
        .into_iter()
        .filter(|&key| is_certain && is_set(key) && !decides(key))
        .collect()
}

/// The valid upjet timeouts on a resource.
pub(super) fn upjet_timeouts<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (Operation, &'a Entry, i64)> {
    subject
        .resource
        .upjet_timeouts()
        .filter_map(|(operation, entry)| Some((operation, entry, duration::parse(entry.value.text()?).ok()?)))
}

fn hint(subject: &Subject) -> Option<String> {
    let resource = subject.resource;
    let has_setting = resource.known_annotations().any(|(key, _)| is_await_key(key))
        || resource.option("customTimeouts").entry().is_some()
        || resource.skipped_by.is_some();
    let parts: Vec<_> = [readiness_hint(subject), delete_hint(subject)]
        .into_iter()
        .filter(|_| has_setting)
        .chain([upjet_hint(subject)])
        .flatten()
        .collect();
    (!parts.is_empty()).then(|| parts.join(" · "))
}

fn readiness_hint(subject: &Subject) -> Option<String> {
    const LONGEST: usize = 60;
    let (create, update) = (&subject.waits().create, &subject.waits().update);
    let mut awaited = match create.until {
        Until::Unknown => return None,
        Until::Skipped | Until::Nothing | Until::Expression(READY_AT_ONCE) => {
            return Some("readiness not awaited".to_owned());
        }
        until => target(until, subject),
    };
    if awaited == INVALID {
        return Some("fails on its waitFor".to_owned());
    }
    if let Some((cut, _)) = awaited.char_indices().nth(LONGEST) {
        awaited.replace_range(cut.., "…");
    }
    Some(match [create, update].map(|wait| wait.timeout.map(|(length, _)| duration::spell(length))) {
        [Some(first), Some(later)] if first != later => {
            format!("waits for {awaited}, {first} (update {later})")
        }
        [Some(length), Some(_)] => format!("waits for {awaited}, {length}"),
        _ => format!("waits for {awaited}"),
    })
}

fn delete_hint(subject: &Subject) -> Option<String> {
    match subject.waits().delete.until {
        Until::Skipped => Some("delete not awaited".to_owned()),
        Until::NotDeleted => Some("never deleted".to_owned()),
        Until::Gone(Some(policy)) if policy != DeletionPolicy::Foreground => {
            Some(format!("{} delete", policy.name()))
        }
        _ => None,
    }
}

fn upjet_hint(subject: &Subject) -> Option<String> {
    let each: Vec<_> = upjet_timeouts(subject)
        .map(|(operation, _, length)| format!("{} {}", operation.name(), duration::spell(length)))
        .collect();
    let note = if subject.context.has(Proposal::UpjetTimeouts) { "" } else { " (ignored)" };
    (!each.is_empty()).then(|| format!("upjet {}{note}", each.join(", ")))
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, annotated};
    use crate::text::Span;

    fn hints(fixture: Fixture) -> Vec<String> {
        let file = fixture.file();
        file.inlay_hints(Span::of(file.text())).into_iter().map(|hint| hint.label).collect()
    }

    #[test]
    fn a_hint_for_each_resource_that_has_a_setting() {
        for (kind, lines, hint) in [
            ("Deployment", "pulumi.com/waitFor: condition=Available", "waits for Available, 10m"),
            ("Job", "pulumi.com/skipAwait: 'true'", "readiness not awaited · delete not awaited"),
            (
                "Service",
                "pulumi.com/timeoutSeconds: '90'\npulumi.com/deletionPropagationPolicy: orphan",
                "waits for built-in readiness, 1m30s · orphan delete",
            ),
            ("Pod", "pulumi.com/waitFor: nonsense", "fails on its waitFor"),
            ("Instance", "upjet.crossplane.io/create-timeout: 45m", "upjet create 45m (ignored)"),
        ] {
            assert_eq!(hints(annotated(kind, lines)), [hint]);
        }
        assert_eq!(hints(annotated("Job", "pulumi.com/patchForce: 'true'")), [""; 0]);
    }
}
