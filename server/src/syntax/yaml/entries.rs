//! The entries that a map ends up with, after repeated keys and merges.

use std::collections::{HashMap, HashSet};

use crate::model::{Entry, Map, Node, Presence, Value};

/// Keeps only the last entry for each key. In a template any of them may be printed, so all stay, as conditional.
pub fn drop_overridden(map: &mut Map, is_template: bool) {
    const FEW: usize = 16;
    let entries = &map.entries;
    let repeats =
        |(index, entry): (usize, &Entry)| entries[..index].iter().any(|other| *other.key == *entry.key);
    if entries.len() <= FEW && !entries.iter().enumerate().any(repeats) {
        return;
    }
    let mut remaining = HashMap::<_, usize>::new();
    for entry in entries {
        *remaining.entry(entry.key.text.clone()).or_default() += 1;
    }
    map.entries.retain_mut(|entry| {
        let count = remaining.entry(entry.key.text.clone()).or_default();
        if is_template {
            if *count != 1 {
                entry.presence = Presence::Conditional;
            }
            return true;
        }
        *count -= 1;
        *count == 0
    });
}

/// Adds to `map` the entries that the value of a `<<` key gives it.
pub fn merge(map: &mut Map, value: &Node) {
    match &value.value {
        Value::List(items) => {
            for item in items.iter() {
                merge(map, item);
            }
        }
        Value::Map(other) => {
            let present: HashSet<_> = map.entries.iter().map(|entry| entry.key.text.clone()).collect();
            map.entries
                .extend(other.entries.iter().filter(|entry| !present.contains(&entry.key.text)).cloned());
            map.open |= other.open;
        }
        _ => map.open = true,
    }
}
