//! Splits a command into the words that its program receives. The grammar says where a command starts.

use super::snippet::Snippet;
use crate::model::{Str, UNKNOWN_TEXT};
use crate::text::{Decoded, Span};

pub struct ShellCommand {
    /// A part that is substituted stands as one [`UNKNOWN_TEXT`].
    pub words: Vec<Str>,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The text starts at this offset of its document.
    base: usize,
}

/// Reads the command that starts at `start`. Returns `None` if a quote is not closed, or a parenthesis stands in a word.
pub fn command_at(snippet: &Snippet, start: usize) -> Option<ShellCommand> {
    let mut lexer = Lexer { text: &snippet.text, at: start, base: snippet.start };
    let mut words = Vec::new();
    loop {
        while lexer.eat(" ") || lexer.eat("\t") || lexer.eat_continuation() {}
        let rest = lexer.rest();
        let operator = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
        if operator.starts_with(['<', '>']) {
            lexer.at += rest.len() - operator.trim_start_matches(['<', '>', '&', ' ']).len();
            lexer.word()?;
        } else if rest.starts_with('(') {
            return None;
        } else if rest.is_empty() || rest.starts_with(['\n', '\r', ';', '&', '|', ')', '#']) {
            return Some(ShellCommand { words });
        } else {
            words.push(lexer.word()?);
        }
    }
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start, self.at).shifted(self.base)
    }

    fn word(&mut self) -> Option<Str> {
        let start = self.at;
        let mut decoded =
            Decoded::starting_at(self.base + start + usize::from(self.rest().starts_with(['"', '\''])));
        let mut quote = None;
        loop {
            let before = self.at;
            let ends = self.rest().is_empty()
                || self.rest().starts_with([' ', '\t', '\n', '\r', ';', '&', '|', '<', '>', '(', ')']);
            if quote.is_none() && ends {
                return Some(Str::decoded(decoded, self.since(start)));
            }
            if quote != Some('\'') && self.eat_continuation() {
                continue;
            }
            let value = match (quote, self.next()?) {
                (None, opening @ ('"' | '\'')) => {
                    quote = Some(opening);
                    continue;
                }
                (Some(opening), closing) if opening == closing => {
                    quote = None;
                    continue;
                }
                (Some('\''), plain) => plain,
                (None, '\\') => self.next()?,
                (Some(_), '\\') if self.rest().starts_with(['"', '\\', '$', '`']) => self.next()?,
                (_, '$') if self.skip_expansion()? => UNKNOWN_TEXT,
                (_, '`') => {
                    self.at += self
                        .rest()
                        .find(['`', '\n'])
                        .filter(|at| self.rest()[*at..].starts_with('`'))
                        .map_or(0, |at| at + 1);
                    UNKNOWN_TEXT
                }
                (None, '{') if self.starts_alternatives() => UNKNOWN_TEXT,
                (_, plain) => plain,
            };
            decoded.push_char(value, self.since(before));
        }
    }

    /// Skips the expansion that follows a `$`, and returns whether there is one. Returns `None` if it is not closed.
    fn skip_expansion(&mut self) -> Option<bool> {
        let Some(closer) =
            [('(', ')'), ('{', '}')].into_iter().find(|(opener, _)| self.rest().starts_with(*opener))
        else {
            let name =
                self.rest().trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_@*?#!$".contains(c));
            let is_expanded = name.len() < self.rest().len() || self.rest().starts_with(['\'', '<', '^']);
            self.at = self.text.len() - name.len();
            return Some(is_expanded);
        };
        let mut depth = 0;
        loop {
            let next = self.next()?;
            depth += i32::from(next == closer.0) - i32::from(next == closer.1);
            if depth == 0 {
                return Some(true);
            }
        }
    }

    /// Returns whether the `{` that was just read starts a brace expansion, as in `deployment/{a,b}`.
    fn starts_alternatives(&self) -> bool {
        let inside = self.rest().split(['}', ' ', '\n']).next().unwrap_or_default();
        inside.contains(',') || (inside.contains("..") && !inside.starts_with('.'))
    }
}
