//! A schedule says in which order a tool deploys its objects, and what it waits for on each.

use std::collections::{HashMap, HashSet};

use super::{Context, OperationWait, View};
use crate::model::{Item, Object, Origin};
use crate::project::{DeployedObject, Deployment, DeploymentKind, Place};
use crate::source::{FileId, FileSpan};
use crate::text::Span;

/// A scheduler is the part of a tool that knows its order and its waits.
pub trait Scheduler: Sync {
    fn kind(&self) -> DeploymentKind;

    /// Tells whether a file that no tool is seen to deploy has this tool's own settings.
    fn is_meant_by(&self, _text: &str) -> bool {
        false
    }

    /// Returns an entry for each of `deployed.items` in their order, and then any others.
    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry>;

    /// Returns the deadlocks that no rule over the deployment finds, each with its message and its places.
    fn deadlocks(&self, _deployed: &DeployedItems) -> Vec<(String, Vec<FileSpan>)> {
        Vec::new()
    }
}

pub struct Schedule {
    /// This is `None` for manifests that no known tool deploys.
    pub tool: Option<DeploymentKind>,
    pub name: Option<String>,
    pub root: FileLine,
    pub entries: Vec<ScheduleEntry>,
    pub deadlocks: Vec<Deadlock>,
    /// Each part that was not read has a clause that says why.
    pub unread: Vec<(String, FileLine)>,
}

impl Schedule {
    /// Tells whether the schedule has anything but what only JSON lists.
    pub fn is_worth_showing(&self) -> bool {
        !self.unread.is_empty() || self.entries.iter().any(|entry| entry.turn != Turn::Unlisted)
    }
}

/// Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileLine {
    pub file: FileId,
    pub line: usize,
}

pub struct Deadlock {
    pub message: String,
    pub place: FileLine,
    /// These are the indexes of the entries that wait for each other.
    pub entries: Vec<usize>,
}

pub struct ScheduleEntry {
    pub kind: String,
    /// This is the logical name in a program, or else the name as it is written.
    pub name: Option<String>,
    /// This name is shown. It is the one that reaches the cluster, or else what a template shows of it.
    pub shown_name: Option<String>,
    pub place: FileLine,
    /// The kind is named at this offset, within the extent of the whole declaration.
    pub offset: usize,
    pub extent: Span,
    /// The waits are those of create, update and delete. Nothing is known of another provider's resource.
    pub waits: Option<[OperationWait; 3]>,
    /// A controller may then act on the object. These are that controller's name and waits.
    pub controller: Option<(&'static str, [OperationWait; 3])>,
    /// The object lies inside another object, so only Crossplane deploys it.
    pub is_nested: bool,
    /// The entry's wait is only its share of the wait of what applies it.
    pub is_awaited_by_parent: bool,
    pub turn: Turn,
    /// The entry starts once the entries with these indexes are ready.
    pub after: Vec<usize>,
    /// The entry also waits for these names, which the deployment is not seen to hold.
    pub after_unseen: Vec<String>,
    /// The entry with this index applies this one, as a Chart does its objects.
    pub within: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Turn {
    /// Only `after` decides.
    WhenReady,
    /// The tool finishes one stage before the next. Stages are ordered by their ranks.
    Stage { rank: (u8, i64), title: String },
    /// The entry is no part of a first install, or its stage is not known.
    Aside(String),
    /// Only JSON lists the entry.
    Unlisted,
}

/// A `ReadFile` is a file of a deployment, with its documents.
pub struct ReadFile<'a> {
    pub context: &'a Context,
    pub text: &'a str,
    pub views: Vec<View<'a>>,
    /// The user asked for this file.
    pub is_named: bool,
    pub line_of: Box<dyn Fn(usize) -> usize + 'a>,
}

#[derive(Clone, Copy)]
pub struct DeployedItem<'a> {
    pub item: &'a Item,
    pub view: &'a View<'a>,
    pub file: &'a ReadFile<'a>,
    /// The item's kind is named at this span of the file.
    pub span: Span,
    pub deployed: Option<&'a DeployedObject>,
}

/// `DeployedItems` holds a deployment with the values of all that it creates.
pub struct DeployedItems<'a> {
    pub deployment: &'a Deployment,
    pub files: &'a [ReadFile<'a>],
    pub items: Vec<DeployedItem<'a>>,
    pub locate: &'a dyn Fn(&Place) -> FileSpan,
}

impl ReadFile<'_> {
    pub fn line_at(&self, span: Span) -> FileLine {
        FileLine { file: self.context.file.clone(), line: (self.line_of)(span.start) }
    }
}

