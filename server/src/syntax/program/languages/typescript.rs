//! Reads TypeScript, and also JavaScript, which the JSX grammar covers.

use std::path::{Path, PathBuf};

use tree_sitter::Node;

use crate::syntax::program::idioms::ends_with_any;
use crate::syntax::program::imports::{self, ImportLookup};
use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::Quoting;
use crate::syntax::program::{Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle, ModulePath, Scoping};
use crate::syntax::syntax_tree::{ancestors, children};

pub struct TypeScript {
    pub has_jsx: bool,
}

impl Lowering for TypeScript {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => ExprKind::Name,
            "this" => ExprKind::This,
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
                ExprKind::Either(
                    Box::new(lower.field(node, "left")?),
                    vec![lower.field(node, "right")?, lower.at(node, ExprKind::Null)],
                )
            }
            "binary_expression" if lower.field_text(node, "operator") == "||" => lower.fallback(node)?,
            "spread_element" => lower.splat(node)?,
            "binary_expression" => lower.operation(node)?,
            "member_expression" => lower.member(node, "object", "property")?,
            "subscript_expression" => lower.index(node, "object", lower.field(node, "index"))?,
            "new_expression" => ExprKind::Call(
                Box::new(lower.field(node, "constructor")?),
                lower.children(node.child_by_field_name("arguments")?),
            ),
            "call_expression" => return call(lower, node),
            "assignment_expression" | "augmented_assignment_expression" => {
                common_js_export(lower, node).or_else(|| lower.assignment(node))?
            }
            "export_statement" => export(lower, node)?,
            "return_statement" => lower.returned(node),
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
            "catch_clause" => ExprKind::Scope(None, lower.declaring(node, "parameter")),
            "for_in_statement" => ExprKind::Scope(None, lower.declaring(node, "left")),
            "class_declaration" | "abstract_class_declaration" | "class" => {
                ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), lower.children(node))
            }
            "arrow_function" | "function_expression" => return Some(lower.plain_function(node)),
            "function_declaration" => {
                ExprKind::declare(lower.field_text(node, "name"), Some(lower.plain_function(node)))
            }
            "method_definition" => return Some(method(lower, node)),
            "public_field_definition" => {
                ExprKind::field(lower.field_text(node, "name"), lower.field(node, "value"))
            }
            "statement_block" | "for_statement" | "generator_function_declaration" => lower.scope(node),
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

    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf> {
        imports::typescript::files(lookup)
    }

    fn for_file(&self, path: &Path) -> Option<&'static dyn Grammar> {
        let is_typescript = path
            .extension()
            .is_some_and(|extension| ["ts", "mts", "cts"].iter().any(|own| extension == *own));
        Some(if is_typescript { &Self { has_jsx: false } } else { &Self { has_jsx: true } })
    }

    fn scoping(&self) -> Scoping {
        Scoping { lists_exports: true, ..Scoping::default() }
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
        "require" => ExprKind::Module(module(lower, arguments.named_child(0)?)),
        _ if ends_with_any(name, idioms.merges) => ExprKind::merged(lower.children(arguments)),
        _ if idioms.joins.contains(&name) => ExprKind::Concat(lower.children(arguments)),
        _ if count == 1 && idioms.appliers.contains(&lower.field_text(function, "property")) => {
            lower.applied(lower.field(function, "object"), arguments)?
        }
        _ if count == 1 && (name == "JSON.stringify" || idioms.json_encoders.contains(&name)) => {
            ExprKind::Json(Box::new(lower.inner(arguments, 0)?))
        }
        "Object.assign" if arguments.named_child(0)?.kind() == "object" => {
            ExprKind::merged(lower.children(arguments))
        }
        "Object.assign" if count == 2 => {
            ExprKind::extend(lower.inner(arguments, 0)?, lower.inner(arguments, 1)?)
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
    let path = module(lower, source);
    let declare = |name: Node, path: ModulePath| {
        lower.at(name, ExprKind::declare(lower.text(name), Some(lower.at(name, ExprKind::Module(path)))))
    };
    let declared = children(clause).into_iter().flat_map(|part| match part.kind() {
        "identifier" if clause.kind() == "import_require_clause" => vec![declare(part, path.clone())],
        "identifier" => vec![declare(part, path.clone().member("default"))],
        "namespace_import" => children(part).into_iter().map(|name| declare(name, path.clone())).collect(),
        "named_imports" => specifiers(part)
            .map(|(name, alias)| declare(alias, path.clone().member(lower.text(name))))
            .collect(),
        _ => Vec::new(),
    });
    Some(ExprKind::Other(declared.collect()))
}

fn module(lower: &Lower, literal: Node) -> ModulePath {
    ModulePath::new(lower.text(literal).trim_matches(['"', '\'']), '/')
}

/// Returns each name in `{ a, b as c }`, with its alias or else the name again.
fn specifiers(list: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    children(list).into_iter().filter_map(|one| {
        let name = one.child_by_field_name("name")?;
        Some((name, one.child_by_field_name("alias").unwrap_or(name)))
    })
}

fn export(lower: &Lower, node: Node) -> Option<ExprKind> {
    let offer = |name: &str, value: Option<Expr>| {
        lower.at(node, ExprKind::Export(name.to_owned(), value.map(Box::new)))
    };
    if let Some(value) = lower.field(node, "value") {
        return Some(offer("default", Some(value)).kind);
    }
    if let Some(declaration) = node.child_by_field_name("declaration") {
        let names = [declaration]
            .into_iter()
            .chain(children(declaration))
            .filter_map(|one| one.child_by_field_name("name"));
        let is_default = lower.text(node).starts_with("export default");
        let offers = names.map(|name| {
            if is_default {
                offer("default", Some(lower.at(name, ExprKind::Name)))
            } else {
                offer(lower.text(name), None)
            }
        });
        return Some(ExprKind::Other([lower.expr(declaration)].into_iter().chain(offers).collect()));
    }
    let from = node.child_by_field_name("source").map(|source| module(lower, source));
    let clause = node.named_child(0)?;
    let whole = from.clone().map(|from| lower.at(node, ExprKind::Module(from)));
    Some(match clause.kind() {
        "export_clause" => {
            let each = specifiers(clause).map(|(name, alias)| {
                let value = from
                    .clone()
                    .map_or(ExprKind::Name, |from| ExprKind::Module(from.member(lower.text(name))));
                offer(lower.text(alias), Some(lower.at(name, value)))
            });
            ExprKind::Other(each.collect())
        }
        "namespace_export" => offer(lower.text(clause.named_child(0)?), whole).kind,
        _ => ExprKind::ExportAll(Box::new(whole?)),
    })
}

fn common_js_export(lower: &Lower, node: Node) -> Option<ExprKind> {
    let target = lower.field_text(node, "left");
    let value = || lower.field(node, "right").map(Box::new);
    match target.strip_prefix("module.").unwrap_or(target).strip_prefix("exports")? {
        "" => Some(ExprKind::ExportAll(value()?)),
        rest => {
            let name = rest.strip_prefix('.').filter(|name| !name.contains(['.', '[']))?;
            Some(ExprKind::Export(name.to_owned(), Some(value()?)))
        }
    }
}

/// A getter is read as a value, and a method of an object literal belongs to no class.
fn method(lower: &Lower, node: Node) -> Expr {
    let function = lower.plain_function(node);
    let is_accessor = node.children(&mut node.walk()).any(|part| matches!(part.kind(), "get" | "set"));
    if is_accessor || node.parent().is_none_or(|holder| holder.kind() != "class_body") {
        return function;
    }
    lower.at(node, ExprKind::field(lower.field_text(node, "name"), Some(function)))
}
