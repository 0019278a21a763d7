//! The pieces of shell in a file. Each is copied with all that is not shell blanked, so that its offsets stay.

use std::sync::LazyLock;

use super::heredocs;
use crate::model::UNKNOWN_TEXT;
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShellHost {
    Script,
    Makefile,
    Dockerfile,
    Markdown,
}

pub struct Snippet {
    pub start: usize,
    pub text: String,
}

impl ShellHost {
    pub(super) fn snippets(self, source: &str) -> Vec<Snippet> {
        let mut snippets = match self {
            Self::Script => vec![Snippet { start: 0, text: source.to_owned() }],
            Self::Makefile => {
                make_lines(source).into_iter().filter_map(|line| recipe(source, line)).collect()
            }
            Self::Dockerfile => {
                docker_lines(source).into_iter().filter_map(|line| instruction(source, line)).collect()
            }
            Self::Markdown => fenced_blocks(source),
        };
        for snippet in &mut snippets {
            hide_placeholders(&mut snippet.text);
        }
        snippets
    }

    /// The runs of lines that the host reads as one, so that none of its own comments can stand between them.
    pub(super) fn unbroken(self, source: &str) -> Vec<Span> {
        match self {
            // The grammar misses a heredoc in a command that it cannot parse.
            Self::Script => with_heredocs(source, lines(source).collect()),
            Self::Makefile => [make_variables(source), make_lines(source)].concat(),
            Self::Dockerfile => docker_lines(source),
            Self::Markdown => {
                fences(source).iter().map(|fence| Span::new(fence.start, fence.body.end)).collect()
            }
        }
    }

    /// The comments that are not shell: those of Markdown and MDX that fill a line outside any code block.
    pub(super) fn comments(self, source: &str) -> Vec<Span> {
        if self != Self::Markdown || !source.contains("<!--") && !source.contains("{/*") {
            return Vec::new();
        }
        let blocks = fences(source);
        let is_comment = |line: &Span| {
            let is_between =
                |(open, close)| source[*line].starts_with(open) && source[*line].ends_with(close);
            [("<!--", "-->"), ("{/*", "*/}")].into_iter().any(is_between)
                && !blocks.iter().any(|fence| fence.body.covers(*line))
        };
        lines(source).map(|line| line.trimmed(source)).filter(is_comment).collect()
    }
}

/// Each from its `define` to its `endef`.
fn make_variables(source: &str) -> Vec<Span> {
    let (mut variables, mut open) = (Vec::new(), Vec::new());
    for line in lines(source).filter(|line| !source[*line].starts_with('\t')) {
        match source[line].split_whitespace().find(|word| !["override", "export"].contains(word)) {
            Some("define") => open.push(line.start),
            Some("endef") => variables.extend(open.pop().map(|start| Span::new(start, line.end))),
            _ => {}
        }
    }
    variables
}

fn fill(text: &mut String, span: Span, with: char) {
    let kept = text[span].bytes().map(|byte| if byte == b'\n' && with == ' ' { '\n' } else { with });
    text.replace_range(span.start..span.end, &kept.collect::<String>());
}

fn lines(source: &str) -> impl Iterator<Item = Span> {
    source
        .split_inclusive('\n')
        .scan(0, |start, line| Some(Span::of(line).shifted(std::mem::replace(start, *start + line.len()))))
}

/// Each line, with the lines that a backslash joins to it.
fn logical_lines(source: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    let mut continues = false;
    for line in lines(source) {
        match joined.last_mut() {
            Some(last) if continues => last.end = line.end,
            _ => joined.push(line),
        }
        continues = source[line].trim_end().ends_with('\\');
    }
    joined
}

/// Under `.ONESHELL`, a recipe's lines are one script, so a heredoc can span them.
fn make_lines(source: &str) -> Vec<Span> {
    let lines = logical_lines(source);
    if source.contains(".ONESHELL") { with_heredocs(source, lines) } else { lines }
}

