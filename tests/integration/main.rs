//! Tests that drive the real binary, on the command line and over the protocol.

mod check;
mod fix;
mod protocol;
mod support;
