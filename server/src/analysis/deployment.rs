//! This module defines what a tool tells the project layer, and what a rule over a deployment reports.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Context, Language, Rule, Severity, View};
use crate::model::{Entry, Identity, Node, Object, Str};
use crate::project::{DeployedObject, Links, Place, PlaceId, Summary};
use crate::source::{FileId, Sources};
use crate::syntax::yaml::GoTemplate;
use crate::text::Span;

/// A deployment reader is the part of a tool that knows what the tool deploys together.
pub trait DeploymentReader: Sync {
    /// Adds the groups and the includes of one document to its file's summary.
    fn summarize(&self, document: &mut DocumentSummary);

    /// Adds what the tool knows of one object to the object's links.
    fn describe(&self, _object: &Object, _document: &mut DocumentSummary, _links: &mut Links) {}

    /// Returns the files that may define a deployment around one of the targets. It may return too many.
    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf>;
}

/// A `DocumentSummary` pairs a document with the summary of its file so far.
pub struct DocumentSummary<'a> {
    pub view: &'a View<'a>,
    /// This is the text of the whole file.
    pub text: &'a str,
    pub template: &'a OnceCell<GoTemplate>,
    pub context: &'a Context,
    pub summary: &'a mut Summary,
}

impl<'a> DocumentSummary<'a> {
    /// Returns the map that a top-level YAML document holds.
    pub fn root_map(&self) -> Option<&'a Node> {
        self.view.document.root.as_ref().filter(|root| self.view.index == 0 && root.as_map().is_some())
    }

    /// Returns the objects of one kind that are deployed as they are written.
    pub fn whole_objects(&self, group: &'a str, kind: &'a str) -> impl Iterator<Item = &'a Object> + use<'a> {
        let is_it = move |object: &&Object| object.gvk().is_some_and(|gvk| gvk.id() == (group, kind));
        self.view.document.objects().filter(|object| object.is_whole()).filter(is_it)
    }

    /// Returns the actions of the whole file, since a condition or a variable may span several documents.
    pub fn template(&self) -> &'a GoTemplate {
        self.template.get_or_init(|| GoTemplate::read(self.text))
    }

    /// Records the start of the document.
    pub fn start(&mut self) -> PlaceId {
        let first_key = self.root_map().and_then(|root| root.entries().first());
        self.place(first_key.map_or(Span::at(0), |entry| entry.key.span))
    }

    /// Records a span of the document.
    pub fn place(&mut self, span: Span) -> PlaceId {
        self.summary.add_place(self.view.span_in_file(span))
    }

    /// Records the first of `spans` that lies in the declaration `user`, or else in its file, or else that span's use.
    pub fn place_within(&mut self, spans: &[Span], user: Span) -> PlaceId {
        let mut written = spans.iter().copied().filter(|span| !span.is_empty());
        let here = written.clone().find(|span| user.covers(*span));
        let used = || spans.iter().find_map(|span| self.view.document.provenance.use_of(*span, user));
        let span = here.or_else(|| written.find(|span| !span.is_in_another_file())).or_else(used);
        self.place(span.unwrap_or(user.at_start()))
    }

    pub fn place_of_value(&mut self, entry: &Entry, user: Span) -> PlaceId {
        self.place_within(
            &[entry.value.as_str().map_or(entry.value.span, Str::contents), entry.key.span],
            user,
        )
    }

    /// Returns the text at a span, which may be in another file.
    pub fn text_at(&self, span: Span) -> Option<String> {
        let document = self.view.document;
        if !span.is_in_another_file() {
            return document.source.get(span.start..span.end).map(str::to_owned);
        }
        let (place, text) = document.reading.other_files()?.locate(span)?;
        Some(text[place.span].to_owned())
    }
}

/// A `DefinitionSearch` looks for the deployments around some files.
pub struct DefinitionSearch<'a> {
    pub sources: &'a Sources,
    pub targets: &'a [(FileId, Language)],
    /// This lists every file of the repository or workspace that is in a known language.
    pub files: &'a BTreeSet<PathBuf>,
    /// The files that are no targets. The targets are read in any case, so they need not be searched.
    pub others: &'a [PathBuf],
}

impl DefinitionSearch<'_> {
    pub fn has_manifest(&self) -> bool {
        self.targets.iter().any(|(_, language)| language.is_manifest())
    }

    pub fn files_named(&self, names: &[&str]) -> Vec<PathBuf> {
        self.files.iter().filter(|path| names.iter().any(|name| path.ends_with(name))).cloned().collect()
    }

    /// Returns the other manifests that have one of the words, if one of the targets is a manifest.
    pub fn manifests_with(&self, words: &'static [&'static str]) -> Vec<PathBuf> {
        if !self.has_manifest() {
            return Vec::new();
        }
        let is_manifest = |path: &Path| Language::of_path(path).is_some_and(Language::is_manifest);
        let manifests: Vec<_> = self.others.iter().filter(|path| is_manifest(path)).collect();
        self.sources.files_with(&manifests, words)
    }
}

/// A rule over a deployment reports this finding. Each of the finding's places may be in any file.
#[derive(Clone)]
pub struct DeploymentFinding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub related: Vec<(Place, String)>,
    /// The message is as true of each related place, so the finding moves to one if its own file is not checked.
    pub is_movable: bool,
    /// The finding is about the resource with this identity.
    pub subject: Option<Identity>,
    pub fix: Option<AnnotationFix>,
}

/// This fix sets an annotation on the object that holds the finding's place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnnotationFix {
    pub title: String,
    pub key: &'static str,
    pub value: String,
}

impl Rule {
    pub fn finding_at(&'static self, place: Place, message: impl Into<String>) -> DeploymentFinding {
        DeploymentFinding {
            rule: self,
            severity: self.severity,
            place,
            message: message.into(),
            related: Vec::new(),
            is_movable: false,
            subject: None,
            fix: None,
        }
    }

    pub fn finding_on(
        &'static self,
        object: &DeployedObject,
        place: PlaceId,
        message: impl Into<String>,
    ) -> DeploymentFinding {
        DeploymentFinding {
            subject: object.identity().cloned(),
            ..self.finding_at(object.place_of(place), message)
        }
    }
}

impl DeploymentFinding {
    pub fn related(mut self, place: Place, label: impl Into<String>) -> Self {
        self.related.push((place, label.into()));
        self
    }

    /// Returns the finding as it stands in one of the files that `is_checked` accepts, if it can stand in any.
    pub fn placed(&self, is_checked: impl Fn(&FileId) -> bool) -> Option<Self> {
        if is_checked(&self.place.file) {
            return Some(self.clone());
        }
        let mut moved = self.is_movable.then(|| self.clone())?;
        let (other, _) = moved.related.iter_mut().find(|(place, _)| is_checked(&place.file))?;
        std::mem::swap(&mut moved.place, other);
        Some(moved)
    }
}
