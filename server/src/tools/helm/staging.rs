//! Says when Helm creates an object on a first install, and what the object's templates call it.

use super::HOOK_KEY;
use super::chart_facts::{ChartFacts, ORDERING_KEYS};
use super::included_needs::{self, IncludedNeed};
use crate::analysis::{Context, DocumentSummary};
use crate::model::{Entry, Lookup, Map, Node, Object, Origin, Presence, Value};
use crate::project::{Guard, Phase, PlaceId, Stage, StagedNeed, Staging, WrittenName};
use crate::text::{Span, has_word, indent_at};
use crate::tools::kubernetes::pods;

pub const WEIGHT_KEY: &str = "helm.sh/hook-weight";

/// `Annotations` reads the annotations that order one object.
pub struct Annotations<'a> {
    object: &'a Object,
    /// A template may add annotations, but nothing in the chart gives it one of those that order.
    shows_every_ordering_key: bool,
}

impl<'a> Annotations<'a> {
    /// `texts` are those of the document that holds the object, and of its file.
    pub fn of(object: &'a Object, texts: [&str; 2], context: &Context) -> Self {
        Self::in_chart(object, ChartFacts::of(context).as_deref(), texts)
    }

    fn in_chart(object: &'a Object, chart: Option<&ChartFacts>, [source, file]: [&str; 2]) -> Self {
        let Some(chart) = chart else { return Self { object, shows_every_ordering_key: false } };
        let written = object.body.all_at(&["metadata"]).first().map(|metadata| {
            let rest = &source[metadata.span.start..];
            // An action after the last key of `metadata` still belongs to it.
            let is_next_key = |(at, _): &(usize, _)| {
                *at >= metadata.span.len() && rest[at + 1..].starts_with(char::is_alphabetic)
            };
            &rest[..rest.match_indices('\n').find(is_next_key).map_or(rest.len(), |(at, _)| at)]
        });
        let calls_helper = written
            .and_then(|text| text.split_once("annotations"))
            .is_some_and(|(_, rest)| has_word(rest, "include") || has_word(rest, "template"));
        let names_hook = |text: &str| text.contains("include") && text.to_lowercase().contains("hook");
        let may_come_from_helper =
            chart.helpers_may_order && (calls_helper || written.is_some_and(names_hook));
        let has_variable = written.is_some_and(|text| text.contains('$'));
        let may_come_from_values =
            chart.reads_ordering_values(file) || (has_variable && chart.helpers_may_order);
        Self { object, shows_every_ordering_key: !may_come_from_values && !may_come_from_helper }
    }

    /// Returns the value, which is empty if the annotation is not set. Returns `None` if that is not known.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        match self.object.annotation(key) {
            Lookup::Found(entry) => entry.value.text(),
            Lookup::Absent => Some(""),
            Lookup::Unknown => match self.object.body.all_at(&["metadata", "annotations", key])[..] {
                [] => self.shows_every_ordering_key.then_some(""),
                // The condition around a workload's annotation becomes a guard of its needs.
                [only] => {
                    only.text().filter(|_| self.shows_every_ordering_key && pods::has_pods(self.object))
                }
                _ => None,
            },
        }
    }

    /// Returns a weight or a wave. Returns `Some(None)` if it is not set.
    pub fn number(&self, key: &str) -> Option<Option<i64>> {
        let text = self.text(key)?;
        if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) }
    }

    /// Records the first of the keys that is set, or else the object's kind.
    pub fn place(&self, keys: &[&str], document: &mut DocumentSummary) -> PlaceId {
        let entry = keys.iter().find_map(|key| self.object.annotation(key).entry());
        document.place(entry.map_or(self.object.kind_span, |entry| entry.key.contents()))
    }
}

