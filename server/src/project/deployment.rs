use std::collections::HashSet;

use super::{DeploymentKind, ObjectFacts, PlaceId};
use crate::source::FileId;

/// A deployment is what one tool applies together.
pub struct Deployment {
    pub kind: DeploymentKind,
    pub name: Option<String>,
    /// The deployment is defined at this place.
    pub root: Place,
    pub files: HashSet<FileId>,
    /// Kustomize builds these files.
    pub kustomized_files: HashSet<FileId>,
    /// The objects stand in the order in which they are included.
    pub objects: Vec<DeployedObject>,
    /// A rule may conclude that an object is missing only if there are no gaps.
    pub gaps: Vec<Gap>,
}

/// A place may be in any file of a deployment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub id: PlaceId,
}

pub struct DeployedObject {
    pub file: FileId,
    /// The name and the namespace are those that reach the cluster.
    pub facts: ObjectFacts,
}

/// A gap is a part of a deployment that could not be read.
pub struct Gap {
    pub place: Place,
    pub cause: GapCause,
}

pub enum GapCause {
    /// A summary gives this reason.
    Unread(String),
    /// A kustomization includes itself through these includes, the last of which is the gap's place.
    Cycle(Vec<Place>),
    TooLarge,
}

impl DeployedObject {
    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), id: self.facts.place }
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
