//! TypeScript, and JavaScript, which its JSX grammar covers.

use tree_sitter::Node;

use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::Quoting;
use crate::syntax::program::{Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle};
use crate::syntax::syntax_tree::{ancestors, children};

pub struct TypeScript {
    pub has_jsx: bool,
}

impl Lowering for TypeScript {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => ExprKind::Name,
            "null" | "undefined" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(node.kind() == "true"),
            "number" => ExprKind::Number,
            "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression" => {
                return lower.inner(node, 0);
            }
            "type_assertion" => return lower.inner(node, 1),
            "array" => ExprKind::List(lower.children(node)),
            "object" | "enum_body" => ExprKind::map(
                MapStyle::Colons,
                lower.span(node),
                children(node).into_iter().map(|item| object_item(lower, item)).collect(),
            ),
            "ternary_expression" => lower.ternary(node)?,
            "binary_expression"
                if lower.field_text(node, "operator") == "&&" && node.parent()?.kind() != "pair" =>
            {
                ExprKind::Either(vec![lower.field(node, "right")?, lower.at(node, ExprKind::Null)])
            }
            "binary_expression" => lower.concatenation(node)?,
            "member_expression" => lower.member(node, "object", "property")?,
            "subscript_expression" => lower.index(node, "object", lower.field(node, "index"))?,
            "new_expression" => ExprKind::Call(
                Box::new(lower.field(node, "constructor")?),
                lower.children(node.child_by_field_name("arguments")?),
            ),
            "call_expression" => return call(lower, node),
            "assignment_expression" | "augmented_assignment_expression" => lower.assignment(node)?,
            "update_expression" => ExprKind::assign(lower.field(node, "argument")?, None),
            "unary_expression" if lower.field_text(node, "operator") == "delete" => {
                ExprKind::assign(lower.field(node, "argument")?, None)
            }
            "variable_declarator" => return declarator(lower, node),
            "enum_declaration" => {
                ExprKind::declare(lower.field_text(node, "name"), lower.field(node, "body"))
            }
            "import_statement" => import(lower, node)?,
            "import_alias" => ExprKind::declare(lower.text(node.named_child(0)?), lower.inner(node, 1)),
            "nested_identifier" => lower.member(node, "object", "property")?,
            "formal_parameters" => return Some(lower.declare_unknown(node)),
            "arrow_function" | "catch_clause" => ExprKind::Scope(None, lower.declaring(node, "parameter")),
            "for_in_statement" => ExprKind::Scope(None, lower.declaring(node, "left")),
            "class_declaration" | "function_declaration" => {
                ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), lower.children(node))
            }
            "statement_block"
            | "function_expression"
            | "method_definition"
            | "for_statement"
            | "generator_function_declaration" => lower.scope(node),
            "if_statement" | "while_statement" | "switch_case" => ExprKind::Branch(lower.children(node)),
            _ => return None,
        };
        Some(lower.at(node, kind))
    }

    fn quoting(&self, node: Node, _: &str) -> Option<Quoting> {
        let is_string = matches!(node.kind(), "string" | "template_string") && node.is_named();
        is_string.then(|| Quoting { is_multiline: node.kind() == "template_string", ..Quoting::simple() })
    }
}

impl Grammar for TypeScript {
    fn language(&self) -> tree_sitter::Language {
        if self.has_jsx {
            tree_sitter_typescript::LANGUAGE_TSX
        } else {
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT
        }
        .into()
    }

    fn exposure(&self, node: Node, _: &str, _: &str) -> Exposure {
        let declaration = ancestors(node).find(|holder| holder.kind().ends_with("_declaration"));
        let is_exported = declaration
            .and_then(|declaration| declaration.parent())
            .is_some_and(|holder| holder.kind() == "export_statement");
        if is_exported { Exposure::Exported } else { Exposure::Private }
    }

    fn stringified(&self, expression: &str, _: bool) -> Option<String> {
        Some(format!("String({expression})"))
    }
}

fn object_item(lower: &Lower, node: Node) -> MapItem {
    let word = |name: Node| lower.at(name, ExprKind::Word(lower.text(name).to_owned()));
    match node.kind() {
        "pair" | "enum_assignment" => {
            let key = node.named_child(0).and_then(|key| match key.kind() {
                "property_identifier" | "number" => Some(word(key)),
                "computed_property_name" => lower.inner(key, 0),
                _ => Some(lower.expr(key)),
            });
            lower.entry(node, key, lower.field(node, "value"))
        }
        "shorthand_property_identifier" => {
            lower.entry(node, Some(word(node)), Some(lower.at(node, ExprKind::Name)))
        }
        "spread_element" => MapItem::Spread(lower.at(node, ExprKind::merged(lower.children(node)))),
        _ => MapItem::Spread(lower.expr(node)),
    }
}

