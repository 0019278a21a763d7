//! Programs in TypeScript, Python, Go, C# and Java.

mod insert;
mod map_types;
mod reader;
mod resources;
mod sdk;
mod sdks;
#[cfg(test)]
mod tests;

pub use reader::ProgramReader;
