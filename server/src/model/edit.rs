use super::{Entry, Lookup, Node, Value};
use crate::text::{Span, TextEdit};

/// A change to a resource, which each reader spells in its own language.
#[derive(Clone, Debug)]
pub enum Edit {
    Set {
        node: Node,
        value: Literal,
    },
    Rename {
        entry: Entry,
        key: String,
    },
    Remove {
        parent: Node,
        entry: Entry,
    },
    /// Adds `value` under `keys`. `parent` is a map or a null, and each key but the last gets a new map.
    Insert {
        parent: Node,
        keys: Vec<String>,
        value: Literal,
    },
    /// Adds `item` to the list under `key`, which is created if `parent` lacks it.
    Append {
        parent: Node,
        key: &'static str,
        item: serde_json::Value,
    },
    /// Writes other entries in the place of `entry`. In a command, whose words have no keys, the new keys are ignored.
    Replace {
        entry: Entry,
        with: Vec<(&'static str, Literal)>,
    },
    /// Marks the entry's value as a secret, if the language has a way to do so.
    Conceal(Entry),
    /// Tells Pulumi what the resource with this declaration was known as.
    Alias {
        declaration: Span,
        alias: Alias,
    },
    /// Puts code whose value is unknown in the place of `node`.
    Compute {
        node: Node,
        text: TextEdit,
    },
    /// An edit that the reader of the text has already spelled.
    Text(TextEdit),
}

#[derive(Clone, Debug)]
pub struct Alias {
    /// This is the earlier logical name, if it was another.
    pub name: Option<String>,
    pub had_no_parent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Str(String),
    Number(i64),
    Bool(bool),
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::Str(text.to_owned())
    }
}

impl From<i64> for Literal {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl Edit {
    pub fn reaches_another_file(&self) -> bool {
        let spans = match self {
            Self::Set { node, .. }
            | Self::Insert { parent: node, .. }
            | Self::Append { parent: node, .. } => vec![node.span],
            Self::Rename { entry, .. } => vec![entry.span, entry.key.span],
            Self::Remove { entry, .. } | Self::Replace { entry, .. } => vec![entry.span],
            Self::Conceal(entry) => vec![entry.span, entry.key.span, entry.value.span],
            Self::Alias { declaration, .. } => vec![*declaration],
            Self::Text(edit) | Self::Compute { text: edit, .. } => vec![edit.span],
        };
        spans.into_iter().any(Span::is_in_another_file)
    }

    pub fn set(node: &Node, value: impl Into<Literal>) -> Self {
        Self::Set { node: node.clone(), value: value.into() }
    }

    pub fn rename(entry: &Entry, key: &str) -> Self {
        Self::Rename { entry: entry.clone(), key: key.to_owned() }
    }

    /// Sets `path` under `root`, creating the maps on the way. Returns `None` if what is there now cannot be seen.
    pub fn put(root: &Node, path: &[&str], value: impl Into<Literal>) -> Option<Self> {
        let mut parent = root;
        for (depth, key) in path.iter().enumerate() {
            let is_last = depth + 1 == path.len();
            // One more key does an open map no harm, but a new map could hide a map that is already there.
            let can_add = is_last && parent.as_map().is_some() && parent.all_at(&[key]).is_empty();
            match parent.lookup(&[key]) {
                Lookup::Found(entry) => parent = &entry.value,
                Lookup::Unknown if !can_add => return None,
                _ => {
                    let keys = path[depth..].iter().map(|&key| key.to_owned()).collect();
                    return Some(Self::Insert { parent: parent.clone(), keys, value: value.into() });
                }
            }
        }
        (!matches!(parent.value, Value::Unknown | Value::Computed(_) | Value::Either(_)))
            .then(|| Self::set(parent, value))
    }

    /// Removes `entry` from under `root`, with the `annotations`, `labels` or `metadata` that it leaves empty.
    pub fn remove(root: &Node, entry: &Entry) -> Option<Self> {
        let mut chain = None;
        root.visit_entries(&mut |path, found| {
            if found.key.span == entry.key.span && *found.key == *entry.key {
                chain.get_or_insert_with(|| [path, &[found]].concat());
            }
        });
        let mut chain = chain?;
        loop {
            let entry = chain.pop()?;
            let parent = chain.last().map_or(root, |holder| &holder.value);
            let is_emptied = parent.as_map().is_some_and(|map| map.entries.len() == 1 && !map.open);
            let goes_too = chain.last().is_some_and(|holder| {
                let is_own_metadata = *holder.key == *"metadata" && chain.len() == 1;
                let is_optional = matches!(&*holder.key, "annotations" | "labels" | "metadata" | "timeouts");
                is_optional && !is_own_metadata && !holder.span.is_empty() && holder.span.covers(entry.span)
            });
            if !(is_emptied && goes_too) {
                return Some(Self::Remove { parent: parent.clone(), entry: entry.clone() });
            }
        }
    }
}
