use std::path::PathBuf;

use tree_sitter::Node;

use crate::syntax::program::grammar::{below_last, field_modifiers};
use crate::syntax::program::idioms::ends_with_any;
use crate::syntax::program::imports::{self, ImportLookup};
use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::{Margin, Quoting};
use crate::syntax::program::{
    Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle, ModulePath, Placeholders, Scoping,
};
use crate::syntax::syntax_tree::children;
use crate::text::{Span, TextEdit};

pub struct Java;

impl Lowering for Java {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" | "type_identifier" => ExprKind::Name,
            "this" => ExprKind::This,
            "null_literal" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(node.kind() == "true"),
            "decimal_integer_literal" | "decimal_floating_point_literal" => ExprKind::Number,
            "parenthesized_expression" => return lower.inner(node, 0),
            "cast_expression" => return lower.field(node, "value"),
            "ternary_expression" => lower.ternary(node)?,
            "binary_expression" => lower.operation(node)?,
            "field_access" => lower.member(node, "object", "field")?,
            "scoped_type_identifier" => {
                ExprKind::Member(Box::new(lower.inner(node, 0)?), lower.span(children(node).pop()?))
            }
            "object_creation_expression" => creation(lower, node)?,
            "method_invocation" => return invocation(lower, node),
            "assignment_expression" => lower.assignment(node)?,
            "variable_declarator" => declarator(lower, node)?,
            "import_declaration" => import(lower, node)?,
            "formal_parameters" | "catch_formal_parameter" => return Some(lower.declare_unknown(node)),
            "lambda_expression" => return Some(lower.plain_function(node)),
            "constructor_declaration" => ExprKind::declare("constructor", Some(lower.plain_function(node))),
            "method_declaration" => {
                ExprKind::declare(lower.field_text(node, "name"), Some(lower.plain_function(node)))
            }
            "return_statement" => lower.returned(node),
            "enhanced_for_statement" => ExprKind::Scope(None, lower.declaring(node, "name")),
            "class_declaration" | "interface_declaration" | "record_declaration" | "enum_declaration" => {
                ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), lower.children(node))
            }
            "block" | "for_statement" => lower.scope(node),
            "if_statement" | "while_statement" | "switch_block" => ExprKind::Branch(lower.children(node)),
            _ => return None,
        };
        Some(lower.at(node, kind))
    }

    fn quoting(&self, node: Node, text: &str) -> Option<Quoting> {
        let block = Quoting {
            open: 3,
            close: 3,
            is_multiline: true,
            margin: Margin::KeepsLastBreak,
            ..Quoting::default()
        };
        (node.kind() == "string_literal")
            .then(|| if text.starts_with("\"\"\"") { block } else { Quoting::simple() })
    }
}

impl Grammar for Java {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn scoping(&self) -> Scoping {
        Scoping { sees_members: true, has_nested_modules: true, ..Scoping::default() }
    }

    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf> {
        imports::java::files(lookup)
    }

    fn package<'a>(&self, source: &'a str) -> Option<&'a str> {
        imports::java::package(source)
    }

    fn scaffolds(&self) -> &'static [&'static str] {
        &[", \"\"", ", \"\","]
    }

    fn checks_every_type(&self) -> bool {
        true
    }

    fn exposure(&self, node: Node, name: &str, source: &str) -> Exposure {
        match field_modifiers(node, source) {
            Some(words) if words.contains(&"public") || words.contains(&"protected") => Exposure::Exported,
            Some(words) if !words.contains(&"private") => Exposure::Visible(name.to_owned()),
            _ => Exposure::Private,
        }
    }

    fn stringified(&self, expression: &str, _: bool) -> Option<String> {
        Some(format!("String.valueOf({expression})"))
    }

    fn import(&self, root: Node, source: &str, wanted: &str) -> Option<TextEdit> {
        below_last(root, source, "import_declaration", &format!("import {wanted};"))
    }
}

fn creation(lower: &Lower, node: Node) -> Option<ExprKind> {
    let (class, arguments) = (node.child_by_field_name("type")?, node.child_by_field_name("arguments")?);
    let is_map = lower.text(class).split('<').next()?.ends_with("Map") && children(node).len() == 2;
    Some(if is_map {
        ExprKind::merged(lower.children(arguments))
    } else {
        ExprKind::Call(Box::new(lower.expr(class)), lower.children(arguments))
    })
}

