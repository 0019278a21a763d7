//! Follows a composed resource through the pipeline, to the steps that may mark it ready.

use std::sync::LazyLock;

use regex::Regex;

use super::functions::TemplateFunction;
use super::pipeline::{Function, Pipeline, Resource, Step, Written};
use crate::analysis::Note;
use crate::model::{Gvk, Lookup, Str, Version, VersionRange};
use crate::text::has_word;

pub const KNOWS_BUILT_IN_KINDS: Version = Version(0, 6, 0);
/// A release from this one on may know more kinds.
const FIRST_UNREAD: Version = Version(0, 7, 1);

/// function-auto-ready has a check for each of these built-in kinds.
const CHECKED_KINDS: [&str; 15] = [
    "ConfigMap",
    "CronJob",
    "DaemonSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "Ingress",
    "Job",
    "Namespace",
    "PersistentVolumeClaim",
    "Pod",
    "ReplicaSet",
    "Secret",
    "Service",
    "ServiceAccount",
    "StatefulSet",
];

/// Matches the import of a KCL package that is generated or built in, or else captures the start of any other import.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let plain = "models|k8s|base64|collection|crypto|datetime|json|math|net|regex|units|yaml";
    Regex::new(&format!(r"(?m)^\s*import\s+(?:(?:{plain})\b|(\S))")).expect("the pattern is tested")
});

/// Matches a template action that may print annotations which are written elsewhere.
static INCLUSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{[^}]*\b(?:include|template|toYaml|toJson)\b").expect("the pattern is tested")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    ReadyCondition,
    OwnChecks,
    Annotation,
    /// function-auto-ready knows the kind.
    ByKind,
    /// The step may mark the resource, in a way that cannot be seen.
    Unseen,
}

pub struct Mark<'p, 'a> {
    pub step: &'p Step<'a>,
    pub test: Test,
}