impl<'a> DeployedItem<'a> {
    pub fn object(self) -> Option<&'a Object> {
        self.item.as_object()
    }

    pub fn is_at(self, place: &FileSpan) -> bool {
        self.span == place.span && self.file.context.file == place.file
    }

    pub fn entry(self, waits: Option<[OperationWait; 3]>) -> ScheduleEntry {
        let written = self.item.values().lookup(&["metadata", "name"]).node();
        let name = self.item.label().or_else(|| written?.text());
        let deployed = self.deployed.and_then(|object| object.facts.name.known());
        let template = || self.view.document.source.get(written?.span.start..written?.span.end);
        let shown = self.item.label().or(deployed).or(name).map(str::to_owned);
        ScheduleEntry {
            kind: self.item.kind_name().to_owned(),
            name: name.map(str::to_owned),
            shown_name: shown.or_else(|| without_actions(template()?, &self.file.context.file)),
            place: self.file.line_at(self.span),
            offset: self.span.start,
            extent: self.view.span_in_file(self.item.extent()),
            waits,
            controller: None,
            is_nested: self.object().is_some_and(|object| object.origin == Origin::Nested),
            is_awaited_by_parent: false,
            turn: Turn::WhenReady,
            after: Vec::new(),
            after_unseen: Vec::new(),
            within: None,
        }
    }
}

impl<'a> DeployedItems<'a> {
    pub fn new(
        deployment: &'a Deployment,
        files: &'a [ReadFile<'a>],
        locate: &'a dyn Fn(&Place) -> FileSpan,
    ) -> Self {
        let mut objects = HashMap::<_, Vec<_>>::new();
        for object in &deployment.objects {
            let id = object.identity().map(|identity| identity.id);
            objects.entry((&object.file, locate(&object.place()).span, id)).or_default().push(object);
        }
        let included: HashSet<_> = deployment.summaries.iter().map(|(file, _)| file).collect();
        let root = locate(&deployment.root);
        let mut items = Vec::new();
        for found in files.iter().flat_map(items_in) {
            let (file, id) = (&found.file.context.file, found.item.identity().map(|identity| identity.id));
            // An overlay may include one base several times.
            if let Some(each) = objects.get(&(file, found.span, id)) {
                items.extend(each.iter().map(|&object| DeployedItem { deployed: Some(object), ..found }));
            } else if found.is_at(&root) || (included.contains(file) && !found.is_summarized()) {
                items.push(found);
            }
        }
        Self { deployment, files, items: with_instances_in_place(items), locate }
    }

    /// Returns the index of the item that defines the deployment, as an Application does.
    pub fn root(&self) -> Option<usize> {
        let root = (self.locate)(&self.deployment.root);
        self.items.iter().position(|item| item.is_at(&root))
    }
}

impl DeployedItem<'_> {
    fn is_summarized(self) -> bool {
        self.object().is_some_and(|object| object.is_whole() && object.gvk.is_some())
    }
}

/// Writes each action of a templated name as an ellipsis. The file's name stands in where that leaves no letter.
fn without_actions(written: &str, file: &FileId) -> Option<String> {
    let (first, rest) = written.trim_matches(['"', '\'']).split_once("{{")?;
    let after_actions = rest.split("{{").map(|part| part.split_once("}}").map_or("", |(_, after)| after));
    let name = [first].into_iter().chain(after_actions).collect::<Vec<_>>().join("…");
    Some(if name.contains(char::is_alphanumeric) { name } else { format!("in {}", file.name()) })
}

fn items_in<'a>(file: &'a ReadFile<'a>) -> impl Iterator<Item = DeployedItem<'a>> {
    file.views.iter().flat_map(move |view| {
        view.document.items_and_instances().filter_map(move |item| {
            Some(DeployedItem {
                item,
                view,
                file,
                span: view.span_in_file(item.deployed_at()?),
                deployed: None,
            })
        })
    })
}

/// Puts each call's resources in the place of their declaration, unless only the declaration's file was asked for.
fn with_instances_in_place(mut items: Vec<DeployedItem>) -> Vec<DeployedItem> {
    let id = |one: &DeployedItem| Some(one.item.identity()?.id);
    let replaced_by =
        |one: &DeployedItem| one.item.identity().map(|own| own.replaces.clone()).unwrap_or_default();
    let asked_for: HashSet<_> = items.iter().filter(|one| one.file.is_named).filter_map(id).collect();
    items.retain(|one| one.file.is_named || !replaced_by(one).iter().any(|id| asked_for.contains(id)));
    let replaced: HashSet<_> = items.iter().flat_map(replaced_by).collect();
    items.retain(|one| id(one).is_none_or(|id| !replaced.contains(&id)));
    items
}
