//! Finds the fenced code blocks and the comments of a Markdown file.
//!
//! `pulldown-cmark` reads CommonMark, but documentation sites also accept a fence in two places where CommonMark does
//! not: right after a tag, as in MDX, and indented under an MkDocs admonition, a tab or a Hugo shortcode. So the parser
//! is shown no tags, and indented text is read again without its indentation.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::text::{Span, indent_at, line_end, line_spans, line_start};

/// Indented text is read again only to this depth, so that time grows no faster than the file.
const MOST_LEVELS: usize = 6;

/// A `CodeBlock` is a fenced block. Its lines are in order, and each has its line break but not its margin.
pub struct CodeBlock {
    /// The block's span runs from the line of its opening fence to the end of its last line of code.
    pub span: Span,
    /// The language is the first word after the opening fence, in lower case.
    pub language: Option<String>,
    pub lines: Vec<Span>,
}

/// Returns the fenced code blocks that a reader sees, in order.
pub fn code_blocks(source: &str) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    // An editor may send the file's byte order mark.
    let text = source.trim_start_matches('\u{feff}');
    let lines: Vec<_> = line_spans(text).map(|line| line.shifted(source.len() - text.len())).collect();
    read(source, &lines, MOST_LEVELS, &mut blocks);
    blocks.sort_by_key(|block| block.span);
    blocks
}

/// Returns the HTML and MDX comments that have a line to themselves, outside `blocks`.
pub fn comments(source: &str, blocks: &[CodeBlock]) -> Vec<Span> {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR)(<!--.*-->|\{/\*.*\*/\})[ \t]*$").expect("the pattern is tested"));
    let is_in_block = |comment: Span| {
        let later = &blocks[blocks.partition_point(|block| block.span.end <= comment.start)..];
        later.first().is_some_and(|block| block.span.covers(comment))
    };
    let found = COMMENT.find_iter(source).map(|found| Span::from(found.range()).trimmed(source));
    found
        .filter(|comment| margin(source, comment.start).end == comment.start && !is_in_block(*comment))
        .collect()
}

/// Returns the indentation, quote marks and list markers that start the line at `offset`.
pub fn margin(source: &str, offset: usize) -> Span {
    static MARGIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[ \t>]|(?:[-*+]|[0-9]+[.)])[ \t])*").expect("the pattern is tested")
    });
    let start = line_start(source, offset);
    let length = MARGIN.find(&source[start..line_end(source, offset)]).map_or(0, |found| found.len());
    Span::new(start, start + length)
}

/// Reads `lines` of the source as a document of their own, and then each indented run of the lines that are left.
fn read(source: &str, lines: &[Span], levels: usize, blocks: &mut Vec<CodeBlock>) {
    let has_fence = |line: &Span| ["```", "~~~"].iter().any(|fence| source[*line].contains(fence));
    if levels == 0 || !lines.iter().any(has_fence) {
        return;
    }
    let is_taken = read_commonmark(source, lines, blocks);
    let is_blank = |line: Span| source[line].trim().is_empty();
    let indent = |line: Span| indent_at(&source[line], 0).len();
    let mut next = 0;
    while let Some(&first) = lines.get(next) {
        let width = if is_blank(first) { 0 } else { indent(first) };
        let is_in_run = |&index: &usize| {
            width > 0 && !is_taken[index] && (is_blank(lines[index]) || indent(lines[index]) >= width)
        };
        let unindented = |line: Span| Span::new(line.start + width.min(indent(line)), line.end);
        let run: Vec<_> =
            (next..lines.len()).take_while(is_in_run).map(|index| unindented(lines[index])).collect();
        read(source, &run, levels - 1, blocks);
        next += run.len().max(1);
    }
}

/// Adds the blocks that the parser finds in `lines`. Returns for each line whether a block or a comment has taken it.
fn read_commonmark(source: &str, lines: &[Span], blocks: &mut Vec<CodeBlock>) -> Vec<bool> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in lines {
        starts.push(text.len());
        text.push_str(&for_the_parser(&source[*line]));
    }
    let line_at = |offset: usize| starts.partition_point(|&start| start <= offset) - 1;
    let mut is_taken = vec![false; lines.len()];
    let mut open = None;
    for (event, range) in Parser::new(&text).into_offset_iter().filter(|(_, range)| !range.is_empty()) {
        let indices = line_at(range.start)..=line_at(range.end - 1);
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some(CodeBlock {
                    span: lines[*indices.start()],
                    language: language(&info),
                    lines: Vec::new(),
                });
                is_taken[indices].fill(true);
            }
            (Event::Text(_), Some(block)) => {
                for index in indices {
                    let margin = range.start.saturating_sub(starts[index]);
                    block.lines.push(Span::new(lines[index].start + margin, lines[index].end));
                    block.span.end = lines[index].end;
                }
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            (Event::Start(Tag::HtmlBlock), _) => is_taken[indices].fill(true),
            _ => {}
        }
    }
    is_taken
}

/// Spells an MDX comment as an HTML comment, and turns every other tag into text. The line's margin stays as it is.
fn for_the_parser(line: &str) -> String {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<!--|\{/\*|\*/ *\}|<|\r").expect("the pattern is tested"));
    let respelled = |found: &regex::Captures| match &found[0] {
        "<!--" | "{/*" => "<!--",
        "<" => "x",
        // The parser would give the two halves of a CRLF line as separate pieces of text.
        "\r" => "",
        _ => "-->",
    };
    MARK.replace_all(line, respelled).into_owned()
}

fn language(info: &str) -> Option<String> {
    let mut words = info.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.find(|word| !word.is_empty()).map(str::to_lowercase)
}
