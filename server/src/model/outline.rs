//! Every value of a document by its path, as it is or as edits should leave it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Edit, Entry, Item, Literal, Node, Operation, Value};
use crate::text::Span;

/// The spelling of a value, and the names that lead to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueAtPath {
    pub path: Vec<String>,
    pub value: String,
}

/// For each item, its paths and their values in order. Nulls and empty maps are left out.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline(Vec<Vec<(String, String)>>);

impl Outline {
    /// `hidden` are strings that hold documents of their own. `None` if an edit finds no target, or sets a value
    /// that serves two different keys.
    pub fn after(items: &[Item], edits: &[&Edit], hidden: HashSet<Span>) -> Option<Self> {
        let mut walk = Walk { hidden, ..Walk::default() };
        let mut replaced = HashSet::new();
        for &edit in edits {
            match edit {
                Edit::Set { node, .. } | Edit::Insert { parent: node, .. } => {
                    walk.at_nodes.entry(node.span).or_default().push(edit);
                }
                Edit::Rename { entry, .. } | Edit::Remove { entry, .. } => {
                    walk.at_keys.entry(entry.key.span).or_default().push(edit);
                }
                Edit::Replace { entry, .. } => {
                    walk.at_entries.entry(entry.value.span).or_default().push(edit)
                }
                Edit::Conceal(_) => {}
                Edit::Text(text) => {
                    replaced.insert(text.span.start);
                }
            }
        }
        let mut outline = Self::default();
        // Text that replaces the start of a declaration makes it something else.
        let is_kept =
            |item: &&Item| !matches!(item, Item::Read(_)) && !replaced.contains(&item.extent().start);
        for item in items.iter().filter(is_kept) {
            walk.node(item.values(), "values", "");
            if let Some(options) = item.options() {
                walk.node(options, "options", "");
            }
            if matches!(item, Item::Command(_)) {
                // A word that is added or removed moves those after it.
                for (position, (path, _)) in walk.leaves.iter_mut().enumerate() {
                    *path = position.to_string();
                }
            }
            walk.leaves.sort();
            if !walk.leaves.is_empty() {
                outline.0.push(std::mem::take(&mut walk.leaves));
            }
        }
        let targets: usize = [&walk.at_nodes, &walk.at_keys, &walk.at_entries]
            .into_iter()
            .flat_map(HashMap::values)
            .map(Vec::len)
            .sum();
        (walk.applied.len() == targets && !walk.has_other_use).then_some(outline)
    }

    /// How many paths stand twice.
    pub fn duplicates(&self) -> usize {
        let pairs = self.0.iter().flat_map(|leaves| leaves.windows(2));
        pairs.filter(|pair| pair[0].0 == pair[1].0).count()
    }
}

#[derive(Default)]
struct Walk<'a> {
    at_nodes: HashMap<Span, Vec<&'a Edit>>,
    at_keys: HashMap<Span, Vec<&'a Edit>>,
    /// Edits that replace an entry, by the span of its value, since a word has no written key.
    at_entries: HashMap<Span, Vec<&'a Edit>>,
    hidden: HashSet<Span>,
    leaves: Vec<(String, String)>,
    applied: HashSet<*const Edit>,
    /// The key under which each value that is set was first met.
    set_under: HashMap<Span, &'a str>,
    has_other_use: bool,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node, path: &str, key: &'a str) {
        for edit in self.at_nodes.get(&node.span).cloned().unwrap_or_default() {
            match edit {
                Edit::Set { node: target, value } if is_same(target, node) => {
                    self.applied.insert(edit);
                    // A command keys its words by their place, and shares them with the list that they stand in.
                    let is_word = key.parse::<usize>().is_ok();
                    let first = if is_word { key } else { *self.set_under.entry(node.span).or_insert(key) };
                    let are_timeouts = Operation::named(first).and(Operation::named(key)).is_some();
                    let is_version =
                        |key: &str| key.ends_with("_wo_version") || key.ends_with("_wo_revision");
                    self.has_other_use |=
                        first != key && !are_timeouts && !(is_version(first) && is_version(key));
                    return self.leaves.push((path.to_owned(), spelled(value)));
                }
                Edit::Insert { parent, keys, value } if is_same(parent, node) => {
                    self.applied.insert(edit);
                    self.leaves.push((format!("{path}\n{}", keys.join("\n")), spelled(value)));
                }
                _ => {}
            }
        }
        let value = match &node.value {
            Value::Null => return,
            Value::Map(map) => {
                for entry in &map.entries {
                    self.entry(entry, path);
                }
                return;
            }
            Value::List(nodes) | Value::Either(nodes) => {
                for (index, node) in nodes.iter().enumerate() {
                    self.node(node, &format!("{path}\n{index}"), key);
                }
                return;
            }
            Value::Str(text) if !self.hidden.contains(&text.span) => format!("\"{}", text.text),
            Value::Number(number) => number.to_string(),
            Value::Bool(flag) => flag.to_string(),
            _ => "unknown".to_owned(),
        };
        self.leaves.push((path.to_owned(), value));
    }

    fn entry(&mut self, entry: &'a Entry, path: &str) {
        for edit in self.at_entries.get(&entry.value.span).cloned().unwrap_or_default() {
            if let Edit::Replace { entry: target, with } = edit
                && is_same_entry(target, entry)
            {
                self.applied.insert(edit);
                return self
                    .leaves
                    .extend(with.iter().map(|(key, value)| (format!("{path}\n{key}"), spelled(value))));
            }
        }
        let mut key = &*entry.key;
        for edit in self.at_keys.get(&entry.key.span).cloned().unwrap_or_default() {
            match edit {
                Edit::Remove { entry: target, .. } if is_same_entry(target, entry) => {
                    self.applied.insert(edit);
                    return;
                }
                Edit::Rename { entry: target, key: new } if is_same_entry(target, entry) => {
                    self.applied.insert(edit);
                    key = new;
                }
                _ => {}
            }
        }
        self.node(&entry.value, &format!("{path}\n{key}"), key);
    }
}

/// Of two nodes with one span. Maps that are only implied share theirs, and so do the strings that one call makes.
fn is_same(target: &Node, node: &Node) -> bool {
    match (&target.value, &node.value) {
        (Value::Map(a), Value::Map(b)) => !node.span.is_empty() || Rc::ptr_eq(a, b),
        (Value::Str(a), Value::Str(b)) => a.text == b.text,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

fn is_same_entry(target: &Entry, entry: &Entry) -> bool {
    target.span == entry.span && *target.key == *entry.key
}

fn spelled(value: &Literal) -> String {
    match value {
        Literal::Str(text) => format!("\"{text}"),
        Literal::Number(number) => number.to_string(),
        Literal::Bool(flag) => flag.to_string(),
    }
}