pub fn of(object: &Object, document: &mut DocumentSummary) -> Option<Staging> {
    let gvk = object.gvk().filter(|_| object.origin == Origin::Manifest && document.view.index == 0)?;
    let may_be_needed = gvk.group.is_empty() && pods::NEEDED_KINDS.contains(&&*gvk.kind);
    if !may_be_needed && !pods::has_pods(object) {
        return None;
    }
    if document.template().is_comment(document.view.span_in_file(object.kind_span).start) {
        return None;
    }
    let chart = ChartFacts::of(document.context);
    let annotations =
        Annotations::in_chart(object, chart.as_deref(), [&document.view.document.source, document.text]);
    let spelling = TemplateSpelling { chart: chart.as_deref(), document };
    let metadata = |field| object.body.lookup(&["metadata", field]);
    let namespace = match metadata("namespace") {
        found if found.node().is_some() => spelling.name(found.node()),
        _ if object.body.all_at(&["metadata", "namespace"]).is_empty() => WrittenName::default(),
        _ => spelling.name(None),
    };
    let mut staging = Staging {
        name: spelling.name(metadata("name").node()),
        namespace: if namespace.0 == "{{.Release.Namespace}}" { WrittenName::default() } else { namespace },
        rests_on_defaults: ORDERING_KEYS.iter().any(|key| matches!(object.annotation(key), Lookup::Unknown)),
        guards: spelling.guards(object.kind_span),
        ..Staging::default()
    };
    if starts_pods(object) {
        staging.needs = needs(object, chart.as_deref(), document);
    }
    let depends_on_state = chart.is_some() && document.template().reads_state;
    if depends_on_state {
        // No other object has this guard, so none counts on this one being printed.
        staging.guards.push(Guard { condition: format!("{:?}", object.kind_span), is_on_by_default: false });
        staging.needs.clear();
    }
    staging.helm = phase_and_weight(&annotations).map(|(phase, wave)| Stage {
        phase,
        wave,
        place: annotations.place(&[WEIGHT_KEY, HOOK_KEY], document),
    });
    Some(staging)
}

fn needs(workload: &Object, chart: Option<&ChartFacts>, document: &mut DocumentSummary) -> Vec<StagedNeed> {
    // The conditions around a reference become its guards.
    let printed = chart.map(|_| Object { body: without_conditions(&workload.body), ..workload.clone() });
    let ordering = workload
        .annotations()
        .filter(|entry| entry.key.contains("/hook") || ORDERING_KEYS.contains(&&*entry.key));
    let of_stage: Vec<_> =
        ordering.flat_map(|entry| TemplateSpelling { chart, document }.guards(entry.key.span)).collect();
    let mut needs = Vec::new();
    for one in pods::references(printed.as_ref().unwrap_or(workload)) {
        if !one.is_optional && !one.is_unmounted {
            let (spelling, entry) = (TemplateSpelling { chart, document }, one.name.entry);
            let (name, guards) =
                (spelling.name(Some(&entry.value)), [spelling.guards(entry.span), of_stage.clone()].concat());
            needs.push(StagedNeed {
                kind: one.kind,
                name,
                guards,
                place: document.place_of_value(entry, entry.span),
            });
        }
    }
    let Some((chart, spec)) = chart.zip(pod_spec(workload, document)) else { return needs };
    for (action, template) in document.template().calls(document.text, spec) {
        let here = action.start - document.view.span_in_file(Span::at(0)).start;
        let here = Span::new(here, here + action.len());
        for IncludedNeed { kind, name, guards } in included_needs::of(&template, chart, 0) {
            let around = TemplateSpelling { chart: Some(chart), document }.guards(here);
            let guards = [around, guards, of_stage.clone()].concat();
            needs.push(StagedNeed { kind, name, guards, place: document.place(here) });
        }
    }
    needs
}

