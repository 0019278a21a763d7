//! Splitting a file into its documents, without parsing them.

use memchr::memmem;

use super::scan;
use crate::text::{Span, line_end};

const BOM: &str = "\u{FEFF}";

/// Returns the documents of a file, without their `---` and `...` markers.
pub fn split(text: &str) -> Vec<Span> {
    let is_marker = |&at: &usize| {
        let before = text[..at].strip_suffix(BOM).unwrap_or(&text[..at]);
        let is_alone =
            text.as_bytes().get(at + 3).is_none_or(|next| next.is_ascii_whitespace() || *next == b'#');
        // Only a comment may follow the marker for a document's end, so other text shows that this is prose.
        let is_prose = || {
            let rest = text[at + 3..line_end(text, at)].trim_start();
            text[at..].starts_with('.') && !rest.is_empty() && !rest.starts_with('#')
        };
        (before.is_empty() || before.ends_with(['\n', '\r'])) && is_alone && !is_prose()
    };
    let mut markers: Vec<_> = ["---", "..."]
        .iter()
        .flat_map(|marker| memmem::find_iter(text.as_bytes(), marker).filter(is_marker))
        .collect();
    markers.sort_unstable();
    let mut documents = Vec::new();
    let mut start = 0;
    for end in markers.into_iter().chain([text.len()]) {
        let piece = without_preamble(text, Span::new(start, end));
        documents.extend(json_values(text, piece).into_iter().filter(|span| !span.is_empty()));
        start = end + 3;
    }
    documents
}

/// Drops directives, and the byte order marks that joining files leaves behind.
fn without_preamble(text: &str, mut span: Span) -> Span {
    if text[span].ends_with(BOM) {
        span.end -= BOM.len();
    }
    loop {
        let content = span.end - text[span].trim_start_matches(['\n', '\r']).len();
        match &text[content..span.end] {
            rest if rest.starts_with(BOM) => span.start = content + BOM.len(),
            rest if rest.starts_with("%YAML") || rest.starts_with("%TAG") => {
                span.start = line_end(text, content)
            }
            _ => return span,
        }
    }
}

/// Splits JSON objects that follow one another, as `jq` writes them.
fn json_values(text: &str, span: Span) -> Vec<Span> {
    if !text[span].trim_start().starts_with('{') || text[span].trim_start().starts_with("{{") {
        return vec![span];
    }
    let mut values = Vec::new();
    let mut start = span.start;
    while let Some(end) =
        scan::closing(&text.as_bytes()[..span.end], span.end - text[start..span.end].trim_start().len())
        && text[end..span.end].trim_start().starts_with('{')
    {
        values.push(Span::new(start, end));
        start = end;
    }
    values.push(Span::new(start, span.end));
    values
}
