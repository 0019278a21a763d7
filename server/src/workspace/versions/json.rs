//! Reading a JSON lock file without holding the entries of other packages.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

pub trait Entry {
    fn is_wanted(&self, key: &str) -> bool;
}

/// The wanted entries of an object. Each of the others is dropped as soon as it is read.
pub struct Wanted<T> {
    pub entries: Vec<(String, T)>,
    /// Whether the object has any entry, wanted or not.
    pub has_any: bool,
}

impl<T> Default for Wanted<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), has_any: false }
    }
}

impl<T> Entry for Wanted<T> {
    fn is_wanted(&self, _: &str) -> bool {
        !self.entries.is_empty()
    }
}

impl<'de, T: Deserialize<'de> + Entry> Deserialize<'de> for Wanted<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(WantedVisitor(PhantomData))
    }
}

struct WantedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Entry> Visitor<'de> for WantedVisitor<T> {
    type Value = Wanted<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Wanted<T>, A::Error> {
        let mut wanted = Wanted::default();
        while let Some((key, entry)) = map.next_entry::<String, T>()? {
            wanted.has_any = true;
            if entry.is_wanted(&key) {
                wanted.entries.push((key, entry));
            }
        }
        Ok(wanted)
    }
}
