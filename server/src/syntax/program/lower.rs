//! Helpers for turning syntax nodes into expressions.

use std::cell::Cell;

use tree_sitter::Node;

use super::strings::Quoting;
use super::{Expr, ExprKind, Function, Idioms, MapItem, Parameter};
use crate::limits;
use crate::syntax::syntax_tree::{children, has_own_error, span};
use crate::text::{Span, camel_case};

/// Turns one language's syntax nodes into expressions.
pub trait Lowering {
    /// Returns `None` for a node that has no meaning of its own here. The caller still lowers its children.
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr>;

    /// Returns how a string literal is written, or `None` if the node is not a string literal.
    fn quoting(&self, node: Node, text: &str) -> Option<Quoting>;
}

pub struct Lower<'a> {
    grammar: &'a dyn Lowering,
    pub idioms: &'a Idioms,
    source: &'a str,
    base: usize,
    depth: Cell<usize>,
    was_too_deep: Cell<bool>,
}

impl<'a> Lower<'a> {
    pub fn new(grammar: &'a dyn Lowering, idioms: &'a Idioms, source: &'a str, base: usize) -> Self {
        Self { grammar, idioms, source, base, depth: Cell::new(0), was_too_deep: Cell::new(false) }
    }

    pub fn was_too_deep(&self) -> bool {
        self.was_too_deep.get()
    }

    pub fn relative(&self, span: Span) -> Span {
        Span::new(span.start - self.base, span.end - self.base)
    }

    pub fn span(&self, node: Node) -> Span {
        self.relative(span(node))
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn at(&self, node: Node, kind: ExprKind) -> Expr {
        Expr { span: self.span(node), kind }
    }

    pub fn expr(&self, node: Node) -> Expr {
        if self.depth.get() == limits::SYNTAX_NESTING {
            self.was_too_deep.set(true);
            return self.at(node, ExprKind::Other(Vec::new()));
        }
        self.depth.set(self.depth.get() + 1);
        let lowered = self.string(node).or_else(|| self.grammar.lower(self, node));
        let lowered = lowered.unwrap_or_else(|| self.at(node, ExprKind::Other(self.children(node))));
        self.depth.set(self.depth.get() - 1);
        lowered
    }

    pub fn children(&self, node: Node) -> Vec<Expr> {
        children(node).into_iter().map(|child| self.expr(child)).collect()
    }

    pub fn field(&self, node: Node, name: &str) -> Option<Expr> {
        node.child_by_field_name(name).map(|child| self.expr(child))
    }

    pub fn field_text(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    /// Lowers the child of a node that only wraps it, such as parentheses or a cast.
    pub fn inner(&self, node: Node, index: usize) -> Option<Expr> {
        if has_own_error(node) {
            return None;
        }
        children(node).get(index).map(|child| self.expr(*child))
    }

    fn string(&self, node: Node) -> Option<Expr> {
        let quoting = self.grammar.quoting(node, self.text(node))?;
        if node.has_error() {
            return None;
        }
        let holes = children(node)
            .into_iter()
            .filter(|child| matches!(child.kind(), "template_substitution" | "interpolation"));
        let holes = holes.map(|hole| {
            let parts: Vec<_> =
                children(hole).into_iter().filter(|part| part.kind() != "interpolation_brace").collect();
            let is_plain = parts.len() == 1 && !self.text(hole).ends_with("=}");
            (
                self.span(hole),
                if is_plain {
                    self.expr(parts[0])
                } else {
                    self.at(hole, ExprKind::Other(self.children(hole)))
                },
            )
        });
        Some(self.at(node, ExprKind::Text(quoting, holes.collect())))
    }

    /// Lowers a field's name, in any language's case, to a word in camel case.
    pub fn field_name(&self, node: Node) -> Expr {
        self.at(node, ExprKind::Word(camel_case(self.text(node))))
    }

    /// Makes a map's entry. Where the parser had to guess, the entry is unknown.
    pub fn entry(&self, node: Node, key: Option<Expr>, value: Option<Expr>) -> MapItem {
        match (key, value) {
            (Some(key), Some(value)) if !has_own_error(node) => {
                MapItem::Entry { span: self.span(node), key, value }
            }
            (key, value) => {
                MapItem::Spread(self.at(node, ExprKind::Other(key.into_iter().chain(value).collect())))
            }
        }
    }

    pub fn member(&self, node: Node, object: &str, name: &str) -> Option<ExprKind> {
        Some(ExprKind::Member(
            Box::new(self.field(node, object)?),
            self.span(node.child_by_field_name(name)?),
        ))
    }

    pub fn index(&self, node: Node, object: &str, index: Option<Expr>) -> Option<ExprKind> {
        Some(ExprKind::Index(Box::new(self.field(node, object)?), Box::new(index?)))
    }

    pub fn assignment(&self, node: Node) -> Option<ExprKind> {
        let is_plain = node.child_by_field_name("operator").is_none_or(|operator| self.text(operator) == "=");
        let (target, value) = (self.field(node, "left")?, self.field(node, "right")?);
        if matches!(self.field_text(node, "operator"), "??=" | "||=")
            && !matches!(target.kind, ExprKind::Name)
        {
            return Some(ExprKind::Default(Box::new(target), Box::new(value)));
        }
        Some(if is_plain && !node.kind().starts_with("augmented") {
            ExprKind::assign(target, Some(value))
        } else {
            ExprKind::Other(vec![self.at(node, ExprKind::assign(target, None)), value])
        })
    }

    pub fn operation(&self, node: Node) -> Option<ExprKind> {
        match self.field_text(node, "operator") {
            "+" => Some(ExprKind::Concat(self.children(node))),
            "??" => self.fallback(node),
            _ => None,
        }
    }

    pub fn ternary(&self, node: Node) -> Option<ExprKind> {
        Some(ExprKind::Either(
            Box::new(self.field(node, "condition")?),
            vec![self.field(node, "consequence")?, self.field(node, "alternative")?],
        ))
    }

    pub fn scope(&self, node: Node) -> ExprKind {
        ExprKind::Scope(None, self.children(node))
    }

    /// Declares every name in a pattern, without a value.
    pub fn declare_unknown(&self, pattern: Node) -> Expr {
        let mut names = Vec::new();
        let mut pending = vec![pattern];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "identifier" | "shorthand_property_identifier_pattern" | "implicit_parameter" => {
                    names.push(self.at(node, ExprKind::declare(self.text(node), None)));
                }
                _ => {
                    // Types and default values only use names.
                    let used = if node.kind() == "pair_pattern" {
                        [None; 3]
                    } else {
                        ["type", "value", "right"].map(|field| node.child_by_field_name(field))
                    };
                    pending.extend(children(node).into_iter().filter(|child| !used.contains(&Some(*child))));
                }
            }
        }
        self.at(pattern, ExprKind::Other(names))
    }

