//! Combines entries as KCL does: `=` replaces a value, while `:` and a dotted key merge into it.

use std::collections::HashSet;

use crate::model::{Entry, Map, Node, Presence, Value};
use crate::syntax::values;
use crate::text::Span;

/// An entry is merged only with one of this many before it, so that a huge map takes no longer than its size.
const MOST_COMPARED: usize = 256;

#[derive(Default)]
pub struct Merger {
    /// The entries with these keys merge.
    pub merging: HashSet<Span>,
    /// The maps at these spans have become parts of others.
    pub absorbed: HashSet<Span>,
}

impl Merger {
    pub fn add(&mut self, map: &mut Map, entry: Entry) {
        if !self.merging.contains(&entry.key.span) {
            return values::add(map, entry);
        }
        let sees_all = !map.open && map.entries.len() <= MOST_COMPARED;
        match map.entries.iter_mut().rev().take(MOST_COMPARED).find(|earlier| *earlier.key == *entry.key) {
            Some(earlier)
                if earlier.is_certain() && earlier.value.as_map().and(entry.value.as_map()).is_some() =>
            {
                if let Value::Map(merged) = &mut earlier.value.value {
                    self.add_all(std::rc::Rc::make_mut(merged), &entry.value, entry.presence);
                }
            }
            None if sees_all => map.entries.push(entry),
            _ => values::add(map, Entry { value: self.over_unseen(&entry.value), ..entry }),
        }
    }

    /// Adds the entries of `other`, as `|` does.
    pub fn add_all(&mut self, map: &mut Map, other: &Node, presence: Presence) {
        self.absorbed.insert(other.span);
        if other.as_map().is_none_or(|other| other.open) {
            values::open(map);
        }
        for entry in other.entries() {
            let presence = if presence == Presence::Certain { entry.presence } else { presence };
            self.add(map, Entry { presence, ..entry.clone() });
        }
    }

    /// Returns what is known of `node` once it is merged into a value that cannot be seen.
    pub fn over_unseen(&self, node: &Node) -> Node {
        let merged = |entry: &Entry| {
            if self.merging.contains(&entry.key.span) {
                Entry { value: self.over_unseen(&entry.value), ..entry.clone() }
            } else {
                entry.clone()
            }
        };
        match &node.value {
            Value::Map(map) => {
                Node::map(node.span, Map { entries: map.entries.iter().map(merged).collect(), open: true })
            }
            _ => values::after_hidden_changes(node),
        }
    }
}
