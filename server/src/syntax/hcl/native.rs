//! Reads the blocks of HCL's native syntax. An argument or a block that does not parse is left out, and the rest is read.

use super::scanner::{Notes, Scanner, Stop};
use super::term::Repetition;
use super::{Block, Field, Term, TermKind, Word};
use crate::limits;
use crate::syntax::{ParseError, ParseErrorKind, syntax_tree};
use crate::text::{Span, indent_at, line_end, line_start, starts_line};

#[derive(Default)]
pub struct Parsed {
    pub blocks: Vec<Block>,
    pub errors: Vec<ParseError>,
    pub notes: Notes,
}

enum BodyItem {
    Argument(Field),
    Block(Block),
}

struct BlockReader<'a> {
    scanner: Scanner<'a>,
    errors: Vec<ParseError>,
    /// This many bytes may still be read a second time, so that broken text stays quick.
    rereading_left: usize,
    /// A closing brace is missing somewhere, so a labelled block at the margin starts a new top-level block.
    closes_at_margin: bool,
    has_unclosed_block: bool,
    depth: usize,
}

/// Parses `text` from the start of `part` to its end.
pub fn parse(text: &str, part: Span) -> Parsed {
    if let Err(error) = syntax_tree::check_tokens(&text[part]) {
        return Parsed {
            errors: vec![error],
            notes: Notes { literals: vec![part], ..Notes::default() },
            ..Parsed::default()
        };
    }
    let read = |closes_at_margin| {
        let mut reader = BlockReader {
            scanner: Scanner::new(&text[..part.end], part.start),
            errors: Vec::new(),
            rereading_left: 8 * part.len() + (1 << 16),
            closes_at_margin,
            has_unclosed_block: false,
            depth: 0,
        };
        let blocks = reader.items().0.into_iter().filter_map(|item| match item {
            BodyItem::Block(block) => Some(block),
            BodyItem::Argument(_) => None,
        });
        (
            Parsed { blocks: blocks.collect(), errors: reader.errors, notes: reader.scanner.notes },
            reader.has_unclosed_block,
        )
    };
    match read(false) {
        (_, true) => read(true).0,
        (parsed, false) => parsed,
    }
}

pub fn parse_blocks(text: &str, part: Span) -> Vec<Block> {
    parse(text, part).blocks
}

