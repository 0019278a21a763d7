//! Lowering the tree of HCL's native syntax to blocks and terms.

use crate::syntax::hcl::Derivation;
use crate::syntax::hcl::TraversalStep;
use crate::syntax::hcl::term::Repetition;
use std::cell::Cell;

use tree_sitter::Node;

use super::{Block, Field, Flow, Term, TermKind, Word};
use crate::limits;
use crate::syntax::ParseError;
use crate::syntax::syntax_tree::{self, children, has_own_error};
use crate::text::Span;

/// These functions return one of their arguments, at most re-encoded.
const CONVERSIONS: [&str; 16] = [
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
    "jsonencode",
    "yamldecode",
    "yamlencode",
    "lookup",
    "element",
];
const DIGESTS: [&str; 9] =
    ["md5", "sha1", "sha256", "sha512", "base64sha256", "bcrypt", "length", "can", "file"];
const NEVER_NULL: [&str; 8] =
    ["coalesce", "jsonencode", "yamlencode", "format", "join", "file", "templatefile", "base64encode"];

struct HclLowering<'a> {
    source: &'a str,
    /// `source` starts at this offset of its file.
    start: usize,
    /// An expression that was lifted out of a JSON string gives this span to all its parts.
    fixed_span: Option<Span>,
    depth: Cell<usize>,
    was_too_deep: Cell<bool>,
}

pub fn lower(root: Node, source: &str, start: usize) -> (Vec<Block>, Option<ParseError>) {
    let lower =
        HclLowering { source, start, fixed_span: None, depth: Cell::new(0), was_too_deep: Cell::new(false) };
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

/// Parses the blocks in one part of a file.
pub fn parse_blocks(text: &str, part: Span) -> Vec<Block> {
    let source = &text[part];
    let tree = syntax_tree::parse(&tree_sitter_hcl::LANGUAGE.into(), source, None);
    tree.map(|tree| lower(tree.root_node(), source, part.start).0).unwrap_or_default()
}

/// Parses the template that a JSON string at `span` holds.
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
        HclLowering {
            source: &source,
            start: 0,
            fixed_span: Some(span),
            depth: Cell::new(0),
            was_too_deep: Cell::new(false),
        }
        .term(expression),
    )
}

