//! Programs. They are never run.
//!
//! Each language lowers its syntax tree to the same small [`Expr`]. Names are then resolved, in the file and in those
//! that it imports, and constants evaluated by code that knows no language.

mod access;
mod bindings;
mod cursor;
mod declarations;
mod evaluate;
mod expr;
mod grammar;
mod guards;
mod idioms;
mod imports;
pub mod languages;
mod lower;
mod modules;
mod parse;
mod project_files;
mod reached;
mod resolve;
mod strings;
mod write;

pub use access::Access;
pub use bindings::{Bindings, Import, NameUses, PlacedExpr, Put, Role, Site};
pub use evaluate::ProgramEvaluator;
pub use expr::{
    Expr, ExprKind, Function, MapItem, MapLiteral, MapStyle, ModulePath, Parameter, Placeholders,
};
pub use grammar::{Exposure, Grammar, Scoping};
pub use guards::Guards;
pub use idioms::Idioms;
pub use modules::{ModuleReader, Modules};
pub use parse::{Constant, EarlierVersion, FixLimits, Program};
pub use project_files::{ProjectLayout, files_in_language_of};
pub use reached::words_reached_from;
pub use resolve::{ExprInFile, Unit};
