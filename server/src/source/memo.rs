use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use super::dependencies::Reads;
use super::lock;

/// A memo computes each key's value once, even when several threads ask, and again after the value's inputs have
/// changed. A computation may ask for other keys.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<Cached<V>>>>);

struct Cached<V> {
    reads: Reads,
    value: OnceLock<V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn values(&self) -> Vec<V> {
        lock(&self.0).values().filter_map(|cached| cached.value.get().cloned()).collect()
    }

    pub(super) fn retain(&self, is_kept: impl Fn(&K) -> bool) {
        // The values are freed once the lock is released.
        let _dropped: Vec<_> = lock(&self.0).extract_if(|key, _| !is_kept(key)).collect();
    }

    /// Returns the value for `key`, and makes `asker` depend on all that the computation read.
    pub(super) fn get<Q>(&self, asker: &Reads, key: &Q, compute: impl FnOnce(&Reads) -> V) -> V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        let mut all = lock(&self.0);
        let cached = match all.get(key) {
            Some(cached) if !cached.reads.is_stale() => cached.clone(),
            _ => {
                let cached = Arc::new(Cached { reads: asker.start_another(), value: OnceLock::new() });
                all.insert(key.to_owned(), cached.clone());
                cached
            }
        };
        drop(all);
        let value = cached.value.get_or_init(|| compute(&cached.reads)).clone();
        asker.add_all(&cached.reads);
        value
    }
}
