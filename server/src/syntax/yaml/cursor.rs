//! Finishing the half-typed line under the cursor.

use super::scan::{self, Line};
use crate::syntax::CursorFill;
use crate::text::{Span, line_end, line_start};

/// Returns the ways to finish the line at `cursor` so that it parses, in the order in which to try them.
pub fn fills(source: &str, cursor: usize, is_json: bool) -> Vec<CursorFill> {
    let span = Span::new(line_start(source, cursor), line_end(source, cursor));
    let as_it_is = CursorFill { at: cursor, ..CursorFill::default() };
    // In a flow collection, the next entry needs a comma before it.
    let with_comma = |fill: CursorFill| [fill.clone(), CursorFill { scaffold: ",".to_owned(), ..fill }];
    let Some(open) = open_quote(source, span, cursor) else {
        let lead = if source[..cursor].ends_with(':')
            && Line::new(source.as_bytes(), span).after_key == Some(cursor)
        {
            " "
        } else {
            ""
        };
        let word_end =
            source[cursor..span.end].find([' ', ',', '}']).map_or(span.end, |length| cursor + length);
        let has_colon =
            source[cursor..word_end].contains(':') || source[word_end..].trim_start().starts_with(':');
        let quote = if is_json { "\"" } else { "" };
        let around_value = (!has_colon).then(|| (format!(": {quote}"), quote.to_owned()));
        let word = CursorFill { lead: lead.to_owned(), filler: "x", around_value, ..as_it_is };
        let key = CursorFill { at: word_end, closing: ": ".to_owned(), around_value: None, ..word.clone() };
        return [with_comma(word), with_comma(key)].concat();
    };
    let quote = &source[open..=open];
    let mut fills = Vec::new();
    if let Some(end) = scan::quote_end(&source.as_bytes()[..span.end], open) {
        let has_colon = source[end..].trim_start().starts_with(':');
        let around_value = (!has_colon).then(|| (format!(": {quote}"), quote.to_owned()));
        fills.extend(["", ",", ": ", ": ,"].map(|scaffold| CursorFill {
            at: end,
            scaffold: scaffold.to_owned(),
            around_value: around_value.clone(),
            ..CursorFill::default()
        }));
    }
    for at in [span.trimmed(source).end.max(cursor), cursor] {
        for closing in [quote.to_owned(), format!("{quote}: ")] {
            fills.extend(with_comma(CursorFill { at, closing, ..CursorFill::default() }));
        }
    }
    // The quote may close on a later line.
    fills.push(as_it_is);
    fills
}

/// Returns the opening quote of the string that holds the cursor, if that quote is on `line`.
fn open_quote(source: &str, line: Span, cursor: usize) -> Option<usize> {
    let text = &source.as_bytes()[..line.end];
    let parts = Line::new(text, line);
    let mut at = if cursor < parts.value { parts.content } else { parts.value };
    if !matches!(text.get(at), Some(b'"' | b'\'' | b'{' | b'[')) {
        return None;
    }
    while at < cursor {
        if matches!(text[at], b'"' | b'\'') {
            match scan::quote_end(text, at) {
                Some(end) if end <= cursor => at = end,
                _ => return Some(at),
            }
        } else {
            at += 1;
        }
    }
    None
}
