//! Finds the `=` before the value, and the braces around the path, as each of the provider's parsers does.

use super::WaitParser;
use crate::text::Span;

/// Returns the offset of every `=` in `text[from..]` at which the parser splits.
pub fn separators(text: &str, from: usize, parser: WaitParser) -> Vec<usize> {
    if parser == WaitParser::Balanced {
        return structure(text, from)
            .filter(|&(_, byte, depth)| byte == b'=' && depth == 0)
            .map(|s| s.0)
            .collect();
    }
    let mut found = Vec::new();
    let mut at = from;
    while let Some(next) = text[at..].find('=') {
        at += next + 1;
        if text[at..].starts_with('=') { at += 1 } else { found.push(at - 1) }
    }
    found
}

/// Returns the span of the path with its braces.
pub fn braces(text: &str, within: Span, parser: WaitParser) -> Option<Span> {
    let text = &text[..within.end];
    let mut openings = text.match_indices('{').map(|(at, _)| at).filter(|&at| at >= within.start);
    if parser == WaitParser::Balanced {
        let open = openings.next()?;
        let (close, ..) = structure(text, open).find(|&(_, byte, depth)| byte == b'}' && depth == 0)?;
        return Some(Span::new(open, close + 1));
    }
    openings.find_map(|open| {
        let close = open + text[open..].find('}')?;
        // 4.24 finds the path with a pattern that does not cross lines.
        let is_found = parser == WaitParser::Legacy || !text[open + 1..close].trim().contains('\n');
        is_found.then(|| Span::new(open, close + 1))
    })
}

/// Lists each byte outside the quotes of a path, with its offset and the depth of braces after it.
fn structure(text: &str, from: usize) -> impl Iterator<Item = (usize, u8, usize)> {
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    text.bytes().enumerate().skip(from).filter_map(move |(at, byte)| {
        match (quote, byte) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), b'\\') => escaped = true,
            (Some(open), _) if byte == open => quote = None,
            (Some(_), _) => {}
            (None, b'\'' | b'"') if depth > 0 => quote = Some(byte),
            (None, _) => {
                depth = (depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
                return Some((at, byte, depth));
            }
        }
        None
    })
}
