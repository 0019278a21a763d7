//! This module works on many files at once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Exclusions, Input};
use crate::limits;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build().expect("threads can be started")
});

/// A `RunControl` steers and watches one run of the engine. Its clones are cancelled together.
#[derive(Clone, Default)]
pub struct RunControl {
    /// No finding is taken from these files.
    pub excluded: Arc<Exclusions>,
    pub on_progress: Option<Arc<dyn Fn(RunProgress) + Send + Sync>>,
    pub is_cancelled: Arc<AtomicBool>,
}

pub enum RunProgress {
    /// This many more files are to be read.
    Queued(usize),
    FileDone,
}

#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the check was cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// Runs `work` on each item in the pool, and returns the results in their order.
pub(super) fn map_in_pool<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    POOL.install(|| items.par_iter().map(&work).collect())
}

impl RunControl {
    /// Stops the run before its next file.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn stop_if_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Runs `work` on each input, and returns the results in their order. An error names its file.
    pub(super) fn each<T: Send>(
        &self,
        inputs: &[Input],
        work: impl Fn(&Input) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>, Cancelled> {
        let guarded = |input: &Input| {
            self.stop_if_cancelled()?;
            let result = catch_unwind(AssertUnwindSafe(|| work(input)));
            self.tell(RunProgress::FileDone);
            Ok(result
                .unwrap_or_else(|_| Err(anyhow!("this is a bug in iac-ls")))
                .with_context(|| input.name.clone()))
        };
        self.tell(RunProgress::Queued(inputs.len()));
        map_in_pool(inputs, guarded).into_iter().collect()
    }

    fn tell(&self, progress: RunProgress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }
}
