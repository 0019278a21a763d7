//! Finds the shell in a Makefile.

use super::lines::{logical_lines, with_heredocs};
use super::snippet::Snippet;
use crate::text::{Span, line_spans};

pub fn snippets(source: &str) -> Vec<Snippet> {
    make_lines(source).into_iter().filter_map(|line| recipe_or_comment(source, line)).collect()
}

pub fn joined_lines(source: &str) -> Vec<Span> {
    [multiline_variables(source), make_lines(source)].concat()
}

/// Returns the lines as Make reads them. Under `.ONESHELL` a recipe is one script, so a heredoc can span its lines.
fn make_lines(source: &str) -> Vec<Span> {
    let lines = logical_lines(source);
    if source.contains(".ONESHELL") { with_heredocs(source, lines) } else { lines }
}

/// Returns the span from each `define` to its `endef`.
fn multiline_variables(source: &str) -> Vec<Span> {
    let (mut variables, mut open) = (Vec::new(), Vec::new());
    for line in line_spans(source).filter(|line| !source[*line].starts_with('\t')) {
        match source[line].split_whitespace().find(|word| !["override", "export"].contains(word)) {
            Some("define") => open.push(line.start),
            Some("endef") => variables.extend(open.pop().map(|start| Span::new(start, line.end))),
            _ => {}
        }
    }
    variables
}

fn recipe_or_comment(source: &str, line: Span) -> Option<Snippet> {
    let text = &source[line];
    if !text.starts_with(['\t', '#']) {
        return None;
    }
    let mut snippet = Snippet::copy(source, line);
    snippet.blank(Span::new(0, text.len() - text.trim_start_matches(['\t', ' ', '@', '-', '+']).len()));
    // Make passes `$$` to the shell as `$`. Make's own `$(NAME)` reads as a substitution, which is unknown too.
    snippet.text = snippet.text.replace("$$(", " $(").replace("$${", "${_").replace("$$", "$_");
    Some(snippet)
}
