//! Each request has its handler in a file of its own.

mod code_action;
mod completion;
mod definition;
mod diagnostic;
mod execute_command;
mod hover;
mod inlay_hint;

pub(super) use code_action::code_action;
pub(super) use completion::completion;
pub(super) use definition::definition;
pub(super) use diagnostic::diagnostic;
pub(super) use execute_command::execute_command;
pub(super) use hover::hover;
pub(super) use inlay_hint::inlay_hint;
