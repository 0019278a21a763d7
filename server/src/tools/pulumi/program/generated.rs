//! Recognises the classes that crd2pulumi generates. Their path has a module for the first label of the group, and then
//! a module for the version.

use crate::analysis::{GeneratedClass, WorkspaceIndex};
use crate::tools::pulumi::token::Token;

/// This provider's packages have the same shape, and some of their classes have a `metadata`.
const OTHER_PROVIDER: &str = "googlenative";

/// A name in a program that has the shape of a generated class.
pub struct PossibleClass {
    wanted: GeneratedClass,
    version: String,
    class: String,
}

impl PossibleClass {
    /// Returns the type that the class declares. This may start a search of the workspace.
    pub fn token(&self, index: &dyn WorkspaceIndex) -> Option<Token> {
        Some(Token::generated(index.group_of(&self.wanted)?, &self.version, &self.class))
    }
}

/// Reads the path of a class, or in Go of its constructor, as that of a generated class.
pub fn candidate(path: &[String]) -> Option<PossibleClass> {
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
    Some(PossibleClass { wanted, version: version.clone(), class: class.to_owned() })
}
