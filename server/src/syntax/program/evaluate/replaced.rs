//! Finds the declarations whose value other code may replace, though their own file shows no assignment.

use std::collections::HashSet;
use std::path::Path;

use super::ProgramEvaluator;
use crate::source::{FileQuery, Sources};
use crate::syntax::program::bindings::{Binding, ImportChanges, Role};
use crate::syntax::program::resolve::Unit;
use crate::syntax::program::{Exposure, PlacedExpr};
use crate::text::{has_word, line_start, words};

/// The words that make a class abstract.
const ABSTRACT: [&str; 3] = ["abstract", "ABC", "abstractmethod"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideChange {
    /// The value's entries may be added to, changed or removed.
    Mutated,
    /// The name is assigned to, written into, or overridden in a subclass.
    Written,
}

impl ProgramEvaluator<'_> {
    /// Returns what the project does to a declaration, outside the file that has it and the file that is being checked.
    pub(super) fn change_by_other_files(&self, unit: Unit, binding: &Binding) -> Option<OutsideChange> {
        let is_private = |value: PlacedExpr| {
            unit.is_own() && self.program.exposure_of(binding.name, value.span()) == Exposure::Private
        };
        if binding.function.is_some() || binding.is_local || binding.value.is_none_or(is_private) {
            return None;
        }
        let (name, reader) = (binding.name, self.modules.reader);
        let changes = |sources: &Sources, path: &Path| {
            sources.derived(path, |sources| {
                let module = reader.read(sources, path);
                module.map_or_else(ImportChanges::default, |module| {
                    module.names().import_changes(module.source())
                })
            })
        };
        if self.any_third_file(unit, &[name], "writes it", |sources, path| {
            changes(sources, path).written.contains(name)
        }) || self.is_overridden_in_another_file(unit, binding)
        {
            return Some(OutsideChange::Written);
        }
        self.any_third_file(unit, &[name], "mutates it", |sources, path| {
            changes(sources, path).mutated.contains(name)
        })
        .then_some(OutsideChange::Mutated)
    }

    fn is_overridden_in_another_file(&self, unit: Unit, member: &Binding) -> bool {
        let (name, reader) = (member.name, self.modules.reader);
        let with_member = |sources: &Sources, path: &Path| {
            reader.read(sources, path).filter(|other| other.names().member_values.contains_key(name))
        };
        let is_overridden_below = |class: &str| {
            self.any_third_file(unit, &[name, class], "overrides it", |sources, path| {
                with_member(sources, path)
                    .is_some_and(|other| headings(other.source()).any(|heading| has_word(heading, class)))
            })
        };
        member.is_member
            && is_inheritable(unit, member)
            && self.any_third_file(unit, &[name], "has the member", |sources, path| {
                with_member(sources, path).is_some()
            })
            && class_names(unit).any(is_overridden_below)
    }

    /// Tells whether a file of the project other than `unit` and the checked file has all `words` and passes `test`.
    fn any_third_file(
        &self,
        unit: Unit,
        words: &[&str],
        test_id: &str,
        test: impl Fn(&Sources, &Path) -> bool,
    ) -> bool {
        let query = FileQuery { names: words, test_id, except: &[unit.path, self.own.path] };
        self.modules.any_project_file(self.modules.reader.layout.words, &query, test)
    }

    /// Tells whether a variable may be set through a pointer, or by another file of its package.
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
        others.filter_map(|file| self.modules.reader.read(&self.modules.sources, file)).any(|other| {
            other.names().assigned_outside.contains(binding.name) || other.source().contains(&pointer)
        })
    }
}

/// Tells whether a subclass in the same file overrides a member, or the member's class invites subclasses to.
pub fn may_be_overridden(unit: Unit, index: usize) -> bool {
    let binding = unit.binding(index);
    if !binding.is_member || !is_inheritable(unit, binding) {
        return false;
    }
    let line = first_line(unit, binding);
    let has_abstract_class = || ABSTRACT.iter().any(|word| has_word(unit.source, word));
    let values = unit.names.member_values.get(binding.name).copied().unwrap_or_default();
    let is_declared_again = values > usize::from(binding.value.is_some());
    ["protected", "virtual"].iter().any(|word| has_word(line, word))
        || *unit.names.has_abstract_class.get_or_init(has_abstract_class)
        || (is_declared_again && *unit.names.extends_own_class.get_or_init(|| names_own_class_as_base(unit)))
}

fn first_line<'a>(unit: Unit<'a>, binding: &Binding) -> &'a str {
    unit.source[line_start(unit.source, binding.declaration.start)..].lines().next().unwrap_or_default()
}

fn is_inheritable(unit: Unit, member: &Binding) -> bool {
    !["private", "static", "const", "final"].iter().any(|word| has_word(first_line(unit, member), word))
}

fn class_names(unit: Unit<'_>) -> impl Iterator<Item = &str> {
    unit.names.bindings.iter().filter(|class| matches!(class.role, Role::Class(_))).map(|class| class.name)
}

fn headings(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| has_word(line, "class"))
}

/// Tells whether the heading of a class names another class of the same file.
fn names_own_class_as_base(unit: Unit) -> bool {
    let names: HashSet<_> = class_names(unit).collect();
    headings(unit.source)
        .any(|heading| words(heading).filter(|word| names.contains(word)).collect::<HashSet<_>>().len() > 1)
}
