use std::rc::Rc;

/// The addresses that a route has passed. Routes share what they have in common, so a step copies nothing.
#[derive(Clone, Default)]
pub struct Trail(Option<Rc<(String, Trail)>>);

impl Trail {
    pub fn then(&self, address: String) -> Self {
        Self(Some(Rc::new((address, self.clone()))))
    }

    /// The last first.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(self.0.as_deref(), |(_, before)| before.0.as_deref())
            .map(|(address, _)| &**address)
    }
}
