//! This module runs the engine on a thread of its own, so that a front end never waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};

use super::{Engine, Input, Project, RunControl};
use crate::limits;
use crate::source::Sources;

pub enum BackgroundEvent {
    /// The run that [`Background::start`] gave this number has ended.
    Finished(u64, Project),
    /// A look at the disk has ended, and says whether a file has changed.
    Polled(bool),
}

type BackgroundJob = Box<dyn FnOnce() -> Option<BackgroundEvent> + Send>;

pub struct Background {
    jobs: Sender<BackgroundJob>,
    latest_run: RunControl,
    run_count: u64,
}

impl Background {
    pub fn new(listener: impl Fn(BackgroundEvent) + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<BackgroundJob>();
        let work = move || {
            for job in queue {
                if let Ok(Some(event)) = catch_unwind(AssertUnwindSafe(job)) {
                    listener(event);
                }
            }
        };
        std::thread::Builder::new()
            .stack_size(limits::STACK_BYTES)
            .spawn(work)
            .expect("a thread can be started");
        Self { jobs, latest_run: RunControl::default(), run_count: 0 }
    }

    /// Cancels the last run, and starts one on `inputs`. Returns its number, and a view that goes stale when anything
    /// that the run has read changes.
    pub fn start(&mut self, engine: &Engine, inputs: Vec<Input>) -> (u64, Sources) {
        self.cancel();
        self.latest_run = RunControl::default();
        self.run_count += 1;
        let (run, number, sources) =
            (self.latest_run.clone(), self.run_count, engine.sources.start_another());
        let engine = Engine { sources: sources.clone(), ..engine.clone() };
        self.submit(move || Some(BackgroundEvent::Finished(number, engine.project(&inputs, &run).ok()?)));
        (number, sources)
    }

    /// A cancelled run keeps the files that it has read, for the next run.
    pub fn cancel(&self) {
        self.latest_run.cancel();
    }

    pub fn poll(&self, sources: Sources) {
        self.submit(move || Some(BackgroundEvent::Polled(!sources.poll().is_empty())));
    }

    fn submit(&self, job: impl FnOnce() -> Option<BackgroundEvent> + Send + 'static) {
        self.jobs.send(Box::new(job)).ok();
    }
}
