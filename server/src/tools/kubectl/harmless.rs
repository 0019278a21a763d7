//! Finds the words of a waiting command that may be printed, because they hold no credential.

use crate::model::{Item, UNKNOWN_TEXT};
use crate::text::Span;

/// The value of one of these flags is never a credential.
const FLAGS: [&str; 17] = [
    "--for",
    "--timeout",
    "-n",
    "--namespace",
    "-l",
    "--selector",
    "--field-selector",
    "-f",
    "--filename",
    "--context",
    "--all",
    "-A",
    "--all-namespaces",
    "-w",
    "--watch",
    "--revision",
    "-o",
];

/// Returns the spans of the program, the verb, the targets, each flag's name, and the values of [`FLAGS`].
pub fn parts_of(item: &Item) -> Vec<Span> {
    let Item::Command(words) = item else { return Vec::new() };
    let (mut parts, mut may_be_credential) = (Vec::new(), false);
    for word in words.entries().iter().filter_map(|entry| entry.value.as_str()) {
        let name = word.split('=').next().unwrap_or_default();
        let is_other_flag = word.starts_with('-') && !FLAGS.contains(&name);
        // A long substitution may hold a command of its own.
        let may_hold_command = word.contains(UNKNOWN_TEXT) && word.span.len() > word.len() + 24;
        if !may_be_credential && !is_other_flag && !may_hold_command {
            parts.push(word.span);
        } else if !may_be_credential && word.starts_with("--") {
            parts.push(word.span_of(Span::new(0, word.len().min(name.len() + 1))));
        }
        may_be_credential = is_other_flag && !word.contains('=');
    }
    parts
}
