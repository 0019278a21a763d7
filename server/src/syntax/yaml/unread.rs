//! The parts of a large document that no rule can ask about. They are found by indentation and brackets, and the
//! parser never sees them.

use std::cell::OnceCell;

use memchr::memmem;

use super::flow::{self, Line};
use super::template::Hole;
use crate::limits::WHOLE_DOCUMENT_BYTES;
use crate::text::Span;

/// A smaller schema is read with its document.
const SMALL_SCHEMA_BYTES: usize = 4 << 10;
/// How much of a large map is read though it mentions nothing, for entries that a rule looks up.
const OTHER_ENTRIES_BYTES: usize = 64 << 10;
const DEEPEST: usize = 16;

/// Tests of a part's text.
#[derive(Clone, Copy)]
pub struct Interest<'a> {
    /// Whether a rule may fire on it.
    pub in_part: &'a dyn Fn(&str) -> bool,
    /// The same for the schema of a CRD, whose descriptions mention all sorts of things.
    pub in_schema: &'a dyn Fn(&str) -> bool,
}

/// In order, and apart from each other.
pub fn find(source: &str, masked: &[u8], interest: Interest) -> Vec<Hole> {
    let mut search = Search { source, masked, interest, has_anchor: OnceCell::new(), holes: Vec::new() };
    if source.len() > WHOLE_DOCUMENT_BYTES {
        search.collection(Span::of(source), 0);
    }
    search.schemas();
    let mut holes = search.holes;
    holes.sort_by_key(|hole| hole.span.start);
    holes.dedup_by(|next, kept| {
        let joins = next.span.start < kept.span.end
            || (next.span.start == kept.span.end && next.column == kept.column);
        if joins {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        joins
    });
    holes
}

/// The lines that are indented below the one that holds `offset`.
pub fn block_under(text: &[u8], offset: usize) -> Span {
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
    let column = text[start..].iter().take_while(|byte| matches!(byte, b' ' | b'-')).count();
    let mut lines = line_starts(text, Span::new(start, text.len())).skip(1).peekable();
    let first = lines.peek().copied().unwrap_or(text.len());
    let is_deeper =
        |line: usize| text.get(line..=line + column).is_some_and(|start| start.trim_ascii_start().is_empty());
    let end =
        lines.find(|&line| !is_deeper(line) && indent(text, line).is_some_and(|indent| indent <= column));
    Span::new(first, end.unwrap_or(text.len()))
}

struct Search<'a> {
    source: &'a str,
    masked: &'a [u8],
    interest: Interest<'a>,
    has_anchor: OnceCell<bool>,
    holes: Vec<Hole>,
}

/// The entries of a map or the items of a list, each with its separator.
struct Members {
    spans: Vec<Span>,
    is_map: bool,
    /// `None` between brackets.
    column: Option<usize>,
}

