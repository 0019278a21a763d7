//! Reading the commands of a document, and spelling edits of their words.

use std::cell::OnceCell;
use std::rc::Rc;

use super::heredocs::Shortened;
use super::hosts::{ShellHost, Snippet};
use super::words::{ShellCommand, command_at};
use crate::model::{Edit, Literal, Str, UNKNOWN_TEXT};
use crate::syntax::{Commented, CursorFill, Keywords, ParseError, Syntax, syntax_tree};
use crate::text::{Span, TextEdit, line_end, line_start, touching};

pub struct Shell {
    text: Commented,
    host: ShellHost,
    /// The strings and heredocs that have several lines.
    strings: Vec<Span>,
    unbroken: OnceCell<Vec<Span>>,
}

impl Shell {
    /// Only the pieces that are `worth_parsing` give commands and comments. Each error is a piece that is past a limit.
    pub fn parse(
        source: &str,
        host: ShellHost,
        worth_parsing: impl Fn(&str) -> bool,
    ) -> (Self, Vec<ShellCommand>, Vec<ParseError>) {
        let (mut commands, mut comments, mut strings) = (Vec::new(), host.comments(source), Vec::new());
        let snippets = if worth_parsing(source) { host.snippets(source) } else { Vec::new() };
        let mut errors = Vec::new();
        for snippet in snippets.iter().filter(|snippet| worth_parsing(&snippet.text)) {
            if let Err(error) = read(snippet, &mut commands, &mut comments, &mut strings) {
                errors.push(ParseError { span: Span::at(snippet.start), ..error });
            }
        }
        comments.sort();
        let text = Commented { source: source.into(), comments: Rc::from(comments) };
        (Self { text, host, strings, unbroken: OnceCell::new() }, commands, errors)
    }
}

/// In order, with those that overlap made one.
fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    spans
}

fn read(
    snippet: &Snippet,
    commands: &mut Vec<ShellCommand>,
    comments: &mut Vec<Span>,
    strings: &mut Vec<Span>,
) -> Result<(), ParseError> {
    let short = Shortened::of(&for_the_grammar(&snippet.text));
    let tree = syntax_tree::parse(&tree_sitter_bash::LANGUAGE.into(), &short.text, None)?;
    let span = |node| {
        let Span { start, end } = short.in_script(syntax_tree::span(node));
        Span::new(snippet.text.floor_char_boundary(start), snippet.text.ceil_char_boundary(end))
    };
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "comment" => comments.push(span(node).trimmed(&snippet.text).shifted(snippet.start)),
            "command_name" => commands.extend(command_at(snippet, span(node).start)),
            "string" | "raw_string" | "ansi_c_string" | "expansion" | "heredoc_redirect"
                if node.start_position().row < node.end_position().row =>
            {
                strings.push(span(node).shifted(snippet.start))
            }
            _ => {}
        }
        let first = pending.len();
        pending.extend(node.named_children(&mut node.walk()));
        pending[first..].reverse();
    }
    Ok(())
}

/// The same number of bytes, all in ASCII. The grammar's scanner passes whole code points to C's `isdigit`, which then
/// reads outside its table. The grammar also refuses an unknown part, and a carriage return after a backslash.
fn for_the_grammar(script: &str) -> String {
    let is_kept = |letter: char| letter.is_ascii() && letter != UNKNOWN_TEXT;
    let ascii = script.bytes().map(char::from).map(|letter| if is_kept(letter) { letter } else { 'x' });
    ascii.collect::<String>().replace("\\\r\n", " \\\n")
}

/// The quote that is open at the end of `text`.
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

/// Whether `text` stands for itself inside `quote`.
fn is_literal(text: &str, quote: Option<char>) -> bool {
    match quote {
        Some('\'') => !text.contains('\''),
        Some(_) => !text.contains(['"', '\\', '$', '`', '!']),
        None => text.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "-_=./:{}@+%".contains(c)),
    }
}

/// A flag's name stays outside the quotes.
fn quoted(word: &str) -> String {
    let value = word.find('=').filter(|_| word.starts_with("--")).map_or(0, |at| at + 1);
    format!("{}'{}'", &word[..value], word[value..].replace('\'', r"'\''"))
}

/// A word that gives way to none takes the space or the joined line before it along.
fn replace_word(source: &str, word: Span, with: &[(&str, Literal)]) -> Option<Vec<TextEdit>> {
    let mut words = Vec::new();
    for (_, value) in with {
        let Literal::Str(text) = value else { return None };
        words.push(if is_literal(text, None) { text.clone() } else { quoted(text) });
    }
    let mut before = &source[..word.start];
    if words.is_empty() {
        before = before.trim_end_matches([' ', '\t']);
        let joined = before.strip_suffix("\\\n").or(before.strip_suffix("\\\r\n"));
        before = joined.unwrap_or(before).trim_end_matches([' ', '\t']);
    }
    Some(vec![TextEdit::replace(Span::new(before.len(), word.end), words.join(" "))])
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
            Edit::Replace { entry, with } => replace_word(&self.text.source, entry.value.span, with),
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
        let unbroken =
            self.unbroken.get_or_init(|| joined([self.host.unbroken(source), self.strings.clone()].concat()));
        let mut line = line_start(source, offset);
        loop {
            let above = source[..line].strip_suffix('\n').map(|above| above.trim_end_matches('\r'));
            // A backslash at the end of a comment joins nothing.
            let backslash = above.and_then(|above| above.strip_suffix('\\')).map(str::len);
            let backslash = backslash.filter(|at| touching(&self.text.comments, *at).next().is_none());
            let around = touching(unbroken, line).find(|run| run.start < line && line < run.end);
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
