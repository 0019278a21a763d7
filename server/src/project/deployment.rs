use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{
    Applier, Concealment, Contents, CreateWait, DeploymentKind, Name, ObjectFacts, Order, Overlay, Place,
    PlaceId, Staging, Step, Summary, Syncer,
};
use crate::model::{Identity, ValueId};
use crate::source::FileId;
use crate::text::code;

/// A deployment is what one tool applies together.
#[derive(Clone)]
pub struct Deployment {
    pub kind: DeploymentKind,
    pub name: Option<String>,
    /// The deployment is defined at this place.
    pub root: Place,
    pub files: HashSet<FileId>,
    /// Kustomize builds these files.
    pub kustomized_files: HashSet<FileId>,
    /// The deploying tool applies these files as they are written, and waits for their objects.
    pub awaited_files: HashSet<FileId>,
    /// These are the summaries of the files whose contents are included, in order.
    pub summaries: Vec<(FileId, Arc<Summary>)>,
    /// The objects stand in the order in which they are included.
    pub objects: Vec<DeployedObject>,
    /// A rule may conclude that an object is missing only if there are no gaps.
    pub gaps: Vec<Gap>,
    pub flux_objects: Arc<FluxObjects>,
}

/// This lists what Flux may apply anywhere in the repository, whichever deployment holds it.
#[derive(Default)]
pub struct FluxObjects {
    /// Each kind and name leads to its declarations.
    pub declared: HashMap<(String, String), Vec<Place>>,
    /// The repository is a cluster's own, and nothing in it can add or rename such an object unseen.
    pub is_whole: bool,
}

/// `FileUse` says what the deployments that hold a file do with it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FileUse {
    pub is_kustomized: bool,
    pub is_awaited: bool,
}

#[derive(Clone)]
pub struct DeployedObject {
    pub file: FileId,
    /// The name and the namespace are those that reach the cluster.
    pub facts: ObjectFacts,
    /// This holds the include that applies the object, if a program does.
    pub applier: Option<(Place, Arc<Applier>)>,
    /// These are the overlays that change the object, innermost first, each with the place of its group.
    pub overlays: Vec<(Place, Arc<Overlay>)>,
    pub syncer: Option<Syncer>,
    /// The group at this place applies the object. In a cluster, that is one of its Kustomizations.
    pub applied_by: Option<Place>,
}

/// A gap is a part of a deployment that could not be read.
#[derive(Clone)]
pub struct Gap {
    pub place: Place,
    pub cause: GapCause,
    pub conceals: Concealment,
}

#[derive(Clone)]
pub enum GapCause {
    /// A summary gives this reason.
    Unread(String),
    /// A kustomization includes itself through these includes, the last of which is the gap's place.
    Cycle(Vec<Place>),
    TooLarge,
}

impl FluxObjects {
    pub fn places(&self, kind: &str, name: &str) -> &[Place] {
        self.declared.get(&(kind.to_owned(), name.to_owned())).map_or(&[], Vec::as_slice)
    }
}

impl Deployment {
    pub(super) fn empty(kind: DeploymentKind, name: Option<String>, root: Place) -> Self {
        Self {
            kind,
            name,
            root,
            files: HashSet::new(),
            kustomized_files: HashSet::new(),
            awaited_files: HashSet::new(),
            summaries: Vec::new(),
            objects: Vec::new(),
            gaps: Vec::new(),
            flux_objects: Arc::default(),
        }
    }

    /// Adds a file's objects and gaps, and nothing that it includes.
    pub(super) fn add_file(&mut self, file: &FileId, summary: &Arc<Summary>) {
        self.files.insert(file.clone());
        self.summaries.push((file.clone(), summary.clone()));
        let contents = &summary.facts.contents;
        self.objects.extend(contents.objects.iter().map(|facts| DeployedObject::new(file, facts)));
        self.gaps.extend(contents.unread.iter().map(|unread| Gap {
            place: Place { file: file.clone(), id: unread.place },
            cause: GapCause::Unread(unread.reason.clone()),
            conceals: unread.conceals,
        }));
    }

