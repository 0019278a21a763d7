//! Parsing that always gives a result: a line that stops the parser is masked, and parsing starts again.
//!
//! The retries are limited. When they run out, or no repair helps, the rest of the document is not read.

use super::scan::{self, Line, lines, mask};
use super::template::{self, Hole, MaskedParts};
use super::tree::{self, EarlyEnd, ValueTree};
use super::{ScalarRules, schemas};
use crate::syntax::{ParseError, ParseErrorKind};
use crate::text::{Span, line_end, line_start};

/// About this many bytes may be parsed again for one document, so that broken text stays quick.
const RETRY_BYTES: usize = 1 << 20;
const FEWEST_RETRIES: usize = 4;
const MOST_RETRIES: usize = 128;

/// A document with the repairs made so far.
#[derive(Clone)]
struct MaskedText {
    masked: Vec<u8>,
    hidden: MaskedParts,
    rules: ScalarRules,
}

#[derive(Clone, Copy)]
enum Repair {
    DropValue,
    /// The line becomes a dummy key, so that the lines below it still have a parent.
    DropKey,
    DropLine,
    AddComma,
}

/// Parses one document. Each error is a line that was masked, or the place where reading ended.
pub fn parse(source: &str, templated: bool, rules: ScalarRules) -> (ValueTree, Vec<ParseError>) {
    if let Some(tree) = (rules == ScalarRules::Manifest).then(|| without_schemas(source, templated)).flatten()
    {
        return (tree, Vec::new());
    }
    let mut masked = plain_ascii(source);
    let hidden = if templated { template::mask_actions(source, &mut masked) } else { MaskedParts::default() };
    let mut attempt = MaskedText { masked, hidden, rules };
    let comment_starts: Vec<_> = memchr::memchr_iter(b'#', &attempt.masked).collect();
    let mut tree = attempt.build(source);
    let mut errors = Vec::new();
    if tree.stop.as_ref().is_some_and(|stop| !stop.is_limit) {
        let unclosed = scan::normalize(&mut attempt.masked);
        attempt.mask_aliased_keys();
        tree = attempt.build(source);
        let mut retries = (RETRY_BYTES / source.len().max(1)).clamp(FEWEST_RETRIES, MOST_RETRIES);
        while let Some(stop) = tree.stop.as_ref().filter(|stop| !stop.is_limit)
            && let Some((line, repaired, better)) =
                attempt.best_repair(source, &tree, stop, &unclosed, &mut retries)
        {
            errors.push(error(source, line.start, stop));
            (attempt, tree) = (repaired, better);
        }
    }
    errors.extend(tree.stop.as_ref().map(|stop| last_error(source, stop)));
    tree.comments = comments(source, &comment_starts, &tree.forms.scalars);
    (tree, errors)
}

/// Parses a CRD with each of its schemas as one unknown value. Returns `None` for any other text, and where a schema
/// cannot be cut out, as when it has an anchor that is used elsewhere.
fn without_schemas(source: &str, templated: bool) -> Option<ValueTree> {
    let schemas = Some(schemas::find(source)).filter(|found| !found.is_empty())?;
    let mut masked = Vec::with_capacity(source.len());
    for (lines, _) in &schemas {
        masked.extend(plain_ascii(&source[masked.len()..lines.start]));
        masked.resize(lines.end, b' ');
    }
    masked.extend(plain_ascii(&source[masked.len()..]));
    let mut hidden =
        if templated { template::mask_actions(source, &mut masked) } else { MaskedParts::default() };
    for &(lines, column) in &schemas {
        masked[lines.start..lines.end].fill(b' ');
        hidden.add_hole(Hole { span: lines, column: Some(column + 1) });
    }
    let comment_starts: Vec<_> = memchr::memchr_iter(b'#', &masked).collect();
    let cuts: Vec<_> = schemas.iter().map(|(lines, _)| *lines).collect();
    let mut tree =
        tree::build(source, std::str::from_utf8(&masked).ok()?, &cuts, &hidden, ScalarRules::Manifest);
    tree.comments = comments(source, &comment_starts, &tree.forms.scalars);
    let is_in_scalar = tree.forms.block_scalars.iter().any(|scalar| source[*scalar].contains(schemas::KEY));
    (tree.stop.is_none() && !is_in_scalar).then_some(tree)
}

