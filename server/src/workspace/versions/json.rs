//! Reads a JSON lock file without holding the entries of other packages.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

pub trait LockEntry {
    fn is_wanted(&self, key: &str) -> bool;
}

/// `WantedEntries` holds the wanted entries of an object. Every other entry is dropped as soon as it is read.
pub struct WantedEntries<T> {
    pub entries: Vec<(String, T)>,
    /// This is true if the object has any entry, wanted or not.
    pub has_any: bool,
}

impl<T> Default for WantedEntries<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), has_any: false }
    }
}

impl<T> LockEntry for WantedEntries<T> {
    fn is_wanted(&self, _: &str) -> bool {
        !self.entries.is_empty()
    }
}

impl<'de, T: Deserialize<'de> + LockEntry> Deserialize<'de> for WantedEntries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(WantedVisitor(PhantomData))
    }
}

struct WantedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + LockEntry> Visitor<'de> for WantedVisitor<T> {
    type Value = WantedEntries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<WantedEntries<T>, A::Error> {
        let mut wanted = WantedEntries::default();
        while let Some((key, entry)) = map.next_entry::<String, T>()? {
            wanted.has_any = true;
            if entry.is_wanted(&key) {
                wanted.entries.push((key, entry));
            }
        }
        Ok(wanted)
    }
}