impl Search<'_> {
    fn is_tied(&self, part: &str) -> bool {
        *self.has_anchor.get_or_init(|| has_anchor(self.source)) && is_tied(part)
    }

    fn schemas(&mut self) {
        const KEY: &str = "openAPIV3Schema:";
        let mut done = 0;
        for at in memmem::find_iter(self.masked, KEY) {
            let is_alone = matches!(self.masked.get(at + KEY.len()), Some(b'\n' | b'\r'))
                && self.masked[..at].ends_with(b" ");
            if at < done || !is_alone {
                continue;
            }
            let span = block_under(self.masked, at);
            let text = &self.source[span];
            done = span.end;
            if text.len() > SMALL_SCHEMA_BYTES && !self.is_tied(text) && !(self.interest.in_schema)(text) {
                self.holes
                    .push(Hole { span, column: first_content(self.masked, span).map(|(_, column)| column) });
            }
        }
    }

    /// Leaves out the members that mention nothing, and looks into those that are too large for one object.
    fn collection(&mut self, span: Span, depth: usize) {
        let Some(Members { spans, is_map, column }) = self.members(span).filter(|_| depth < DEEPEST) else {
            return;
        };
        let mut room = if is_map { OTHER_ENTRIES_BYTES } else { 0 };
        for member in spans {
            let text = &self.source[member];
            let is_wanted =
                || (is_map && names_the_object(text)) || self.is_tied(text) || (self.interest.in_part)(text);
            if member.len() <= room {
                room -= member.len();
            } else if !is_wanted() {
                match self.holes.last_mut() {
                    Some(last) if last.span.end == member.start && last.column == column => {
                        last.span.end = member.end
                    }
                    _ => self.holes.push(Hole { span: member, column }),
                }
            } else if member.len() > WHOLE_DOCUMENT_BYTES
                && let Some(value) = self.value_of(member, is_map, column)
            {
                self.collection(value, depth + 1);
            }
        }
    }

    /// Where a member's own collection may start.
    fn value_of(&self, member: Span, is_in_map: bool, column: Option<usize>) -> Option<Span> {
        let text = &self.masked[..member.end];
        let start = match column {
            None => member.start + text[member.start..].iter().position(|byte| b"[{".contains(byte))?,
            Some(column) if !is_in_map => member.start + column + 1,
            Some(_) => {
                let line = flow::lines(&text[member.start..]).next()?.shifted(member.start);
                Line::new(text, line).after_key?
            }
        };
        Some(Span::new(start, member.end))
    }

    /// `None` for a scalar.
    fn members(&self, span: Span) -> Option<Members> {
        let text = &self.masked[..span.end];
        let (first, column) = first_content(text, span)?;
        if b"[{".contains(&text[first]) {
            return Some(Members {
                spans: between_commas(text, first),
                is_map: text[first] == b'{',
                column: None,
            });
        }
        let is_item = |at: usize| text[at] == b'-' && text.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        let is_map = !is_item(first);
        let first_line = flow::lines(&text[first..]).next()?.shifted(first);
        if is_map && Line::new(text, first_line).after_key.is_none() {
            return None;
        }
        // A list may stand at the column of its key.
        let starts_member =
            |&line: &usize| indent(text, line) == Some(column) && is_item(line + column) != is_map;
        let others = line_starts(text, Span::new(first, span.end)).skip(1).filter(starts_member);
        // A first member that shares its line with a dash is always read.
        let own_line = Some(first - column).filter(|&line| indent(text, line) == Some(column));
        let starts: Vec<_> = own_line.into_iter().chain(others).chain([span.end]).collect();
        Some(Members {
            spans: starts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect(),
            is_map,
            column: Some(column),
        })
    }
}

fn names_the_object(entry: &str) -> bool {
    let key = entry.trim_start().trim_start_matches(['"', '\'']);
    entry.len() <= OTHER_ENTRIES_BYTES
        && ["apiVersion", "kind", "metadata"].iter().any(|name| key.starts_with(name))
}

/// The members of the collection whose bracket is at `open`, up to the first that is broken.
fn between_commas(text: &[u8], open: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    let (mut start, mut at, mut starts_token) = (open + 1, open + 1, true);
    while let Some(&byte) = text.get(at) {
        at = match byte {
            b'[' | b'{' => flow::closing(text, at).unwrap_or(text.len()),
            b'"' | b'\'' if starts_token => flow::quote_end(text, at).unwrap_or(text.len()),
            b'#' => break,
            b']' | b'}' => {
                spans.push(Span::new(start, at));
                break;
            }
            b',' => {
                spans.push(Span::new(start, at + 1));
                start = at + 1;
                start
            }
            _ => at + 1,
        };
        if !byte.is_ascii_whitespace() {
            starts_token = b",:".contains(&byte);
        }
    }
    spans
}

/// The offset and the column of the first thing in `span` that is neither blank nor a comment.
fn first_content(text: &[u8], span: Span) -> Option<(usize, usize)> {
    let first = line_starts(text, span).find_map(|line| Some(line + indent(text, line)?))?;
    Some((first, first - memchr::memrchr(b'\n', &text[..first]).map_or(0, |at| at + 1)))
}

fn line_starts(text: &[u8], span: Span) -> impl Iterator<Item = usize> {
    let after_breaks =
        memchr::memchr_iter(b'\n', &text[span.start..span.end]).map(move |at| span.start + at + 1);
    std::iter::once(span.start).chain(after_breaks)
}

/// `None` for a line that is blank or a comment.
fn indent(text: &[u8], line: usize) -> Option<usize> {
    let indent = text[line..].iter().position(|&byte| byte != b' ')?;
    (!b"#\r\n".contains(&text[line + indent])).then_some(indent)
}

/// Whether a document may define an anchor. Without one, what looks like an alias is text, such as `*Warning*`.
pub fn has_anchor(text: &str) -> bool {
    starts_a_name(b'&', text)
}

/// Whether an anchor or an alias may tie this text to another part.
pub fn is_tied(text: &str) -> bool {
    has_anchor(text) || starts_a_name(b'*', text)
}

fn starts_a_name(sign: u8, text: &str) -> bool {
    memchr::memchr_iter(sign, text.as_bytes()).any(|at| {
        let is_named = text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let before = text[..at].trim_end_matches(' ');
        is_named && (before.is_empty() || before.ends_with([':', '-', '[', '{', ',', '\n']))
    })
}
