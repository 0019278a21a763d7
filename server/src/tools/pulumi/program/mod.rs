//! Reads Pulumi programs in TypeScript, Python, Go, C# and Java.

mod generated;
mod insert;
mod instances;
mod map_types;
mod other_files;
mod reader;
mod resources;
pub mod sdk;
pub mod sdks;
mod surroundings;
#[cfg(test)]
mod tests;
mod transform_trust;
mod transforms;
mod unclaimed;
mod users;

pub use reader::ProgramReader;