impl BlockReader<'_> {
    /// Reads up to the end of a body, and also returns whether all of that body could be read.
    fn items(&mut self) -> (Vec<BodyItem>, bool) {
        let (mut items, mut is_whole) = (Vec::new(), true);
        loop {
            let before = self.scanner.at;
            self.scanner.skip(true);
            let start = self.scanner.at;
            match self.scanner.rest() {
                [] if self.depth == 0 => return (items, is_whole),
                [b'}', ..] if self.depth > 0 => {
                    self.scanner.at += 1;
                    return (items, is_whole);
                }
                rest if rest.is_empty() || (self.depth > 0 && self.starts_top_level_block()) => {
                    self.scanner.at = before;
                    self.note_missing_brace();
                    return (items, false);
                }
                _ => match self.item() {
                    Ok(item) => items.push(item),
                    Err(stop) => {
                        self.recover(start, stop);
                        is_whole = false;
                    }
                },
            }
        }
    }

    /// One error stands for all the blocks that end here. After a limit, their ends were only not read.
    fn note_missing_brace(&mut self) {
        let span = Span::at(self.scanner.at);
        if self.errors.last().is_none_or(|last| last.span != span && last.kind != ParseErrorKind::Limit) {
            self.has_unclosed_block = true;
            self.errors.push(ParseError {
                span,
                reason: "`}` is missing".to_owned(),
                kind: ParseErrorKind::Syntax,
            });
        }
    }

    fn starts_top_level_block(&self) -> bool {
        let Scanner { source, at, .. } = self.scanner;
        let has_label = || source[at..].trim_start_matches(char::is_alphabetic).starts_with(" \"");
        self.closes_at_margin
            && source[..at].ends_with('\n')
            && (has_label() || source[at..].starts_with("locals"))
    }

    fn item(&mut self) -> Result<BodyItem, Stop> {
        let start = self.scanner.at;
        let keyword = self.scanner.word()?;
        if self.scanner.take("=") {
            let field = self.scanner.assigned(keyword, start)?;
            let end = self.scanner.at;
            self.scanner.skip(false);
            let ends_well = self
                .scanner
                .rest()
                .first()
                .is_none_or(|next| b"\n}".contains(next) || next.is_ascii_alphabetic());
            self.scanner.at = if ends_well { end } else { return Err(Stop::Invalid) };
            return Ok(BodyItem::Argument(field));
        }
        let mut labels = Vec::new();
        while !self.scanner.take("{") {
            labels.push(self.label()?);
        }
        if self.depth == limits::SYNTAX_NESTING {
            return Err(Stop::TooDeep);
        }
        let opening = self.scanner.at - 1;
        self.depth += 1;
        let (items, is_whole) = self.items();
        self.depth -= 1;
        let count = items.len();
        let fields: Vec<_> =
            items.into_iter().filter_map(|item| as_field(item, self.scanner.source)).collect();
        let body = self
            .scanner
            .term_from(opening, TermKind::Object { open: !is_whole || fields.len() < count, fields });
        Ok(BodyItem::Block(Block { keyword, labels, span: self.scanner.span_from(start), body }))
    }

    fn label(&mut self) -> Result<Word, Stop> {
        self.scanner.skip(false);
        let start = self.scanner.at;
        if !self.scanner.rest().starts_with(b"\"") {
            return self.scanner.word();
        }
        self.scanner.quoted()?;
        self.scanner.notes.literals.pop();
        Ok(self.scanner.written_word(start))
    }

    /// Notes the error, and passes the item at `start`.
    fn recover(&mut self, start: usize, stop: Stop) {
        let (source, stopped_at) = (self.scanner.source, self.scanner.at);
        let mut end = end_of_broken_item(source, start, self.depth > 0);
        let at = if stopped_at < end { stopped_at } else { start };
        let line = Span::new(line_start(source, at), line_end(source, at)).trimmed(source);
        let rest = Span::new(at, line.end.max(at)).trimmed(source);
        let (span, reason) = (if rest.is_empty() { line } else { rest }, "it is not valid syntax".to_owned());
        let limit = |reason| ParseError { span: Span::at(start), reason, kind: ParseErrorKind::Limit };
        let error = match self.rereading_left.checked_sub(stopped_at - start) {
            _ if stop == Stop::TooDeep => limit(syntax_tree::too_deep()),
            None => limit(syntax_tree::TOO_BROKEN.to_owned()),
            Some(left) => {
                self.rereading_left = left;
                ParseError { span, reason, kind: ParseErrorKind::Syntax }
            }
        };
        if error.kind == ParseErrorKind::Limit {
            end = source.len();
        }
        self.errors.push(error);
        self.scanner.go_back(start);
        self.scanner.notes.literals.push(Span::new(start, end));
        self.scanner.at = end;
    }
}

/// Takes a broken item to be its first line, the lines that are indented further, and a closing bracket below them.
fn end_of_broken_item(source: &str, start: usize, is_in_block: bool) -> usize {
    let mut end = line_end(source, start).max(source.ceil_char_boundary(start + 1));
    let first = source[start..end].trim_end();
    if is_in_block && !starts_line(source, start) && first.len() > 1 && first.ends_with('}') {
        return start + first.len() - 1;
    }
    let (indent, mut at) = (indent_at(source, start).len(), end);
    let mut is_open = first.ends_with(['{', '[', '(']);
    for line in source[end..].split_inclusive('\n') {
        let content = line.trim_start();
        let own_indent = line.len() - content.len();
        let is_closer = is_open && own_indent == indent && content.starts_with(['}', ']', ')']);
        at += line.len();
        if !content.is_empty() {
            if own_indent <= indent && !is_closer {
                break;
            }
            (end, is_open) = (
                at - (line.len() - line.trim_end().len()),
                !is_closer || content.trim_end().ends_with(['{', '[', '(']),
            );
        }
    }
    end
}

fn as_field(item: BodyItem, source: &str) -> Option<Field> {
    let Block { keyword, mut labels, span, body } = match item {
        BodyItem::Argument(field) => return Some(field),
        BodyItem::Block(block) => block,
    };
    Some(match (keyword.text.as_str(), labels.pop()) {
        ("dynamic", Some(name)) => {
            let iterator =
                body.field("iterator").map_or(&*name.text, |term: &Term| &source[term.span]).to_owned();
            let repeats =
                body.field("for_each").map(|over| Box::new(Repetition { over: over.clone(), iterator }));
            Field { key: name, span, value: body.field("content")?.clone(), repeats }
        }
        (_, None) | ("provisioner" | "backend", _) => {
            Field { key: keyword, span, value: body, repeats: None }
        }
        // A half-typed name has run into the next block.
        _ => return None,
    })
}
