//! Reads the literal values of a KCL program. No grammar is published for Rust, and nothing here is evaluated.

mod collections;
mod merge;
mod names;
mod read;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

pub use read::{KclValues, read};
pub use write::Kcl;
