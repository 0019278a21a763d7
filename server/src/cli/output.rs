//! Every command shares these exit codes and printing functions.

pub const FINDINGS: u8 = 1;

pub const COULD_NOT_RUN: u8 = 2;

pub fn complain(message: &str) {
    eprintln!("iac-ls: {}", printable(message.trim_end()));
}

/// Returns `text` without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}

pub fn on_one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}
