//! Spells edits of a command's words, and says where a comment can stand.

use super::{Shell, ShellHost};
use crate::model::{Edit, Literal, Str, UNKNOWN_TEXT};
use crate::syntax::{Commented, CursorFill, Keywords, Syntax, markdown};
use crate::text::{Span, TextEdit, indentation, line_end, line_start, touching};

/// Returns the quote that is open at the end of `text`.
fn open_quote(text: &str) -> Option<char> {
    let (mut quote, mut letters) = (None, text.chars());
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None | Some('"'), '\\') => {
                letters.next();
            }
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    quote
}

/// Returns whether `text` stands for itself inside `quote`.
fn is_literal(text: &str, quote: Option<char>) -> bool {
    match quote {
        Some('\'') => !text.contains('\''),
        Some(_) => !text.contains(['"', '\\', '$', '`', '!']),
        None => text.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "-_=./:{}@+%".contains(c)),
    }
}

/// Quotes `word`. A flag's name stays outside the quotes.
fn quoted(word: &str) -> String {
    let value = word.find('=').filter(|_| word.starts_with("--")).map_or(0, |at| at + 1);
    format!("{}'{}'", &word[..value], word[value..].replace('\'', r"'\''"))
}

/// Returns the offset of the backslash that joins the line that starts at `line` to the line above.
fn joining_backslash(source: &str, line: usize) -> Option<usize> {
    ["\\\n", "\\\r\n"].into_iter().find_map(|end| source[..line].strip_suffix(end)).map(str::len)
}

/// Replaces `word` with other words. A word that is only removed takes the space or the joined line before it along.
fn replace_word(shell: &Shell, word: Span, with: &[(&str, Literal)]) -> Option<Vec<TextEdit>> {
    let source = &*shell.text.source;
    let mut words = Vec::new();
    for (_, value) in with {
        let Literal::Str(text) = value else { return None };
        words.push(if is_literal(text, None) { text.clone() } else { quoted(text) });
    }
    let mut start = word.start;
    if words.is_empty() {
        let margin = shell.margin(start);
        let backslash = joining_backslash(source, margin.start).filter(|_| margin.end == start);
        start = source[..backslash.unwrap_or(start)].trim_end_matches([' ', '\t']).len();
    }
    Some(vec![TextEdit::replace(Span::new(start, word.end), words.join(" "))])
}

impl Syntax for Shell {
    fn text(&self) -> &Commented {
        &self.text
    }

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>> {
        match edit {
            Edit::Set { node, value: Literal::Str(new) } => {
                let old = node.as_str()?;
                Some(vec![self.splice(old, &TextEdit::between(old, new))?])
            }
            Edit::Replace { entry, with } => replace_word(self, entry.value.span, with),
            Edit::Text(edit) => Some(vec![edit.clone()]),
            _ => None,
        }
    }

    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let (source, span) = (&self.text.source, text.offsets.to_source(change.span));
        let is_in_one_piece = text.span.covers(span) && source[span] == text[change.span];
        if is_in_one_piece && is_literal(&change.text, open_quote(&source[text.span.start..span.start])) {
            return Some(TextEdit::replace(span, &*change.text));
        }
        let whole = change.applied_to(text);
        let written = if is_literal(&whole, None) { whole } else { quoted(&whole) };
        (!text.contains(UNKNOWN_TEXT)).then(|| TextEdit::replace(text.span, written))
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some("#")
    }

    fn margin(&self, offset: usize) -> Span {
        match self.host {
            ShellHost::Markdown => markdown::margin(&self.text.source, offset),
            _ => indentation(&self.text.source, offset),
        }
    }

    /// No comment can stand between the lines that a backslash joins.
    fn comment_anchor(&self, offset: usize) -> usize {
        let source = &self.text.source;
        let mut anchor = offset;
        while let before = &source[..line_start(source, anchor)]
            && before.trim_end_matches(['\n', '\r']).ends_with('\\')
        {
            anchor = before.len() - 1;
        }
        anchor
    }

    fn commentable_line(&self, offset: usize) -> Option<usize> {
        let source = &*self.text.source;
        let mut line = line_start(source, offset);
        loop {
            // A backslash at the end of a comment joins nothing.
            let backslash = joining_backslash(source, line);
            let backslash = backslash.filter(|at| touching(&self.text.comments, *at).next().is_none());
            let around = touching(self.joined_lines(), line).find(|run| run.start < line && line < run.end);
            match around.map(|run| run.start).or(backslash) {
                Some(earlier) => line = line_start(source, earlier),
                None => return Some(line),
            }
        }
    }

    fn fills(&self, cursor: usize, _: &dyn Keywords) -> Vec<CursorFill> {
        let source = &self.text.source;
        let line = Span::new(line_start(source, cursor), line_end(source, cursor));
        let is_between_words = source[..cursor].ends_with(' ')
            && source[cursor..line.end].chars().next().is_none_or(|next| next == ' ');
        let unclosed =
            open_quote(&source[line]).filter(|quote| open_quote(&source[line.start..cursor]) == Some(*quote));
        vec![CursorFill {
            at: cursor,
            filler: if is_between_words && unclosed.is_none() { "x" } else { "" },
            closing: unclosed.map(String::from).unwrap_or_default(),
            ..CursorFill::default()
        }]
    }
}
