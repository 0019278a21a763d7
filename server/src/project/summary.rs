//! A summary is the little that one file tells the rest of its project.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Dependency, ItemKey, Links, Name, ObjectFacts, Overlay, PlaceId, Renaming, Step};
use crate::model::{Object, ValueId};
use crate::source::FileId;
use crate::text::Span;

/// A summary keeps its places apart from its facts, so an edit that only moves text leaves the facts equal.
#[derive(Default)]
pub struct Summary {
    pub facts: Facts,
    places: Vec<Span>,
}

#[derive(Default, PartialEq, Eq)]
pub struct Facts {
    /// The file adds these contents to each deployment that holds the file.
    pub contents: Contents,
    pub groups: Vec<Group>,
    /// This file points the Flux sources with these names at other repositories.
    pub foreign_sources: Vec<String>,
}

#[derive(Default, PartialEq, Eq)]
pub struct Contents {
    pub objects: Vec<ObjectFacts>,
    pub includes: Vec<Include>,
    pub unread: Vec<Unread>,
    pub steps: Vec<Step>,
    pub status_reads: Vec<Dependency>,
    /// Something that is not understood, such as a chart or a custom resource, may make or fill objects of these names.
    pub mentions: HashSet<Name>,
    /// A patch changes the Secrets or ConfigMaps of these names.
    pub patched: Vec<Name>,
}

/// A group holds things that are applied together. A group is a deployment unless another group includes it.
#[derive(PartialEq, Eq)]
pub struct Group {
    pub kind: DeploymentKind,
    pub name: Option<String>,
    pub place: PlaceId,
    /// A Kustomize component or a library chart is never deployed alone.
    pub is_deployable: bool,
    /// The name of the Flux source from which the includes are taken.
    pub source: Option<String>,
    pub contents: Contents,
    pub renaming: Renaming,
    pub overlay: Arc<Overlay>,
    pub syncer: Option<Syncer>,
}

/// A syncer is the tool that brings a group's live objects up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syncer {
    pub tool: DeploymentKind,
    /// The tool certainly deletes an object that the group no longer has.
    pub prunes: bool,
    /// The tool recreates any object that it cannot update. This is `None` if that is not certain.
    pub recreates: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DeploymentKind {
    PulumiProject,
    Composition,
    TerraformModule,
    Chart,
    KustomizeTree,
    ArgoCdApplication,
    FluxCluster,
}

#[derive(PartialEq, Eq)]
pub struct Include {
    pub target: IncludeTarget,
    /// This namespace goes to each object of an included group that has none.
    pub default_namespace: Name,
    pub applier: Option<Arc<Applier>>,
    pub place: PlaceId,
}

/// An applier says how a program, or one of its resources, applies the objects that it includes.
#[derive(Default, PartialEq, Eq)]
pub struct Applier {
    pub step: Option<ValueId>,
    pub provider: Name,
    /// No template, patch or transform changes the objects.
    pub is_as_written: bool,
    pub is_awaited: bool,
    pub drops_hooks: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum IncludeTarget {
    /// The include adds the contents of a file.
    File(FileId),
    /// The include adds the group that a file defines, such as a kustomization.
    Group(FileId),
    /// The include adds a kustomization, whose prefix and suffix give way to those of the including group.
    Overridden(FileId),
    /// The include adds a Kustomize component, which also renames the objects that were included before it.
    Component(FileId),
}

/// This part could not be read, and so may add, rename or remove objects.
#[derive(PartialEq, Eq)]
pub struct Unread {
    /// The reason is a clause, such as "the base is remote".
    pub reason: String,
    pub conceals: Concealment,
    pub place: PlaceId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concealment {
    Objects,
    /// The part makes and renames no object of Flux's, as with a published chart.
    Workloads,
    /// The part may rename or delete the objects that are seen.
    Names,
}

impl Summary {
    /// Returns the summary of a file whose text cannot be had.
    pub fn unreadable() -> Self {
        let mut summary = Self::default();
        let place = summary.add_place(Span::at(0));
        summary.facts.contents.leave_unread("the file cannot be read", place);
        summary
    }

    /// Records a span of the file.
    pub fn add_place(&mut self, span: Span) -> PlaceId {
        self.places.push(span);
        PlaceId(self.places.len() - 1)
    }

    pub fn span_of(&self, place: PlaceId) -> Span {
        self.places[place.0]
    }
}

impl Contents {
    pub fn include(&mut self, target: IncludeTarget, place: PlaceId) {
        self.includes.push(Include { target, default_namespace: Name::Unset, applier: None, place });
    }

    pub fn leave_unread(&mut self, reason: impl Into<String>, place: PlaceId) {
        self.leave_concealed(reason, Concealment::Objects, place);
    }

    pub fn leave_concealed(&mut self, reason: impl Into<String>, conceals: Concealment, place: PlaceId) {
        self.unread.push(Unread { reason: reason.into(), conceals, place });
    }

    /// Adds the object, or notes that its kind cannot be read.
    pub fn add_object(&mut self, object: &Object, source: &str, place: PlaceId, links: Links) {
        let Some(gvk) = object.gvk.clone() else {
            return self.leave_unread("the kind of an object is computed", place);
        };
        let [name, namespace] = ["name", "namespace"].map(|field| Name::of_metadata(object, field, source));
        self.objects.push(ObjectFacts {
            gvk,
            name,
            namespace,
            has_hashed_name: false,
            key: ItemKey::of_object(object, source),
            place,
            links: Arc::new(links),
        });
    }
}

impl Group {
    pub fn new(kind: DeploymentKind, name: Option<&str>, place: PlaceId) -> Self {
        Self {
            kind,
            name: name.map(str::to_owned),
            place,
            is_deployable: true,
            source: None,
            contents: Contents::default(),
            renaming: Renaming::default(),
            overlay: Arc::default(),
            syncer: None,
        }
    }
}

impl DeploymentKind {
    /// Returns the name of the tool that deploys this kind.
    pub fn tool(self) -> &'static str {
        match self {
            Self::PulumiProject => "pulumi",
            Self::Chart => "helm",
            Self::KustomizeTree => "kustomize",
            Self::ArgoCdApplication => "argo-cd",
            Self::FluxCluster => "flux",
            Self::TerraformModule => "terraform",
            Self::Composition => "crossplane",
        }
    }
}
