//! Finishing the half-typed code under the cursor.

use super::Program;
use crate::readers::Mend;
use crate::text::{Span, line_end, line_start};

const QUOTES: [char; 3] = ['"', '\'', '`'];

impl Program {
    pub(super) fn mends_at(&self, cursor: usize) -> Vec<Mend> {
        let source = &*self.source;
        let mut mends = vec![Mend { at: cursor, ..Mend::default() }];
        // Each other mend costs a parse, and completion is asked for all over a program.
        let nearby =
            source[source.floor_char_boundary(cursor.saturating_sub(1000))..cursor].to_ascii_lowercase();
        if !["annotations", "pulumi.com", "timeouts"].iter().any(|word| nearby.contains(word)) {
            return mends;
        }
        let line = Span::new(line_start(source, cursor), line_end(source, cursor));
        let open_brackets =
            if source[line.end..].trim().is_empty() { closers(source) } else { String::new() };
        for base in self.finished_strings(line, cursor) {
            let scaffolds = ["", ","].iter().chain(self.grammar.scaffolds());
            mends.extend(
                scaffolds
                    .map(|scaffold| Mend { scaffold: format!("{scaffold}{open_brackets}"), ..base.clone() }),
            );
            // The key of `map[key]` or `[key] =` may have its bracket already.
            if source[base.at..].starts_with(']') && base.closing.is_empty() {
                mends.extend([" = \"\"", " = \"\",", " = \"\";"].map(|scaffold| Mend {
                    at: base.at + 1,
                    scaffold: scaffold.to_owned(),
                    ..Mend::default()
                }));
            }
        }
        mends
    }

    /// The ways to have the cursor inside a whole string.
    fn finished_strings(&self, line: Span, cursor: usize) -> Vec<Mend> {
        let source = &*self.source;
        let Some((quote, end)) = open_string(source, line, cursor) else {
            if !source[..cursor].trim_end().ends_with(['{', '(', '[', ',', ':', '=']) {
                return Vec::new();
            }
            let quote = self.preferred_quote();
            let (open, close) = self.grammar.string_wrapper(&source[..cursor]);
            return vec![Mend {
                lead: format!("{open}{quote}"),
                at: cursor,
                closing: format!("{quote}{close}"),
                ..Mend::default()
            }];
        };
        let closed_at = |at| Mend { at, closing: quote.to_string(), ..Mend::default() };
        let mut ways: Vec<_> = end.map(|at| Mend { at, ..Mend::default() }).into_iter().collect();
        ways.push(closed_at(cursor));
        ways.extend(Some(line.trimmed(source).end).filter(|&end| end > cursor).map(closed_at));
        // Go's wrapper may be open too.
        let is_wrapped = source[line.start..cursor].contains(&format!("String({quote}")) && end.is_none();
        ways.extend(is_wrapped.then(|| Mend { closing: format!("{quote})"), ..closed_at(cursor) }));
        ways
    }
}

/// The quote of the one-line string that holds the cursor, and the offset after its end, if it has one.
fn open_string(source: &str, line: Span, cursor: usize) -> Option<(char, Option<usize>)> {
    let mut open = None;
    let mut characters = source[line].char_indices().map(|(at, c)| (line.start + at, c));
    while let Some((at, c)) = characters.next() {
        match open {
            None if at >= cursor => return None,
            None => open = Some(c).filter(|c| QUOTES.contains(c)),
            Some(_) if c == '\\' => drop(characters.next()),
            Some(quote) if c == quote && at >= cursor => return Some((quote, Some(at + 1))),
            Some(quote) => open = Some(quote).filter(|&quote| c != quote),
        }
    }
    open.map(|quote| (quote, None))
}

/// What closes the brackets that are open at the end of `source`.
fn closers(source: &str) -> String {
    let mut open = Vec::new();
    for line in source.lines() {
        for c in line.split(QUOTES).step_by(2).flat_map(str::chars) {
            match "{([".find(c) {
                Some(kind) => open.push(['}', ')', ']'][kind]),
                None if open.last() == Some(&c) => drop(open.pop()),
                None => {}
            }
        }
    }
    open.into_iter().rev().collect()
}
