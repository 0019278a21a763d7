use tree_sitter::Node;

use super::{after_prefix, below_last};
use crate::readers::Exposure;
use crate::readers::layout::Layout;
use crate::readers::program::declarations::field_modifiers;
use crate::readers::program::expr::{Expr, Form, Item, Style};
use crate::readers::program::grammar::{Grammar, Insertion, metadata_type};
use crate::readers::program::lower::Lower;
use crate::readers::program::names::Import;
use crate::readers::program::strings::{Margin, Quoting};
use crate::readers::syntax_tree::children;
use crate::text::{Span, TextEdit};

pub struct Java;

/// `Map.of` has no overload for more.
const MOST_FLAT_ENTRIES: usize = 10;

impl Grammar for Java {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let form = match node.kind() {
            "identifier" | "type_identifier" => Form::Name,
            "null_literal" => Form::Null,
            "true" | "false" => Form::Bool(node.kind() == "true"),
            "decimal_integer_literal" | "decimal_floating_point_literal" => Form::Number,
            "parenthesized_expression" => return lower.inner(node, 0),
            "cast_expression" => return lower.field(node, "value"),
            "ternary_expression" => lower.ternary(node)?,
            "binary_expression" => lower.concatenation(node)?,
            "field_access" => lower.member(node, "object", "field")?,
            "scoped_type_identifier" => {
                Form::Member(Box::new(lower.inner(node, 0)?), lower.span(children(node).pop()?))
            }
            "object_creation_expression" => creation(lower, node)?,
            "method_invocation" => return invocation(lower, node),
            "assignment_expression" => lower.assignment(node)?,
            "variable_declarator" => declarator(lower, node)?,
            "import_declaration" => import(lower, node)?,
            "formal_parameters" | "catch_formal_parameter" => return Some(lower.declare_unknown(node)),
            "lambda_expression" => Form::Scope(None, lower.declaring(node, "parameters")),
            "enhanced_for_statement" => Form::Scope(None, lower.declaring(node, "name")),
            "class_declaration" | "interface_declaration" | "record_declaration" => {
                Form::Scope(Some(lower.field_text(node, "name").to_owned()), lower.children(node))
            }
            "block" | "method_declaration" | "constructor_declaration" | "for_statement" => lower.scope(node),
            "if_statement" | "while_statement" | "switch_block" => Form::Branch(lower.children(node)),
            _ => return None,
        };
        Some(lower.at(node, form))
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

    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        after_prefix(path, &["com", "pulumi"])
            .filter(|(package, _)| !matches!(package.as_str(), "core" | "resources" | "asset"))
    }

    fn scaffolds(&self) -> &'static [&'static str] {
        &[", \"\"", ", \"\","]
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        entry(insertion, insertion.style, keys, layout)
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

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        Import::of(imports, &["com", "pulumi", "core", "Output"]).map(|_| format!("Output.ofSecret({value})"))
    }

    fn import(&self, root: Node, source: &str, wanted: &str) -> Option<TextEdit> {
        below_last(root, source, "import_declaration", &format!("import {wanted};"))
    }
}

fn entry(insertion: &Insertion, style: Style, keys: &[String], layout: &Layout) -> Option<String> {
    let (key, inner) = keys.split_first()?;
    let imported = |package: &str, class: &'static str| {
        if !insertion.has_import(package) && !insertion.has_import(&format!("{package}.{class}")) {
            insertion.want_import(format!("{package}.{class}"));
        }
        class
    };
    let value = match (style, key.as_str()) {
        _ if inner.is_empty() => insertion.value.clone(),
        (Style::Builder, "metadata") => {
            let class = imported("com.pulumi.kubernetes.meta.v1.inputs", metadata_type(insertion.is_patch));
            let deeper = layout.deeper();
            format!(
                "{class}.builder(){0}{1}{0}.build()",
                deeper.newline(),
                entry(insertion, Style::Builder, inner, &deeper)?
            )
        }
        _ => format!(
            "{}.of({})",
            imported("java.util", "Map"),
            entry(insertion, Style::Flat, inner, &Layout::Inline)?
        ),
    };
    match style {
        Style::Builder => Some(format!(".{key}({value})")),
        Style::Pairs => Some(format!("{}.entry(\"{key}\", {value})", imported("java.util", "Map"))),
        _ => (insertion.style != Style::Flat || insertion.item_count < MOST_FLAT_ENTRIES)
            .then(|| format!("\"{key}\", {value}")),
    }
}

fn creation(lower: &Lower, node: Node) -> Option<Form> {
    let (class, arguments) = (node.child_by_field_name("type")?, node.child_by_field_name("arguments")?);
    let is_map = lower.text(class).split('<').next()?.ends_with("Map") && children(node).len() == 2;
    Some(if is_map {
        Form::merged(lower.children(arguments))
    } else {
        Form::Call(Box::new(lower.expr(class)), lower.children(arguments))
    })
}

