//! Splits a `waitFor` value, which is a JSON array of expressions or else one expression.

use super::error::{Correction, ExpressionError};
use crate::model::{CONDITION, JSONPATH, WaitPart};
use crate::text::{Decoded, OffsetMap, Span, json_strings};

/// Returns the expressions of `value`. There are none for `[]` and `null`, which the provider rejects.
pub fn parts(value: &str) -> Vec<WaitPart> {
    // Go reads `null` as an empty list, and a `null` item as an empty string.
    match serde_json::from_str::<Option<Vec<Option<String>>>>(value) {
        Ok(_) => items(value),
        _ => vec![WaitPart { text: value.to_owned(), offsets: OffsetMap::Verbatim(0), item: None }],
    }
}

/// Returns the items of a valid JSON array of strings.
fn items(value: &str) -> Vec<WaitPart> {
    let mut found = Vec::new();
    let mut at = value.find('[').unwrap_or(value.len());
    while let Some(start) = value[at..].find(['"', 'n']).map(|next| at + next) {
        let mut decoded = Decoded::starting_at(start + 1);
        at = start + 1;
        if value[start..].starts_with("null") {
            at = start + "null".len();
        } else {
            while let Some(c) = value[at..].chars().next().filter(|&c| c != '"') {
                let escape = if c == '\\' { json_strings::unescape(&value[at..]) } else { None };
                let (c, length) = escape.unwrap_or((c, c.len_utf8()));
                decoded.push_char(c, Span::new(at, at + length));
                at += length;
            }
            at += 1;
        }
        let (text, offsets) = decoded.finish();
        found.push(WaitPart { text, offsets, item: Some(Span::new(start, at)) });
    }
    found
}

pub(super) fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

/// Splits `text` at each separator that comes before another `condition=` or `jsonpath=`.
fn loose_items(text: &str) -> Vec<String> {
    let starts_expression = |rest: &str| {
        let rest = rest.trim_start().trim_start_matches(['"', '\'']);
        rest.starts_with(CONDITION) || rest.starts_with(JSONPATH)
    };
    let cuts = text
        .match_indices([',', '\n', ' ', ';'])
        .map(|(at, _)| at)
        .filter(|at| starts_expression(&text[at + 1..]));
    let mut start = 0;
    let mut found = Vec::new();
    for end in cuts.chain([text.len()]) {
        let item = text[start..end].trim().trim_end_matches(',').trim_end();
        if !item.is_empty() {
            found.push(
                serde_json::from_str(item).unwrap_or_else(|_| unquoted(item).unwrap_or(item).to_owned()),
            );
        }
        start = end + 1;
    }
    found
}

/// Returns the error for text that looks like a list, but is not a JSON array of strings.
pub(super) fn malformed(text: &str) -> ExpressionError {
    let error = ExpressionError::new(
        Span::of(text).trimmed(text),
        "a list must be a JSON array of strings in double quotes",
    );
    let Some(inside) = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return error;
    };
    let items = loose_items(inside);
    // A stray quote or comma in a condition means that the list was not understood.
    let is_clear = |item: &String| item.starts_with(JSONPATH) || !item.contains(['"', '\'', ',']);
    let is_understood =
        !items.is_empty() && items.iter().all(|item| is_clear(item) && !item.starts_with(['"', '\'']));
    ExpressionError { correction: is_understood.then_some(Correction::Separate(items)), ..error }
}

/// Finds expressions that are joined by commas or line breaks, which the provider reads as one expression.
pub(super) fn joined_expressions(text: &str) -> Option<ExpressionError> {
    let items = loose_items(text);
    (items.len() > 1).then(|| ExpressionError {
        correction: Some(Correction::Separate(items)),
        ..ExpressionError::new(
            Span::of(text).trimmed(text),
            "several expressions are read as one unless they form a JSON array",
        )
    })
}
