use std::ops::Deref;
use std::rc::Rc;

use super::{Computed, Formula, Str, ValueId};
use crate::text::Span;

/// A value and its span. Cloning is cheap, so an alias or a constant shares its value with every use.
#[derive(Clone, Debug)]
pub struct Node {
    /// The span is empty for a node that is implied rather than written.
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// The value is computed or templated. No finding may depend on it.
    Unknown,
    /// The value is unknown, but the expression that computes it is known.
    Computed(Rc<Computed>),
    Null,
    Bool(bool),
    Number(Number),
    Str(Str),
    List(Rc<[Node]>),
    Map(Rc<Map>),
    /// The value is one of these alternatives, chosen when the program runs.
    Either(Rc<[Node]>),
}

/// A number as it is written. It dereferences to its value in decimal.
#[derive(Clone, Debug)]
pub struct Number {
    decimal: Rc<str>,
    pub written: Rc<str>,
}

impl Number {
    pub fn new(decimal: &str, written: &str) -> Self {
        Self { decimal: decimal.into(), written: written.into() }
    }

    pub fn decimal(text: &str) -> Self {
        Self::new(text, text)
    }
}

impl Deref for Number {
    type Target = str;

    fn deref(&self) -> &str {
        &self.decimal
    }
}

#[derive(Clone, Debug, Default)]
pub struct Map {
    pub entries: Vec<Entry>,
    /// The map may hold more entries than can be seen.
    pub open: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Str,
    pub value: Node,
    /// The span is empty for an entry that is implied rather than written.
    pub span: Span,
    pub presence: Presence,
}

/// Says whether an entry is there whenever its map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Certain,
    /// Code that cannot be seen runs after the entry is set, and may override it.
    UnlessOverridden,
    Conditional,
}

#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    Absent,
    Unknown,
    Found(&'a Entry),
}

impl Map {
    pub fn lookup(&self, key: &str) -> Lookup<'_> {
        match self.entries.iter().rfind(|entry| *entry.key == *key) {
            Some(entry) if entry.is_certain() => Lookup::Found(entry),
            None if !self.open => Lookup::Absent,
            _ => Lookup::Unknown,
        }
    }
}

impl Entry {
    pub fn is_certain(&self) -> bool {
        self.presence == Presence::Certain
    }

    pub fn implied(key: &str, value: Node) -> Self {
        let span = value.span.at_start();
        Self { key: Str::standing_at(key, span), value, span, presence: Presence::Certain }
    }
}

impl<'a> Lookup<'a> {
    pub fn entry(self) -> Option<&'a Entry> {
        match self {
            Self::Found(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn node(self) -> Option<&'a Node> {
        self.entry().map(|entry| &entry.value)
    }

    pub fn text(self) -> Option<&'a str> {
        self.node()?.text()
    }

    /// Tells whether the entry is certainly absent or null.
    pub fn is_unset(self) -> bool {
        matches!(self, Self::Absent) || self.node().is_some_and(Node::is_null)
    }
}

impl Node {
    pub fn new(span: Span, value: Value) -> Self {
        Self { span, value }
    }

    pub fn map(span: Span, map: Map) -> Self {
        Self::new(span, Value::Map(Rc::new(map)))
    }

    /// Makes a map that is not written anywhere, of which only `entry` is known.
    pub fn implied_around(entry: Entry) -> Self {
        Self::map(entry.span.at_start(), Map { entries: vec![entry], open: true })
    }

    /// Wraps this node in open maps that are not written anywhere, so that it stands at `path`.
    pub fn implied_at(self, path: &[&str]) -> Self {
        path.iter().rfold(self, |node, key| Self::implied_around(Entry::implied(key, node)))
    }

