//! This layer says why the objects of a live cluster are not ready. It reads what kubectl printed, and calls nothing.

mod answer;
mod causes;
mod controllers;
mod object;
mod pods;
mod snapshot;
#[cfg(test)]
mod tests;
mod waits;

pub use answer::{Answer, Query, State};
pub use snapshot::read_objects;
pub use waits::{explain, explain_first};
