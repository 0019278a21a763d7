//! Reads the commands and comments of a document.

use std::cell::OnceCell;
use std::rc::Rc;

use super::heredocs::ShortenedScript;
use super::hosts::ShellHost;
use super::snippet::Snippet;
use super::words::{ShellCommand, command_at};
use crate::model::UNKNOWN_TEXT;
use crate::syntax::{Commented, ParseError, syntax_tree};
use crate::text::Span;

pub struct Shell {
    pub(super) text: Commented,
    pub(super) host: ShellHost,
    multiline_strings: Vec<Span>,
    joined_lines: OnceCell<Vec<Span>>,
}

#[derive(Default)]
struct ShellContents {
    commands: Vec<ShellCommand>,
    comments: Vec<Span>,
    /// A heredoc counts as a string.
    multiline_strings: Vec<Span>,
    errors: Vec<ParseError>,
}

impl Shell {
    /// Reads the pieces of shell that are `worth_parsing`. Each error stands for a piece that is past a limit.
    pub fn parse(
        source: &str,
        host: ShellHost,
        worth_parsing: impl Fn(&str) -> bool,
    ) -> (Self, Vec<ShellCommand>, Vec<ParseError>) {
        let mut contents = ShellContents::default();
        if worth_parsing(source)
            && let Err(error) = contents.read_host(source, host, worth_parsing)
        {
            contents.errors.push(error);
        }
        let ShellContents { commands, mut comments, multiline_strings, errors } = contents;
        comments.sort();
        let text = Commented { source: source.into(), comments: Rc::from(comments) };
        (Self { text, host, multiline_strings, joined_lines: OnceCell::new() }, commands, errors)
    }

    /// Returns the spans inside which no line of comment can stand. They are in order, and do not overlap.
    pub(super) fn joined_lines(&self) -> &[Span] {
        self.joined_lines.get_or_init(|| {
            let mut spans = self.host.joined_lines(&self.text.source);
            spans.extend(&self.multiline_strings);
            spans.sort_unstable();
            spans.dedup_by(|next, kept| {
                let overlaps = next.start < kept.end;
                kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
                overlaps
            });
            spans
        })
    }
}

impl ShellContents {
    fn read_host(
        &mut self,
        source: &str,
        host: ShellHost,
        worth_parsing: impl Fn(&str) -> bool,
    ) -> Result<(), ParseError> {
        let (snippets, comments) = host.snippets_and_comments(source)?;
        self.comments = comments;
        for mut snippet in snippets {
            snippet.hide_placeholders();
            if worth_parsing(&snippet.text)
                && let Err(error) = self.read_snippet(&snippet)
            {
                self.errors.push(ParseError { span: Span::at(snippet.start), ..error });
            }
        }
        Ok(())
    }

    fn read_snippet(&mut self, snippet: &Snippet) -> Result<(), ParseError> {
        let short = ShortenedScript::of(&snippet.text);
        let tree =
            syntax_tree::parse(&tree_sitter_bash::LANGUAGE.into(), &for_the_grammar(&short.text), None)?;
        let span = |node| {
            let Span { start, end, .. } = short.in_script(syntax_tree::span(node));
            Span::new(snippet.text.floor_char_boundary(start), snippet.text.ceil_char_boundary(end))
        };
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "comment" => self.comments.push(span(node).trimmed(&snippet.text).shifted(snippet.start)),
                "command_name" => self.commands.extend(command_at(snippet, span(node).start)),
                "string" | "raw_string" | "ansi_c_string" | "expansion" | "heredoc_redirect"
                    if node.start_position().row < node.end_position().row =>
                {
                    self.multiline_strings.push(span(node).shifted(snippet.start))
                }
                _ => {}
            }
            let first = pending.len();
            pending.extend(node.named_children(&mut node.walk()));
            pending[first..].reverse();
        }
        Ok(())
    }
}

/// Returns `script` in ASCII, with the same length. The grammar's scanner passes whole code points to C's `isdigit`,
/// which then reads outside its table. The grammar also refuses unknown text, and a carriage return after a backslash.
fn for_the_grammar(script: &str) -> String {
    let is_kept = |letter: char| letter.is_ascii() && letter != UNKNOWN_TEXT;
    let ascii = script.bytes().map(char::from).map(|letter| if is_kept(letter) { letter } else { 'x' });
    ascii.collect::<String>().replace("\\\r\n", " \\\n")
}
