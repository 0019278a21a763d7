//! Programs in TypeScript, Python, Go, C# and Java.

mod insert;
mod map_types;
mod reader;
mod resources;
pub mod sdk;
pub mod sdks;
#[cfg(test)]
mod tests;

pub use reader::ProgramReader;
