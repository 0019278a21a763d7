mod add;
mod comment;
mod silencer;

pub use comment::Ignore;
pub use silencer::Silencer;