fn error(source: &str, offset: usize, stop: &EarlyEnd) -> ParseError {
    let offset = source.floor_char_boundary(offset.min(source.trim_end().len()));
    let span = Span::new(line_start(source, offset), line_end(source, offset)).trimmed(source);
    ParseError {
        span,
        reason: stop.reason.clone(),
        kind: if stop.is_limit { ParseErrorKind::Limit } else { ParseErrorKind::Syntax },
    }
}

/// Returns the error for a stop that no repair got past.
fn last_error(source: &str, stop: &EarlyEnd) -> ParseError {
    let mut error = error(source, stop.offset, stop);
    if !stop.is_limit && !source[error.span.end..].trim().is_empty() {
        error.kind = ParseErrorKind::SyntaxToEnd;
    }
    error
}

/// Masks what would shift the parser's offsets, and what it refuses although Kubernetes does not.
fn plain_ascii(source: &str) -> Vec<u8> {
    let is_printable = |b: u8| matches!(b, b' '..=b'~' | b'\t' | b'\n' | b'\r');
    let mut masked: Vec<u8> = source.bytes().map(|b| if is_printable(b) { b } else { b'x' }).collect();
    for at in memchr::memchr_iter(b'\\', source.as_bytes()) {
        let is_escaped = at > 0 && masked[at - 1] == b'\\';
        if !is_escaped && matches!(masked.get(at + 1), Some(b'u' | b'\'')) {
            masked[at] = b'x';
        }
    }
    if source.contains('\t') {
        let is_json = source.trim_start().starts_with(['{', '[']);
        for line in lines(source.as_bytes()) {
            let content = line.trimmed(source);
            let is_indented = !is_json && !content.is_empty() && !source[content].starts_with('#');
            let from = if is_indented { content.start } else { line.start };
            for b in masked[from..line.end].iter_mut().filter(|b| **b == b'\t') {
                *b = b' ';
            }
        }
    }
    masked
}

/// Returns the comments among `starts`, which are the offsets of each `#`.
fn comments(source: &str, starts: &[usize], scalars: &[Span]) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    for &start in starts {
        let in_scalar =
            scalars.get(scalars.partition_point(|s| s.end <= start)).is_some_and(|s| s.start <= start);
        let follows_word = source[..start].ends_with(|c: char| !c.is_whitespace() && !"\"']}".contains(c));
        if !in_scalar && !follows_word && found.last().is_none_or(|last| last.end <= start) {
            found.push(Span::new(start, line_end(source, start)));
        }
    }
    found
}

impl MaskedText {
    fn build(&self, source: &str) -> ValueTree {
        tree::build(
            source,
            std::str::from_utf8(&self.masked).unwrap_or_default(),
            &[],
            &self.hidden,
            self.rules,
        )
    }

    /// Kubernetes reads `*name:` as an alias and a colon, where the parser takes the colon for a part of the name.
    fn mask_aliased_keys(&mut self) {
        let is_aliased = |line: &Line| {
            let key = line.after_key.map_or(&[][..], |end| &self.masked[line.content..end]);
            matches!(key, [b'*', .., last, b':'] if last.is_ascii_alphanumeric())
        };
        let keys = scan::classified_lines(&self.masked).filter(|(line, inside)| !inside && is_aliased(line));
        for (start, column) in keys.map(|(line, _)| (line.content, line.column())).collect::<Vec<_>>() {
            self.masked[start] = b'x';
            self.hidden.add_hole(Hole { span: Span::new(start, start + 1), column: Some(column) });
        }
    }

