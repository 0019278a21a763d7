//! The worker does slow work on the disk: at once for the command line, and on its own thread for an editor.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, mpsc};
use std::time::Duration;

use super::{Dependency, Sources, lock};
use crate::limits;

/// A notice is what the worker tells its listener.
pub enum Notice {
    /// A dependency has changed.
    Changed,
    /// A search for schemas has started, or ended.
    Searching(bool),
}

type WorkerJob = Box<dyn FnOnce() + Send>;

thread_local! {
    static WAITS_FOR_ANSWERS: Cell<bool> = const { Cell::new(false) };
}

pub struct Worker {
    queue: Option<mpsc::Sender<WorkerJob>>,
    sources: Sources,
    listener: Box<dyn Fn(Notice) + Send + Sync>,
    unfinished: (Mutex<usize>, Condvar),
    has_news: AtomicBool,
    is_searching: AtomicBool,
}

impl Worker {
    pub fn inline() -> Self {
        Self {
            queue: None,
            sources: Sources::default(),
            listener: Box::new(drop),
            unfinished: Default::default(),
            has_news: false.into(),
            is_searching: false.into(),
        }
    }

    pub fn threaded(sources: Sources, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let (queue, jobs) = mpsc::channel::<WorkerJob>();
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let started = thread.spawn(|| {
            for job in jobs {
                job();
            }
        });
        Self { queue: started.ok().map(|_| queue), sources, listener: Box::new(listener), ..Self::inline() }
    }

    fn tell(&self, notice: Notice) {
        (self.listener)(notice);
    }

    /// Tells the listener that a search has started. The search lasts until there are no more jobs.
    pub fn announce_search(&self) {
        if !self.is_searching.swap(true, Ordering::Relaxed) {
            self.tell(Notice::Searching(true));
        }
    }

    /// Sets whether a lookup on this thread waits a moment for its answer. Waiting suits a request, but not a
    /// keystroke.
    pub fn set_waits_for_answers(&self, waits_for_answers: bool) {
        WAITS_FOR_ANSWERS.set(waits_for_answers);
    }

    pub(super) fn has_thread(&self) -> bool {
        self.queue.is_some()
    }

    pub fn is_idle(&self) -> bool {
        *lock(&self.unfinished.0) == 0
    }

    /// Queues `job`, which returns whether it changed `dependency`. One notice covers a run of jobs.
    pub fn submit(self: &Arc<Self>, dependency: Dependency, job: impl FnOnce() -> bool + Send + 'static) {
        let Some(queue) = &self.queue else {
            job();
            return;
        };
        *lock(&self.unfinished.0) += 1;
        if matches!(dependency, Dependency::IndexAnswer(_)) {
            self.announce_search();
        }
        let this = self.clone();
        let counted = move || {
            if catch_unwind(AssertUnwindSafe(job)).unwrap_or(false) {
                this.sources.invalidate(dependency);
                this.has_news.store(true, Ordering::Relaxed);
            }
            let mut unfinished = lock(&this.unfinished.0);
            *unfinished -= 1;
            if *unfinished == 0 && this.is_searching.swap(false, Ordering::Relaxed) {
                this.tell(Notice::Searching(false));
            }
            if *unfinished == 0 && this.has_news.swap(false, Ordering::Relaxed) {
                this.tell(Notice::Changed);
            }
            this.unfinished.1.notify_all();
        };
        queue.send(Box::new(counted)).ok();
    }

    pub fn wait_until_idle(&self) {
        drop(self.unfinished.1.wait_while(lock(&self.unfinished.0), |count| *count > 0));
    }

    fn wait_if_allowed(&self) {
        const LONGEST_WAIT: Duration = Duration::from_millis(250);
        if WAITS_FOR_ANSWERS.take() {
            drop(
                self.unfinished
                    .1
                    .wait_timeout_while(lock(&self.unfinished.0), LONGEST_WAIT, |count| *count > 0),
            );
        }
    }
}

/// `Deferred` holds answers that the worker computes once each.
pub struct Deferred<K, V>(Mutex<HashMap<K, Arc<OnceLock<Option<V>>>>>);

impl<K, V> Default for Deferred<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone + Send + Sync + 'static> Deferred<K, V> {
    /// Returns the answer, or `None` until the worker has computed it. A [`Notice::Changed`] then follows.
    pub fn get(
        &self,
        worker: &Arc<Worker>,
        dependency: Dependency,
        key: &K,
        compute: impl FnOnce() -> Option<V> + Send + 'static,
    ) -> Option<V> {
        let mut cells = lock(&self.0);
        let is_new = !cells.contains_key(key);
        let cell = cells.entry(key.clone()).or_default().clone();
        drop(cells);
        if !worker.has_thread() {
            return cell.get_or_init(compute).clone();
        }
        if is_new {
            let cell = cell.clone();
            worker.submit(dependency, move || cell.get_or_init(compute).is_some());
        }
        if cell.get().is_none() {
            worker.wait_if_allowed();
        }
        cell.get().cloned().flatten()
    }

    /// Computes every answer again. The old answers are used until then.
    pub fn refresh(&self, compute: impl Fn(&K) -> Option<V>) {
        let keys: Vec<_> = lock(&self.0).keys().cloned().collect();
        for key in keys {
            let cell = Arc::new(OnceLock::from(compute(&key)));
            lock(&self.0).insert(key, cell);
        }
    }
}
