//! Reads HCL's strings, heredocs and templates.

use super::expression::{combined, derived};
use super::scanner::{Scanner, Stop};
use super::{Flow, Term, TermKind};
use crate::text::{Span, line_end};

#[derive(Clone, Copy)]
enum Ending<'a> {
    Quote,
    /// A line with only this word ends the heredoc.
    Marker(&'a str),
    Text,
}

/// Parses the template that a JSON string at `span` holds.
pub fn in_json(text: &str, span: Span) -> Option<Term> {
    let whole =
        text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).filter(|inner| !inner.contains("${"));
    let mut scanner = Scanner::new(whole.unwrap_or(text), 0);
    (scanner.fixed_span, scanner.ignores_lines) = (Some(span), true);
    if whole.is_none() {
        return Some(Term {
            span,
            kind: combined(scanner.parts(Ending::Text, None).ok()?, Flow::Mixed, true),
        });
    }
    let term = scanner.expression().ok()?;
    scanner.skip(true);
    scanner.rest().is_empty().then_some(term)
}

impl Scanner<'_> {
    pub(super) fn quoted(&mut self) -> Result<TermKind, Stop> {
        let start = self.at;
        self.at += 1;
        let mut parts = self.parts(Ending::Quote, None)?;
        self.notes.literals.push(Span::new(start, self.at));
        let written = &self.source[start..self.at];
        Ok(match &mut parts[..] {
            [] => text_of(written).map_or(derived(Vec::new(), Flow::None, true), TermKind::Text),
            // A string that is one interpolation has the type of its value.
            [Term { span, kind: TermKind::Derived { parts: inner, .. } }]
                if written.starts_with("\"${") && span.len() + 2 == written.len() =>
            {
                combined(std::mem::take(inner), Flow::Whole, false)
            }
            _ => combined(parts, Flow::Mixed, true),
        })
    }

    pub(super) fn heredoc(&mut self) -> Result<TermKind, Stop> {
        let start = self.at;
        self.at += if self.rest().starts_with(b"<<-") { 3 } else { 2 };
        let marker = self.name().ok_or(Stop::Invalid)?;
        let parts = self.parts(Ending::Marker(marker), None)?;
        self.notes.literals.push(Span::new(start, self.at));
        Ok(combined(parts, Flow::Mixed, true))
    }

    /// Reads the interpolations and the directives up to the template's end, or up to the directive `closer`.
    fn parts(&mut self, ending: Ending, closer: Option<&str>) -> Result<Vec<Term>, Stop> {
        let mut parts = Vec::new();
        loop {
            let plain =
                self.rest().iter().take_while(|byte| !matches!(byte, b'$' | b'%' | b'"' | b'\\' | b'\n'));
            self.at += plain.count();
            let start = self.at;
            match (self.rest(), ending) {
                ([], Ending::Text) => break,
                ([], _) | ([b'\n', ..], Ending::Quote) => return Err(Stop::Invalid),
                ([b'"', ..], Ending::Quote) => {
                    self.at += 1;
                    break;
                }
                ([b'\n', ..], Ending::Marker(marker)) if self.take_marker(marker) => break,
                ([b'\\', b'"' | b'\\', ..], Ending::Quote) => self.at += 2,
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => self.at += 3,
                ([b'$', b'{', ..], _) => {
                    let inner = self.in_braces(Self::expression)?;
                    parts.push(self.term_from(start, combined(vec![inner], Flow::Mixed, false)));
                }
                ([b'%', b'{', ..], _) => match self.in_braces(Self::directive)? {
                    (word, _) if Some(&*word) == closer => return Ok(parts),
                    (word, None) if word == "else" && closer == Some("endif") => {}
                    (word, Some(subject)) => parts.push(self.directed(start, &word, subject, ending)?),
                    _ => return Err(Stop::Invalid),
                },
                _ => self.at += 1,
            }
        }
        if closer.is_none() { Ok(parts) } else { Err(Stop::Invalid) }
    }

    /// Passes the next line if it ends the heredoc.
    fn take_marker(&mut self, marker: &str) -> bool {
        let line = Span::new(self.at + 1, line_end(self.source, self.at + 1)).trimmed(self.source);
        let is_end = &self.source[line] == marker;
        if is_end {
            self.at = line.end;
        }
        is_end
    }

    /// Reads the inside of `${ }` or `%{ }`, either end of which may have a `~`.
    fn in_braces<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Stop>) -> Result<T, Stop> {
        self.at += 2;
        self.nested(true, |scanner| {
            scanner.take("~");
            let inner = read(scanner)?;
            scanner.take("~");
            scanner.expect("}").map(|()| inner)
        })
    }

    /// Returns a directive's keyword, and the condition or the collection that it has.
    fn directive(&mut self) -> Result<(String, Option<Term>), Stop> {
        let keyword = self.word()?.text;
        let subject = match &*keyword {
            "if" => Some(self.expression()?),
            "for" => Some(self.loop_start()?.1),
            _ => None,
        };
        Ok((keyword, subject))
    }

    /// Reads the body of the `if` or the `for` that starts at `start`.
    fn directed(&mut self, start: usize, keyword: &str, subject: Term, ending: Ending) -> Result<Term, Stop> {
        let body = self.nested(false, |scanner| scanner.parts(ending, Some(&format!("end{keyword}"))))?;
        let parts = std::iter::once(subject).chain(body).collect();
        let join = if keyword == "if" { combined } else { derived };
        Ok(self.term_from(start, join(parts, Flow::Mixed, false)))
    }
}

/// Returns the text of a quoted string that has no interpolation.
fn text_of(written: &str) -> Option<String> {
    if !written.contains(['\\', '{']) {
        return Some(written[1..written.len() - 1].to_owned());
    }
    Some(serde_json::from_str::<String>(written).ok()?.replace("$${", "${").replace("%%{", "%{"))
}
