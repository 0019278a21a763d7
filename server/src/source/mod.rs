//! This layer is the only way to reach a file: an open buffer, the disk or the git base. It knows no language.
//!
//! [`Sources`] notes what each computation read, so that a change invalidates only what depended on it.

mod background_memo;
mod dependencies;
pub mod disk;
mod file_id;
mod git;
mod interruption;
mod lock;
mod memo;
mod name_index;
mod parallel;
mod patterns;
pub mod rewrite;
mod sources;
mod walk;
mod worker;

pub use background_memo::{BackgroundMemo, SlowQuery};
pub use dependencies::Dependency;
pub use file_id::{FileEdit, FileId, FileSpan};
pub use git::{Base, Revision, remote_names, repository, repository_name, required_revision};
pub use lock::lock;
pub use memo::Memo;
pub use name_index::{FileQuery, IndexScope, NameIndex, NameScan, has_extension};
pub use parallel::on_every_core;
pub use patterns::Patterns;
pub use sources::{Sources, Stamp};
pub use walk::Walk;
pub use worker::{Deferred, Notice, Worker};
