//! Go's regular expressions, as far as the `regex` crate reads them alike.

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::Parser;

const LONGEST: usize = 1000;
const MOST_COMPILED_BYTES: usize = 1 << 18;

pub enum GoPattern {
    Valid(Regex),
    /// Go refuses the pattern, for this reason.
    Invalid(&'static str),
    /// Go and the `regex` crate may read the pattern differently.
    Uncertain,
}

impl GoPattern {
    pub fn read(text: &str) -> Self {
        if !is_read_alike(text) {
            return Self::Uncertain;
        }
        let Err(error) = Parser::new().parse(text) else {
            let built = RegexBuilder::new(text).unicode(false).size_limit(MOST_COMPILED_BYTES).build();
            return built.map_or(Self::Uncertain, Self::Valid);
        };
        let (before, rest) = text.split_at(error.span().start.offset);
        match error.kind() {
            // Go takes a `{` there for text, and lets a flag group be repeated.
            ErrorKind::RepetitionMissing if !rest.starts_with('{') && !before.ends_with(')') => {
                Self::Invalid("a `*`, `+` or `?` has nothing to repeat")
            }
            ErrorKind::GroupUnclosed => Self::Invalid("a `(` is not closed"),
            ErrorKind::GroupUnopened => Self::Invalid("a `)` closes nothing"),
            ErrorKind::ClassUnclosed => Self::Invalid("a `[` is not closed"),
            ErrorKind::UnsupportedLookAround => Self::Invalid("Go has no look-ahead or look-behind"),
            _ => Self::Uncertain,
        }
    }

    /// Returns whether the pattern is known to match `value`.
    pub fn matches(&self, value: &str) -> bool {
        matches!(self, Self::Valid(regex) if regex.is_match(value.as_bytes()))
    }
}

/// Returns whether Go and the `regex` crate read a pattern alike. They differ on nested classes, set operators, stacked
/// repetitions, loose counts, flags and rare escapes.
fn is_read_alike(text: &str) -> bool {
    let after = |mark: &'static str| text.match_indices(mark).map(move |(at, _)| &text[at + mark.len()..]);
    let is_common_escape = |c: char| "dDwWsS".contains(c) || (c.is_ascii_punctuation() && !"<>".contains(c));
    text.len() <= LONGEST
        && text.is_ascii()
        && ![
            "&&", "--", "~~", "**", "++", "*+", "+*", "?*", "?+", "}*", "}+", "*{", "+{", "?{", "}{", "{,",
            "[]", "[^]",
        ]
        .iter()
        .any(|mark| text.contains(mark))
        && !(text.contains('{') && text.contains(' '))
        && !(text.contains('[') && text.contains("\\]"))
        && after("[").all(|rest| !rest.split(']').next().unwrap_or_default().contains('['))
        && after("\\").all(|rest| rest.starts_with(is_common_escape))
        && after("(?")
            .all(|rest| ["i)", ":", "=", "!", "<=", "<!"].iter().any(|start| rest.starts_with(start)))
}

/// Returns the text that a pattern spells, if the pattern has nothing special but anchors.
pub fn literal(pattern: &str) -> Option<&str> {
    let text = pattern.strip_prefix('^').unwrap_or(pattern);
    let text = text.strip_suffix('$').unwrap_or(text);
    (!text.is_empty() && !text.contains(|c| r"\.+*?()|[]{}^$".contains(c))).then_some(text)
}

/// Returns whether text that is compared exactly was plainly written as a pattern.
pub fn looks_like_a_pattern(text: &str) -> bool {
    text.starts_with('^') || text.contains("\\d") || matches!(text, ".*" | ".+")
}
