//! This layer holds spans, lines, encodings and edits. It knows nothing of any language.

mod case;
mod edit;
mod encoding;
pub mod json_strings;
mod lines;
pub mod markdown;
mod nested;
mod offsets;
mod span;
mod word_search;
mod words;

pub use case::{camel_case, pascal_case, snake_case};
pub use edit::{TextEdit, apply_edits};
pub use encoding::{Encoding, decode};
pub use lines::{
    ColumnUnit, LineIndex, Position, indent_at, indentation, line_end, line_ending, line_spans, line_start,
    starts_line, with_line_feeds,
};
pub use nested::Nested;
pub use offsets::{Decoded, OffsetMap};
pub use span::{Span, SpanFile, merged, outside, overlapping, touching};
pub use word_search::WordSearch;
pub use words::{
    code, either, has_word, intended_flag, is_obvious_typo, is_placeholder, nearest, string_value, word_at,
    words,
};
