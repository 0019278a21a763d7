//! The command line and the server share this engine. It finds files, checks them on a pool, and can be cancelled.
//!
//! A run reads each input, relates the summaries to form deployments, and lets the rules judge those.

mod background;
mod check;
mod compare;
mod edited;
mod exclusions;
mod inputs;
mod load;
mod loaded;
pub mod migrations;
pub mod only_new;
mod pairing;
mod pool;
mod project;
mod record;
mod relate;
mod schedules;
mod search_area;
mod state;
#[cfg(test)]
mod tests;
mod watched_folders;

pub use background::Background;
pub use check::RunResult;
pub use edited::{Edited, EditedFile};
pub use exclusions::Exclusions;
pub use inputs::{Input, Inputs, Names};
pub use loaded::{Loaded, LoadedText};
pub use pool::{Cancelled, RunControl, RunProgress};
pub use project::{MistakeKey, Project};
pub use schedules::Schedules;
pub use state::Engine;
pub use watched_folders::KnownResults;