/// Each comment or instruction of a Dockerfile. Comments and blank lines may stand inside an instruction.
fn docker_lines(source: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    let mut continues = false;
    for line in lines(source) {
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

/// Joins to each of `lines` the bodies of the heredocs that it opens.
fn with_heredocs(source: &str, lines: Vec<Span>) -> Vec<Span> {
    let ends = heredocs::Ends::of(source);
    let mut joined: Vec<Span> = Vec::new();
    for line in lines {
        // A backslash at the end of a body may have joined the lines after the heredoc to it.
        let start = joined.last().map_or(line.start, |last| last.end.max(line.start));
        if start < line.end {
            joined.push(Span::new(start, ends.after(Span::new(start, line.end))));
        }
    }
    joined
}

fn recipe(source: &str, line: Span) -> Option<Snippet> {
    let mut text = source[line].to_owned();
    if !text.starts_with(['\t', '#']) {
        return None;
    }
    let prefix = text.len() - text.trim_start_matches(['\t', ' ', '@', '-', '+']).len();
    fill(&mut text, Span::new(0, prefix), ' ');
    // Make hands `$$` on as `$`. Its own `$(NAME)` reads as a substitution, which is unknown too.
    Some(Snippet {
        start: line.start,
        text: text.replace("$$(", " $(").replace("$${", "${_").replace("$$", "$_"),
    })
}

fn instruction(source: &str, line: Span) -> Option<Snippet> {
    let mut text = source[line].to_owned();
    let keyword = text.split_whitespace().next()?;
    if keyword.starts_with('#') {
        return Some(Snippet { start: line.start, text });
    }
    if !["RUN", "CMD", "ENTRYPOINT"].iter().any(|known| keyword.eq_ignore_ascii_case(known)) {
        return None;
    }
    let mut rest = text.trim_start()[keyword.len()..].trim_start();
    while rest.starts_with("--") {
        rest = rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
    }
    let prefix = Span::new(0, text.len() - rest.len());
    fill(&mut text, prefix, ' ');
    for inner in
        lines(&source[line]).skip(1).filter(|inner| source[line][*inner].trim_start().starts_with('#'))
    {
        text.replace_range(inner.start..inner.end, &" ".repeat(inner.len()));
    }
    Some(Snippet { start: line.start, text })
}

/// A code block in Markdown.
struct Fence<'a> {
    /// Of the line that opens it.
    start: usize,
    info: &'a str,
    /// It is opened on the line of a list's marker, where a comment above it would split the list.
    starts_item: bool,
    body: Span,
}

fn fenced_blocks(source: &str) -> Vec<Snippet> {
    let snippet = |fence: &Fence| {
        Some(Snippet { start: fence.body.start, text: shell_block(fence.info, &source[fence.body])? })
    };
    fences(source).iter().filter(|fence| !fence.starts_item).filter_map(snippet).collect()
}

fn fences(source: &str) -> Vec<Fence<'_>> {
    let mut fences = Vec::new();
    let mut open: Option<(&str, Fence)> = None;
    for line in lines(source) {
        let whole = source[line].trim();
        let text = after_list_markers(whole);
        let starts_item = text.len() < whole.len();
        let Some(mark) = text.chars().next().filter(|mark| matches!(mark, '`' | '~')) else { continue };
        let (marks, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
        let closes = |opening: &str| marks.starts_with(opening) && info.is_empty() && !starts_item;
        if let Some((_, fence)) = open.take_if(|(opening, _)| closes(opening)) {
            fences.push(Fence { body: Span::new(fence.body.start, line.start), ..fence });
        } else if open.is_none() && marks.len() >= 3 && !info.contains('`') {
            let body = Span::new(line.end, line.end);
            open = Some((marks, Fence { start: line.start, info, starts_item, body }));
        }
    }
    fences
}

fn after_list_markers(mut line: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    while let Some((word, rest)) = line.split_once([' ', '\t'])
        && (matches!(word, "-" | "*" | "+") || word.strip_suffix(['.', ')']).is_some_and(is_number))
    {
        line = rest.trim_start();
    }
    line
}

/// Where any line has a prompt, the lines without one are output.
fn shell_block(info: &str, block: &str) -> Option<String> {
    let language = info.split(|c: char| !c.is_alphanumeric() && c != '-').find(|word| !word.is_empty());
    let prompt = |line: Span| {
        block[line].trim_start().starts_with("$ ").then(|| line.start + block[line].find('$').unwrap_or(0))
    };
    let has_prompts = lines(block).any(|line| prompt(line).is_some());
    let is_shell = match language.map(str::to_lowercase).as_deref() {
        Some("sh" | "bash" | "shell" | "zsh" | "console" | "shell-session" | "shellsession") => true,
        None => {
            has_prompts || ["kubectl ", "oc "].iter().any(|program| block.trim_start().starts_with(program))
        }
        Some(_) => false,
    };
    let mut text = is_shell.then(|| block.to_owned())?;
    for line in logical_lines(block).into_iter().filter(|_| has_prompts) {
        fill(&mut text, prompt(line).map_or(line, |at| Span::new(at, at + 1)), ' ');
    }
    // The prompt of a line that goes on.
    for (at, _) in block.match_indices("\n> ").filter(|(at, _)| block[..*at].trim_end().ends_with('\\')) {
        fill(&mut text, Span::new(at + 1, at + 2), ' ');
    }
    Some(text)
}

/// A template's `{{ name }}` or `%{ if }`, and a manual's `<name>`.
fn hide_placeholders(text: &mut String) {
    static PLACEHOLDER: LazyLock<regex::Regex> = LazyLock::new(|| {
        regex::Regex::new(r"\$?\{\{[^\n]*?\}\}|\{%[^\n]*?%\}|%\{[^\n}]*\}|<[A-Za-z_][A-Za-z0-9_ ./|,:-]*>")
            .expect("it is tested")
    });
    if !text.contains(['<', '{']) {
        return;
    }
    let found: Vec<_> = PLACEHOLDER.find_iter(text).map(|found| Span::from(found.range())).collect();
    for span in found {
        fill(text, span, UNKNOWN_TEXT);
    }
}
