//! Reads a CEL expression as the paths that it follows and the literals that it compares them with.

mod dialect;
mod mistakes;
mod paths;

use cel::common::ast::{Expr, operators};
use cel::parser::Parser;

pub use self::dialect::Dialect;
use super::{CelWait, Expression, UNKNOWN_TEXT, Verdict};

/// No wait is longer than this, and the parser is slow on a longer text.
const LONGEST: usize = 4096;

pub fn verdict(text: &str, dialect: Dialect) -> Verdict {
    // The parser counts characters where spans count bytes. Flux and Kustomize fill in `${…}` and `$(…)`.
    let is_filled_in =
        text.contains(UNKNOWN_TEXT) || ["${", "$(", "{{"].iter().any(|mark| text.contains(mark));
    if text.trim().is_empty() || text.len() > LONGEST || !text.is_ascii() || is_filled_in {
        return Verdict::Uncertain;
    }
    let parser = Parser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
    let (tree, places) = match parser.parse_with_source_info(text) {
        Ok(parsed) => parsed,
        Err(found) => {
            return mistakes::in_syntax(text, &found.errors).map_or(Verdict::Uncertain, Verdict::Rejected);
        }
    };
    let (test, strays) = paths::follow(&tree, &places, dialect);
    let is_bare_field = !dialect.variables.is_empty()
        && match &tree.expr {
            Expr::Select(select) => !select.test,
            Expr::Call(call) => call.func_name == operators::INDEX,
            _ => false,
        }
        && paths::is_plain_path(&tree);
    match mistakes::in_variables(text, &strays, dialect) {
        Some(error) if dialect.variables.is_empty() => Verdict::Misread(error),
        Some(error) => Verdict::Rejected(error),
        None => Verdict::Sound(Expression::Cel(CelWait { test, is_bare_field })),
    }
}

/// Spells the step of a path that selects the field `name`.
pub fn member(name: &str) -> String {
    let is_identifier = !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_identifier { format!(".{name}") } else { format!("['{name}']") }
}
