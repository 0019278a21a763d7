use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use super::worker::lock;

/// Computes each key's value once, even when several threads ask. A computation may ask for other keys.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn values(&self) -> Vec<V> {
        lock(&self.0).values().filter_map(|cell| cell.get().cloned()).collect()
    }

    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        let cell = {
            let mut cells = lock(&self.0);
            cells.get(key).cloned().unwrap_or_else(|| cells.entry(key.to_owned()).or_default().clone())
        };
        cell.get_or_init(compute).clone()
    }
}
