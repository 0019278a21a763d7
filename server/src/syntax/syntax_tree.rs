//! Parses with tree-sitter within limits, and finds the comments, literals and errors in a tree.

use std::ops::ControlFlow;

use tree_sitter::{InputEdit, Language, Node, ParseOptions, Parser, Point, Tree};

use super::{ParseError, ParseErrorKind};
use crate::limits;
use crate::text::{Span, TextEdit, line_end, line_start};

pub const TOO_BROKEN: &str = "it is too broken to parse in reasonable time";

pub fn span(node: Node) -> Span {
    node.byte_range().into()
}

/// Returns the named children of `node`, without comments.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.is_error() || !child.is_extra()).collect()
}

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

/// Returns the nodes around `span`, innermost first.
pub fn around(tree: &Tree, span: Span) -> impl Iterator<Item = Node<'_>> {
    tree.root_node().descendant_for_byte_range(span.start, span.end).into_iter().flat_map(ancestors)
}

/// Returns whether a direct child of `node` is an error or is missing.
pub fn has_own_error(node: Node) -> bool {
    node.has_error() && node.children(&mut node.walk()).any(|child| child.is_error() || child.is_missing())
}

pub fn too_deep() -> String {
    format!("its syntax nests more than {} levels deep", limits::SYNTAX_NESTING)
}

pub fn limit(reason: String) -> ParseError {
    ParseError { span: Span::at(0), reason, kind: ParseErrorKind::Limit }
}

/// Counts the words, signs and lines of `source`. The memory that a syntax tree takes grows with these, and not with
/// the bytes.
fn count_tokens(source: &str) -> usize {
    let starts_token = |pair: &&[u8]| {
        let [before, here] =
            [pair[0], pair[1]].map(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii());
        // A line's end may stand for a semicolon.
        let ends_line = pair[1] == b'\n' && pair[0] != b'\n';
        ends_line || !(pair[1].is_ascii_whitespace() || (before && here))
    };
    source.as_bytes().windows(2).filter(starts_token).count()
}

/// Fails if `source` is too large to be held as a syntax tree.
pub fn check_size(source: &str) -> Result<(), ParseError> {
    if source.len() > limits::PROGRAM_BYTES {
        return Err(limit(format!("it is larger than {} MiB", limits::PROGRAM_BYTES >> 20)));
    }
    Ok(())
}

/// Fails if `source` is too large, or too dense, to be held as a syntax tree.
pub fn check_tokens(source: &str) -> Result<(), ParseError> {
    check_size(source)?;
    if source.len() >= limits::PROGRAM_TOKENS && count_tokens(source) > limits::PROGRAM_TOKENS {
        return Err(limit(format!("it has more than {} words, signs and lines", limits::PROGRAM_TOKENS)));
    }
    Ok(())
}

/// Parses `source`, reusing what it can of an earlier tree and its text.
pub fn parse(language: &Language, source: &str, earlier: Option<(&Tree, &str)>) -> Result<Tree, ParseError> {
    check_tokens(source)?;
    let edited = earlier.map(|(tree, old)| {
        let edit = TextEdit::between(old, source);
        let new_end = edit.span.start + edit.text.len();
        let mut tree = tree.clone();
        tree.edit(&InputEdit {
            start_byte: edit.span.start,
            old_end_byte: edit.span.end,
            new_end_byte: new_end,
            start_position: point(old, edit.span.start),
            old_end_position: point(old, edit.span.end),
            new_end_position: point(source, new_end),
        });
        tree
    });
    let mut parser = Parser::new();
    parser.set_language(language).map_err(|error| limit(error.to_string()))?;
    // Error recovery can take quadratic time. Steps are counted rather than seconds, so that results repeat.
    let mut steps_left = 2_000 + source.len() / 4;
    let mut step = |_: &_| {
        steps_left = steps_left.saturating_sub(1);
        if steps_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut step);
    let tree = parser.parse_with_options(
        &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
        edited.as_ref(),
        Some(options),
    );
    tree.ok_or_else(|| limit(TOO_BROKEN.to_owned()))
}

/// Parses as [`parse`] does, but always returns the tree that a first reading gives. Reusing an earlier tree can
/// recover from an error differently.
pub fn parse_repeatably(
    language: &Language,
    source: &str,
    earlier: Option<(&Tree, &str)>,
) -> Result<Tree, ParseError> {
    let tree = parse(language, source, earlier)?;
    if earlier.is_some() && tree.root_node().has_error() { parse(language, source, None) } else { Ok(tree) }
}

fn point(text: &str, offset: usize) -> Point {
    let before = &text.as_bytes()[..offset];
    Point::new(
        memchr::memchr_iter(b'\n', before).count(),
        offset - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1),
    )
}

pub fn comments(node: Node, source: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    let within = span(node);
    for at in memchr::memchr2_iter(b'/', b'#', source[within].as_bytes()).map(|at| within.start + at) {
        if found.last().is_none_or(|last| last.end <= at)
            && matches!(source.as_bytes()[at..], [b'#', ..] | [b'/', b'/' | b'*', ..])
        {
            let comment =
                node.descendant_for_byte_range(at, at + 1).filter(|inner| inner.kind().ends_with("comment"));
            found.extend(comment.map(|comment| span(comment).trimmed(source)));
        }
    }
    found
}

/// Returns the spans of strings, numbers and text that did not parse. An import's path counts as a name, and is
/// left out.
pub fn literals(tree: Option<&Tree>, source: &str) -> Vec<Span> {
    const KINDS: [&str; 13] = [
        "string", "template", "text", "regex", "char", "rune", "number", "numeric", "integer", "int_lit",
        "float", "real_lit", "ERROR",
    ];
    let Some(tree) = tree else { return vec![Span::of(source)] };
    let (mut found, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        if KINDS.iter().any(|kind| node.kind().contains(kind)) {
            found.push(span(node));
        } else if !node.kind().starts_with("import_") {
            pending.extend(node.named_children(&mut node.walk()));
        }
    }
    found
}

/// Returns the innermost parts of `node` that did not parse.
pub fn errors(node: Node, source: &str, kind: ParseErrorKind) -> Vec<ParseError> {
    let mut errors = Vec::new();
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        let before = pending.len();
        pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
        if node.has_error() && pending.len() == before {
            let start = source.floor_char_boundary(node.start_byte());
            let line = Span::new(line_start(source, start), line_end(source, start)).trimmed(source);
            let (span, reason) = if node.is_missing() {
                (Span::at(start), format!("`{}` is missing", node.kind()))
            } else {
                (Span::new(start, node.end_byte().min(line.end)), "it is not valid syntax".to_owned())
            };
            errors.push(ParseError { span, reason, kind });
        }
    }
    errors.reverse();
    errors
}