fn invocation(lower: &Lower, node: Node) -> Option<Expr> {
    let (name, list) = (node.child_by_field_name("name")?, node.child_by_field_name("arguments")?);
    let arguments = children(list);
    let owner = node
        .child_by_field_name("object")
        .filter(|object| object.kind() != "method_invocation")
        .map_or("", |object| lower.text(object));
    let form = match (owner.rsplit('.').next()?, lower.text(name), &arguments[..]) {
        ("Collections", "singletonMap", &[key, value]) => Form::map(
            Style::Flat,
            None,
            vec![lower.entry(list, Some(lower.expr(key)), Some(lower.expr(value)))],
        ),
        ("Map" | "ImmutableMap", "of", _) => {
            let pairs =
                arguments.chunks(2).map(|pair| match (pair, pair.iter().any(|part| part.is_error())) {
                    (&[key, value], false) => Item::Entry {
                        span: Span::new(lower.span(key).start, lower.span(value).end),
                        key: lower.expr(key),
                        value: lower.expr(value),
                    },
                    _ => Item::Spread(lower.at(pair[0], Form::Other(Vec::new()))),
                });
            // After an error or an odd argument, keys and values cannot be told apart.
            let is_aligned = arguments.len().is_multiple_of(2) && !arguments.iter().any(Node::is_error);
            if is_aligned {
                Form::map(Style::Flat, lower.span(list), pairs.collect())
            } else {
                Form::Other(lower.children(list))
            }
        }
        ("Map", "ofEntries", _) => Form::map(
            Style::Pairs,
            lower.span(list),
            arguments.iter().map(|pair| map_entry(lower, *pair)).collect(),
        ),
        ("List" | "Arrays", "of" | "asList", _) => Form::List(lower.children(list)),
        ("Output", "of" | "ofSecret", [only]) | ("Map", "copyOf", [only]) => return Some(lower.expr(*only)),
        ("String", "valueOf", [only]) => Form::Stringified(Box::new(lower.expr(*only))),
        ("Duration", method, [amount]) => lower.duration(method, *amount)?,
        (_, "put", [_, _]) => lower.put(node, lower.field(node, "object")?, lower.children(list))?,
        (_, "build", []) => builder(lower, node)?,
        _ => {
            let callee = lower
                .field(node, "object")
                .map_or(Form::Other(Vec::new()), |object| Form::Member(Box::new(object), lower.span(name)));
            Form::Call(Box::new(lower.at(name, callee)), lower.children(list))
        }
    };
    Some(lower.at(node, form))
}

fn map_entry(lower: &Lower, node: Node) -> Item {
    match node.child_by_field_name("arguments").filter(|_| lower.field_text(node, "name") == "entry") {
        Some(list) => lower.entry(node, lower.inner(list, 0), lower.inner(list, 1)),
        None => Item::Spread(lower.expr(node)),
    }
}

/// `Type.builder().key(value)….build()`.
fn builder(lower: &Lower, build: Node) -> Option<Form> {
    let calls: Vec<_> = std::iter::successors(Some(build), |call| call.child_by_field_name("object"))
        .take_while(|call| call.kind() == "method_invocation")
        .collect();
    let [_, setters @ .., start] = &calls[..] else { return None };
    (lower.field_text(*start, "name") == "builder").then_some(())?;
    let from_dot = |call: Node| {
        Some(Span::new(
            lower.span(call.child_by_field_name("name")?.prev_sibling()?).start,
            lower.span(call).end,
        ))
    };
    let mut items: Vec<_> =
        lower.children(start.child_by_field_name("arguments")?).into_iter().map(Item::Spread).collect();
    for setter in setters.iter().rev() {
        let list = setter.child_by_field_name("arguments")?;
        let mut values = lower.children(list);
        let value = if values.len() == 1 { values.remove(0) } else { lower.at(list, Form::List(values)) };
        items.push(Item::Entry {
            span: from_dot(*setter)?,
            key: lower.field_name(setter.child_by_field_name("name")?),
            value,
        });
    }
    Some(Form::map(Style::Builder, from_dot(build), items))
}

/// A field that is not `final` may be set from another file.
fn declarator(lower: &Lower, node: Node) -> Option<Form> {
    let (name, value) = (node.child_by_field_name("name")?, lower.field(node, "value"));
    let field = node.parent().filter(|holder| holder.kind() == "field_declaration");
    let is_constant = field.is_none_or(|field| {
        field.named_child(0).is_some_and(|modifiers| lower.text(modifiers).contains("final"))
    });
    Some(if is_constant {
        Form::declare(lower.text(name), value)
    } else {
        Form::Other(value.into_iter().chain([lower.declare_unknown(name)]).collect())
    })
}

fn import(lower: &Lower, node: Node) -> Option<Form> {
    let path = lower.text(node.named_child(0)?);
    Some(match children(node).len() {
        1 => Form::declare(path.rsplit('.').next()?, Some(lower.at(node, Form::module(path, '.')))),
        _ => Form::UseAll(path.split('.').map(str::to_owned).collect()),
    })
}
