//! Tests that drive the real binary, on the command line and over the protocol.

mod check;
mod current_edit;
mod custom_kinds;
mod eval;
mod fix;
mod formats;
mod limits;
mod protocol;
mod resilience;
mod support;
mod versions;
mod waits;
mod write_only;
