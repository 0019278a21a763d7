//! Reads and edits shell commands, in scripts and in the files that hold shell among other text.

mod dockerfile;
mod heredocs;
mod hosts;
mod lines;
mod makefile;
mod markdown;
mod read;
mod snippet;
mod words;
mod write;

pub use hosts::ShellHost;
pub use read::Shell;
pub use words::ShellCommand;
