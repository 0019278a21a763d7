//! Pulumi: its programs, and what pulumi-kubernetes waits for.

mod declared;
mod program;
pub mod project;
mod token;
mod yaml_program;
mod yaml_reader;

pub use program::ProgramReader;
pub use yaml_reader::PulumiYamlReader;
