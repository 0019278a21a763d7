//! Combining values as programs do: joining strings, and merging maps.

use crate::model::{Entry, Map, Node, Str, Value};
use crate::text::{Decoded, Span, json_strings};

/// A string made of others, each of which keeps its place in the source.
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

/// A list of strings as the JSON that the call at `span` makes of it.
pub fn json_array(list: &Node, span: Span) -> Option<Str> {
    let Value::List(items) = &list.value else { return None };
    let mut joined = Concatenation::starting_at(span.start);
    joined.decoded.push("[", Span::at(span.start));
    for (index, item) in items.iter().enumerate() {
        let item = item.as_str()?;
        joined.decoded.push(if index == 0 { "\"" } else { ", \"" }, Span::at(item.span.start));
        joined.push_part(item, Span::of(item), json_strings::escape);
        joined.decoded.push("\"", Span::at(item.span.end));
    }
    joined.decoded.push("]", Span::at(span.end));
    Some(Str::decoded(joined.decoded, span))
}

/// Adds an entry that overrides any earlier one with its key, or may do so.
pub fn add(map: &mut Map, entry: Entry) {
    // In a huge table, both stay; a lookup finds the later one anyway.
    const MOST_COMPARED: usize = 256;
    if entry.certain && map.entries.len() <= MOST_COMPARED {
        map.entries.retain(|earlier| *earlier.key != *entry.key);
    }
    map.entries.push(entry);
}

/// Entries that cannot be seen follow, and may override any so far.
pub fn open(map: &mut Map) {
    map.open = true;
    for entry in &mut map.entries {
        entry.certain = false;
    }
}

pub fn spread(map: &mut Map, other: &Node) {
    let is_certain = other.alternatives().len() == 1;
    for other in other.alternatives() {
        if other.as_map().is_none_or(|other| other.open)
            && !matches!(other.value, Value::Null | Value::Bool(_))
        {
            open(map);
        }
        for entry in other.entries() {
            add(map, Entry { certain: entry.certain && is_certain, ..entry.clone() });
        }
    }
}

/// `node`, after code that may have changed anything in it.
pub fn loosened(node: &Node) -> Node {
    let value = match &node.value {
        Value::Map(map) => {
            let entries = map.entries.iter().map(|entry| Entry {
                value: loosened(&entry.value),
                certain: false,
                ..entry.clone()
            });
            return Node::map(node.span, Map { entries: entries.collect(), open: true });
        }
        Value::List(items) => {
            Value::List(items.iter().map(loosened).chain([Node::new(node.span, Value::Unknown)]).collect())
        }
        Value::Either(arms) => Value::Either(arms.iter().map(loosened).collect()),
        other => other.clone(),
    };
    Node::new(node.span, value)
}
