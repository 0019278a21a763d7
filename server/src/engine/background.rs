//! This module runs the engine on a thread of its own, so that a front end never waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};

use super::{Engine, RunControl};
use crate::limits;
use crate::source::Sources;

type BackgroundJob = Box<dyn FnOnce() + Send>;

pub struct Background {
    jobs: Sender<BackgroundJob>,
    latest_run: RunControl,
}

impl Background {
    pub fn new() -> Self {
        let (jobs, queue) = mpsc::channel::<BackgroundJob>();
        let work = move || {
            for job in queue {
                catch_unwind(AssertUnwindSafe(job)).ok();
            }
        };
        std::thread::Builder::new()
            .stack_size(limits::STACK_BYTES)
            .spawn(work)
            .expect("a thread can be started");
        Self { jobs, latest_run: RunControl::default() }
    }

    /// Cancels the last run, and starts `work`. Returns a view that goes stale when anything that `work` has read
    /// changes.
    pub fn start(
        &mut self,
        engine: &Engine,
        run: RunControl,
        work: impl FnOnce(&Engine, &RunControl) + Send + 'static,
    ) -> Sources {
        self.cancel();
        self.latest_run = run.clone();
        let sources = engine.sources.start_another();
        let engine = engine.reading_through(&sources);
        self.submit(move || work(&engine, &run));
        sources
    }

    /// A cancelled run keeps the files that it has read, for the next run.
    pub fn cancel(&self) {
        self.latest_run.cancel();
    }

    pub fn submit(&self, job: impl FnOnce() + Send + 'static) {
        self.jobs.send(Box::new(job)).ok();
    }
}
