//! The tree of HCL's native syntax to blocks and terms.

use std::cell::Cell;

use tree_sitter::Node;

use super::{Block, Field, Flow, Term, TermKind, Word};
use crate::limits;
use crate::syntax::ParseError;
use crate::syntax::syntax_tree::{self, children, has_own_error};
use crate::text::Span;

/// Functions that hand on one of their arguments, at most re-encoded.
const CONVERSIONS: [&str; 14] = [
    "try",
    "coalesce",
    "one",
    "sensitive",
    "nonsensitive",
    "tostring",
    "trimspace",
    "chomp",
    "base64encode",
    "base64decode",
    "jsondecode",
    "yamldecode",
    "lookup",
    "element",
];
const DIGESTS: [&str; 9] =
    ["md5", "sha1", "sha256", "sha512", "base64sha256", "bcrypt", "length", "can", "file"];
const NEVER_NULL: [&str; 8] =
    ["coalesce", "jsonencode", "yamlencode", "format", "join", "file", "templatefile", "base64encode"];

struct HclLower<'a> {
    source: &'a str,
    /// Where every span points, for an expression that was lifted out of a JSON string.
    stand_in: Option<Span>,
    depth: Cell<usize>,
    was_too_deep: Cell<bool>,
}

pub fn lower(root: Node, source: &str) -> (Vec<Block>, Option<ParseError>) {
    let lower = HclLower { source, stand_in: None, depth: Cell::new(0), was_too_deep: Cell::new(false) };
    let mut blocks = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "block" => blocks.extend(lower.block(node)),
            "config_file" | "body" | "ERROR" => pending.extend(children(node).into_iter().rev()),
            _ => {}
        }
    }
    (blocks, lower.was_too_deep.get().then(|| syntax_tree::limit(syntax_tree::too_deep())))
}

pub fn parse_blocks(source: &str) -> Vec<Block> {
    let tree = syntax_tree::parse(&tree_sitter_hcl::LANGUAGE.into(), source, None);
    tree.map(|tree| lower(tree.root_node(), source).0).unwrap_or_default()
}

/// The template that a JSON string at `span` holds.
pub fn template(text: &str, span: Span) -> Option<Term> {
    let whole =
        text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).filter(|inner| !inner.contains("${"));
    let source = whole.map_or_else(
        || format!("a = <<END_OF_TEMPLATE\n{text}\nEND_OF_TEMPLATE\n"),
        |inner| format!("a = {inner}\n"),
    );
    let tree = syntax_tree::parse(&tree_sitter_hcl::LANGUAGE.into(), &source, None)
        .ok()
        .filter(|tree| !tree.root_node().has_error())?;
    let expression = tree.root_node().named_child(0)?.named_child(0)?.named_child(1)?;
    Some(
        HclLower {
            source: &source,
            stand_in: Some(span),
            depth: Cell::new(0),
            was_too_deep: Cell::new(false),
        }
        .term(expression),
    )
}

