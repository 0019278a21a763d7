//! Pulumi programs. They are never run.
//!
//! Each language lowers its syntax tree to the same small [`expr::Expr`]. Names are then resolved, constants are
//! evaluated, and constructor calls become resources, all by code that knows no language.

mod cursor;
mod declarations;
mod evaluate;
mod expr;
mod grammar;
mod insert;
mod languages;
mod lower;
mod names;
mod resources;
mod strings;
mod write;

use std::rc::Rc;

use expr::Expr;
use grammar::Grammar;
use lower::Lower;
use tree_sitter::Tree;

use super::{Document, Fault, FaultKind, Language, mentions_for_certain, syntax_tree};
use crate::text::Span;

/// A parsed program, and what an edit must know about it.
pub struct Program {
    grammar: &'static dyn Grammar,
    source: Rc<str>,
    tree: Option<Tree>,
    statements: Vec<Statement>,
    imports: Vec<names::Import>,
    /// Constants that are used more than once.
    shared: Vec<Span>,
    /// Values that no fix may change, since something else uses them.
    pinned: Vec<Span>,
    constants: Vec<declarations::Constant>,
}

/// A top-level statement. Its contents count from its own start, so an edit elsewhere leaves them good.
#[derive(Clone)]
struct Statement {
    span: Span,
    lowered: Rc<Lowered>,
}

struct Lowered {
    expr: Expr,
    comments: Vec<Span>,
    is_too_deep: bool,
    has_error: bool,
}

pub fn read(language: Language, source: &str) -> Document {
    read_after(languages::grammar(language), source, None, false)
}

/// `must_repeat` asks for the very result that a first reading gives, which reuse after an error may not.
fn read_after(
    grammar: &'static dyn Grammar,
    source: &str,
    earlier: Option<&Program>,
    must_repeat: bool,
) -> Document {
    let source: Rc<str> = source.into();
    let mut program = Program {
        grammar,
        source: source.clone(),
        tree: None,
        statements: Vec::new(),
        imports: Vec::new(),
        shared: Vec::new(),
        pinned: Vec::new(),
        constants: Vec::new(),
    };
    let reusable = earlier.and_then(|earlier| Some((earlier.tree.as_ref()?, &*earlier.source)));
    let parsed = grammar.check_limits(&source).map_err(syntax_tree::limit).and_then(|()| {
        let parse = if must_repeat { syntax_tree::parse_repeatably } else { syntax_tree::parse };
        parse(&grammar.language(), &source, reusable)
    });
    let mut faults = match parsed {
        Ok(tree) => program.lower(tree, earlier),
        Err(fault) => vec![fault],
    };
    let comments = program
        .statements
        .iter()
        .flat_map(|one| one.lowered.comments.iter().map(|comment| comment.shifted(one.span.start)));
    let comments = comments.collect();
    let found = resources::find(&program);
    faults.extend(found.limit.map(syntax_tree::limit));
    (program.imports, program.shared, program.pinned) = (found.imports, found.shared, found.pinned);
    program.constants = found.constants;
    let (resources, embedded, includes) = found.declared.into_parts();
    Document { source, resources, comments, faults, embedded, includes, syntax: Box::new(program) }
}

impl Program {
    fn lower(&mut self, tree: Tree, earlier: Option<&Self>) -> Vec<Fault> {
        let (source, root) = (&*self.source, tree.root_node());
        let mut faults = Vec::new();
        for node in root.children(&mut root.walk()) {
            let span = syntax_tree::span(node);
            let kept =
                earlier.filter(|_| !node.has_error()).and_then(|earlier| earlier.unchanged(span, source));
            let lowered = kept.unwrap_or_else(|| {
                let lower = Lower::new(self.grammar, source, span.start);
                let comments = syntax_tree::comments(node, source)
                    .into_iter()
                    .map(|comment| lower.relative(comment))
                    .collect();
                Rc::new(Lowered {
                    expr: lower.expr(node),
                    comments,
                    is_too_deep: lower.was_too_deep(),
                    has_error: node.has_error(),
                })
            });
            if lowered.is_too_deep {
                faults.push(Fault {
                    span: Span::at(span.start),
                    ..syntax_tree::limit(syntax_tree::too_deep())
                });
            }
            if node.has_error() {
                // A grammar may lag behind its language, so an error far from what is checked is not reported.
                let is_near = root.is_error() || mentions_for_certain(&source[span]);
                faults.extend(syntax_tree::errors(
                    node,
                    source,
                    if is_near { FaultKind::Syntax } else { FaultKind::Doubt },
                ));
            }
            self.statements.push(Statement { span, lowered });
        }
        if root.is_error() && faults.is_empty() {
            faults.extend(syntax_tree::errors(root, source, FaultKind::Syntax));
        }
        self.tree = Some(tree);
        faults
    }

    /// The lowered form of a statement with this text that stands as far from the start, or from the end.
    fn unchanged(&self, span: Span, source: &str) -> Option<Rc<Lowered>> {
        let starts = [Some(span.start), (span.start + self.source.len()).checked_sub(source.len())];
        starts.into_iter().flatten().find_map(|start| {
            let old =
                &self.statements[self.statements.binary_search_by_key(&start, |old| old.span.start).ok()?];
            (!old.lowered.has_error && self.source[old.span] == source[span]).then(|| old.lowered.clone())
        })
    }
}

#[cfg(test)]
mod tests;
