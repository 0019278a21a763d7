mod add;
mod comment;
mod silencer;

pub use comment::{Ignore, comment_for};
pub use silencer::Silencer;