    /// Tells whether the deployment starts at a Kustomization that it holds, as the tree of `flux bootstrap` does.
    pub fn applies_itself(&self) -> bool {
        let is_root = |object: &DeployedObject| {
            object.file == self.root.file && object.facts.name.known() == self.name.as_deref()
        };
        self.kind == DeploymentKind::FluxCluster
            && self.objects.iter().any(|object| object.facts.gvk.kind == "Kustomization" && is_root(object))
    }

    pub fn gaps_that_hide_flux_objects(&self) -> usize {
        self.gaps.iter().filter(|gap| gap.conceals != Concealment::Workloads).count()
    }

    pub fn may_rename_objects(&self) -> bool {
        self.gaps.iter().any(|gap| gap.conceals == Concealment::Names)
    }

    pub fn contents(&self) -> impl Iterator<Item = (&FileId, &Contents)> {
        self.summaries.iter().map(|(file, summary)| (file, &summary.facts.contents))
    }

    /// Returns the objects without the declarations that instances stand in for.
    pub fn created_objects(&self) -> Vec<&DeployedObject> {
        let identities = self.objects.iter().filter_map(DeployedObject::identity);
        let replaced: HashSet<_> = identities.flat_map(|identity| &identity.replaces).collect();
        self.objects
            .iter()
            .filter(|object| object.identity().is_none_or(|own| !replaced.contains(&own.id)))
            .collect()
    }

    pub fn steps(&self) -> impl Iterator<Item = (&FileId, &Step)> {
        self.contents().flat_map(|(file, contents)| contents.steps.iter().map(move |step| (file, step)))
    }

    pub fn order(&self) -> Order<'_> {
        Order::new(self.steps())
    }
}

impl DeployedObject {
    pub(super) fn new(file: &FileId, facts: &ObjectFacts) -> Self {
        Self {
            file: file.clone(),
            facts: facts.clone(),
            applier: None,
            overlays: Vec::new(),
            syncer: None,
            applied_by: None,
        }
    }

    pub fn place(&self) -> Place {
        self.place_of(self.facts.place)
    }

    pub fn place_of(&self, id: PlaceId) -> Place {
        Place { file: self.file.clone(), id }
    }

    /// Names the object in a sentence, as in "Secret `db`".
    pub fn title(&self) -> String {
        let ObjectFacts { gvk, name, links, .. } = &self.facts;
        name.known()
            .or(links.label.as_deref())
            .map_or(gvk.kind.clone(), |name| format!("{} {}", gvk.kind, code(name)))
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.facts.links.identity.as_ref()
    }

    pub fn staging(&self) -> Option<&Staging> {
        self.facts.links.staging.as_deref()
    }

    pub fn is_instance(&self) -> bool {
        self.identity().is_some_and(Identity::is_instance)
    }

    fn applier(&self) -> Option<&Applier> {
        self.applier.as_ref().map(|(_, applier)| &**applier)
    }

    pub fn is_as_written(&self) -> bool {
        self.applier().is_some_and(|applier| applier.is_as_written)
    }

    /// Returns the step that creates the object: its own, or that of the resource which applies its file.
    pub fn step(&self) -> Option<ValueId> {
        self.identity().map(|identity| identity.id).or(self.applier()?.step)
    }

    pub fn provider(&self) -> &Name {
        let applier = self.applier().filter(|applier| applier.step.is_some());
        applier.map_or(&self.facts.links.provider, |applier| &applier.provider)
    }

    /// Returns what the deploying tool waits for once it has created the object, if that is certain.
    pub fn wait(&self) -> Option<&CreateWait> {
        self.facts
            .links
            .wait
            .as_ref()
            .filter(|_| self.applier().is_some_and(|one| one.is_as_written && one.is_awaited))
    }
}

impl Gap {
    /// Returns a clause that says why this part was not read.
    pub fn reason(&self) -> &str {
        match &self.cause {
            GapCause::Unread(reason) => reason,
            GapCause::Cycle(_) => "the kustomization includes itself",
            GapCause::TooLarge => "the deployment is too large",
        }
    }
}
