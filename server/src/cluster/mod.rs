//! Only this layer reaches a cluster. It runs the user's own kubectl when the user asks, and only reads.

mod definitions;
mod kubectl;
mod why;

pub use definitions::fetch_definitions;
pub use kubectl::Kubectl;
pub use why::{LiveName, why_waiting};