impl HclLowering<'_> {
    fn span(&self, node: Node) -> Span {
        self.fixed_span.unwrap_or(syntax_tree::span(node).shifted(self.start))
    }

    fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn word(&self, node: Node) -> Word {
        let written = self.text(node);
        let unescaped = written.starts_with('"').then(|| serde_json::from_str(written).ok()).flatten();
        Word {
            text: unescaped.unwrap_or_else(|| written.trim_matches('"').to_owned()),
            span: self.span(node),
        }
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
                repeats: None,
            });
        }
        let Block { keyword, mut labels, span, body } = self.block(node)?;
        Some(match (keyword.text.as_str(), labels.pop()) {
            ("dynamic", Some(name)) => {
                let written = |term: &Term| &self.source[term.span.within(Span::at(self.start))];
                let iterator = body.field("iterator").map_or(&*name.text, written).to_owned();
                let repeats =
                    body.field("for_each").map(|over| Box::new(Repetition { over: over.clone(), iterator }));
                Field { key: name, span, value: body.field("content")?.clone(), repeats }
            }
            (_, None) | ("provisioner" | "backend", _) => {
                Field { key: keyword, span, value: body, repeats: None }
            }
            // A half-typed name has run into the next block.
            _ => return None,
        })
    }

    /// Lowers the operands among a node's children. An operand's attributes and indexes follow it as its siblings.
    fn terms(&self, node: Node) -> Vec<Term> {
        let mut parts = children(node);
        parts.retain(|child| child.named_child_count() > 0);
        let operands = parts.chunk_by(|_, next| matches!(next.kind(), "get_attr" | "index" | "splat"));
        let term = |operand: &[Node]| match operand {
            [first, .., last] => Term {
                span: Span::new(self.span(*first).start, self.span(*last).end),
                ..self.nested(*first, || self.traversal(*first, &operand[1..]))
            },
            _ => self.term(operand[0]),
        };
        operands.map(term).collect()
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
                let parts = arguments.iter().flat_map(|list| self.terms(*list)).collect();
                TermKind::Derived {
                    parts,
                    flow,
                    is_never_null: NEVER_NULL.contains(&name),
                    form: Derivation::Call(name.to_owned()),
                }
            }
            ("for_expr" | "template_directive", [inner]) => self.term(*inner).kind,
            ("for_tuple_expr" | "for_object_expr", _) => {
                self.for_loop(node).unwrap_or(derived(self.terms(node), Flow::Mixed, false))
            }
            ("quoted_template", [_, only, _]) if only.kind() == "template_interpolation" => {
                combined(self.terms(*only), Flow::Whole, false)
            }
            ("quoted_template" | "heredoc_template", _) => combined(self.terms(node), Flow::Mixed, true),
            ("template_interpolation" | "template_if" | "template_if_intro", _) => {
                combined(self.terms(node), Flow::Mixed, false)
            }
            ("tuple", _) => TermKind::List(self.terms(node)),
            ("object", _) => self.object(
                parts.iter().filter(|part| part.kind() == "object_elem").map(|part| self.object_item(*part)),
                node.has_error(),
            ),
            ("operation", _) => combined(self.terms(node), Flow::None, true),
            ("binary_operation", _) => combined(self.terms(node), Flow::None, false),
            _ => derived(self.terms(node), Flow::Mixed, false),
        }
    }

    fn object_item(&self, node: Node) -> Option<Field> {
        let (key, value) = (node.child_by_field_name("key")?, node.child_by_field_name("val")?);
        Some(Field { key: self.word(key), span: self.span(node), value: self.term(value), repeats: None })
    }

    fn for_loop(&self, node: Node) -> Option<TermKind> {
        let parts = children(node);
        let intro = children(*parts.iter().find(|part| part.kind() == "for_intro")?);
        let (collection, names) = intro.split_last()?;
        let body =
            parts.iter().filter(|part| matches!(part.kind(), "expression" | "for_cond")).map(
                |part| match part.kind() {
                    "for_cond" => self.nested(*part, || derived(self.terms(*part), Flow::None, false)),
                    _ => self.term(*part),
                },
            );
        Some(TermKind::Derived {
            parts: std::iter::once(self.term(*collection)).chain(body).collect(),
            flow: Flow::Mixed,
            is_never_null: false,
            form: Derivation::Loop(names.iter().map(|name| self.text(*name).to_owned()).collect()),
        })
    }

    /// Lowers a name or another expression that is followed by attributes and indexes.
    fn traversal(&self, first: Node, written: &[Node]) -> TermKind {
        let (mut steps, mut names, mut indexes) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending: Vec<_> = written.iter().rev().copied().collect();
        while let Some(step) = pending.pop() {
            match (step.kind(), step.named_child(0)) {
                ("get_attr", Some(name)) => {
                    steps.push(TraversalStep::Name(self.text(name).to_owned()));
                    names.push(self.word(name));
                }
                ("splat", Some(inner)) => {
                    steps.push(TraversalStep::Index(None));
                    pending.extend(children(inner).into_iter().rev());
                }
                (_, inner) => {
                    let index = inner.and_then(|inner| inner.named_child(0)).map(|index| self.term(index));
                    steps.push(TraversalStep::Index(match index.as_ref().map(|index| &index.kind) {
                        Some(TermKind::Text(key) | TermKind::Number(key)) => Some(key.clone()),
                        _ => None,
                    }));
                    indexes.extend(index);
                }
            }
        }
        let root = self.text(first);
        let (start, flow) = if first.kind() == "variable_expr" {
            let reference = TermKind::Reference(std::iter::once(self.word(first)).chain(names).collect());
            if steps.iter().all(|step| matches!(step, TraversalStep::Name(_))) {
                return reference;
            }
            // An index into a local picks only a part of it.
            let flow = if matches!(root, "local" | "var") { Flow::None } else { Flow::Whole };
            (Term { span: self.span(first), kind: reference }, flow)
        } else {
            (self.term(first), Flow::Whole)
        };
        TermKind::Derived {
            is_never_null: first.kind() == "variable_expr"
                && (root.starts_with("random_") || root == "ephemeral"),
            parts: std::iter::once(start).chain(indexes).collect(),
            flow,
            form: Derivation::Steps(steps),
        }
    }
}

fn derived(parts: Vec<Term>, flow: Flow, is_never_null: bool) -> TermKind {
    TermKind::Derived { parts, flow, is_never_null, form: Derivation::Other }
}

fn combined(parts: Vec<Term>, flow: Flow, is_never_null: bool) -> TermKind {
    TermKind::Derived { parts, flow, is_never_null, form: Derivation::Combined }
}
