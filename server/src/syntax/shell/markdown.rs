//! Finds the shell in Markdown.

use super::lines::logical_lines;
use super::snippet::Snippet;
use crate::syntax::markdown::CodeBlock;
use crate::text::{Span, line_spans};

const SHELL_LANGUAGES: [&str; 7] = ["sh", "bash", "shell", "zsh", "console", "shell-session", "shellsession"];

/// Returns the commands in `block`, if it holds shell. Where any line has a `$` prompt, the other lines are output.
pub fn snippet(source: &str, block: &CodeBlock) -> Option<Snippet> {
    let mut snippet = without_margins(source, block)?;
    let code = snippet.text.clone();
    let prompt = |line: Span| {
        let command = code[line].trim_start();
        command.starts_with("$ ").then(|| Span::of("$").shifted(line.end - command.len()))
    };
    let has_prompts = line_spans(&code).any(|line| prompt(line).is_some());
    let is_shell = match &block.language {
        Some(language) => SHELL_LANGUAGES.contains(&language.as_str()),
        None => {
            has_prompts || ["kubectl ", "oc "].iter().any(|program| code.trim_start().starts_with(program))
        }
    };
    if has_prompts {
        for line in logical_lines(&code) {
            snippet.blank(prompt(line).unwrap_or(line));
        }
    }
    // A shell shows the prompt `>` on a line that continues a command.
    for pair in block.lines.windows(2) {
        if source[pair[0]].trim_end().ends_with('\\') && source[pair[1]].starts_with("> ") {
            snippet.blank(Span::of(">").shifted(pair[1].start - snippet.start));
        }
    }
    is_shell.then_some(snippet)
}

/// Copies the lines of `block`, and blanks the `>` of any quote around it.
fn without_margins(source: &str, block: &CodeBlock) -> Option<Snippet> {
    let span = Span::new(block.lines.first()?.start, block.lines.last()?.end);
    let mut snippet = Snippet::copy(source, span);
    for pair in block.lines.windows(2) {
        snippet.blank(Span::new(pair[0].end, pair[1].start).within(span));
    }
    Some(snippet)
}
