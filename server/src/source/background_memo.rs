//! A worker keeps slow answers up to date, so that no keystroke waits for files to be read.

use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use super::{Dependency, Sources, Worker, lock};

/// A slow query is a question that takes too long to answer during a keystroke.
pub trait SlowQuery: Send + Sync + 'static {
    type Key: Clone + Eq + Hash + Send;
    type Answer: Clone + Default + PartialEq + Send;

    fn answer(&self, sources: &Sources, key: &Self::Key) -> Self::Answer;

    /// Returns what a reader of the answer depends on.
    fn dependency(key: &Self::Key) -> Dependency;
}

pub struct BackgroundMemo<Q: SlowQuery> {
    pub query: Q,
    sources: Sources,
    worker: Arc<Worker>,
    entries: Mutex<HashMap<Q::Key, AnswerEntry<Q::Answer>>>,
}

#[derive(Default)]
struct AnswerEntry<T> {
    /// The answer is `None` while a reader waits for it.
    answer: Option<T>,
    /// The answer was read through these sources. This is `None` while the worker is finding the answer.
    read: Option<Sources>,
}

impl<Q: SlowQuery> BackgroundMemo<Q> {
    pub fn new(query: Q, sources: Sources, worker: Arc<Worker>) -> Arc<Self> {
        Arc::new(Self { query, sources, worker, entries: Mutex::default() })
    }

    /// Returns the answer, or `None` until it is known for the files as they are now. Once it is known, `sources` goes
    /// stale and a notice follows. A worker without a thread answers at once.
    pub fn get(self: &Arc<Self>, sources: &Sources, key: Q::Key) -> Option<Q::Answer> {
        if !self.worker.has_thread() {
            return Some(self.query.answer(sources, &key));
        }
        sources.depend_on(Q::dependency(&key));
        let mut entries = lock(&self.entries);
        let is_queued = entries.get(&key).is_some_and(|entry| entry.read.is_none());
        let entry = entries.entry(key.clone()).or_default();
        if entry.read.as_ref().is_some_and(|read| !read.is_stale()) {
            return entry.answer.clone();
        }
        *entry = AnswerEntry::default();
        drop(entries);
        if !is_queued {
            self.submit(key);
        }
        None
    }

    /// Recomputes each answer whose files have changed. An answer's readers go stale only if the new answer differs.
    pub fn refresh(self: &Arc<Self>) {
        let mut outdated = Vec::new();
        for (key, entry) in lock(&self.entries).iter_mut() {
            if entry.read.take_if(|read| read.is_stale()).is_some() {
                outdated.push(key.clone());
            }
        }
        for key in outdated {
            self.submit(key);
        }
    }

    pub fn wait(&self) {
        self.worker.wait_until_idle();
    }

    fn submit(self: &Arc<Self>, key: Q::Key) {
        let this = self.clone();
        self.worker.submit(Q::dependency(&key), move || this.find(key));
    }

    /// Finds the answer for `key`, and returns whether it has changed.
    fn find(&self, key: Q::Key) -> bool {
        loop {
            let read = self.sources.start_another();
            // After a panic the files count as unreadable. Otherwise the readers would wait for ever.
            let answer =
                Some(catch_unwind(AssertUnwindSafe(|| self.query.answer(&read, &key))).unwrap_or_default());
            let mut entries = lock(&self.entries);
            if !read.is_stale() {
                let before = entries.insert(key, AnswerEntry { answer: answer.clone(), read: Some(read) });
                return before.is_none_or(|before| before.answer != answer);
            }
        }
    }
}
