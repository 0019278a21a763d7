//! This layer stands above a document. It holds the summary of each file, and the deployments that the summaries form.
//!
//! This layer reads no file. The tools write the summaries, and the engine hands them to [`form_deployments`].

mod deployers;
mod deployment;
mod forming;
mod object;
mod renaming;
mod summary;

pub use deployers::Deployers;
pub use deployment::{DeployedObject, Deployment, Gap, GapCause, Place};
pub use forming::{Summaries, form_deployments};
pub use object::{Name, ObjectFacts, PlaceId};
pub use renaming::Renaming;
pub use summary::{Contents, DeploymentKind, Group, Include, IncludeTarget, Summary};
