//! Each kind of file that holds shell is a host.

use super::lines::with_heredocs;
use super::snippet::Snippet;
use super::{dockerfile, makefile, markdown};
use crate::syntax::markdown::{code_blocks, comments};
use crate::syntax::{ParseError, syntax_tree};
use crate::text::{Span, line_spans};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShellHost {
    Script,
    Makefile,
    Dockerfile,
    Markdown,
}

impl ShellHost {
    /// Returns the pieces of shell in `source`, and the comments that are outside those pieces.
    pub(super) fn snippets_and_comments(self, source: &str) -> Result<(Vec<Snippet>, Vec<Span>), ParseError> {
        Ok(match self {
            Self::Script => (vec![Snippet::copy(source, Span::of(source))], Vec::new()),
            Self::Makefile => (makefile::snippets(source), Vec::new()),
            Self::Dockerfile => (dockerfile::snippets(source), Vec::new()),
            Self::Markdown => {
                syntax_tree::check_size(source)?;
                let blocks = code_blocks(source);
                let snippets = blocks.iter().filter_map(|block| markdown::snippet(source, block));
                (snippets.collect(), comments(source, &blocks))
            }
        })
    }

    /// Returns the runs of lines that the host reads as one. None of the host's own comments can stand inside a run.
    pub(super) fn joined_lines(self, source: &str) -> Vec<Span> {
        match self {
            // The grammar misses a heredoc in a command that it cannot parse.
            Self::Script => with_heredocs(source, line_spans(source).collect()),
            Self::Makefile => makefile::joined_lines(source),
            Self::Dockerfile => dockerfile::joined_lines(source),
            Self::Markdown if syntax_tree::check_size(source).is_err() => Vec::new(),
            Self::Markdown => code_blocks(source).iter().map(|block| block.span).collect(),
        }
    }
}