fn invocation(lower: &Lower, node: Node) -> Option<Expr> {
    let (name, list) = (node.child_by_field_name("name")?, node.child_by_field_name("arguments")?);
    let arguments = children(list);
    let owner = node
        .child_by_field_name("object")
        .filter(|object| object.kind() != "method_invocation")
        .map_or("", |object| lower.text(object));
    let kind = match (owner.rsplit('.').next()?, lower.text(name), &arguments[..]) {
        ("Collections", "singletonMap", &[key, value]) => ExprKind::map(
            MapStyle::Flat,
            None,
            vec![lower.entry(list, Some(lower.expr(key)), Some(lower.expr(value)))],
        ),
        ("Map" | "ImmutableMap", "of", _) => {
            let pairs =
                arguments.chunks(2).map(|pair| match (pair, pair.iter().any(|part| part.is_error())) {
                    (&[key, value], false) => MapItem::Entry {
                        span: Span::new(lower.span(key).start, lower.span(value).end),
                        key: lower.expr(key),
                        value: lower.expr(value),
                    },
                    _ => MapItem::Spread(lower.at(pair[0], ExprKind::Other(Vec::new()))),
                });
            // After an error or an odd argument, keys and values cannot be told apart.
            let is_aligned = arguments.len().is_multiple_of(2) && !arguments.iter().any(Node::is_error);
            if is_aligned {
                ExprKind::map(MapStyle::Flat, lower.span(list), pairs.collect())
            } else {
                ExprKind::Other(lower.children(list))
            }
        }
        ("Map", "ofEntries", _) => ExprKind::map(
            MapStyle::Pairs,
            lower.span(list),
            arguments.iter().map(|pair| map_entry(lower, *pair)).collect(),
        ),
        ("List" | "Arrays", "of" | "asList", _) => ExprKind::List(lower.children(list)),
        ("Map", "copyOf", [only]) => return Some(lower.expr(*only)),
        (class, method, [only]) if lower.idioms.wrappers.contains(&&*format!("{class}.{method}")) => {
            return Some(lower.expr(*only));
        }
        ("String", "valueOf", [only]) => ExprKind::Stringified(Box::new(lower.expr(*only))),
        ("String", "format", _) => ExprKind::format(Placeholders::Percent, lower.children(list))?,
        (class, method, _) if lower.idioms.formatters.contains(&&*format!("{class}.{method}")) => {
            ExprKind::format(Placeholders::Percent, lower.children(list))?
        }
        (_, "formatted", _) => ExprKind::format(
            Placeholders::Percent,
            lower.field(node, "object").into_iter().chain(lower.children(list)),
        )?,
        (class, method, _) if ends_with_any(&format!("{class}.{method}"), lower.idioms.merges) => {
            ExprKind::merged(lower.children(list))
        }
        (_, method, [callback])
            if lower.idioms.appliers.contains(&method) && callback.kind() == "lambda_expression" =>
        {
            lower.applied(lower.field(node, "object"), list)?
        }
        (_, "putIfAbsent", [_, _]) => {
            lower.put_if_absent(node, lower.field(node, "object")?, lower.children(list))?
        }
        (_, "putAll", [source]) => ExprKind::extend(lower.field(node, "object")?, lower.expr(*source)),
        ("Duration", method, [amount]) => lower.duration(method, *amount)?,
        (_, "put", [_, _]) => lower.put(node, lower.field(node, "object")?, lower.children(list))?,
        (_, "build", []) => builder(lower, node)?,
        _ => {
            let callee = lower
                .field(node, "object")
                .map_or(ExprKind::Name, |object| ExprKind::Member(Box::new(object), lower.span(name)));
            ExprKind::Call(Box::new(lower.at(name, callee)), lower.children(list))
        }
    };
    Some(lower.at(node, kind))
}

fn map_entry(lower: &Lower, node: Node) -> MapItem {
    match node.child_by_field_name("arguments") {
        Some(list) if lower.field_text(node, "name") == "entry" => {
            lower.entry(node, lower.inner(list, 0), lower.inner(list, 1))
        }
        _ => MapItem::Spread(lower.expr(node)),
    }
}

/// Lowers `Type.builder().key(value)….build()` to a map.
fn builder(lower: &Lower, build: Node) -> Option<ExprKind> {
    let calls: Vec<_> = std::iter::successors(Some(build), |call| call.child_by_field_name("object"))
        .take_while(|call| call.kind() == "method_invocation")
        .collect();
    let [_, setters @ .., start] = &calls[..] else { return None };
    if lower.field_text(*start, "name") != "builder" {
        return None;
    }
    let from_dot = |call: Node| {
        Some(Span::new(
            lower.span(call.child_by_field_name("name")?.prev_sibling()?).start,
            lower.span(call).end,
        ))
    };
    let mut items: Vec<_> =
        lower.children(start.child_by_field_name("arguments")?).into_iter().map(MapItem::Spread).collect();
    for setter in setters.iter().rev() {
        let list = setter.child_by_field_name("arguments")?;
        let mut values = lower.children(list);
        let value = if values.len() == 1 { values.remove(0) } else { lower.at(list, ExprKind::List(values)) };
        items.push(MapItem::Entry {
            span: from_dot(*setter)?,
            key: lower.field_name(setter.child_by_field_name("name")?),
            value,
        });
    }
    Some(ExprKind::map(MapStyle::Builder, from_dot(build), items))
}

/// A field that is neither `final` nor `private` may be set from another file.
fn declarator(lower: &Lower, node: Node) -> Option<ExprKind> {
    let (name, value) = (node.child_by_field_name("name")?, lower.field(node, "value"));
    let Some(field) = node.parent().filter(|holder| holder.kind() == "field_declaration") else {
        return Some(ExprKind::declare(lower.text(name), value));
    };
    let modifiers = lower.text(field.named_child(0)?);
    Some(if modifiers.contains("final") || modifiers.contains("private") {
        ExprKind::field(lower.text(name), value)
    } else {
        ExprKind::Other(value.into_iter().chain([lower.declare_unknown(name)]).collect())
    })
}

fn import(lower: &Lower, node: Node) -> Option<ExprKind> {
    let name = lower.text(node.named_child(0)?);
    let path = ModulePath::dotted(name);
    Some(match children(node).len() {
        1 => ExprKind::declare(name.rsplit('.').next()?, Some(lower.at(node, ExprKind::Module(path)))),
        _ => ExprKind::ImportAll(path),
    })
}