impl HclLower<'_> {
    fn span(&self, node: Node) -> Span {
        self.stand_in.unwrap_or(syntax_tree::span(node))
    }

    fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn word(&self, node: Node) -> Word {
        Word { text: self.text(node).trim_matches('"').to_owned(), span: self.span(node) }
    }

    /// Runs `lower` one level down, unless that is too deep.
    fn nested(&self, node: Node, lower: impl FnOnce() -> TermKind) -> Term {
        let depth = self.depth.replace(self.depth.get() + 1);
        self.was_too_deep.set(self.was_too_deep.get() || depth == limits::SYNTAX_NESTING);
        let kind =
            if depth < limits::SYNTAX_NESTING { lower() } else { derived(Vec::new(), Flow::None, false) };
        self.depth.set(depth);
        Term { span: self.span(node), kind }
    }

    fn block(&self, node: Node) -> Option<Block> {
        let parts = children(node);
        let mut words = parts
            .iter()
            .take_while(|part| matches!(part.kind(), "identifier" | "string_lit"))
            .map(|part| self.word(*part));
        let open = parts.iter().find(|part| part.kind() == "block_start")?;
        let mut body = self.nested(node, || {
            let items = parts.iter().filter(|part| part.kind() == "body").flat_map(|body| children(*body));
            let has_gap =
                has_own_error(node) || parts.iter().any(|part| part.kind() == "body" && has_own_error(*part));
            self.object(items.map(|item| self.body_item(item)), has_gap)
        });
        body.span.start = self.span(*open).start;
        Some(Block { keyword: words.next()?, labels: words.collect(), span: self.span(node), body })
    }

    fn object(&self, fields: impl Iterator<Item = Option<Field>>, has_gap: bool) -> TermKind {
        let fields: Vec<_> = fields.collect();
        TermKind::Object {
            open: has_gap || fields.iter().any(Option::is_none),
            fields: fields.into_iter().flatten().collect(),
        }
    }

    fn body_item(&self, node: Node) -> Option<Field> {
        if node.kind() == "attribute" {
            let [name, value] = children(node)[..] else { return None };
            // After a bare `a =`, the parser takes the next line for the value.
            let is_whole = !node.has_error() && name.end_position().row == value.start_position().row;
            return is_whole.then(|| Field {
                key: self.word(name),
                span: self.span(node),
                value: self.term(value),
            });
        }
        let Block { keyword, mut labels, span, body } = self.block(node)?;
        Some(match (keyword.text.as_str(), labels.pop()) {
            ("dynamic", Some(name)) => Field { key: name, span, value: body.field("content")?.clone() },
            (_, None) | ("provisioner" | "backend", _) => Field { key: keyword, span, value: body },
            // A half-typed name has run into the next block.
            _ => return None,
        })
    }

    fn terms(&self, node: Node) -> Vec<Term> {
        children(node)
            .into_iter()
            .filter(|child| child.named_child_count() > 0)
            .map(|child| self.term(child))
            .collect()
    }

    fn term(&self, node: Node) -> Term {
        let parts = children(node);
        if let ([only], "expression" | "literal_value" | "collection_value" | "template_expr") =
            (&parts[..], node.kind())
        {
            return Term { span: self.span(*only), ..self.nested(node, || self.term(*only).kind) };
        }
        self.nested(node, || self.form(node, &parts))
    }

    fn form(&self, node: Node, parts: &[Node]) -> TermKind {
        match (node.kind(), parts) {
            ("null_lit", _) => TermKind::Null,
            ("bool_lit", _) => TermKind::Bool(self.text(node) == "true"),
            ("numeric_lit", _) => TermKind::Number(self.text(node).to_owned()),
            ("string_lit", _) => {
                let text = serde_json::from_str::<String>(self.text(node)).ok();
                text.map_or(derived(Vec::new(), Flow::None, true), |text| {
                    TermKind::Text(text.replace("$${", "${").replace("%%{", "%{"))
                })
            }
            ("variable_expr", _) => TermKind::Reference(vec![self.word(node)]),
            ("expression", [first, steps @ ..]) => self.traversal(*first, steps),
            ("conditional", [test, yes, no]) => TermKind::Choice {
                arms: vec![self.term(*yes), self.term(*no)],
                tests: vec![self.term(*test)],
            },
            // In a type, this is an attribute that is null unless it is given.
            ("function_call", [name, arguments])
                if self.text(*name) == "optional" && self.terms(*arguments).len() == 1 =>
            {
                TermKind::Null
            }
            ("function_call", [name, arguments @ ..]) => {
                let name = self.text(*name);
                let flow = if CONVERSIONS.contains(&name) {
                    Flow::Whole
                } else if DIGESTS.contains(&name) {
                    Flow::None
                } else {
                    Flow::Mixed
                };
                derived(
                    arguments.iter().flat_map(|list| self.terms(*list)).collect(),
                    flow,
                    NEVER_NULL.contains(&name),
                )
            }
            ("quoted_template", [_, only, _]) if only.kind() == "template_interpolation" => {
                derived(self.terms(*only), Flow::Whole, false)
            }
            ("quoted_template" | "heredoc_template", _) => derived(self.terms(node), Flow::Mixed, true),
            ("tuple", _) => TermKind::List(self.terms(node)),
            ("object", _) => self.object(
                parts.iter().filter(|part| part.kind() == "object_elem").map(|part| self.object_item(*part)),
                node.has_error(),
            ),
            ("operation", _) => derived(self.terms(node), Flow::None, true),
            _ => derived(self.terms(node), Flow::Mixed, false),
        }
    }

    fn object_item(&self, node: Node) -> Option<Field> {
        let (key, value) = (node.child_by_field_name("key")?, node.child_by_field_name("val")?);
        Some(Field { key: self.word(key), span: self.span(node), value: self.term(value) })
    }

    /// A name or another expression, followed by attributes and indexes.
    fn traversal(&self, first: Node, steps: &[Node]) -> TermKind {
        if first.kind() != "variable_expr" {
            return derived(vec![self.term(first)], Flow::Whole, false);
        }
        let unsplatted = steps.iter().flat_map(|&step| match step.named_child(0) {
            Some(inner) if step.kind() == "splat" => children(inner),
            _ => vec![step],
        });
        let names =
            unsplatted.filter(|step| step.kind() == "get_attr").filter_map(|step| step.named_child(0));
        let reference =
            TermKind::Reference(std::iter::once(first).chain(names).map(|name| self.word(name)).collect());
        // An index into a local picks only a part of it.
        if steps.iter().any(|step| step.kind() != "get_attr") && matches!(self.text(first), "local" | "var") {
            derived(vec![Term { span: self.span(first), kind: reference }], Flow::None, false)
        } else {
            reference
        }
    }
}

fn derived(parts: Vec<Term>, flow: Flow, is_never_null: bool) -> TermKind {
    TermKind::Derived { parts, flow, is_never_null }
}
