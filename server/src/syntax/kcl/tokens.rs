//! Splits KCL into tokens, and decodes its strings.

use crate::model::{Str, UNKNOWN_TEXT};
use crate::syntax::{ParseError, ParseErrorKind};
use crate::text::{Decoded, Span, line_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
    /// The token's line is indented by this many bytes.
    pub indent: usize,
}

#[derive(Default)]
pub struct Tokens<'a> {
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Span>,
    pub errors: Vec<ParseError>,
}

/// Longer signs come before those that they start with.
const LONG_SIGNS: [&str; 22] = [
    "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "->", "+=", "-=", "*=", "/=",
    "%=", "|=", "&=", "^=", "?.",
];

pub fn split(source: &str) -> Tokens<'_> {
    let mut found = Tokens::default();
    let (mut at, mut line, mut indent) = (0, Some(0), 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let word_length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '\n' => {
                line = Some(at + 1);
                (None, 1)
            }
            '\\' => {
                (None, rest.find('\n').filter(|&end| rest[1..end].trim().is_empty()).map_or(1, |end| end + 1))
            }
            '#' => {
                found.comments.push(Span::new(at, line_end(source, at)));
                (None, line_end(source, at) - at)
            }
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if let Some(quote) = quote_of(rest) => match string_length(rest, quote) {
                Some(length) => (Some(TokenKind::Text), length),
                None => {
                    let (span, reason) =
                        (Span::new(at, line_end(source, at)), "a string is not closed".to_owned());
                    found.errors.push(ParseError { span, reason, kind: ParseErrorKind::MaybeValid });
                    (Some(TokenKind::Sign), span.len())
                }
            },
            '0'..='9' => {
                (Some(TokenKind::Number), rest.find(|c| !is_in_word(c) && c != '.').unwrap_or(rest.len()))
            }
            _ if word_length > 0 => (Some(TokenKind::Word), word_length),
            _ => {
                let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
                (Some(TokenKind::Sign), long.map_or(first.len_utf8(), |sign| sign.len()))
            }
        };
        if let Some(kind) = kind {
            indent = line.map_or(indent, |start| at - start);
            let (span, starts_line) = (Span::new(at, at + length), line.take().is_some());
            found.tokens.push(Token { kind, text: &source[span], span, starts_line, indent });
        }
        at += length;
    }
    found
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | UNKNOWN_TEXT)
}

/// Returns the quote of the string that `text` starts with, which may be a raw string.
pub fn quote_of(text: &str) -> Option<&'static str> {
    let text = text.strip_prefix(['r', 'R']).unwrap_or(text);
    ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote))
}

pub fn is_raw(literal: &str) -> bool {
    literal.starts_with(['r', 'R'])
}

fn string_length(text: &str, quote: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), usize::from(is_raw(text)) + quote.len());
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        at += match bytes.get(at)? {
            b'\n' if quote.len() == 1 => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
    Some(at + quote.len())
}

/// Decodes a string, unless a part of it is computed or has a rare escape.
pub fn decode(token: Token) -> Option<Str> {
    let (quote, is_raw) = (quote_of(token.text)?.len(), is_raw(token.text));
    let open = usize::from(is_raw) + quote;
    let (text, start) = (&token.text[open..token.text.len() - quote], token.span.start + open);
    if text.contains(UNKNOWN_TEXT) || (!is_raw && text.contains("${")) {
        return None;
    }
    if is_raw || !text.contains('\\') {
        return Some(Str::verbatim(text, start, token.span));
    }
    let mut decoded = Decoded::starting_at(start);
    let mut characters = text.char_indices();
    while let Some((at, written)) = characters.next() {
        let (meant, length) = match written {
            '\\' => match characters.next()?.1 {
                'n' => ('\n', 2),
                't' => ('\t', 2),
                same @ ('\\' | '"' | '\'') => (same, 2),
                _ => return None,
            },
            _ => (written, written.len_utf8()),
        };
        decoded.push_char(meant, Span::new(at, at + length).shifted(start));
    }
    Some(Str::decoded(decoded, token.span))
}
