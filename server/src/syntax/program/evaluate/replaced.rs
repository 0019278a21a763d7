//! Declarations whose value other code may replace, with no assignment that the file itself shows.

use super::ProgramEvaluator;
use crate::syntax::program::bindings::Role;
use crate::syntax::program::resolve::Unit;
use crate::text::{has_word, line_start};

impl ProgramEvaluator<'_> {
    /// For a string: through a pointer, or by another file of its package.
    pub(super) fn may_be_reassigned(&self, unit: Unit, index: usize) -> bool {
        let binding = unit.binding(index);
        if !self.program.grammar.scoping().shares_variables {
            return false;
        }
        let pointer = format!("&{}", binding.name);
        if unit.source.contains(&pointer) {
            return true;
        }
        if binding.function.is_some() {
            return false;
        }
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
    let classes = unit.names.bindings.iter().filter(|class| matches!(class.role, Role::Class(_)));
    let members: Vec<_> = classes.filter_map(|class| unit.names.members(class)?.get(binding.name)).collect();
    if !members.contains(&&index) {
        return false;
    }
    let declared_again = members.iter().any(|&&other| other != index && unit.binding(other).value.is_some());
    let start = binding.declaration.start;
    let line = unit.source[line_start(unit.source, start)..].lines().next().unwrap_or_default();
    let is_fixed = ["private", "static", "const", "final"].iter().any(|word| has_word(line, word));
    let is_invited = ["protected", "virtual"].iter().any(|word| has_word(line, word))
        || ["abstract", "ABC", "abstractmethod"].iter().any(|word| has_word(unit.source, word));
    !is_fixed && (is_invited || (declared_again && names_own_class_as_base(unit)))
}

/// Whether the heading of one class in the file names another.
fn names_own_class_as_base(unit: Unit) -> bool {
    let classes: Vec<_> =
        unit.names.bindings.iter().filter(|class| matches!(class.role, Role::Class(_))).collect();
    let mut headings = unit.source.lines().filter(|line| has_word(line, "class"));
    headings.any(|heading| classes.iter().filter(|class| has_word(heading, class.name)).count() > 1)
}
