//! Finishes the half-typed code under the cursor, so that it parses.

use super::Program;
use crate::syntax::{CursorFill, Keywords};
use crate::text::{Span, line_end, line_start};

const QUOTES: [char; 3] = ['"', '\'', '`'];

impl Program {
    pub fn fills_at(&self, cursor: usize, keywords: &dyn Keywords) -> Vec<CursorFill> {
        let source = &*self.text.source;
        let mut fills = vec![CursorFill { at: cursor, ..CursorFill::default() }];
        // Each further fill costs a parse, and an editor asks for completion all over a program.
        if !keywords.may_follow(&source[source.floor_char_boundary(cursor.saturating_sub(1000))..cursor]) {
            return fills;
        }
        let line = Span::new(line_start(source, cursor), line_end(source, cursor));
        let open_brackets =
            if source[line.end..].trim().is_empty() { closers(source) } else { String::new() };
        let (quote, bases) = self.finished_strings(line, cursor, keywords);
        let is_unquoted = bases.iter().any(|base| base.unquoted > 0);
        for base in bases {
            for scaffold in ["", ","].iter().chain(self.grammar.scaffolds()) {
                fills.push(CursorFill {
                    scaffold: format!("{}{scaffold}{open_brackets}", base.scaffold),
                    around_value: base
                        .around_value
                        .clone()
                        .or_else(|| self.around_value(cursor, quote, scaffold)),
                    ..base.clone()
                });
            }
            // The key of `map[key]` or `[key] =` may have its bracket already.
            if source[base.at..].starts_with(']') && base.closing.is_empty() {
                fills.extend([" = \"\"", " = \"\",", " = \"\";"].map(|scaffold| CursorFill {
                    at: base.at + 1,
                    scaffold: scaffold.to_owned(),
                    around_value: self.around_value(cursor, quote, scaffold),
                    ..CursorFill::default()
                }));
            }
        }
        // As it stands, an unquoted word may parse as a name.
        fills.rotate_left(usize::from(is_unquoted));
        fills
    }

    /// Returns the text before and after a scaffold's empty value, with the quote and the wrapper that a real value
    /// needs.
    fn around_value(&self, cursor: usize, quote: char, scaffold: &str) -> Option<(String, String)> {
        let (separator, _) = scaffold.split_once("\"\"")?;
        let (open, close) = match separator {
            ", " => Default::default(),
            _ => self.grammar.string_wrapper(&[&self.text.source[..cursor], separator].concat()),
        };
        Some((format!("{separator}{open}{quote}"), format!("{quote}{close}")))
    }

    /// Opens a new string at the cursor, or around the start of a key that was typed without quotes.
    fn new_string(&self, quote: char, cursor: usize, keywords: &dyn Keywords) -> Option<CursorFill> {
        let is_in_key = |c: char| c.is_ascii_alphanumeric() || "./-".contains(c);
        let before = self.text.source[..cursor].trim_end_matches(is_in_key);
        let word = &self.text.source[before.len()..cursor];
        let may_start = if word.is_empty() {
            before.trim_end().ends_with(['{', '(', '[', ',', ':', '='])
        } else {
            before.trim_end().ends_with(['{', '(', '[', ',']) && keywords.starts_with(word)
        };
        if !may_start {
            return None;
        }
        let (open, close) = self.grammar.string_wrapper(before);
        let string = CursorFill {
            lead: format!("{open}{quote}"),
            unquoted: word.len(),
            at: cursor,
            ..CursorFill::default()
        };
        Some(match close.split_once("\"\"") {
            Some((separator, end)) => CursorFill {
                closing: quote.to_string(),
                scaffold: close.to_owned(),
                around_value: Some((format!("{separator}{quote}"), format!("{quote}{end}"))),
                ..string
            },
            None => CursorFill { closing: format!("{quote}{close}"), ..string },
        })
    }

    /// Returns a quote, and each way to have the cursor inside a whole string with that quote.
    fn finished_strings(
        &self,
        line: Span,
        cursor: usize,
        keywords: &dyn Keywords,
    ) -> (char, Vec<CursorFill>) {
        let source = &*self.text.source;
        let Some((quote, end)) = open_string(source, line, cursor) else {
            let quote = self.preferred_quote();
            return (quote, self.new_string(quote, cursor, keywords).into_iter().collect());
        };
        let closed_at = |at| CursorFill { at, closing: quote.to_string(), ..CursorFill::default() };
        let mut ways: Vec<_> = end.map(|at| CursorFill { at, ..CursorFill::default() }).into_iter().collect();
        ways.push(closed_at(cursor));
        ways.extend(Some(line.trimmed(source).end).filter(|&end| end > cursor).map(closed_at));
        // In Go, the call of `String(` around the string may be unclosed too.
        let is_wrapped = source[line.start..cursor].contains(&format!("String({quote}")) && end.is_none();
        ways.extend(is_wrapped.then(|| CursorFill { closing: format!("{quote})"), ..closed_at(cursor) }));
        (quote, ways)
    }
}

/// Returns the quote of the one-line string that holds the cursor, and the offset after that string if it is closed.
fn open_string(source: &str, line: Span, cursor: usize) -> Option<(char, Option<usize>)> {
    let mut open = None;
    let mut characters = source[line].char_indices().map(|(at, c)| (line.start + at, c));
    while let Some((at, c)) = characters.next() {
        match open {
            None if at >= cursor => return None,
            None => open = Some(c).filter(|c| QUOTES.contains(c)),
            Some(_) if c == '\\' => {
                characters.next();
            }
            Some(quote) if c == quote && at >= cursor => return Some((quote, Some(at + 1))),
            Some(quote) => open = Some(quote).filter(|&quote| c != quote),
        }
    }
    open.map(|quote| (quote, None))
}

/// Returns the brackets that close those that are still open at the end of `source`.
fn closers(source: &str) -> String {
    let mut open = Vec::new();
    for line in source.lines() {
        for c in line.split(QUOTES).step_by(2).flat_map(str::chars) {
            match "{([".find(c) {
                Some(kind) => open.push(['}', ')', ']'][kind]),
                None if open.last() == Some(&c) => {
                    open.pop();
                }
                None => {}
            }
        }
    }
    open.into_iter().rev().collect()
}
