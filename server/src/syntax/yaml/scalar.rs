//! Scalars: their text with its offsets, and their type under YAML 1.1, which Kubernetes reads.

use super::scan;
use crate::model::{Number, Str, Value};
use crate::text::{Decoded, Span, json_strings};

/// Decodes the quoted scalar that starts at `start`.
pub fn quoted(source: &str, masked: &[u8], start: usize) -> Str {
    let span = Span::new(start, scan::quote_end(masked, start).unwrap_or(source.len()));
    let inside = Span::new(start + 1, source.floor_char_boundary(span.end - 1));
    let escape = if masked[start] == b'"' { '\\' } else { '\'' };
    if !source[inside].contains([escape, '\n', '\r']) {
        return Str::verbatim(&source[inside], inside.start, span);
    }
    let mut decoded = Decoded::starting_at(inside.start);
    let mut at = inside.start;
    while let Some(c) = source[at..inside.end].chars().next() {
        let rest = &source[at..inside.end];
        let blanks = |text: &str| text.len() - text.trim_start_matches([' ', '\t', '\n', '\r']).len();
        let (text, length) = match c {
            // A quote stands alone only inside a template's action.
            '\'' if c == escape => ("'".to_owned(), if rest.starts_with("''") { 2 } else { 1 }),
            '\\' if c == escape && rest[1..].starts_with(['\n', '\r']) => {
                (String::new(), 1 + blanks(&rest[1..]))
            }
            '\\' if c == escape => {
                unescape(rest).map_or(("\\".to_owned(), 1), |(c, length)| (c.into(), length))
            }
            ' ' | '\t' | '\n' | '\r' => (folded(&rest[..blanks(rest)]), blanks(rest)),
            _ => {
                let length = rest.find([escape, ' ', '\t', '\n', '\r']).unwrap_or(rest.len());
                (rest[..length].to_owned(), length)
            }
        };
        decoded.push(&text, Span::new(at, at + length));
        at += length;
    }
    Str::decoded(decoded, span)
}

/// Folds a run of white space: a single line break becomes a space, and each further line break stays.
fn folded(blanks: &str) -> String {
    match blanks.replace("\r\n", "\n").matches(['\n', '\r']).count() {
        0 => blanks.to_owned(),
        1 => " ".to_owned(),
        breaks => "\n".repeat(breaks - 1),
    }
}

/// Returns the character that the escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: usize| {
        Some((char::from_u32(u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?)?, 2 + digits))
    };
    let c = match text.as_bytes().get(1)? {
        b'x' => return hex(2),
        b'U' => return hex(8),
        b'0' => '\0',
        b'a' => '\u{7}',
        b'v' => '\u{b}',
        b'e' => '\u{1b}',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        &c @ (b' ' | b'\t' | b'\'') => char::from(c),
        _ => return json_strings::unescape(text),
    };
    Some((c, 2))
}

/// Lines up the parser's value for a plain or block scalar with the source, whose contents start at `start`.
/// The two differ only in white space and masked bytes.
pub fn aligned(source: &str, value: &str, start: usize, literal_start: usize) -> Str {
    let is_verbatim =
        || source.as_bytes()[start..].starts_with(value.as_bytes()) || !value.contains([' ', '\n']);
    if start == literal_start
        && is_verbatim()
        && let Some(text) = source.get(start..start + value.len())
    {
        return Str::verbatim(text, start, Span::of(text).shifted(start));
    }
    let is_blank = |c: char| matches!(c, ' ' | '\t' | '\n' | '\r');
    let mut decoded = Decoded::starting_at(start);
    let (mut rest, mut at, mut end) = (value, start, literal_start + 1);
    while !rest.is_empty() {
        let word = rest.trim_start_matches(is_blank);
        let wanted = &rest[..rest.len() - word.len()];
        let blanks = Span::new(at, source.len() - source[at..].trim_start_matches(is_blank).len());
        push_blanks(&mut decoded, source, wanted, blanks, word.is_empty());
        let length = word.find(is_blank).unwrap_or(word.len());
        let span = Span::new(blanks.end, source.floor_char_boundary(blanks.end + length));
        decoded.push(&source[span], span);
        (rest, at) = (&word[length..], span.end);
        end = if length > 0 { span.end } else { end };
    }
    Str::decoded(decoded, Span::new(literal_start, end))
}

