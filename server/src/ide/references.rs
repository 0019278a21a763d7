//! Finds what a name, a key or a port in a workload may refer to, for completion and go-to-definition.

use super::File;
use super::place::CursorEntry;
use crate::analysis::{Referent, View};
use crate::model::{Entry, Lookup};
use crate::project::{Name, ObjectFacts, Role, Summary, Word};
use crate::source::{FileId, FileSpan};
use crate::tools::TOOLBOX;

pub(super) struct Target {
    pub name: String,
    /// These words say what has the name.
    pub detail: String,
    pub place: FileSpan,
}

impl File {
    /// Returns all that the value at `offset` of `view` could name, or `None` if that value is no reference.
    pub(super) fn targets(&self, view: &View, place: &CursorEntry) -> Option<Vec<Target>> {
        let offset = place.value?.span.start;
        let referent = TOOLBOX.tools.iter().find_map(|tool| tool.referent(place.item, offset))?;
        if let Referent::OwnPort(ports) = referent {
            let own = ports.into_iter().filter(|port| !port.value.span.is_in_another_file());
            let target = |port: &Entry| Target {
                name: port.value.text().unwrap_or_default().to_owned(),
                detail: "a port of this container".to_owned(),
                place: FileSpan {
                    file: self.context().file.clone(),
                    span: view.span_in_file(port.value.span),
                },
            };
            return Some(own.map(target).collect());
        }
        let namespace = match referent {
            Referent::InAnyNamespace { .. } => Name::Unknown,
            _ => Name::of(place.item.values().lookup(&["metadata", "namespace"])),
        };
        let mut targets = Vec::new();
        for (file, summary) in self.project.iter().flat_map(|project| &project.neighbours) {
            let generated = summary.facts.groups.iter().flat_map(|group| &group.contents.objects);
            let objects = summary.facts.contents.objects.iter().chain(generated);
            for object in objects.filter(|object| !object.namespace.is_certainly_not(&namespace)) {
                targets.extend(targets_in(object, &referent, file, summary));
            }
        }
        Some(targets)
    }
}

fn targets_in(object: &ObjectFacts, referent: &Referent, file: &FileId, summary: &Summary) -> Vec<Target> {
    let (kind, links) = (&*object.gvk.kind, &object.links);
    let target = |name: &str, detail: String, place| Target {
        name: name.to_owned(),
        detail,
        place: FileSpan { file: file.clone(), span: summary.span_of(place) },
    };
    let each = |words: &[Word], what: &str| {
        words
            .iter()
            .map(|word| target(&word.text, format!("{what} in {}", file.name()), word.place))
            .collect()
    };
    let is_called = |name: &Name| {
        name.is_certainly(&object.name)
            || links.identity.as_ref().is_some_and(|own| *name == Name::TakenFrom(own.id))
    };
    match (referent, &links.role) {
        (Referent::Object { kind: wanted } | Referent::InAnyNamespace { kind: wanted }, role)
            if kind == *wanted && (object.gvk.is_built_in() || matches!(role, Role::Reconciled(_))) =>
        {
            let detail = format!("a {kind} in {}", file.name());
            Vec::from_iter(object.name.known().map(|name| target(name, detail, object.place)))
        }
        (Referent::Key { kind: wanted, of }, Role::Data(data)) if kind == *wanted && is_called(of) => {
            each(&data.keys, &format!("a key of the {kind}"))
        }
        (Referent::SelectedPort(selector), Role::Workload(workload)) => {
            let has = |wanted: &Entry| {
                workload
                    .labels
                    .value_of(&wanted.key)
                    .is_some_and(|own| own.is_certainly(&Name::of(Lookup::Found(wanted))))
            };
            let is_selected = !selector.is_empty() && selector.iter().all(has);
            if is_selected {
                each(&workload.port_names, &format!("a port of the {kind}"))
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}