impl<'a> Pipeline<'a> {
    /// Lists each resource with its step, and with the marks that it may get in the order of the pipeline.
    pub fn marked(&self) -> Vec<(&Step<'a>, &Resource<'a>, Vec<Mark<'_, 'a>>)> {
        let overriding = self.steps.iter().find(|step| self.may_mark_composite(step));
        let mut marked = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            for resource in &step.resources {
                let own = self.own_test(step, resource).map(|test| Mark { step, test });
                let is_decided = own.as_ref().is_some_and(|own| own.test == Test::Annotation);
                let later = self.steps[index + 1..].iter().filter(|_| !is_decided);
                let later =
                    later.filter_map(|step| Some(Mark { step, test: self.later_test(step, resource)? }));
                let whole = overriding.map(|step| Mark { step, test: Test::Unseen });
                marked.push((step, resource, own.into_iter().chain(later).chain(whole).collect()));
            }
        }
        marked
    }

    /// Tells whether a Go template may mark the composite itself, which then does not wait for its resources.
    fn may_mark_composite(&self, step: &Step) -> bool {
        let Function::Template(function, source) = step.function else { return false };
        let marks_unnamed = |text: &str| text.contains("/ready") && !is_named(text);
        !function.is_kcl() && self.texts_of(source).any(marks_unnamed)
    }

    fn texts_of(&self, source: &Str) -> impl Iterator<Item = &str> {
        let span = source.span;
        self.document
            .embedded
            .iter()
            .filter(move |inner| inner.host.span == span)
            .map(|inner| &*inner.document.source)
    }

    fn own_test(&self, step: &Step, resource: &Resource) -> Option<Test> {
        match (resource.written, step.function) {
            (Written::AsBase(template), _) => Some(match template.node.lookup(&["readinessChecks"]) {
                unset if unset.is_unset() => Test::ReadyCondition,
                Lookup::Found(checks) if checks.value.to_json() == Some(serde_json::json!([])) => {
                    Test::ReadyCondition
                }
                Lookup::Found(_) => Test::OwnChecks,
                _ => Test::Unseen,
            }),
            (Written::Inline { index, .. }, Function::Template(function, source)) => {
                match resource.object.annotation(function.ready_key()).text() {
                    Some("Unspecified") => None,
                    _ if resource.object.may_have_annotation(function.ready_key()) => Some(Test::Annotation),
                    _ => self
                        .may_hide_annotation(step, function, source, resource, index)
                        .then_some(Test::Unseen),
                }
            }
            (Written::Inline { .. }, _) => Some(Test::Unseen),
        }
    }

    fn may_hide_annotation(
        &self,
        step: &Step,
        function: &TemplateFunction,
        source: &Str,
        resource: &Resource,
        index: usize,
    ) -> bool {
        // Another rule reports a key that is misspelt, or that is the other function's.
        let has_near_miss = resource
            .object
            .annotations()
            .any(|entry| entry.key.ends_with("/ready") || function.is_misspelt(&entry.key));
        if has_near_miss || !self.may_annotate(step, source) {
            return has_near_miss;
        }
        let is_absent = resource.object.annotation(function.ready_key()).is_unset();
        if function.is_kcl() {
            return !is_absent;
        }
        // A template may print the same resource again, with the annotation.
        let may_replace = |other: &Resource| {
            let Written::Inline { index, .. } = other.written else { return false };
            self.embedded(index).document.source.contains("/ready")
                && other.name.zip(resource.name).is_none_or(|(a, b)| a == b)
        };
        let seen = step
            .resources
            .iter()
            .filter(|other| other.object.may_have_annotation(function.ready_key()))
            .count();
        let has_unseen = self.texts_of(source).filter(|text| text.contains("/ready")).count() > seen;
        has_unseen
            || step.resources.iter().any(may_replace)
            || (!is_absent && INCLUSION.is_match(&self.embedded(index).document.source))
    }

    /// Tells whether the annotation is spelled anywhere in a step, or may come from a package that it imports.
    fn may_annotate(&self, step: &Step, source: &Str) -> bool {
        self.document.source[step.node.span].contains("/ready")
            || IMPORT.captures_iter(source).any(|import| import.get(1).is_some())
    }

    fn later_test(&self, step: &Step, resource: &Resource) -> Option<Test> {
        match step.function {
            Function::Passive => None,
            Function::AutoReady(releases) => Some(auto_ready_test(releases, resource.object.gvk())),
            Function::Patches => {
                let templates =
                    step.node.all_at(&["input", "resources"]).into_iter().flat_map(|list| list.items());
                let mut names = templates.map(|template| template.lookup(&["name"]).text());
                names.any(|name| name.zip(resource.name).is_none_or(|(a, b)| a == b)).then_some(Test::Unseen)
            }
            Function::Template(_, source) => {
                let may_replace = |other: &Resource| match other.name {
                    None => resource.name.is_some_and(|name| has_word(source, name)),
                    name => name == resource.name,
                };
                let may_reach = ["desired", "dcds"].iter().any(|word| source.contains(word))
                    || step.resources.iter().any(may_replace);
                (may_reach || self.may_annotate(step, source)).then_some(Test::Unseen)
            }
            Function::Remote(_) | Function::Unknown => Some(Test::Unseen),
        }
    }

    /// Says, at each resource's kind, which step marks it ready.
    pub fn notes(&self) -> Vec<Note> {
        let note = |(_, resource, marks): (_, &Resource, Vec<Mark>)| {
            let kind = resource.object.kind_name();
            let mut seen =
                marks.iter().filter_map(|mark| Some((mark.step.title(), mark.test.in_words(kind)?)));
            let sentences = seen.clone().map(|(step, (_, when))| format!("by {step}, {when}"));
            let unseen = marks
                .iter()
                .find(|mark| mark.test == Test::Unseen)
                .map(|mark| format!("perhaps by {}, which is not read", mark.step.title()));
            let ways = sentences.chain(unseen).collect::<Vec<_>>().join(", or ");
            let (hint, markdown) = match seen.next_back() {
                _ if marks.is_empty() => {
                    ("no step marks it ready".to_owned(), format!("**No step marks this {kind} ready.**"))
                }
                last => (
                    last.map(|(step, (test, _))| format!("ready by {}: {test}", step.replace('`', "")))
                        .unwrap_or_default(),
                    format!("This {kind} is marked ready {ways}. There is no timeout."),
                ),
            };
            Note { span: self.outer_span(resource, resource.object.kind_span), hint, markdown }
        };
        self.marked().into_iter().map(note).collect()
    }
}

/// Tells whether a document of a Go template may give its resource a name.
fn is_named(text: &str) -> bool {
    text.contains("composition-resource-name") || text.contains("setResourceNameAnnotation")
}

pub fn is_checked_by_auto_ready(gvk: &Gvk) -> bool {
    let version = if gvk.kind == "HorizontalPodAutoscaler" { "v2" } else { "v1" };
    gvk.is_built_in() && gvk.version == version && CHECKED_KINDS.contains(&&*gvk.kind)
}

fn auto_ready_test(releases: VersionRange, gvk: Option<&Gvk>) -> Test {
    match gvk {
        Some(gvk) if !gvk.is_built_in() || releases.all_before(KNOWS_BUILT_IN_KINDS) => Test::ReadyCondition,
        Some(gvk) if is_checked_by_auto_ready(gvk) && releases.all_from(KNOWS_BUILT_IN_KINDS) => Test::ByKind,
        Some(gvk) if !is_checked_by_auto_ready(gvk) && releases.all_before(FIRST_UNREAD) => {
            Test::ReadyCondition
        }
        _ => Test::Unseen,
    }
}

impl Test {
    /// Returns the words for a hint, and a clause for a hover.
    fn in_words(self, kind: &str) -> Option<(&'static str, String)> {
        Some(match self {
            Self::ReadyCondition => ("Ready=True", "once it has the condition `Ready=True`".to_owned()),
            Self::OwnChecks => ("its checks", "once all its `readinessChecks` hold".to_owned()),
            Self::Annotation => ("its annotation", "when its `ready` annotation is `True`".to_owned()),
            Self::ByKind => {
                ("built-in check", format!("once it passes function-auto-ready's check for a {kind}"))
            }
            Self::Unseen => return None,
        })
    }
}
