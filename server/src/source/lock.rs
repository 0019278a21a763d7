use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic fails one request, and must not poison the next.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