    /// Lowers the children of a loop or a lambda. The child at `field` holds the names that it declares.
    pub fn declaring(&self, node: Node, field: &str) -> Vec<Expr> {
        let pattern = node.child_by_field_name(field);
        children(node)
            .into_iter()
            .map(|child| if Some(child) == pattern { self.declare_unknown(child) } else { self.expr(child) })
            .collect()
    }

    /// Lowers `map.put(key, value)` and its like.
    pub fn put(&self, node: Node, map: Expr, arguments: Vec<Expr>) -> Option<ExprKind> {
        let [key, value] = <[Expr; 2]>::try_from(arguments).ok()?;
        Some(ExprKind::assign(self.at(node, ExprKind::Index(Box::new(map), Box::new(key))), Some(value)))
    }

    /// Lowers `map.setdefault(key, value)` and its like.
    pub fn put_if_absent(&self, node: Node, map: Expr, arguments: Vec<Expr>) -> Option<ExprKind> {
        let [key, value] = <[Expr; 2]>::try_from(arguments).ok()?;
        let target = self.at(node, ExprKind::Index(Box::new(map), Box::new(key)));
        Some(ExprKind::Default(Box::new(target), Box::new(value)))
    }

    pub fn fallback(&self, node: Node) -> Option<ExprKind> {
        Some(ExprKind::Fallback(Box::new(self.field(node, "left")?), Box::new(self.field(node, "right")?)))
    }

    pub fn splat(&self, node: Node) -> Option<ExprKind> {
        Some(ExprKind::Splat(Box::new(self.inner(node, 0)?)))
    }

    /// Lowers `receiver.apply(callback)`.
    pub fn applied(&self, receiver: Option<Expr>, arguments: Node) -> Option<ExprKind> {
        Some(ExprKind::Applied(Box::new(receiver?), Box::new(self.inner(arguments, 0)?)))
    }