/// Returns the span of the file from the key of the pods' `spec` to the first key after it that is indented no further.
fn pod_spec(workload: &Object, document: &DocumentSummary) -> Option<Span> {
    let (source, key) =
        (&document.view.document.source, pods::template(workload)?.lookup(&["spec"]).entry()?.key.span);
    let (rest, indent) = (&source[key.end..], indent_at(source, key.start).len());
    let is_outer_key = |(at, _): &(usize, _)| {
        let line = &rest[at + 1..];
        let content = line.trim_start_matches(' ');
        line.len() - content.len() <= indent && content.starts_with(char::is_alphabetic)
    };
    let length = rest.match_indices('\n').find(is_outer_key).map_or(rest.len(), |(at, _)| at);
    Some(document.view.span_in_file(Span::new(key.end, key.end + length)))
}

/// Returns `node` as if each key that is written once were always printed.
fn without_conditions(node: &Node) -> Node {
    let certain = |entry: &Entry| {
        let is_alone = || node.entries().iter().filter(|other| *other.key == *entry.key).count() == 1;
        let presence = if entry.is_certain() || is_alone() { Presence::Certain } else { entry.presence };
        Entry { value: without_conditions(&entry.value), presence, ..entry.clone() }
    };
    match &node.value {
        Value::Map(map) => {
            Node::map(node.span, Map { entries: map.entries.iter().map(certain).collect(), open: map.open })
        }
        Value::List(items) => {
            Node::new(node.span, Value::List(items.iter().map(without_conditions).collect()))
        }
        _ => node.clone(),
    }
}

fn starts_pods(object: &Object) -> bool {
    let spec = |field| object.body.lookup(&["spec", field]);
    let is_zero = |field| spec(field).node().and_then(Node::as_whole_number) == Some(0);
    let is_off =
        |field| object.body.all_at(&["spec", field]).iter().all(|node| node.as_bool() == Some(false));
    pods::has_pods(object)
        && object.kind_name() != "CronJob"
        && !is_zero("replicas")
        && !is_zero("parallelism")
        && is_off("suspend")
        && is_off("paused")
}

pub(super) fn phase_and_weight(annotations: &Annotations) -> Option<(Phase, i64)> {
    // Helm leaves out an object whose list ends with a comma.
    let hooks =
        annotations.text(HOOK_KEY).filter(|hooks| !hooks.trim_end().ends_with(','))?.to_ascii_lowercase();
    let phases = [("", Phase::Main), ("pre-install", Phase::Before), ("post-install", Phase::After)];
    let (_, phase) =
        phases.into_iter().find(|(name, _)| hooks.split(',').any(|hook| hook.trim() == *name))?;
    let wave = if phase == Phase::Main { None } else { annotations.number(WEIGHT_KEY)? };
    Some((phase, wave.unwrap_or(0)))
}

struct TemplateSpelling<'a> {
    chart: Option<&'a ChartFacts>,
    document: &'a DocumentSummary<'a>,
}

impl TemplateSpelling<'_> {
    fn name(&self, node: Option<&Node>) -> WrittenName {
        let (view, file) = (self.document.view, self.document.context.file.name());
        let span = node.map_or(Span::of(&view.document.source), |node| node.span);
        let (written, offset) = (&view.document.source[span], view.span_in_file(span).start);
        WrittenName(match (node.map(|node| &node.value), self.chart) {
            (Some(Value::Str(text)), _) => text.to_string(),
            (Some(Value::Unknown), Some(chart)) if written.contains("{{") && !written.contains('\n') => {
                self.document.template().spelled(written, offset, &file, &chart.definitions)
            }
            // Such a name equals no other, and may be any.
            _ => format!("{{{{{file}:{}}}}}", node.map_or("?", |_| written)),
        })
    }

    /// A subchart may be turned off, and has values of its own, so each chart counts as a condition.
    fn guards(&self, span: Span) -> Vec<Guard> {
        let offset = self.document.view.span_in_file(span).start;
        let conditions = self.document.template().conditions_at(offset, &self.document.context.file.name());
        let guard = |condition| match self.chart {
            Some(chart) => chart.guard(condition),
            None => Guard { condition, is_on_by_default: false },
        };
        conditions.into_iter().chain(self.chart.map(|chart| chart.folder.clone())).map(guard).collect()
    }
}
