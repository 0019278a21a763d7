//! What is known about each kind. Knows nothing of the files being edited.

mod facts;

pub use facts::{KindFacts, ReadyMade};