    /// Lowers a `return` statement. Of several values in Go, the first is the result.
    pub fn returned(&self, node: Node) -> ExprKind {
        let values = node.named_child(0).filter(|list| list.kind() == "expression_list").unwrap_or(node);
        let mut values = self.children(values).into_iter();
        let first = values.next().unwrap_or(self.at(node, ExprKind::Null));
        ExprKind::Other(
            [self.at(node, ExprKind::Return(Box::new(first)))].into_iter().chain(values).collect(),
        )
    }

    /// Lowers a function, a method or a lambda. Its other children, such as annotations, are lowered into its body.
    pub fn function(&self, node: Node, parameters: Vec<Node>) -> Expr {
        let written = node.child_by_field_name("body");
        let statements = written.and_then(statements);
        let mut body: Vec<_> = parameters.iter().filter_map(|one| self.declare_pattern(*one)).collect();
        let is_signature = |part: &Node| {
            Some(*part) == written
                || ["name", "parameter", "parameters", "type", "return_type", "returns"]
                    .iter()
                    .any(|field| node.child_by_field_name(field) == Some(*part))
        };
        body.extend(children(node).into_iter().filter(|part| !is_signature(part)).map(
            |part| match part.kind() {
                "parameter_list" => self.declare_unknown(part),
                _ => self.expr(part),
            },
        ));
        match (&statements, written) {
            (Some(statements), _) => body.extend(statements.iter().map(|statement| self.expr(*statement))),
            (None, Some(value)) => body.push(self.at(value, ExprKind::Return(Box::new(self.expr(value))))),
            (None, None) => {}
        }
        let always_returns = statements
            .is_none_or(|statements| statements.last().is_some_and(|last| last.kind() == "return_statement"));
        let parameters = parameters.into_iter().map(|one| self.parameter(one)).collect();
        self.at(node, ExprKind::Function(Box::new(Function { parameters, body, always_returns })))
    }

    /// Lowers a function whose parameters are the children of its `parameters`, or a single name.
    pub fn plain_function(&self, node: Node) -> Expr {
        let list = node.child_by_field_name("parameters").or(node.child_by_field_name("parameter"));
        let each = |list: Node<'_>| matches!(list.kind(), "identifier" | "implicit_parameter");
        self.function(
            node,
            list.map(|list| if each(list) { vec![list] } else { children(list) }).unwrap_or_default(),
        )
    }

    fn parameter(&self, node: Node) -> Parameter {
        let text = self.text(node);
        Parameter {
            name: parameter_name(node).map_or("", |name| self.text(name)).to_owned(),
            span: self.span(parameter_name(node).unwrap_or(node)),
            default: self.field(node, "value"),
            is_rest: text.starts_with('*') || text.starts_with("params ") || text.contains("..."),
        }
    }

    fn declare_pattern(&self, parameter: Node) -> Option<Expr> {
        parameter_name(parameter).is_none().then(|| self.declare_unknown(parameter))
    }

    /// Lowers `FromMinutes(5)` or `ofMinutes(5)` to a Go duration.
    pub fn duration(&self, method: &str, amount: Node) -> Option<ExprKind> {
        let units = [("Hours", "h"), ("Minutes", "m"), ("Seconds", "s")];
        let (_, unit) = units.iter().find(|(name, _)| method.ends_with(name))?;
        Some(ExprKind::Word(format!("{}{unit}", self.text(amount).parse::<u32>().ok()?)))
    }
}

/// Returns the statements of a body, or `None` for a body that is one expression.
pub fn statements(body: Node) -> Option<Vec<Node>> {
    if !matches!(body.kind(), "block" | "statement_block" | "constructor_body") {
        return None;
    }
    let inside = |part: Node<'_>| part.kind() == "statement_list";
    Some(
        children(body)
            .into_iter()
            .flat_map(|part| if inside(part) { children(part) } else { vec![part] })
            .collect(),
    )
}

/// Returns the name of a parameter, or `None` for a pattern.
fn parameter_name(node: Node) -> Option<Node> {
    let named = node.child_by_field_name("name").or(node.child_by_field_name("pattern"));
    let name = if node.kind() == "typed_parameter" { node.named_child(0)? } else { named.unwrap_or(node) };
    matches!(name.kind(), "identifier" | "implicit_parameter").then_some(name)
}
