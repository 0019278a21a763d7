//! Finds what a file does to the names that it takes from other files.

use std::collections::HashSet;

use super::{Bindings, PlacedExpr, Referent};
use crate::syntax::program::ExprKind;
use crate::text::word_at;

/// Each set holds every name on the way to what is changed, such as `c` and `WAIT` for `c.WAIT[key] = value`.
#[derive(Default)]
pub struct ImportChanges {
    /// The names that the file assigns to, or writes into.
    pub written: HashSet<String>,
    /// The names that the file hands to code that may change their contents.
    pub mutated: HashSet<String>,
}

impl<'a> Bindings<'a> {
    pub fn import_changes(&'a self, source: &'a str) -> ImportChanges {
        let mut changes = ImportChanges::default();
        let names_in = |at| self.import_path(source, at).into_iter().flat_map(|path| path.parts);
        for site in &self.sites {
            if let ExprKind::Assign(target, _) | ExprKind::Default(target, _) | ExprKind::Extend(target, _) =
                &site.placed.expr.kind
            {
                changes.written.extend(names_in(without_indexes(site.placed.with(target))));
            }
        }
        for binding in self.bindings.iter().filter(|binding| binding.may_be_mutated) {
            changes.mutated.extend(binding.only_value().and_then(|value| names_in(value).last()));
        }
        for &(object, name) in &self.member_reads {
            if self.mutated_outside.contains(&source[name]) && self.import_path(source, object).is_some() {
                changes.mutated.insert(source[name].to_owned());
            }
        }
        let undeclared =
            self.referents.iter().filter(|(_, referent)| matches!(referent, Referent::Undeclared));
        for name in undeclared.map(|(&offset, _)| word_at(source, offset)) {
            changes.written.extend(self.assigned_outside.contains(name).then(|| name.to_owned()));
            changes.mutated.extend(self.mutated_outside.contains(name).then(|| name.to_owned()));
        }
        changes
    }
}

fn without_indexes(target: PlacedExpr<'_>) -> PlacedExpr<'_> {
    match &target.expr.kind {
        ExprKind::Index(object, _) => without_indexes(target.with(object)),
        _ => target,
    }
}
