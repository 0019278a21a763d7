//! A program's syntax tree, and its statements in lowered form.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use tree_sitter::Tree;

use super::lower::Lower;
use super::{Expr, Grammar, Idioms};
use crate::limits;
use crate::syntax::{Commented, Keywords, ParseError, ParseErrorKind, syntax_tree};
use crate::text::{Nested, Span};

/// A parsed program, and what an edit must know about it.
pub struct Program {
    pub grammar: &'static dyn Grammar,
    pub idioms: &'static Idioms,
    pub text: Commented,
    pub tree: Option<Tree>,
    pub(super) statements: Vec<Statement>,
    /// This is empty until the program has been evaluated.
    pub fix_limits: FixLimits,
    pub(super) preferred_quote: OnceCell<char>,
    /// Caches, by a block's node id, where the block's `if` statements start that may leave it early.
    pub(super) early_exits: RefCell<HashMap<usize, Rc<[usize]>>>,
}

/// Says which values a fix must leave alone.
#[derive(Default)]
pub struct FixLimits {
    /// The values of the constants that are used more than once.
    pub shared: Nested<()>,
    /// The values that no fix may change, since something else uses them.
    pub pinned: HashSet<Span>,
    pub constants: Nested<Constant>,
}

/// A name whose value is written out.
pub struct Constant {
    pub name: String,
    pub value: Span,
}

/// An earlier version of the same program, which makes parsing quicker.
#[derive(Clone, Copy)]
pub struct EarlierVersion<'a> {
    pub program: &'a Program,
    /// Asks for exactly the tree that a first parse gives. After a syntax error, an incremental parse may give another.
    pub must_match_first_parse: bool,
}

/// A top-level statement. Its contents count from its own start, so they stay valid after an edit elsewhere.
#[derive(Clone)]
pub(super) struct Statement {
    pub span: Span,
    pub lowered: Arc<Lowered>,
}

pub(super) struct Lowered {
    pub expr: Expr,
    comments: Vec<Span>,
    is_too_deep: bool,
    pub has_error: bool,
}

impl Program {
    pub fn parse(
        grammar: &'static dyn Grammar,
        idioms: &'static Idioms,
        source: &str,
        earlier: Option<EarlierVersion>,
        keywords: &dyn Keywords,
    ) -> (Self, Vec<ParseError>) {
        let text = Commented { source: source.into(), comments: Rc::default() };
        let mut program = Self {
            grammar,
            idioms,
            text,
            tree: None,
            statements: Vec::new(),
            fix_limits: FixLimits::default(),
            preferred_quote: OnceCell::new(),
            early_exits: RefCell::default(),
        };
        let parse = if earlier.is_some_and(|earlier| earlier.must_match_first_parse) {
            syntax_tree::parse_repeatably
        } else {
            syntax_tree::parse
        };
        let earlier = earlier.map(|earlier| earlier.program);
        let reusable = earlier.and_then(|earlier| Some((earlier.tree.as_ref()?, &*earlier.text.source)));
        let parsed = if grammar.indentations(source) > limits::NESTING {
            Err(syntax_tree::limit(format!("it has more than {} levels of indentation", limits::NESTING)))
        } else {
            parse(&grammar.language(), source, reusable)
        };
        let errors = match parsed {
            Ok(tree) => program.lower(tree, earlier, keywords),
            Err(error) => vec![error],
        };
        let mut comments = Vec::new();
        for statement in &program.statements {
            comments.extend(
                statement.lowered.comments.iter().map(|comment| comment.shifted(statement.span.start)),
            );
        }
        program.text.comments = comments.into();
        (program, errors)
    }

    fn lower(&mut self, tree: Tree, earlier: Option<&Self>, keywords: &dyn Keywords) -> Vec<ParseError> {
        let (source, root) = (&*self.text.source, tree.root_node());
        let mut errors = Vec::new();
        for node in root.children(&mut root.walk()) {
            let span = syntax_tree::span(node);
            let kept = if node.has_error() {
                None
            } else {
                earlier.and_then(|earlier| earlier.unchanged(span, source))
            };
            let lowered = kept.unwrap_or_else(|| {
                let lower = Lower::new(self.grammar, self.idioms, source, span.start);
                let comments = syntax_tree::comments(node, source)
                    .into_iter()
                    .map(|comment| lower.relative(comment))
                    .collect();
                Arc::new(Lowered {
                    expr: lower.expr(node),
                    comments,
                    is_too_deep: lower.was_too_deep(),
                    has_error: node.has_error(),
                })
            });
            if lowered.is_too_deep {
                errors.push(ParseError {
                    span: Span::at(span.start),
                    ..syntax_tree::limit(syntax_tree::too_deep())
                });
            }
            if node.has_error() {
                // A grammar may lag behind its language, so an error far from what is checked is not reported.
                let is_near = root.is_error() || keywords.is_in(&source[span]);
                errors.extend(syntax_tree::errors(
                    node,
                    source,
                    if is_near { ParseErrorKind::Syntax } else { ParseErrorKind::MaybeValid },
                ));
            }
            self.statements.push(Statement { span, lowered });
        }
        if root.is_error() && errors.is_empty() {
            errors.extend(syntax_tree::errors(root, source, ParseErrorKind::Syntax));
        }
        self.tree = Some(tree);
        errors
    }

    /// Returns this version's lowered form of the statement at `span` in the new `source`. That statement must have the
    /// same text here, at the same distance from the start or from the end of the file.
    fn unchanged(&self, span: Span, source: &str) -> Option<Arc<Lowered>> {
        let starts = [Some(span.start), (span.start + self.text.source.len()).checked_sub(source.len())];
        starts.into_iter().flatten().find_map(|start| {
            let old =
                &self.statements[self.statements.binary_search_by_key(&start, |old| old.span.start).ok()?];
            (!old.lowered.has_error && self.text.source[old.span] == source[span])
                .then(|| old.lowered.clone())
        })
    }
}
