//! Tests that drive the real binary, on the command line and over the protocol.

mod check;
mod custom_kinds;
mod eval;
mod fix;
mod protocol;
mod support;
mod versions;
mod write_only;
