//! Declarations whose value other code may replace, with no assignment that the file itself shows.

use std::collections::HashSet;

use super::ProgramEvaluator;
use crate::syntax::program::bindings::Role;
use crate::syntax::program::resolve::Unit;
use crate::text::{has_word, line_start, words};

/// The words that make a class abstract.
pub const ABSTRACT: [&str; 3] = ["abstract", "ABC", "abstractmethod"];

impl ProgramEvaluator<'_> {
    /// For a string: through a pointer, or by another file of its package.
    pub(super) fn may_be_reassigned(&self, unit: Unit, index: usize) -> bool {
        let binding = unit.binding(index);
        if !self.program.grammar.scoping().shares_variables {
            return false;
        }
        if binding.is_pointed_at {
            return true;
        }
        if binding.function.is_some() {
            return false;
        }
        let pointer = format!("&{}", binding.name);
        let files = self.modules.files_declaring(unit.path, unit.source, &[], binding.name);
        let others = files.iter().filter(|file| *file != unit.path && *file != self.own.path);
        others.filter_map(|file| self.modules.read(file)).any(|other| {
            other.names().assigned_outside.contains(binding.name) || other.source().contains(&pointer)
        })
    }
}

/// For a member that is reached through its own object: a subclass has one of that name, or is invited to.
pub fn may_be_overridden(unit: Unit, index: usize) -> bool {
    let binding = unit.binding(index);
    if !binding.is_member {
        return false;
    }
    let start = binding.declaration.start;
    let line = unit.source[line_start(unit.source, start)..].lines().next().unwrap_or_default();
    if ["private", "static", "const", "final"].iter().any(|word| has_word(line, word)) {
        return false;
    }
    let has_abstract_class = || ABSTRACT.iter().any(|word| has_word(unit.source, word));
    let values = unit.names.member_values.get(binding.name).copied().unwrap_or_default();
    let is_declared_again = values > usize::from(binding.value.is_some());
    ["protected", "virtual"].iter().any(|word| has_word(line, word))
        || *unit.names.has_abstract_class.get_or_init(has_abstract_class)
        || (is_declared_again && *unit.names.extends_own_class.get_or_init(|| names_own_class_as_base(unit)))
}

/// Whether the heading of one class in the file names another.
fn names_own_class_as_base(unit: Unit) -> bool {
    let classes = unit.names.bindings.iter().filter(|class| matches!(class.role, Role::Class(_)));
    let names: HashSet<_> = classes.map(|class| class.name).collect();
    let mut headings = unit.source.lines().filter(|line| has_word(line, "class"));
    headings
        .any(|heading| words(heading).filter(|word| names.contains(word)).collect::<HashSet<_>>().len() > 1)
}
