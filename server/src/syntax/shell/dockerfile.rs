//! Finds the shell in a Dockerfile.

use super::lines::with_heredocs;
use super::snippet::Snippet;
use crate::text::{Span, line_spans};

pub fn snippets(source: &str) -> Vec<Snippet> {
    joined_lines(source).into_iter().filter_map(|line| command_or_comment(source, line)).collect()
}

/// Returns the span of each comment and each instruction. Comments and blank lines may stand inside an instruction.
pub fn joined_lines(source: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    let mut continues = false;
    for line in line_spans(source) {
        match joined.last_mut() {
            Some(last) if continues => last.end = line.end,
            _ => joined.push(line),
        }
        let text = source[line].trim();
        if !text.is_empty() && !text.starts_with('#') {
            continues = text.ends_with('\\');
        }
    }
    with_heredocs(source, joined)
}

fn command_or_comment(source: &str, instruction: Span) -> Option<Snippet> {
    let text = &source[instruction];
    let keyword = text.split_whitespace().next()?;
    let mut snippet = Snippet::copy(source, instruction);
    if keyword.starts_with('#') {
        return Some(snippet);
    }
    if !["RUN", "CMD", "ENTRYPOINT"].iter().any(|known| keyword.eq_ignore_ascii_case(known)) {
        return None;
    }
    let mut command = text.trim_start()[keyword.len()..].trim_start();
    while command.starts_with("--") {
        command = command.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
    }
    snippet.blank(Span::new(0, text.len() - command.len()));
    // Docker drops a comment line with its line break, so the command goes on after it.
    for comment in line_spans(text).skip(1).filter(|line| text[*line].trim_start().starts_with('#')) {
        snippet.text.replace_range(comment.start..comment.end, &" ".repeat(comment.len()));
    }
    Some(snippet)
}
