//! Programs. They are never run.
//!
//! Each language lowers its syntax tree to the same small [`Expr`]. Names are then resolved and constants evaluated
//! by code that knows no language.

mod bindings;
mod cursor;
mod declarations;
mod evaluate;
mod expr;
mod grammar;
mod idioms;
pub mod languages;
mod lower;
mod parse;
mod strings;
mod write;

pub use bindings::{Bindings, Import, Placed, Put, Site};
pub use evaluate::ProgramEvaluator;
pub use expr::{Expr, ExprKind, MapItem, MapStyle};
pub use grammar::{Exposure, Grammar};
pub use idioms::Idioms;
pub use parse::{Earlier, Program, Reuse};