/// Adds the white space `wanted`, which the source has at `blanks`. Indentation that the value keeps maps byte for
/// byte, so that an edit can start inside it.
fn push_blanks(decoded: &mut Decoded, source: &str, wanted: &str, blanks: Span, is_last: bool) {
    if wanted.len() == blanks.len() && !source[blanks].contains(['\n', '\r']) {
        return decoded.push(&source[blanks], blanks);
    }
    let breaks: Vec<_> = source[blanks].match_indices('\n').map(|(at, _)| blanks.start + at).collect();
    if !wanted.contains('\n') || (wanted.matches('\n').count() != breaks.len() && !is_last) {
        let start = if blanks.start == 0 || source[..blanks.start].ends_with('\n') {
            blanks.end.saturating_sub(wanted.len())
        } else {
            blanks.start
        };
        return decoded.push(wanted, Span::new(start.max(blanks.start), blanks.end));
    }
    let mut at = blanks.start;
    for (index, line) in wanted.split('\n').enumerate() {
        let line_end = match breaks.get(index) {
            Some(&end) => end - usize::from(source[..end].ends_with('\r')),
            None => blanks.end,
        };
        let kept = Span::new(line_end.saturating_sub(line.len()).max(at), line_end);
        if index > 0 {
            decoded.push("\n", Span::new(at, kept.start));
        }
        decoded.push(line, kept);
        at = kept.end;
    }
}

/// Returns the value of an unquoted scalar, or `None` for a string.
pub fn resolve(text: &str) -> Option<Value> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        _ => Value::Number(Number::new(&number(text)?, text)),
    })
}

/// Returns the number that `text` spells, in decimal.
fn number(text: &str) -> Option<String> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    let plain = text.replace('_', "");
    let digits = plain.trim_start_matches(['+', '-']);
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (16, rest),
        Some(("0o" | "0O", rest)) => (8, rest),
        Some(("0b" | "0B", rest)) => (2, rest),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    if let Ok(magnitude) = u64::from_str_radix(digits, radix) {
        return Some(format!("{}{magnitude}", if plain.starts_with('-') { "-" } else { "" }));
    }
    let is_decimal = plain.bytes().all(|b| b.is_ascii_digit() || b"+-.eE".contains(&b));
    plain
        .parse::<f64>()
        .ok()
        .filter(|number| is_decimal && number.is_finite())
        .map(|number| number.to_string())
}

/// The rules that give an unquoted scalar its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalarRules {
    /// YAML 1.1 applies, so `yes` and `on` are booleans. A string with a variable in it is unknown.
    Manifest,
    /// Only `true` and `false` are booleans.
    StrictBooleans,
    /// YAML 1.1 applies, and no string is taken for a variable.
    Data,
}

impl ScalarRules {
    /// Returns the value of an unquoted scalar, or `None` for a string.
    pub fn resolve(self, text: &str) -> Option<Value> {
        resolve(text).filter(|value| {
            self != Self::StrictBooleans
                || !matches!(value, Value::Bool(_))
                || text.to_lowercase().parse::<bool>().is_ok()
        })
    }

    /// Returns whether `text` has a `${NAME}` or `$(NAME)`, which envsubst, Flux or Kustomize fills in.
    /// A string of many lines may be a document of its own, in which only some values are filled in.
    pub fn is_placeholder(self, text: &str) -> bool {
        let names_variable = |(at, _)| {
            matches!(text.as_bytes()[at + 1..], [b'{' | b'(', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..])
        };
        self == Self::Manifest
            && text.match_indices('$').any(names_variable)
            && !text.trim_end().contains('\n')
    }
}
