//! This module spreads work over every core, for a caller that may hold a lock.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Applies `work` to each item in parallel, and returns the results in no order. Rayon is not used, since a waiting
/// Rayon thread takes other work, which may need the caller's lock.
pub fn on_every_core<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const ITEMS_WORTH_A_THREAD: usize = 64;
    let next = AtomicUsize::new(0);
    let share = || {
        let taken = std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(&work).collect::<Vec<_>>()
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..cores.min(items.len() / ITEMS_WORTH_A_THREAD)).map(|_| scope.spawn(share)).collect();
        let mut results = share();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
