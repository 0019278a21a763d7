//! Lists where a file uses each name, which tells which code a fix of a shared value would reach.

use std::collections::{HashMap, HashSet};

use super::{Bindings, Referent};
use crate::syntax::program::ExprKind;
use crate::text::{Span, word_at};

pub struct NameUses {
    places: HashMap<String, Vec<Span>>,
    /// The names that may be used in other places too, such as under an alias.
    hidden: HashSet<String>,
}

impl NameUses {
    /// Marks each name that is quoted as in `a["name"]` or `getattr(a, "name")` as having uses that cannot be seen.
    pub fn with_quoted(mut self, source: &str) -> Self {
        for (at, quote) in source.match_indices(['"', '\'']) {
            let name = word_at(source, at + 1);
            if source[at + 1 + name.len()..]
                .strip_prefix(quote)
                .is_some_and(|rest| rest.starts_with([']', ')']))
            {
                self.hidden.insert(name.to_owned());
            }
        }
        self
    }

    /// Returns the uses of `name` as a name or as a member. Returns `None` if some uses may not be seen.
    pub fn of(&self, name: &str) -> Option<&[Span]> {
        (!self.hidden.contains(name)).then(|| self.places.get(name).map_or(&[][..], Vec::as_slice))
    }
}

impl Bindings<'_> {
    pub fn uses(&self, source: &str) -> NameUses {
        let mut uses = NameUses { places: HashMap::new(), hidden: HashSet::new() };
        let imported = self.bindings.iter().filter_map(|binding| Some((binding.name, binding.value?)));
        let exported = self.exports.iter().filter_map(|(alias, value)| Some((*alias, (*value)?)));
        for (alias, value) in imported.chain(exported) {
            if let ExprKind::Module(path) = &value.expr.kind {
                uses.hidden.extend(path.members.last().filter(|name| *name != alias).cloned());
            }
        }
        for (&offset, referent) in &self.referents {
            let name = word_at(source, offset);
            let is_export =
                self.exports.get(name).copied().flatten().is_some_and(|value| value.span().start == offset);
            let is_declaration = matches!(*referent, Referent::Binding(index, _) if self.bindings[index].declaration.touches(offset));
            if !is_export && !is_declaration {
                uses.places.entry(name.to_owned()).or_default().push(Span::of(name).shifted(offset));
            }
        }
        for &(_, member) in &self.member_reads {
            uses.places.entry(source[member].to_owned()).or_default().push(member);
        }
        uses
    }
}
