//! Finding an address such as `local.a` in text. White space and comments may stand around its dots.

use crate::text::{line_end, line_start};

/// Returns where `address` ends, if it is written at `at`.
pub fn address_end(text: &str, mut at: usize, address: &str) -> Option<usize> {
    for (index, name) in address.split('.').enumerate() {
        if index > 0 {
            at = after_blanks(text, at);
            at = after_blanks(text, text[at..].starts_with('.').then_some(at + 1)?);
        }
        at = text.get(at..)?.starts_with(name).then_some(at + name.len())?;
    }
    Some(at)
}

/// Returns where `names` start, if they are written right before the name at `at`. `names` ends with a dot, as `local.`
/// does.
pub fn address_start(text: &str, mut at: usize, names: &str) -> Option<usize> {
    for name in names.split_terminator('.').rev() {
        at = before_blanks(text, before_blanks(text, at, ".")?, name)?;
    }
    Some(at)
}

fn after_blanks(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start().len();
        match &text.as_bytes()[at..] {
            [b'#', ..] | [b'/', b'/', ..] => at = line_end(text, at),
            [b'/', b'*', ..] => at = text[at + 2..].find("*/").map_or(text.len(), |length| at + length + 4),
            _ => return at,
        }
    }
}

/// Returns where `word` starts, if only blanks and comments stand between the word and `at`.
fn before_blanks(text: &str, mut at: usize, word: &str) -> Option<usize> {
    loop {
        let before = text[..at].trim_end();
        let ends_line = text[before.len()..at].contains('\n');
        let line = if ends_line { line_start(before, before.len()) } else { before.len() };
        at = match before[line..].find('#').or(before[line..].find("//")) {
            Some(comment) => line + comment,
            None if before.ends_with("*/") => before.rfind("/*")?,
            None => return before.strip_suffix(word).map(str::len),
        };
    }
}
