use std::rc::Rc;

use crate::source::FileSpan;

/// A local, a module's argument or a module's output that a value passes through.
pub struct TrailStep {
    pub address: String,
    pub place: FileSpan,
}

/// The steps of a route. Routes share the steps that they have in common, so adding a step copies nothing.
#[derive(Clone, Default)]
pub struct Trail(Option<Rc<(TrailStep, Trail)>>);

impl Trail {
    pub fn then(&self, step: TrailStep) -> Self {
        Self(Some(Rc::new((step, self.clone()))))
    }

    /// Returns the steps in the order in which the value passes them, which is the last added first.
    pub fn steps(&self) -> impl Iterator<Item = &TrailStep> {
        std::iter::successors(self.0.as_deref(), |(_, before)| before.0.as_deref()).map(|(step, _)| step)
    }

    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.steps().map(|step| &*step.address)
    }
}