    /// Returns the line whose repair lets the parser get furthest, with the repaired text and its tree.
    fn best_repair(
        &self,
        source: &str,
        tree: &ValueTree,
        stop: &EarlyEnd,
        unclosed: &[Span],
        retries: &mut usize,
    ) -> Option<(Span, MaskedText, ValueTree)> {
        let mut best = None;
        let mut reached = line_end(source, source.floor_char_boundary(stop.offset));
        let understood = tree.forms.scalars.last().map_or(0, |scalar| scalar.start);
        for line in self.suspects(understood, stop.offset, unclosed) {
            // An open quote swallows the lines below it, so its error can lie past the next mistake.
            if best.is_none() && self.has_open_quote(&line, unclosed) {
                reached = line.span.end;
            }
            for repair in [Repair::AddComma, Repair::DropValue, Repair::DropKey, Repair::DropLine] {
                if *retries == 0 {
                    return best;
                }
                let Some(attempt) = self.repaired(&line, repair) else { continue };
                *retries -= 1;
                let tree = attempt.build(source);
                match &tree.stop {
                    None => return Some((line.span, attempt, tree)),
                    Some(stop) if stop.offset > reached => {
                        reached = line_end(source, source.floor_char_boundary(stop.offset));
                        best = Some((line.span, attempt, tree));
                    }
                    Some(_) => {}
                }
            }
        }
        best
    }

    fn has_open_quote(&self, line: &Line, unclosed: &[Span]) -> bool {
        unclosed.contains(&line.span) && line.value_starts_with(&self.masked, b"\"'")
    }

    /// Returns the lines that may have caused an error at `offset`, most likely first.
    fn suspects(&self, understood: usize, offset: usize, unclosed: &[Span]) -> Vec<Line> {
        let text = &self.masked[..];
        let mut before: Vec<_> = scan::classified_lines(text)
            .take_while(|(line, _)| line.span.start <= offset)
            .filter(|(line, inside)| {
                (!inside || line.span.touches(offset)) && text.get(line.content) != Some(&b'#')
            })
            .map(|(line, _)| line)
            .collect();
        let count = before.len();
        let is_bare =
            |line: &Line| line.after_key.is_none() && !text[line.span.start..line.content].contains(&b'-');
        let rank = |index: usize, line: &Line| match count - index {
            _ if self.has_open_quote(line, unclosed) => Some(0),
            _ if unclosed.contains(&line.span)
                && line.value_starts_with(text, b"[{")
                && line.value + 1 < line.span.end =>
            {
                Some(0)
            }
            _ if is_bare(line) && line.span.end >= understood && !line.value_starts_with(text, b"]}[{") => {
                Some(1)
            }
            from_end @ 1..=3 => Some(1 + from_end),
            _ => None,
        };
        let mut ranked: Vec<_> = before
            .drain(..)
            .enumerate()
            .filter_map(|(index, line)| Some((rank(index, &line)?, line)))
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, line)| line).take(5).collect()
    }

    /// Returns the text with `repair` made to `line`, or `None` if that repair does not apply there.
    fn repaired(&self, line: &Line, repair: Repair) -> Option<MaskedText> {
        let content = Span::new(line.content, line.span.end);
        let is_json = self.masked.trim_ascii_start().starts_with(b"{");
        let mut next = self.clone();
        let (dropped, column) = match repair {
            Repair::AddComma => {
                let before = self.masked[..line.span.start].trim_ascii_end();
                let is_missing = is_json && line.after_key.is_some() && !b",{[".contains(before.last()?);
                if !is_missing {
                    return None;
                }
                *next.masked.get_mut(before.len())? = b',';
                return Some(next);
            }
            Repair::DropValue if line.value >= line.span.end => return None,
            Repair::DropValue => {
                let after_key = line.after_key?;
                (Span::new(after_key, line.span.end), line.column() + 1)
            }
            Repair::DropKey if content.len() < 2 || is_json => return None,
            Repair::DropKey => (content, line.column()),
            Repair::DropLine => (line.span, line.column()),
        };
        mask(&mut next.masked, dropped, b' ');
        match repair {
            Repair::DropKey => next.masked[content.start..content.start + 2].copy_from_slice(b"x:"),
            Repair::DropValue if is_json => next.masked[dropped.end - 1] = b',',
            _ => {}
        }
        next.hidden.add_hole(Hole { span: dropped, column: Some(column) });
        Some(next)
    }
}
