//! Parses segments, selectors and literals.

use super::{Query, Segment, Selector};
use crate::text::{Span, TextEdit, code, json_strings};

const STRING_MAPS: [&str; 3] = [".data", ".metadata.annotations", ".metadata.labels"];

#[derive(Debug)]
pub struct PathError {
    pub span: Span,
    pub reason: String,
    /// This edit gives the valid spelling, if the mistake has only one meaning.
    pub respelling: Option<TextEdit>,
}

impl PathError {
    pub(super) fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: reason.into(), respelling: None }
    }

    pub(super) fn respelled(self, text: impl Into<String>) -> Self {
        Self { respelling: Some(TextEdit::replace(self.span, text)), ..self }
    }
}

pub(super) type ParseResult<T> = Result<T, PathError>;

/// Parses `text[span]`, where the leading `$` is optional. Spans in the result point into `text`.
pub fn parse(text: &str, span: Span) -> ParseResult<Query> {
    let mut parser = Parser { text: &text[..span.end], at: span.start };
    if !parser.eat("$") && parser.rest().starts_with(is_name_start) {
        let name = parser.take_while(is_name_part);
        return Err(PathError::new(name, "a path starts with `.`").respelled(format!(".{}", &text[name])));
    }
    let segments = parser.segments()?;
    if parser.rest().is_empty() {
        Ok(Query { relative: false, segments, span })
    } else {
        Err(parser.expected("`.` or `[`"))
    }
}

fn is_name_start(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || !c.is_ascii()
}

pub(super) fn is_name_part(c: char) -> bool {
    is_name_start(c) || c.is_ascii_digit()
}

/// Returns whether `name` may follow a dot.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(is_name_start) && name.chars().all(is_name_part)
}

pub fn string_literal(text: &str) -> String {
    format!("'{}'", json_strings::escape(text).replace("\\\"", "\"").replace('\'', "\\'"))
}

/// Spells a field as `.name`, or as `['na.me']` if the name cannot follow a dot.
pub fn member(name: &str) -> String {
    if is_plain_name(name) { format!(".{name}") } else { format!("[{}]", string_literal(name)) }
}

impl Query {
    /// Returns the path in a standard spelling, such as `.status.ingress[0]`, or `None` if it may select several nodes.
    pub fn plain_path(&self) -> Option<String> {
        let step = |selector: &Selector| match selector {
            Selector::Name(name, _) => Some(member(name)),
            Selector::Index(index) => Some(format!("[{index}]")),
            _ => None,
        };
        self.is_singular().then(|| self.selectors().map(step).collect())?
    }
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Parser<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    /// Skips any blanks and then `token`. The parser moves only if the token is there.
    pub fn eat_spaced(&mut self, token: &str) -> bool {
        let start = self.at;
        self.blanks();
        let found = self.eat(token);
        if !found {
            self.at = start;
        }
        found
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().find(|c| !keep(c)).unwrap_or(self.rest().len());
        self.since(start)
    }

    pub fn blanks(&mut self) {
        self.take_while(|c| matches!(c, ' ' | '\t' | '\n' | '\r'));
    }

    pub fn expected(&self, what: &str) -> PathError {
        match self.rest().chars().next() {
            Some(c) => {
                let span = Span::new(self.at, self.at + c.len_utf8());
                PathError::new(span, format!("expected {what}, found {}", code(&self.text[span])))
            }
            None => {
                let last = self.text.floor_char_boundary(self.at.saturating_sub(1));
                PathError::new(self.since(last), format!("the path ends where {what} should follow"))
            }
        }
    }

    pub fn segments(&mut self) -> ParseResult<Vec<Segment>> {
        let mut segments = Vec::new();
        loop {
            let before_blanks = self.at;
            self.blanks();
            let start = self.at;
            let descendant = self.eat("..");
            let selectors = if self.rest().starts_with('[') {
                self.brackets()?
            } else if descendant || self.eat(".") {
                vec![self.after_dot(descendant)?]
            } else {
                self.at = before_blanks;
                return Ok(segments);
            };
            segments.push(Segment { descendant, selectors, span: self.since(start) });
        }
    }

    fn after_dot(&mut self, descendant: bool) -> ParseResult<Selector> {
        let dot = Span::new(self.at - 1, self.at);
        if self.eat("*") {
            return Ok(Selector::Wildcard);
        }
        if self.rest().starts_with('[') {
            return Err(PathError::new(dot, "no `.` may stand before `[`").respelled(""));
        }
        // Read all that kubectl would take for a name, to offer the bracket form of it.
        let start = self.at;
        while !self.take_while(|c| is_name_part(c) || matches!(c, '-' | '/')).is_empty() || self.eat("\\.") {}
        let span = self.since(start);
        let name = self.text[span].replace("\\.", ".");
        if is_plain_name(&name) {
            return Ok(Selector::Name(name, span));
        }
        if name.is_empty() {
            return Err(self.expected("a field name"));
        }
        if let Some(error) = self.dotted_key(span) {
            return Err(error);
        }
        let is_index = name.bytes().all(|b| b.is_ascii_digit());
        let bracketed = if is_index { format!("[{name}]") } else { member(&name) };
        let error = PathError::new(span, format!("{} cannot follow a dot", code(&self.text[span])));
        let replaced = if descendant { span } else { self.since(dot.start) };
        // `.0` may be an index or a key.
        Err(PathError { respelling: (!is_index).then(|| TextEdit::replace(replaced, bracketed)), ..error })
    }