    pub fn as_str(&self) -> Option<&Str> {
        match &self.value {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.as_str().map(Deref::deref)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.value {
            Value::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_computed(&self) -> Option<&Computed> {
        match &self.value {
            Value::Computed(computed) => Some(computed),
            _ => None,
        }
    }

    /// Returns what is known of an unknown value. Every use of a choice between values makes the same choice.
    pub fn formula(&self) -> Formula {
        match &self.value {
            Value::Computed(computed) => computed.formula.clone(),
            Value::Either(_) => Formula::of(ValueId::of(self.span)),
            _ => Formula::default(),
        }
    }

    pub fn as_whole_number(&self) -> Option<i64> {
        if let Value::Number(number) = &self.value { number.parse().ok() } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.alternatives().iter().all(|node| matches!(node.value, Value::Null))
    }

    /// Tells whether null is one of the values that are written for this node.
    pub fn may_be_null(&self) -> bool {
        self.alternatives().iter().any(|node| matches!(node.value, Value::Null))
    }

    pub fn is_never_null(&self) -> bool {
        self.alternatives().iter().all(|node| match &node.value {
            Value::Unknown | Value::Null => false,
            Value::Computed(computed) => computed.is_never_null,
            _ => true,
        })
    }

    pub fn as_map(&self) -> Option<&Map> {
        match &self.value {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        self.as_map().map_or(&[], |map| &map.entries)
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Returns each value that this node may turn out to be.
    pub fn alternatives(&self) -> &[Node] {
        match &self.value {
            Value::Either(nodes) => nodes,
            _ => std::slice::from_ref(self),
        }
    }

    /// Tells whether any part of this value cannot be seen.
    pub fn has_unknown(&self) -> bool {
        match &self.value {
            Value::Unknown | Value::Computed(_) | Value::Either(_) => true,
            Value::List(items) => items.iter().any(Self::has_unknown),
            Value::Map(map) => map.open || map.entries.iter().any(|entry| entry.value.has_unknown()),
            _ => false,
        }
    }

    /// Counts this value and every value inside it.
    pub fn count(&self) -> usize {
        1 + match &self.value {
            Value::List(items) => items.iter().map(Self::count).sum::<usize>(),
            _ => self.entries().iter().map(|entry| entry.value.count()).sum(),
        }
    }

    /// Returns the value as text, or else the expression that computes it, without its formatting.
    pub fn spelling(&self) -> Option<String> {
        match &self.value {
            Value::Computed(computed) => Some(computed.spelling()),
            Value::Either(arms) => {
                Some(arms.iter().map(Self::spelling).collect::<Option<Vec<_>>>()?.join("|"))
            }
            _ => self.to_json().map(|json| json.to_string()),
        }
    }

    /// Converts the value to JSON. Returns `None` if any part of the value cannot be seen.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(decimal) => serde_json::Value::Number(decimal.parse().ok()?),
            Value::Str(text) => (**text).into(),
            Value::List(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Value::Map(map) if !map.open => map
                .entries
                .iter()
                .map(|entry| Some((&*entry.key, entry.value.to_json()?)))
                .collect::<Option<_>>()?,
            _ => return None,
        })
    }

    /// Returns what is certain about the entry at `path`.
    pub fn lookup(&self, path: &[&str]) -> Lookup<'_> {
        let Some((key, rest)) = path.split_first() else { return Lookup::Unknown };
        let found = match &self.value {
            Value::Map(map) => map.lookup(key),
            Value::Null => Lookup::Absent,
            _ => Lookup::Unknown,
        };
        match found {
            Lookup::Found(entry) if !rest.is_empty() => entry.value.lookup(rest),
            _ => found,
        }
    }

    /// Returns every node that may stand at `path`, conditional nodes included.
    pub fn all_at(&self, path: &[&str]) -> Vec<&Node> {
        path.iter().fold(self.alternatives().iter().collect(), |nodes: Vec<&Node>, key| {
            let entries = nodes.into_iter().flat_map(Node::entries).filter(|entry| *entry.key == **key);
            entries.flat_map(|entry| entry.value.alternatives()).collect()
        })
    }

    /// Returns every entry that the map at `path` may hold.
    pub fn entries_at<'a>(&'a self, path: &[&str]) -> impl Iterator<Item = &'a Entry> + use<'a> {
        self.all_at(path).into_iter().flat_map(Node::entries)
    }

    /// Calls `visit` with every entry below this node, and the entries that lead to it.
    pub fn visit_entries<'a>(&'a self, visit: &mut impl FnMut(&[&'a Entry], &'a Entry)) {
        fn descend<'a>(
            node: &'a Node,
            path: &mut Vec<&'a Entry>,
            visit: &mut impl FnMut(&[&'a Entry], &'a Entry),
        ) {
            if let Value::List(nodes) | Value::Either(nodes) = &node.value {
                for node in nodes.iter() {
                    descend(node, path, visit);
                }
            }
            for entry in node.entries() {
                visit(path, entry);
                path.push(entry);
                descend(&entry.value, path, visit);
                path.pop();
            }
        }
        descend(self, &mut Vec::new(), visit);
    }
}
