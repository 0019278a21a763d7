//! Reads a CEL expression as the paths that it follows and the literals that it compares them with.

mod mistakes;
mod paths;

use cel::common::ast::{Expr, operators};
use cel::parser::Parser;

use super::{CelWait, Expression, UNKNOWN_TEXT, Verdict};

/// No wait is longer than this, and the parser is slow on a longer text.
const LONGEST: usize = 4096;

/// A dialect says how one setting of a tool reads CEL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// Each of these variables is the object. If there are none, the object's own fields are the variables, and the
    /// tool checks no types before it runs the expression.
    pub variables: &'static [&'static str],
    /// The wait passes only once the expression is true, which is not so for one that tells of a failure.
    pub must_hold: bool,
}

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

impl Dialect {
    /// Returns the text that comes before the name of one of the object's own fields.
    pub fn prefix(self) -> String {
        self.variables.first().map(|variable| format!("{variable}.")).unwrap_or_default()
    }

    /// Returns an expression that holds while `condition` is true.
    pub fn condition(self, condition: &str) -> String {
        format!("{}status.conditions.exists(c, c.type == '{condition}' && c.status == 'True')", self.prefix())
    }

    /// Returns an expression that holds once a Deployment is rolled out. `Available` alone stays true while new pods
    /// crash, but the reason `NewReplicaSetAvailable` is set only when the newest generation is ready.
    pub fn rolled_out(self) -> String {
        let object = self.prefix();
        format!(
            "{object}status.observedGeneration == {object}metadata.generation \
             && {object}status.conditions.exists(c, c.reason == 'NewReplicaSetAvailable') && {}",
            self.condition("Available")
        )
    }
}
