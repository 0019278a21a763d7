//! A look at a text before it is parsed: which words it has, and in what kind of place.

use memchr::memmem;

use super::Language;
use crate::text::Span;

/// How far back a line's start is looked for, so that a minified file is not searched again for each word.
const LONGEST_COMMENT: usize = 512;

#[derive(Clone, Copy)]
pub struct Glance<'a> {
    pub language: Language,
    pub text: &'a str,
    /// `schemas` is set, so any attribute of a provider may be write-only.
    pub lists_schemas: bool,
}

impl<'a> Glance<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        Self { language, text, lists_schemas: false }
    }

    pub fn has(self, word: &str) -> bool {
        memmem::find(self.text.as_bytes(), word.as_bytes()).is_some()
    }

    /// Each place where `word` stands, other than on a comment's line.
    pub fn in_code(self, word: &'a str) -> impl Iterator<Item = Span> {
        let starts = memmem::find_iter(self.text.as_bytes(), word).filter(move |&at| !self.is_in_comment(at));
        starts.map(move |start| Span::of(word).shifted(start))
    }

    pub fn has_in_code(self, word: &'a str) -> bool {
        self.in_code(word).next().is_some()
    }

    /// Whether `name` stands before a colon, an equals sign or a closing quote, as a key does.
    pub fn has_key(self, name: &'a str) -> bool {
        let closes_key = |span: Span| {
            self.text[span.end..].trim_start_matches([' ', '\t']).starts_with([':', '=', '"', '\'', '\\'])
        };
        self.in_code(name).any(closes_key)
    }

    /// Whether a Kubernetes object may be written here. A program needs Pulumi for that, or a map that is a manifest.
    pub fn may_hold_objects(self) -> bool {
        self.language.is_yaml()
            || self.has("ulumi")
            || self.has_key("apiVersion")
            || self.has_key("ApiVersion")
    }

    /// Whether the line that holds `offset` is a comment from its start.
    pub fn is_in_comment(self, offset: usize) -> bool {
        let from = offset.saturating_sub(LONGEST_COMMENT);
        let before = &self.text.as_bytes()[from..offset];
        let Some(start) =
            memchr::memrchr2(b'\n', b'\r', before).map(|at| at + 1).or((from == 0).then_some(0))
        else {
            return false;
        };
        let line = before[start..].trim_ascii_start();
        match self.language {
            Language::TypeScript
            | Language::JavaScript
            | Language::Go
            | Language::CSharp
            | Language::Java => {
                let is_in_block = line.starts_with(b"* ") || line.starts_with(b"/*");
                line.starts_with(b"//") || (is_in_block && memmem::find(line, b"*/").is_none())
            }
            Language::Hcl => line.starts_with(b"#") || line.starts_with(b"//"),
            _ => line.starts_with(b"#"),
        }
    }

    /// Whether `span` stands between two plain words, as in a description.
    pub fn is_in_prose(self, span: Span) -> bool {
        const MARKS: [char; 3] = ['`', '"', '\''];
        let before = self.text[..span.start].trim_end_matches(MARKS).strip_suffix(' ');
        let after = self.text[span.end..].trim_start_matches(MARKS).strip_prefix(' ');
        // In a program, `for k in "a/b" if …` has that shape too.
        let is_quoted_code = !self.language.is_yaml() && self.text[..span.start].ends_with(MARKS);
        !is_quoted_code
            && before.is_some_and(|text| text.ends_with(|c: char| c.is_ascii_lowercase()))
            && after.is_some_and(|text| text.starts_with(|c: char| c.is_ascii_lowercase()))
    }
}
