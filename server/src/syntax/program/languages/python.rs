use tree_sitter::Node;

use crate::limits;
use crate::syntax::program::idioms::ends_with_any;
use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::{Escapes, Quoting};
use crate::syntax::program::{Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle};
use crate::syntax::syntax_tree::{ancestors, children};
use crate::text::{camel_case, snake_case};

pub struct Python;

impl Lowering for Python {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" => ExprKind::Name,
            "none" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(node.kind() == "true"),
            "integer" | "float" => ExprKind::Number,
            "parenthesized_expression" => return lower.inner(node, 0),
            "concatenated_string" => ExprKind::Concat(lower.children(node)),
            "list" | "tuple" => ExprKind::List(lower.children(node)),
            "dictionary" => {
                ExprKind::map(MapStyle::Colons, lower.span(node), items(lower, node, MapItem::Spread))
            }
            "argument_list" => {
                ExprKind::map(MapStyle::Fields, lower.span(node), items(lower, node, MapItem::Positional))
            }
            "conditional_expression" => ExprKind::Either(vec![lower.inner(node, 0)?, lower.inner(node, 2)?]),
            "binary_operator" if lower.field_text(node, "operator") == "|" => {
                ExprKind::merged(lower.children(node))
            }
            "binary_operator" => lower.concatenation(node)?,
            "attribute" => lower.member(node, "object", "attribute")?,
            "subscript" => lower.index(node, "value", lower.field(node, "subscript"))?,
            "call" => return call(lower, node),
            "assignment"
                if matches!(
                    node.named_child(0)?.kind(),
                    "pattern_list" | "tuple_pattern" | "list_pattern"
                ) =>
            {
                ExprKind::Other(lower.declaring(node, "left"))
            }
            "assignment" | "augmented_assignment" => lower.assignment(node)?,
            "named_expression" => ExprKind::Other(lower.declaring(node, "name")),
            "delete_statement" => {
                ExprKind::assign(lower.at(node, ExprKind::Other(lower.children(node))), None)
            }
            "import_statement" | "import_from_statement" => import(lower, node),
            "parameters" | "lambda_parameters" | "as_pattern_target" | "case_pattern" => {
                return Some(lower.declare_unknown(node));
            }
            "for_statement" | "for_in_clause" => ExprKind::Branch(lower.declaring(node, "left")),
            "if_statement" | "while_statement" | "try_statement" | "match_statement" => {
                ExprKind::Branch(lower.children(node))
            }
            "function_definition" | "class_definition" => definition(lower, node),
            "lambda"
            | "list_comprehension"
            | "dictionary_comprehension"
            | "set_comprehension"
            | "generator_expression" => lower.scope(node),
            _ => return None,
        };
        Some(lower.at(node, kind))
    }

    fn quoting(&self, node: Node, text: &str) -> Option<Quoting> {
        if node.kind() != "string" {
            return None;
        }
        let prefix = text[..text.find(['"', '\''])?].to_lowercase();
        let is_multiline =
            text[prefix.len()..].starts_with("\"\"\"") || text[prefix.len()..].starts_with("'''");
        let close = if is_multiline { 3 } else { 1 };
        let escapes = if prefix.contains('r') { Escapes::None } else { Escapes::Python };
        let quoting = Quoting {
            open: prefix.len() + close,
            close,
            escapes,
            doubles_braces: prefix.contains('f'),
            is_multiline,
            ..Quoting::default()
        };
        (!prefix.contains(['b', 't'])).then_some(quoting)
    }
}

impl Grammar for Python {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    /// The grammar's scanner aborts the process at 511 levels. There cannot be more levels than different widths.
    fn check_limits(&self, source: &str) -> Result<(), String> {
        let joined = source.replace("\\\r\n", "").replace("\\\n", "");
        let width = |line: &str| {
            line.bytes()
                .map_while(|byte| match byte {
                    b' ' => Some(1),
                    b'\t' => Some(8),
                    _ => None,
                })
                .sum::<usize>()
        };
        let widths: std::collections::HashSet<_> = joined.split(['\n', '\r', '\x0c']).map(width).collect();
        if widths.len() > limits::NESTING {
            Err(format!("it has more than {} levels of indentation", limits::NESTING))
        } else {
            Ok(())
        }
    }

    fn assignment_declares(&self) -> bool {
        true
    }

    fn name_case(&self) -> fn(&str) -> String {
        snake_case
    }

