//! A language server and checker for infrastructure code.
//!
//! The command line is the interface. `docs/architecture.md` describes the layers below it.

mod analysis;
mod catalog;
mod cli;
mod cluster;
mod engine;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod ide;
mod limits;
mod listing;
mod live;
mod log;
mod lsp;
mod model;
mod project;
mod rules;
mod source;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod tools;
mod workspace;

pub use cli::run;
#[doc(hidden)]
pub use tools::parsing_alone::parse_alone;
