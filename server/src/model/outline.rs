//! Lists every value of a document by its path, as the document is or as edits should leave it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Edit, Entry, Item, Literal, Node, Operation, Value};
use crate::text::Span;

const UNKNOWN: &str = "unknown";

/// A `ValueAtPath` holds the spelling of a value, and the names that lead to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueAtPath {
    pub path: Vec<String>,
    pub value: String,
}

/// An `Outline` lists each item's paths and their values in order. Nulls and empty maps are left out.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline(Vec<Vec<(String, String)>>);

impl Outline {
    /// Returns the outline that `items` should have after `edits`. `hidden` are the strings that hold documents of
    /// their own. Returns `None` if an edit finds no target, or sets a value that serves two different keys.
    pub fn after(items: &[Item], edits: &[&Edit], hidden: HashSet<Span>) -> Option<Self> {
        let mut builder = OutlineBuilder { hidden, ..OutlineBuilder::default() };
        let mut replaced = HashSet::new();
        for &edit in edits {
            match edit {
                Edit::Set { node, .. }
                | Edit::Insert { parent: node, .. }
                | Edit::Append { parent: node, .. }
                | Edit::Compute { node, .. } => {
                    builder.at_nodes.entry(node.span).or_default().push(edit);
                }
                Edit::Rename { entry, .. } | Edit::Remove { entry, .. } => {
                    builder.at_keys.entry(entry.key.span).or_default().push(edit);
                }
                Edit::Replace { entry, .. } => {
                    builder.at_entries.entry(entry.value.span).or_default().push(edit)
                }
                Edit::Conceal(_) | Edit::Alias { .. } => {}
                Edit::Text(text) => {
                    replaced.insert(text.span.at_start());
                }
            }
        }
        let mut outline = Self::default();
        // An edit that replaces the start of a declaration turns it into another item.
        let is_kept =
            |item: &&Item| !matches!(item, Item::Read(_)) && !replaced.contains(&item.extent().at_start());
        for item in items.iter().filter(is_kept) {
            builder.node(item.values(), "values", "");
            if let Some(options) = item.options() {
                builder.node(options, "options", "");
            }
            if matches!(item, Item::Command(_)) {
                // Adding or removing a word moves the words after it.
                for (position, (path, _)) in builder.leaves.iter_mut().enumerate() {
                    *path = position.to_string();
                }
            }
            builder.leaves.sort();
            if !builder.leaves.is_empty() {
                outline.0.push(std::mem::take(&mut builder.leaves));
            }
        }
        let targets: usize = [&builder.at_nodes, &builder.at_keys, &builder.at_entries]
            .into_iter()
            .flat_map(HashMap::values)
            .map(Vec::len)
            .sum();
        (builder.applied.len() == targets && !builder.has_other_use).then_some(outline)
    }

    /// Counts the paths that have more than one value.
    pub fn duplicates(&self) -> usize {
        let pairs = self.0.iter().flat_map(|leaves| leaves.windows(2));
        pairs.filter(|pair| pair[0].0 == pair[1].0).count()
    }
}

#[derive(Default)]
struct OutlineBuilder<'a> {
    at_nodes: HashMap<Span, Vec<&'a Edit>>,
    at_keys: HashMap<Span, Vec<&'a Edit>>,
    /// Edits that replace an entry are found by the span of its value, since a command's word has no written key.
    at_entries: HashMap<Span, Vec<&'a Edit>>,
    hidden: HashSet<Span>,
    leaves: Vec<(String, String)>,
    applied: HashSet<*const Edit>,
    /// Each value that is set maps to the key under which it was first met.
    set_under: HashMap<Span, &'a str>,
    has_other_use: bool,
}

impl<'a> OutlineBuilder<'a> {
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
                Edit::Compute { node: target, .. } if is_same(target, node) => {
                    self.applied.insert(edit);
                    return self.leaves.push((path.to_owned(), UNKNOWN.to_owned()));
                }
                Edit::Insert { parent, keys, value } if is_same(parent, node) => {
                    self.applied.insert(edit);
                    self.leaves.push((format!("{path}\n{}", keys.join("\n")), spelled(value)));
                }
                Edit::Append { parent, key, item } if is_same(parent, node) => {
                    self.applied.insert(edit);
                    let index = node.lookup(&[key]).node().map_or(0, |list| list.items().len());
                    self.added(item, &format!("{path}\n{key}\n{index}"));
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
            _ => UNKNOWN.to_owned(),
        };
        self.leaves.push((path.to_owned(), value));
    }

    fn added(&mut self, value: &serde_json::Value, path: &str) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            self.added(inner, &format!("{path}\n{key}"));
        }
        self.leaves.extend(value.as_str().map(|text| (path.to_owned(), spelled(&text.into()))));
    }

    fn entry(&mut self, entry: &'a Entry, path: &str) {
        // Each language spells an alias in its own way. That its finding goes shows that it is read.
        if matches!(path, "options" | "values\nopts") && *entry.key == *"aliases" {
            return;
        }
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

/// Returns whether two nodes with the same span are the same node. Implied maps share a span, and so do the strings
/// that one call makes.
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