    fn comment_marker(&self) -> &'static str {
        "#"
    }

    fn exposure(&self, node: Node, name: &str, _: &str) -> Exposure {
        let is_local = ancestors(node).any(|holder| holder.kind() == "function_definition");
        if is_local { Exposure::Private } else { Exposure::Visible(name.to_owned()) }
    }

    /// `str(True)` has a capital.
    fn boolean(&self, flag: bool) -> &'static str {
        if flag { "True" } else { "False" }
    }

    fn stringified(&self, expression: &str, is_boolean: bool) -> Option<String> {
        (!is_boolean).then(|| format!("str({expression})"))
    }
}

fn items(lower: &Lower, node: Node, unnamed: fn(Expr) -> MapItem) -> Vec<MapItem> {
    let item = |item: Node| match item.kind() {
        "pair" => lower.entry(
            item,
            item.child_by_field_name("key").map(|key| dict_key(lower, key)),
            lower.field(item, "value"),
        ),
        "keyword_argument" => lower.entry(
            item,
            item.child_by_field_name("name").map(|name| lower.field_name(name)),
            lower.field(item, "value"),
        ),
        "dictionary_splat" => MapItem::Spread(lower.at(item, ExprKind::merged(lower.children(item)))),
        "list_splat" | "ERROR" => MapItem::Spread(lower.expr(item)),
        _ => unnamed(lower.expr(item)),
    };
    children(node).into_iter().map(item).collect()
}

/// A dict may spell a field in snake case.
fn dict_key(lower: &Lower, key: Node) -> Expr {
    let word = lower.text(key).trim_matches(['"', '\'']);
    let is_snake_case = key.kind() == "string"
        && word.contains('_')
        && word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    if is_snake_case { lower.at(key, ExprKind::Word(camel_case(word))) } else { lower.expr(key) }
}

fn call(lower: &Lower, node: Node) -> Option<Expr> {
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    let (name, count) = (lower.text(function), children(arguments).len());
    let idioms = lower.idioms;
    let kind = match name {
        _ if count == 1 && (name == "json.dumps" || idioms.json_encoders.contains(&name)) => {
            ExprKind::Json(Box::new(lower.inner(arguments, 0)?))
        }
        "str" if count == 1 => ExprKind::Stringified(Box::new(lower.inner(arguments, 0)?)),
        _ if count == 1 && idioms.wrappers.contains(&name) => return lower.inner(arguments, 0),
        _ if ends_with_any(name, idioms.merges) => ExprKind::merged(lower.children(arguments)),
        _ if name == "dict" || ends_with_any(name, idioms.record_types) => {
            ExprKind::map(MapStyle::Fields, lower.span(arguments), items(lower, arguments, MapItem::Spread))
        }
        _ => ExprKind::Call(Box::new(lower.expr(function)), vec![lower.expr(arguments)]),
    };
    Some(lower.at(node, kind))
}

/// `global x` lets a function change `x`, and a class's attributes are not visible in its methods.
fn definition(lower: &Lower, node: Node) -> ExprKind {
    let statements = node.child_by_field_name("body").map(children).unwrap_or_default();
    let outer = statements
        .iter()
        .filter(|statement| matches!(statement.kind(), "global_statement" | "nonlocal_statement"));
    let mut parts: Vec<_> = outer
        .flat_map(|statement| lower.children(*statement))
        .map(|name| lower.at(node, ExprKind::assign(name, None)))
        .collect();
    let mut inside = lower.children(node);
    if node.kind() == "class_definition" {
        let attributes =
            statements.iter().filter_map(|statement| statement.named_child(0)?.child_by_field_name("left"));
        inside.extend(attributes.map(|name| lower.declare_unknown(name)));
    }
    parts.push(lower.at(node, ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), inside)));
    ExprKind::Other(parts)
}

fn import(lower: &Lower, node: Node) -> ExprKind {
    let from = node.child_by_field_name("module_name");
    let each = children(node).into_iter().filter(|part| Some(*part) != from).map(|part| {
        let name = part.child_by_field_name("name").map_or(lower.text(part), |name| lower.text(name));
        let path = from.map_or(name.to_owned(), |from| format!("{}.{name}", lower.text(from)));
        let root = name.split('.').next().unwrap_or(name);
        let (local, path) = match (part.child_by_field_name("alias"), from) {
            (_, Some(from)) if part.kind() == "wildcard_import" => {
                return lower
                    .at(part, ExprKind::UseAll(lower.text(from).split('.').map(str::to_owned).collect()));
            }
            (Some(alias), _) => (lower.text(alias), path.as_str()),
            (None, Some(_)) => (name, path.as_str()),
            (None, None) => (root, root),
        };
        lower.at(part, ExprKind::declare(local, Some(lower.at(part, ExprKind::module(path, '.')))))
    });
    ExprKind::Other(each.collect())
}
