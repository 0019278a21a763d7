//! This module delays Ctrl-C while files are written, so that no temporary file is left behind.

/// Runs `work` to its end. A signal that asks the process to stop takes effect afterwards.
#[cfg(unix)]
pub fn defer_during<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicBool, AtomicUsize};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::{flag, low_level};

    /// The first flag says whether a signal may act at once. The second holds the last signal that arrived.
    static FLAGS: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (is_idle, received) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicUsize::new(0)));
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            // A signal that cannot be handled stops the process as a kill does.
            flag::register_conditional_default(signal, is_idle.clone())
                .and_then(|_| flag::register_usize(signal, received.clone(), signal as usize))
                .ok();
        }
        (is_idle, received)
    });

    let (is_idle, received) = &*FLAGS;
    is_idle.store(false, SeqCst);
    let result = work();
    is_idle.store(true, SeqCst);
    if let signal @ 1.. = received.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
    result
}

#[cfg(not(unix))]
pub fn defer_during<T>(work: impl FnOnce() -> T) -> T {
    work()
}
