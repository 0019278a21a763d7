//! These files trace where a value comes from and where it goes, through a module and the modules that it calls.

mod functions;
mod labels;
mod references;
mod route;
mod sink;
mod trace;
mod trail;

pub use route::{Route, SourceKind};
pub use sink::{Sink, SinkKind};
pub use trace::{TracedAttribute, Tracer};