    /// Returns an error whose fix joins all the names around `span` into one key, if they are under a map of strings.
    fn dotted_key(&self, span: Span) -> Option<PathError> {
        let is_in_key = |c: char| is_name_part(c) || "-/.\\".contains(c);
        let start = self.text[..span.start].trim_end_matches(is_in_key).len();
        let end = self.text.len() - self.text[span.end..].trim_start_matches(is_in_key).len();
        let key =
            STRING_MAPS.iter().find_map(|map| self.text[start..end].strip_prefix(map)?.strip_prefix('.'))?;
        let respelling =
            TextEdit::replace(Span::new(end - key.len() - 1, end), member(&key.replace("\\.", ".")));
        let error = PathError::new(span, format!("{} cannot follow a dot", code(&self.text[span])));
        Some(PathError { respelling: Some(respelling), ..error })
    }

    fn brackets(&mut self) -> ParseResult<Vec<Selector>> {
        let start = self.at;
        self.eat("[");
        if self.eat_spaced("]") {
            return Err(
                PathError::new(self.since(start), "`[]` selects nothing in RFC 9535").respelled("[*]")
            );
        }
        let mut selectors = Vec::new();
        loop {
            self.blanks();
            selectors.push(self.selector()?);
            self.blanks();
            if self.eat("]") {
                return Ok(selectors);
            }
            if !self.eat(",") {
                return Err(self.expected("`]`"));
            }
        }
    }

    fn selector(&mut self) -> ParseResult<Selector> {
        let start = self.at;
        if self.rest().starts_with(['\'', '"']) {
            let name = self.string()?;
            return Ok(Selector::Name(name, Span::new(start + 1, self.at - 1)));
        }
        if self.eat("*") {
            return Ok(Selector::Wildcard);
        }
        if self.eat("?") {
            let test = self.test()?;
            return Ok(Selector::Filter(test, self.since(start)));
        }
        if self.rest().starts_with(is_name_start) {
            let name = self.take_while(|c| is_name_part(c) || matches!(c, '-' | '/' | '.'));
            let error = PathError::new(name, "a name in brackets needs quotes");
            return Err(error.respelled(string_literal(&self.text[name])));
        }
        let first = self.integer()?;
        if !self.eat_spaced(":") {
            return first
                .map(Selector::Index)
                .ok_or_else(|| self.expected("an index, a quoted name, `*` or `?`"));
        }
        let end = self.integer()?;
        let step = if self.eat_spaced(":") { self.integer()? } else { None };
        Ok(Selector::Slice { start: first, end, step })
    }

    fn integer(&mut self) -> ParseResult<Option<i64>> {
        const LARGEST: u64 = (1 << 53) - 1;
        self.blanks();
        let start = self.at;
        self.eat("-");
        self.take_while(|c| c.is_ascii_digit());
        let span = self.since(start);
        let written = &self.text[span];
        match written.parse::<i64>().ok().filter(|number| number.unsigned_abs() <= LARGEST) {
            _ if written.is_empty() => Ok(None),
            Some(number) if number.to_string() == written => Ok(Some(number)),
            Some(number) => {
                Err(PathError::new(span, "an index has no leading zeros").respelled(number.to_string()))
            }
            None => Err(PathError::new(span, format!("{} is not an index", code(written)))),
        }
    }

    pub fn string(&mut self) -> ParseResult<String> {
        let start = self.at;
        let quote = if self.rest().starts_with('"') { '"' } else { '\'' };
        self.at += 1;
        let mut decoded = String::new();
        loop {
            let (c, length) = match (self.rest().chars().next(), self.rest().chars().nth(1)) {
                (None, _) => return Err(PathError::new(self.since(start), "this quote is never closed")),
                (Some(c), _) if c == quote => {
                    self.at += 1;
                    return Ok(decoded);
                }
                (Some('\\'), Some(next)) if next == quote => (quote, 2),
                (Some('\\'), Some('"')) => return Err(self.invalid_escape()),
                (Some('\\'), _) => {
                    json_strings::unescape(self.rest()).ok_or_else(|| self.invalid_escape())?
                }
                (Some(c), _) if c < ' ' => return Err(self.expected("a printable character")),
                (Some(c), _) => (c, c.len_utf8()),
            };
            decoded.push(c);
            self.at += length;
        }
    }

    fn invalid_escape(&self) -> PathError {
        PathError::new(Span::new(self.at, self.at + 1), "this backslash starts no valid escape")
    }
}
