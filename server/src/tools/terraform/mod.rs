//! Terraform and OpenTofu. A file is evaluated with the locals and variables of its whole module.

mod evaluate;
mod module;
mod reader;
mod resources;
#[cfg(test)]
mod tests;
mod uses;

pub use reader::ModuleReader;
