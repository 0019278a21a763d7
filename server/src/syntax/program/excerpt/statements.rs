//! The statements that can be left out of a program: those with lines of their own, at any depth.

use tree_sitter::Node;

use crate::syntax::Commented;
use crate::text::{Nested, Span, starts_line};

/// The nodes, in any of the grammars, whose children are statements or the members of a class.
const LISTS: [&str; 6] =
    ["block", "class_body", "constructor_body", "declaration_list", "statement_block", "statement_list"];

pub struct Statement {
    /// Whole lines, with the comments and blank lines above it.
    pub span: Span,
    pub parent: usize,
    /// The first of the list that it stands in, and its neighbours there.
    pub first: usize,
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// The first of each list inside it.
    pub firsts_inside: Vec<usize>,
    /// Its lines, without those of the statements inside it.
    pub own: Vec<Span>,
}

/// In the order of the text. The first stands for the file.
pub struct Statements(pub Vec<Statement>);

impl Statement {
    fn new(span: Span, parent: usize, first: usize, previous: Option<usize>) -> Self {
        Self { span, parent, first, previous, next: None, firsts_inside: Vec::new(), own: vec![span] }
    }
}

impl Statements {
    /// What lies inside a span of `indivisible` stays a part of the statement around it.
    pub fn of(root: Node, text: &Commented, indivisible: &Nested<()>) -> Self {
        let mut statements = Self(vec![Statement::new(Span::of(&text.source), 0, 0, None)]);
        statements.add_inside(root, 0, true, text, indivisible);
        statements
    }

    fn add_inside(
        &mut self,
        node: Node,
        parent: usize,
        is_list: bool,
        text: &Commented,
        indivisible: &Nested<()>,
    ) {
        if node.start_position().row == node.end_position().row
            || indivisible.covers(node.byte_range().into())
        {
            return;
        }
        let mut previous = None;
        for child in node.named_children(&mut node.walk()).filter(|child| !child.is_extra()) {
            let is_statement = is_list && child.kind() != "statement_list";
            let lines = if is_statement { own_lines(child.byte_range().into(), text) } else { None };
            let added = lines.and_then(|lines| self.add(lines, parent, previous));
            previous = added.or(previous);
            self.add_inside(child, added.unwrap_or(parent), LISTS.contains(&child.kind()), text, indivisible);
        }
    }

    fn add(&mut self, span: Span, parent: usize, previous: Option<usize>) -> Option<usize> {
        let (index, outer) = (self.0.len(), &mut self.0[parent]);
        let rest = outer.own.pop_if(|rest| rest.covers(span))?;
        let around = [Span::new(rest.start, span.start), Span::new(span.end, rest.end)];
        outer.own.extend(around.into_iter().filter(|part| !part.is_empty()));
        match previous {
            Some(previous) => self.0[previous].next = Some(index),
            None => outer.firsts_inside.push(index),
        }
        let first = previous.map_or(index, |previous| self.0[previous].first);
        self.0.push(Statement::new(span, parent, first, previous));
        Some(index)
    }

    /// A statement, and those around it up to the file.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&inner| (inner != 0).then(|| self.0[inner].parent))
    }

    /// The innermost that holds `offset`.
    pub fn at(&self, offset: usize) -> usize {
        let last = self.0.partition_point(|statement| statement.span.start <= offset) - 1;
        self.ancestors(last).find(|&index| offset < self.0[index].span.end).unwrap_or(0)
    }

    /// The first and the last of the shortest run in one list that holds `span`, and the line break after it.
    pub fn run_around(&self, span: Span) -> Option<(usize, usize)> {
        let ends: Vec<_> = self.ancestors(self.at(span.end)).collect();
        self.ancestors(self.at(span.start)).take_while(|&first| first != 0).find_map(|first| {
            let last = *ends.iter().find(|&&last| self.0[last].first == self.0[first].first)?;
            let mut run = std::iter::successors(Some(first), |&index| {
                self.0[index].next.filter(|&next| self.0[next].span.start == self.0[index].span.end)
            });
            run.any(|index| index == last).then_some((first, last))
        })
    }
}

/// `None` where other code stands on the first or the last line.
fn own_lines(code: Span, text: &Commented) -> Option<Span> {
    let source = &*text.source;
    let before = end_of_code(code.start, text);
    let start = if before == 0 { 0 } else { before + source[before..code.start].find('\n')? + 1 };
    // A Python block takes in the comments below it, which are about the next statement.
    let mut end = end_of_code(code.end, text).max(code.start);
    loop {
        end = source.len() - source[end..].trim_start_matches([' ', '\t', '\r', ';']).len();
        match text.comments.binary_search_by_key(&end, |comment| comment.start) {
            Ok(index) => end = text.comments[index].end,
            Err(_) if end == source.len() => return Some(Span::new(start, end)),
            Err(_) => return source[end..].starts_with('\n').then(|| Span::new(start, end + 1)),
        }
    }
}

/// `offset`, moved back over white space and the comments that start their lines.
fn end_of_code(mut offset: usize, text: &Commented) -> usize {
    loop {
        offset = text.source[..offset].trim_end().len();
        match text
            .comments
            .binary_search_by_key(&offset, |comment| comment.end)
            .map(|index| text.comments[index])
        {
            Ok(comment) if starts_line(&text.source, comment.start) => offset = comment.start,
            _ => return offset,
        }
    }
}
