//! Slow work on the disk: done on the spot for the command line, and on its own thread for an editor.

use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;

/// What the work has to tell whoever asked for it.
pub enum Notice {
    /// Answers given so far may be out of date.
    Changed,
    /// A long search for schemas has started, or ended.
    Searching(bool),
}

type Job = Box<dyn FnOnce() + Send>;

pub struct Worker {
    queue: Option<mpsc::Sender<Job>>,
    listener: Box<dyn Fn(Notice) + Send + Sync>,
    unfinished: (Mutex<usize>, Condvar),
    has_news: AtomicBool,
    is_patient: AtomicBool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    pub fn inline() -> Self {
        Self {
            queue: None,
            listener: Box::new(drop),
            unfinished: Default::default(),
            has_news: false.into(),
            is_patient: false.into(),
        }
    }

    pub fn threaded(listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let (queue, jobs) = mpsc::channel::<Job>();
        let thread = std::thread::Builder::new().stack_size(crate::readers::limits::STACK_BYTES);
        let started = thread.spawn(|| jobs.into_iter().for_each(|job| job()));
        Self { queue: started.ok().map(|_| queue), listener: Box::new(listener), ..Self::inline() }
    }

    pub fn tell(&self, notice: Notice) {
        (self.listener)(notice);
    }

    /// While set, a lookup waits a moment for its answer. That suits a request, but not a keystroke.
    pub fn be_patient(&self, is_patient: bool) {
        self.is_patient.store(is_patient, Ordering::Relaxed);
    }

    pub fn is_idle(&self) -> bool {
        *lock(&self.unfinished.0) == 0
    }

    /// `job` says whether it changed any answer. One notice covers a run of jobs.
    pub fn submit(self: &Arc<Self>, job: impl FnOnce() -> bool + Send + 'static) {
        let Some(queue) = &self.queue else {
            job();
            return;
        };
        *lock(&self.unfinished.0) += 1;
        let this = self.clone();
        let counted = move || {
            this.has_news.fetch_or(catch_unwind(AssertUnwindSafe(job)).unwrap_or(false), Ordering::Relaxed);
            let mut unfinished = lock(&this.unfinished.0);
            *unfinished -= 1;
            if *unfinished == 0 && this.has_news.swap(false, Ordering::Relaxed) {
                this.tell(Notice::Changed);
            }
            this.unfinished.1.notify_all();
        };
        queue.send(Box::new(counted)).ok();
    }

    fn wait_if_patient(&self) {
        const PATIENCE: Duration = Duration::from_millis(250);
        if self.is_patient.swap(false, Ordering::Relaxed) {
            drop(
                self.unfinished.1.wait_timeout_while(lock(&self.unfinished.0), PATIENCE, |count| *count > 0),
            );
        }
    }
}

/// Answers that the worker computes once each.
pub struct Deferred<K, V>(Mutex<HashMap<K, Arc<OnceLock<Option<V>>>>>);

impl<K, V> Default for Deferred<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone + Send + Sync + 'static> Deferred<K, V> {
    /// `None` until the answer is there; a [`Notice::Changed`] then follows.
    pub fn get(
        &self,
        worker: &Arc<Worker>,
        key: &K,
        compute: impl FnOnce() -> Option<V> + Send + 'static,
    ) -> Option<V> {
        let mut cells = lock(&self.0);
        let known = cells.get(key).cloned();
        let cell = known.clone().unwrap_or_else(|| cells.entry(key.clone()).or_default().clone());
        drop(cells);
        if worker.queue.is_none() {
            return cell.get_or_init(compute).clone();
        }
        if known.is_none() {
            let cell = cell.clone();
            worker.submit(move || cell.get_or_init(compute).is_some());
        }
        if cell.get().is_none() {
            worker.wait_if_patient();
        }
        cell.get().cloned().flatten()
    }

    /// Computes every answer again. The old ones serve until then.
    pub fn refresh(&self, compute: impl Fn(&K) -> Option<V>) {
        let keys: Vec<_> = lock(&self.0).keys().cloned().collect();
        for key in keys {
            let cell = Arc::new(OnceLock::from(compute(&key)));
            lock(&self.0).insert(key, cell);
        }
    }
}
