//! Parses and evaluates RFC 9535 JSONPath, with the position of every step and of every mistake.

mod filter;
mod parse;
mod query;
mod select;
#[cfg(test)]
mod tests;

pub use parse::{PathError, member, parse, string_literal};
pub use query::{FilterOperator, Operand, Query, Segment, Selector, Test};