fn call(lower: &Lower, node: Node) -> Option<Expr> {
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    let count = children(arguments).len();
    let (name, idioms) = (lower.text(function), lower.idioms);
    let kind = match name {
        _ if idioms.template_tags.contains(&name) && arguments.kind() == "template_string" => {
            return Some(lower.expr(arguments));
        }
        _ if count == 1 && (name == "Object.freeze" || idioms.wrappers.contains(&name)) => {
            return lower.inner(arguments, 0);
        }
        "String" if count == 1 => ExprKind::Stringified(Box::new(lower.inner(arguments, 0)?)),
        "require" => ExprKind::module(lower.text(arguments.named_child(0)?).trim_matches(['"', '\'']), '/'),
        _ if count == 1 && (name == "JSON.stringify" || idioms.json_encoders.contains(&name)) => {
            ExprKind::Json(Box::new(lower.inner(arguments, 0)?))
        }
        "Object.assign" if arguments.named_child(0)?.kind() == "object" => {
            ExprKind::merged(lower.children(arguments))
        }
        _ => ExprKind::Call(Box::new(lower.expr(function)), lower.children(arguments)),
    };
    Some(lower.at(node, kind))
}

fn declarator(lower: &Lower, node: Node) -> Option<Expr> {
    let (name, value) = (node.child_by_field_name("name")?, lower.field(node, "value"));
    if name.kind() == "identifier" {
        return Some(lower.at(node, ExprKind::declare(lower.text(name), value)));
    }
    // Only a module or a name is cheap enough to repeat for each part of a pattern.
    let is_path = |value: &Expr| {
        matches!(value.kind, ExprKind::Module(_) | ExprKind::Name | ExprKind::Member(..))
            && value.span.len() < 200
    };
    let declared = match &value {
        Some(value) if is_path(value) => destructure(lower, name, value, 4),
        _ => vec![lower.declare_unknown(name)],
    };
    let taken_apart = value.map(|value| {
        lower.at(name, ExprKind::Index(Box::new(value), Box::new(lower.at(name, ExprKind::Null))))
    });
    Some(lower.at(node, ExprKind::Other(declared.into_iter().chain(taken_apart).collect())))
}

fn destructure(lower: &Lower, pattern: Node, value: &Expr, levels_left: usize) -> Vec<Expr> {
    let member = |name: Node| lower.at(name, ExprKind::Member(Box::new(value.clone()), lower.span(name)));
    match (pattern.kind(), pattern.child_by_field_name("key"), pattern.child_by_field_name("value")) {
        ("identifier", ..) => {
            vec![lower.at(pattern, ExprKind::declare(lower.text(pattern), Some(value.clone())))]
        }
        ("shorthand_property_identifier_pattern", ..) => {
            vec![lower.at(pattern, ExprKind::declare(lower.text(pattern), Some(member(pattern))))]
        }
        ("pair_pattern", Some(key), Some(inner)) if key.kind() == "property_identifier" => {
            destructure(lower, inner, &member(key), levels_left)
        }
        ("object_pattern", ..) if levels_left > 0 => children(pattern)
            .into_iter()
            .flat_map(|part| destructure(lower, part, value, levels_left - 1))
            .collect(),
        _ => vec![lower.declare_unknown(pattern)],
    }
}

fn import(lower: &Lower, node: Node) -> Option<ExprKind> {
    let clause = node.named_child(0)?;
    let source = node.child_by_field_name("source").or_else(|| clause.child_by_field_name("source"))?;
    let path = lower.text(source).trim_matches(['"', '\'']);
    let declare = |name: Node, path: &str| {
        lower.at(name, ExprKind::declare(lower.text(name), Some(lower.at(name, ExprKind::module(path, '/')))))
    };
    let declared = children(clause).into_iter().flat_map(|part| match part.kind() {
        "identifier" => vec![declare(part, path)],
        "namespace_import" => children(part).into_iter().map(|name| declare(name, path)).collect(),
        "named_imports" => {
            let named = children(part)
                .into_iter()
                .filter_map(|one| Some((one.child_by_field_name("name")?, one.child_by_field_name("alias"))));
            named
                .map(|(name, alias)| declare(alias.unwrap_or(name), &format!("{path}/{}", lower.text(name))))
                .collect()
        }
        _ => Vec::new(),
    });
    Some(ExprKind::Other(declared.collect()))
}
