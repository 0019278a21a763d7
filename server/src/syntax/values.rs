//! Combines values as programs do, by joining strings and merging maps.

use crate::model::{Entry, Map, Node, Presence, Str, Value};
use crate::text::{Decoded, Span, json_strings};

/// A `Concatenation` builds a string from other strings, each of which keeps its place in the source.
pub struct Concatenation {
    pub decoded: Decoded,
}

impl Concatenation {
    pub fn starting_at(start: usize) -> Self {
        Self { decoded: Decoded::starting_at(start) }
    }

    pub fn push(&mut self, text: &Str) {
        self.push_part(text, Span::of(text), str::to_owned);
    }

    /// Adds `part` of `text`, each character as `spell` writes it.
    pub fn push_part(&mut self, text: &Str, part: Span, spell: fn(&str) -> String) {
        for (at, c) in text[part].char_indices() {
            let character = Span::new(at, at + c.len_utf8()).shifted(part.start);
            self.decoded.push(&spell(&text[character]), text.offsets.to_source(character));
        }
    }
}

/// Returns a list of strings as the JSON that the call at `span` makes of it.
pub fn json_array(list: &Node, span: Span) -> Option<Str> {
    let Value::List(items) = &list.value else { return None };
    let mut joined = Concatenation::starting_at(span.start);
    joined.decoded.push("[", span.at_start());
    for (index, item) in items.iter().enumerate() {
        let item = item.as_str()?;
        joined.decoded.push(if index == 0 { "\"" } else { ", \"" }, item.span.at_start());
        joined.push_part(item, Span::of(item), json_strings::escape);
        joined.decoded.push("\"", item.span.at_end());
    }
    joined.decoded.push("]", span.at_end());
    Some(Str::decoded(joined.decoded, span))
}

/// Adds an entry to `map`. A certain entry replaces any earlier entry with its key.
pub fn add(map: &mut Map, entry: Entry) {
    // A huge map keeps both entries, to save time. A lookup finds the later entry anyway.
    const MOST_COMPARED: usize = 256;
    if entry.is_certain() && map.entries.len() <= MOST_COMPARED {
        map.entries.retain(|earlier| *earlier.key != *entry.key);
    }
    map.entries.push(entry);
}

/// Marks `map` as followed by entries that cannot be seen, which may override any entry so far.
pub fn open(map: &mut Map) {
    map.open = true;
    for entry in &mut map.entries {
        entry.presence = overridable(entry.presence);
    }
}

/// Adds the entries of `other` to `map`, as `{...map, ...other}` does.
pub fn spread(map: &mut Map, other: &Node) {
    let is_certain = other.alternatives().len() == 1;
    for other in other.alternatives() {
        if other.as_map().is_none_or(|other| other.open)
            && !matches!(other.value, Value::Null | Value::Bool(_))
        {
            open(map);
        }
        for entry in other.entries() {
            let presence = if is_certain { entry.presence } else { Presence::Conditional };
            add(map, Entry { presence, ..entry.clone() });
        }
    }
}

/// Returns `node` as it is known after code that may have changed anything in it.
pub fn after_hidden_changes(node: &Node) -> Node {
    let value = match &node.value {
        Value::Map(map) => {
            let entries = map.entries.iter().map(|entry| Entry {
                value: after_hidden_changes(&entry.value),
                presence: overridable(entry.presence),
                ..entry.clone()
            });
            return Node::map(node.span, Map { entries: entries.collect(), open: true });
        }
        Value::List(items) => Value::List(
            items.iter().map(after_hidden_changes).chain([Node::new(node.span, Value::Unknown)]).collect(),
        ),
        Value::Either(arms) => Value::Either(arms.iter().map(after_hidden_changes).collect()),
        other => other.clone(),
    };
    Node::new(node.span, value)
}

fn overridable(presence: Presence) -> Presence {
    if presence == Presence::Certain { Presence::UnlessOverridden } else { presence }
}

/// Returns a map in which all that `extended` adds to `before` is conditional. Returns `None` if `extended` is no map.
pub fn perhaps_extended(before: &Node, extended: &Node) -> Option<Node> {
    let mut map = Map::default();
    spread(&mut map, before);
    if extended.as_map()?.open {
        open(&mut map);
    }
    for entry in extended.entries() {
        if !before.entries().iter().any(|old| old.span == entry.span) {
            add(&mut map, Entry { presence: Presence::Conditional, ..entry.clone() });
        }
    }
    Some(Node::map(extended.span, map))
}

/// Returns the map `node` as it would be if no hidden code changed it.
pub fn without_hidden_changes(node: &Node) -> Node {
    let mut map = Map::default();
    if node.as_map().is_none() {
        spread(&mut map, node);
    }
    for entry in node.entries() {
        let presence =
            if entry.presence == Presence::Conditional { entry.presence } else { Presence::Certain };
        let value = if entry.value.as_map().is_some() {
            without_hidden_changes(&entry.value)
        } else {
            entry.value.clone()
        };
        add(&mut map, Entry { presence, value, ..entry.clone() });
    }
    Node::map(node.span, Map { open: false, ..map })
}
