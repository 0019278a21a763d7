//! The classes that crd2pulumi generates. Each is in a module for its group's first label, and one for its version.

use crate::analysis::{GeneratedClass, WorkspaceIndex};
use crate::tools::pulumi::token::Token;

/// Its packages have the same shape, and some of their classes a `metadata`.
const OTHER_PROVIDER: &str = "googlenative";

/// A name in a program that has the shape of a generated class.
pub struct Candidate {
    wanted: GeneratedClass,
    version: String,
    class: String,
}

impl Candidate {
    /// Asking may start a search of the workspace.
    pub fn token(&self, index: &dyn WorkspaceIndex) -> Option<Token> {
        Some(Token::generated(index.group_of(&self.wanted)?, &self.version, &self.class))
    }
}

/// `path` is the class's, or in Go its constructor's.
pub fn candidate(path: &[String]) -> Option<Candidate> {
    let (name, modules) = path.split_last()?;
    let class =
        if path[0].contains('.') && !path[0].starts_with('.') { name.strip_prefix("New")? } else { name };
    // A deep import may name the class's own file.
    let modules = modules
        .split_last()
        .filter(|(last, _)| last.eq_ignore_ascii_case(class))
        .map_or(modules, |(_, outer)| outer);
    let [outer @ .., module, version] = modules else { return None };
    if class.ends_with("Args")
        || outer.iter().any(|part| GeneratedClass::plain(part).ends_with(OTHER_PROVIDER))
    {
        return None;
    }
    let wanted = GeneratedClass::new(module, version, class.strip_suffix("Patch").unwrap_or(class))?;
    Some(Candidate { wanted, version: version.clone(), class: class.to_owned() })
}
