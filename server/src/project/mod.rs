//! This layer stands above a document. It holds the summary of each file, and the deployments that the summaries form.
//!
//! This layer reads no file. The tools write the summaries, and the engine hands them to [`form_deployments`].

mod changes;
mod deployers;
mod deployment;
mod forming;
mod item_key;
mod joining;
mod lineage;
mod links;
mod name;
mod object;
mod order;
mod overlay;
mod place;
mod prerequisites;
mod relations;
mod renaming;
mod staging;
mod summary;

pub use changes::{Change, FileChanges, NewIdentity, changes};
pub use deployers::Deployers;
pub use deployment::{DeployedObject, Deployment, FileUse, FluxObjects, Gap, GapCause};
pub use forming::{Summaries, form_deployments, form_loose_files};
pub use item_key::ItemKey;
pub use joining::join_flux_roots;
pub use lineage::{Lineage, ResourceLink};
pub use links::{
    CreateWait, Data, Label, Labels, Links, Need, Prerequisite, Readiness, Role, Word, Workload,
};
pub use name::Name;
pub use object::ObjectFacts;
pub use order::{Cause, Dependency, Order, Pitfall, Step};
pub use overlay::{ImageEdit, Overlay};
pub use place::{Place, PlaceId};
pub use prerequisites::Prerequisites;
pub use relations::{Relations, is_in_every_namespace};
pub use renaming::Renaming;
pub use staging::{Guard, Phase, Stage, StagedNeed, Staging, WrittenName};
pub use summary::{
    Applier, Concealment, Contents, DeploymentKind, Group, Include, IncludeTarget, Summary, Syncer,
};
