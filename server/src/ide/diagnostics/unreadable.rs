//! Which of the parts that could not be read are reported.
//!
//! Many files that do not parse are templates of other tools, or data. Their errors are none of our business.

use std::cell::OnceCell;

use crate::analysis::{Document, Reader};
use crate::syntax::{ParseError, ParseErrorKind};
use crate::text::Span;
use crate::tools::TOOLBOX;

/// Returns whether the user is told that `text` is past a limit.
pub fn must_report_limit(reader: &dyn Reader, text: &str) -> bool {
    reader.may_hold_items(text)
        && (reader.plainly_holds_items(text) || TOOLBOX.vocabulary.mentions_for_certain(text))
}

/// Chooses the errors to report in one top-level document, and in the documents inside its strings.
pub(in crate::ide) struct ErrorFilter<'a> {
    outermost: &'a Document,
    reader: &'a dyn Reader,
    facts: OnceCell<TextFacts>,
}

/// What the top-level document's text says, without its comments.
struct TextFacts {
    may_hold_items: bool,
    reports_limits: bool,
}

impl<'a> ErrorFilter<'a> {
    pub fn new(outermost: &'a Document, reader: &'a dyn Reader) -> Self {
        Self { outermost, reader, facts: OnceCell::new() }
    }

    /// Returns the limits that `document` has passed, and its syntax errors that may hide a known key.
    pub fn errors_of<'d>(&self, document: &'d Document) -> Vec<&'d ParseError> {
        if document.errors.is_empty() || !self.facts().may_hold_items {
            return Vec::new();
        }
        let (vocabulary, code) = (&TOOLBOX.vocabulary, without_comments(document));
        let has_distinctive_word = vocabulary.mentions_distinctive(&code);
        let is_reported = |error: &&ParseError| match error.kind {
            ParseErrorKind::Limit => self.facts().reports_limits,
            ParseErrorKind::SyntaxToEnd => {
                has_distinctive_word || vocabulary.mentions_for_certain(&code[error.span.start..])
            }
            _ => has_distinctive_word || vocabulary.is_on_line(&code, error.span),
        };
        document.errors.iter().filter(is_reported).collect()
    }

    fn facts(&self) -> &TextFacts {
        self.facts.get_or_init(|| {
            let code = without_comments(self.outermost);
            TextFacts {
                may_hold_items: self.reader.may_hold_items(&code),
                reports_limits: must_report_limit(self.reader, &code),
            }
        })
    }
}

/// Returns the document's text with a space for each byte of a comment.
fn without_comments(document: &Document) -> String {
    let mut comments = document.comments.to_vec();
    // After an error, a parser may take a comment for code.
    let mut start = 0;
    for line in document.source.split('\n') {
        if ["#", "//"].iter().any(|marker| line.trim_start().starts_with(marker)) {
            comments.push(Span::of(line).shifted(start));
        }
        start += line.len() + 1;
    }
    let mut code = document.source.to_string();
    for comment in comments {
        code.replace_range(comment.start..comment.end, &" ".repeat(comment.len()));
    }
    code
}
