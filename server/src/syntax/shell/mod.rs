//! Shell commands, in scripts and in the files that hold shell among other text.

mod heredocs;
mod hosts;
mod words;
mod write;

pub use hosts::ShellHost;
pub use words::ShellCommand;
pub use write::Shell;
