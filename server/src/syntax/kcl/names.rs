//! Counts how each name is bound and used. A key, a parameter or a loop's variable hides a constant of the same name.

use std::collections::HashMap;

use super::tokens::{Token, TokenKind};

#[derive(Clone, Copy, Default)]
pub struct Occurrences {
    pub bindings: usize,
    pub appends: usize,
    pub reads: usize,
}

pub fn count<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, Occurrences> {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let mut names = HashMap::<_, Occurrences>::new();
    let mut is_in_parameters = false;
    for (index, token) in tokens.iter().enumerate() {
        is_in_parameters =
            token.text == "lambda" || (is_in_parameters && !token.starts_line && token.text != "->");
        let before = index.checked_sub(1).map_or("", text);
        if token.kind != TokenKind::Word || matches!(before, "." | "?.") {
            continue;
        }
        let after_path = (index + 1..).step_by(2).find(|&next| text(next) != ".").unwrap_or(index);
        let after = text(after_path);
        let is_assigned = after.ends_with('=') && !matches!(after, "==" | "!=" | "<=" | ">=");
        let is_looped =
            matches!(before, "for" | "all" | "any" | "filter" | "map") || (before == "," && after == "in");
        let counts = names.entry(token.text).or_default();
        if text(index + 1) == "+=" && token.starts_line {
            counts.appends += 1;
        } else if is_assigned
            || is_looped
            || is_in_parameters
            || (after == ":" && !matches!(before, "if" | "elif"))
        {
            counts.bindings += 1;
        } else {
            counts.reads += 1;
        }
    }
    names
}
