//! Reads and writes the contents of string literals.

use crate::text::{Decoded, Span, indent_at, json_strings, line_end, line_ending};

/// Says how one literal is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quoting {
    /// The length of the text before the contents. `close` is the length of the text after them.
    pub open: usize,
    pub close: usize,
    pub escapes: Escapes,
    /// A literal brace is written twice.
    pub doubles_braces: bool,
    pub is_multiline: bool,
    pub margin: Margin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Escapes {
    /// A backslash before an ordinary character is dropped.
    #[default]
    Backslash,
    /// A backslash before an ordinary character stays.
    Python,
    DoubledQuote,
    None,
}

/// Says whether a literal is a block, whose first line break and common indentation are not part of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Margin {
    #[default]
    None,
    KeepsLastBreak,
    DropsLastBreak,
}

impl Quoting {
    pub fn simple() -> Self {
        Self { open: 1, close: 1, ..Self::default() }
    }

    /// Returns the contents of `literal`, and the width of their margin.
    pub fn contents(self, source: &str, literal: Span) -> (Span, usize) {
        let inside = Span::new(literal.start + self.open, literal.end.saturating_sub(self.close));
        if self.margin == Margin::None {
            return (inside, 0);
        }
        let Some(first_break) = source.get(inside.start..inside.end).and_then(|text| text.find('\n')) else {
            return (inside, 0);
        };
        let body = &source[inside.start + first_break + 1..inside.end];
        let last = body.rsplit('\n').next().unwrap_or_default();
        let margin = body
            .lines()
            .filter(|line| !line.trim().is_empty())
            .chain([last])
            .map(|line| indent_at(line, 0).len())
            .min();
        let dropped = if self.margin == Margin::DropsLastBreak {
            last.len() + line_ending(source, inside.end).len()
        } else {
            0
        };
        (Span::new(inside.start + first_break + 1, inside.end.saturating_sub(dropped)), margin.unwrap_or(0))
    }

    /// Decodes a run of contents. Returns `None` at an escape whose meaning is not certain.
    pub fn decode(self, source: &str, run: Span, margin: usize, decoded: &mut Decoded) -> Option<()> {
        let skip_margin = |at: usize| {
            at + source[at..run.end].bytes().take(margin).take_while(|b| matches!(b, b' ' | b'\t')).count()
        };
        let mut at = if source[..run.start].ends_with('\n') { skip_margin(run.start) } else { run.start };
        while at < run.end {
            let rest = source.get(at..run.end)?;
            let (c, length) = match rest.as_bytes() {
                [b'\\', ..] if matches!(self.escapes, Escapes::Backslash | Escapes::Python) => {
                    self.unescape(rest)?
                }
                [b'"', b'"', ..] if self.escapes == Escapes::DoubledQuote => (Some('"'), 2),
                [b'{', b'{', ..] | [b'}', b'}', ..] if self.doubles_braces => (rest.chars().next(), 2),
                [b'\r', b'\n', ..] => (Some('\n'), skip_margin(at + 2) - at),
                [b'\n', ..] => (Some('\n'), skip_margin(at + 1) - at),
                _ => {
                    let length = rest
                        .char_indices()
                        .skip(1)
                        .find(|(_, c)| "\\\"{}\r\n".contains(*c))
                        .map_or(rest.len(), |(at, _)| at);
                    decoded.push(&rest[..length], Span::new(at, at + length));
                    (None, length)
                }
            };
            if let Some(c) = c {
                decoded.push_char(c, Span::new(at, at + length));
            }
            at += length;
        }
        Some(())
    }

    /// Returns the character that the escape at the start of `text` stands for, if any, and the escape's length.
    fn unescape(self, text: &str) -> Option<(Option<char>, usize)> {
        let hex =
            |digits: usize| u32::from_str_radix(text.get(2..2 + digits)?, 16).ok().and_then(char::from_u32);
        Some(match text[1..].chars().next()? {
            '\n' | '\r' => (None, 1 + line_ending(text, 1).len()),
            'x' => (Some(hex(2).filter(char::is_ascii)?), 4),
            'U' => (Some(hex(8)?), 10),
            'b' | 'f' | 'n' | 'r' | 't' | 'u' | '\\' | '"' => {
                json_strings::unescape(text).map(|(c, length)| (Some(c), length))?
            }
            '\'' => (Some('\''), 2),
            c if c.is_alphanumeric() => return None,
            _ if self.escapes == Escapes::Python => (Some('\\'), 1),
            c => (Some(c), 1 + c.len_utf8()),
        })
    }

    /// Returns `text` as it must be written at `offset` in `literal`, or `None` if this kind of literal cannot hold it.
    pub fn encode(self, text: &str, source: &str, literal: Span, offset: usize) -> Option<String> {
        let quote = source[literal].chars().next_back()?;
        let mut written = match self.escapes {
            Escapes::Backslash | Escapes::Python if self.close > 1 && !text.ends_with(quote) => {
                text.replace('\\', "\\\\")
            }
            Escapes::Backslash | Escapes::Python => escape(text, quote),
            Escapes::DoubledQuote => text.replace('"', "\"\""),
            Escapes::None if text.contains(&source[literal.end - self.close..literal.end]) => return None,
            Escapes::None => text.to_owned(),
        };
        if self.doubles_braces {
            written = written.replace('{', "{{").replace('}', "}}");
        }
        if self.is_multiline && line_end(source, literal.start) < literal.end {
            let margin = self.contents(source, literal).1;
            return Some(written.replace('\n', &format!("{}{:margin$}", line_ending(source, offset), "")));
        }
        (self.escapes != Escapes::None || !written.contains('\n')).then(|| written.replace('\n', "\\n"))
    }
}

fn escape(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    if quote == '`' { escaped.replace("${", "\\${") } else { escaped }
}

/// Writes `text` as a new one-line literal.
pub fn literal(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", escape(text, quote).replace('\n', "\\n"))
}
