use std::path::PathBuf;

use tree_sitter::Node;

use crate::syntax::program::grammar::{below_last, field_modifiers};
use crate::syntax::program::idioms::ends_with_any;
use crate::syntax::program::imports::{self, ImportLookup};
use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::{Escapes, Margin, Quoting};
use crate::syntax::program::{
    Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle, ModulePath, Placeholders, Scoping,
};
use crate::syntax::syntax_tree::children;
use crate::text::{TextEdit, pascal_case};

pub struct CSharp;

impl Lowering for CSharp {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" => ExprKind::Name,
            "this" => ExprKind::This,
            "null_literal" => ExprKind::Null,
            "boolean_literal" => ExprKind::Bool(lower.text(node) == "true"),
            "integer_literal" | "real_literal" => ExprKind::Number,
            "parenthesized_expression"
            | "as_expression"
            | "arrow_expression_clause"
            | "collection_element"
            | "expression_element"
            | "implicit_array_creation_expression" => return lower.inner(node, 0),
            "cast_expression" | "array_creation_expression" | "alias_qualified_name" => {
                return lower.inner(node, 1);
            }
            "argument" => return lower.inner(node, children(node).len().checked_sub(1)?),
            "collection_expression" => ExprKind::List(lower.children(node)),
            "initializer_expression" => initializer(lower, node),
            "anonymous_object_creation_expression" => ExprKind::Other(lower.children(node)),
            "object_creation_expression" | "implicit_object_creation_expression" => creation(lower, node)?,
            "conditional_expression" => lower.ternary(node)?,
            "binary_expression" => lower.operation(node)?,
            "member_access_expression" => lower.member(node, "expression", "name")?,
            "qualified_name" => lower.member(node, "qualifier", "name")?,
            "element_access_expression" => {
                lower.index(node, "expression", lower.inner(node.child_by_field_name("subscript")?, 0))?
            }
            "invocation_expression" => return invocation(lower, node),
            "assignment_expression" => lower.assignment(node)?,
            "variable_declarator" => declarator(lower, node)?,
            "property_declaration" => property(lower, node),
            "lambda_expression" => return Some(lower.plain_function(node)),
            "constructor_declaration" => ExprKind::declare("constructor", Some(lower.plain_function(node))),
            "method_declaration" | "local_function_statement" => {
                ExprKind::declare(lower.field_text(node, "name"), Some(lower.plain_function(node)))
            }
            "return_statement" => lower.returned(node),
            "using_directive" => using(lower, node)?,
            "parameter_list" | "implicit_parameter" | "declaration_expression" | "declaration_pattern" => {
                return Some(lower.declare_unknown(node));
            }
            "foreach_statement" => ExprKind::Scope(None, lower.declaring(node, "left")),
            "class_declaration" | "struct_declaration" | "record_declaration" => {
                ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), lower.children(node))
            }
            "block" | "for_statement" => lower.scope(node),
            "if_statement" | "while_statement" | "switch_section" => ExprKind::Branch(lower.children(node)),
            _ => return None,
        };
        Some(lower.at(node, kind))
    }

    fn quoting(&self, node: Node, text: &str) -> Option<Quoting> {
        let is_string = matches!(
            node.kind(),
            "string_literal"
                | "verbatim_string_literal"
                | "raw_string_literal"
                | "interpolated_string_expression"
        );
        if !is_string || !text.ends_with('"') {
            return None;
        }
        let prefix = &text[..text.find('"')?];
        let quotes = text[prefix.len()..].bytes().take_while(|&byte| byte == b'"').count();
        let is_verbatim = prefix.contains('@');
        if !is_verbatim && quotes >= 3 {
            return Some(Quoting {
                open: prefix.len() + quotes,
                close: quotes,
                escapes: Escapes::None,
                doubles_braces: false,
                is_multiline: true,
                margin: Margin::DropsLastBreak,
            });
        }
        Some(Quoting {
            open: prefix.len() + 1,
            escapes: if is_verbatim { Escapes::DoubledQuote } else { Escapes::Backslash },
            doubles_braces: prefix.contains('$'),
            is_multiline: is_verbatim,
            ..Quoting::simple()
        })
    }
}

impl Grammar for CSharp {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_c_sharp::LANGUAGE.into()
    }

    fn scoping(&self) -> Scoping {
        Scoping { sees_members: true, has_nested_modules: true, ..Scoping::default() }
    }

    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf> {
        imports::csharp::files(lookup)
    }

    fn package<'a>(&self, source: &'a str) -> Option<&'a str> {
        imports::csharp::namespace(source)
    }

    fn scaffolds(&self) -> &'static [&'static str] {
        &[", \"\"", ", \"\" },", "] = \"\","]
    }

    fn name_case(&self) -> fn(&str) -> String {
        pascal_case
    }

    /// A new key needs its entry's own brackets, in the style of the entry before it.
    fn string_wrapper(&self, before: &str) -> (String, &'static str) {
        let before = before.trim_end();
        let opens_initializer =
            before.strip_suffix('{').is_some_and(|outer| !outer.trim_end().ends_with(['{', ',']));
        if before.ends_with(',')
            && before.rsplit(['{', '\n']).next().is_some_and(|entry| entry.contains("] ="))
        {
            ("[".to_owned(), "] = \"\"")
        } else if opens_initializer || before.ends_with("},") {
            ("{ ".to_owned(), ", \"\" }")
        } else {
            Default::default()
        }
    }

    fn checks_every_type(&self) -> bool {
        true
    }

    fn exposure(&self, node: Node, _: &str, source: &str) -> Exposure {
        let Some(words) = field_modifiers(node, source) else { return Exposure::Private };
        let is_exported = words.iter().any(|word| matches!(*word, "public" | "internal" | "protected"));
        // The other parts of a partial class may be in any file.
        if is_exported || source.contains("partial ") { Exposure::Exported } else { Exposure::Private }
    }

    fn implicit_imports(&self, lookup: &ImportLookup) -> Vec<ModulePath> {
        imports::csharp::global_usings(lookup)
    }

    fn import(&self, root: Node, source: &str, wanted: &str) -> Option<TextEdit> {
        below_last(root, source, "using_directive", &format!("using {wanted};"))
    }
}

fn initializer(lower: &Lower, node: Node) -> ExprKind {
    let elements = children(node);
    let is_pair = |element: &Node| element.kind() == "initializer_expression";
    let is_indexer = |element: &Node| {
        element.child_by_field_name("left").is_some_and(|left| left.kind() == "element_binding_expression")
    };
    let style = match elements.iter().find(|element| !element.is_error()) {
        Some(first) if is_pair(first) => MapStyle::Pairs,
        Some(first) if is_indexer(first) => MapStyle::Indexers,
        Some(first) if first.kind() != "assignment_expression" => {
            return ExprKind::List(lower.children(node));
        }
        _ => MapStyle::Fields,
    };
    let item = |element: Node| match element.child_by_field_name("left") {
        Some(left) if is_indexer(&element) => {
            lower.entry(element, lower.inner(left, 0), lower.field(element, "right"))
        }
        Some(left) if element.kind() == "assignment_expression" => {
            lower.entry(element, Some(lower.field_name(left)), lower.field(element, "right"))
        }
        _ if is_pair(&element) && children(element).len() == 2 => {
            lower.entry(element, lower.inner(element, 0), lower.inner(element, 1))
        }
        _ => MapItem::Spread(lower.at(element, ExprKind::Other(lower.children(element)))),
    };
    ExprKind::map(style, lower.span(node), elements.into_iter().map(item).collect())
}

/// Puts a constructor's arguments in the order of its parameters, since a named argument may stand anywhere.
fn arguments_in_order(lower: &Lower, list: Node) -> Vec<Expr> {
    let mut ordered = Vec::new();
    for (position, argument) in children(list).into_iter().enumerate() {
        let name = lower.field_text(argument, "name");
        let position = lower.idioms.parameters.iter().position(|known| *known == name).unwrap_or(position);
        while ordered.len() <= position {
            ordered.push(lower.at(list, ExprKind::Other(Vec::new())));
        }
        ordered[position] = lower.expr(argument);
    }
    ordered
}

/// A `new` with arguments is a call. A `new` without arguments is the map or list that its initializer fills.
fn creation(lower: &Lower, node: Node) -> Option<ExprKind> {
    let part = |kind: &str| children(node).into_iter().find(|child| child.kind() == kind);
    let written_type =
        node.child_by_field_name("type").or_else(|| node.parent()?.parent()?.child_by_field_name("type"));
    let type_name = node.child_by_field_name("type").map_or("", |name| lower.text(name));
    let is_plain_data = type_name.is_empty()
        || type_name.ends_with('>')
        || ends_with_any(type_name, lower.idioms.record_types);
    match (
        part("argument_list").map(|list| arguments_in_order(lower, list)).unwrap_or_default(),
        part("initializer_expression"),
    ) {
        (arguments, None) if !arguments.is_empty() => {
            Some(ExprKind::Call(Box::new(lower.expr(written_type?)), arguments))
        }
        (arguments, Some(filled)) => Some(match initializer(lower, filled) {
            // A constructor that is not the library's may set fields of its own.
            ExprKind::Map(mut map) if !arguments.is_empty() || !is_plain_data => {
                map.items.insert(0, MapItem::Spread(lower.at(node, ExprKind::Other(arguments))));
                if map.items.len() == 1 {
                    map.brackets = None;
                }
                ExprKind::Map(map)
            }
            kind => kind,
        }),
        _ => is_plain_data.then(|| ExprKind::map(MapStyle::Fields, None, Vec::new())),
    }
}

fn invocation(lower: &Lower, node: Node) -> Option<Expr> {
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    let (owner, method, count) = (
        lower.field_text(function, "expression"),
        lower.field_text(function, "name"),
        children(arguments).len(),
    );
    let kind = match (owner.rsplit('.').next()?, method, count) {
        (_, "TryAdd", 2) => {
            lower.put_if_absent(node, lower.field(function, "expression")?, lower.children(arguments))?
        }
        ("string" | "String", "Format", _) => {
            ExprKind::format(Placeholders::Braces, lower.children(arguments))?
        }
        (class, _, _) if ends_with_any(&format!("{class}.{method}"), lower.idioms.merges) => {
            ExprKind::merged(lower.children(arguments))
        }
        (_, _, 1) if lower.idioms.appliers.contains(&method) => {
            lower.applied(lower.field(function, "expression"), arguments)?
        }
        (_, "Add" | "SetItem", 2) => {
            lower.put(node, lower.field(function, "expression")?, lower.children(arguments))?
        }
        ("JsonSerializer", "Serialize", 1) => ExprKind::Json(Box::new(lower.inner(arguments, 0)?)),
        (class, _, 1) if lower.idioms.wrappers.contains(&&*format!("{class}.{method}")) => {
            return lower.inner(arguments, 0);
        }
        ("TimeSpan", _, 1) => lower.duration(method, arguments.named_child(0)?)?,
        _ => ExprKind::Call(Box::new(lower.expr(function)), positional_arguments(lower, arguments)),
    };
    Some(lower.at(node, kind))
}

/// The position of a named argument is not known, so such an argument stands for any number of arguments.
fn positional_arguments(lower: &Lower, list: Node) -> Vec<Expr> {
    let each = children(list).into_iter().map(|argument| match argument.child_by_field_name("name") {
        Some(_) => lower.at(argument, ExprKind::Splat(Box::new(lower.expr(argument)))),
        None => lower.expr(argument),
    });
    each.collect()
}

/// A field that is neither `const`, `readonly` nor private may be set from another file.
fn declarator(lower: &Lower, node: Node) -> Option<ExprKind> {
    let name = node.child_by_field_name("name")?;
    let value = children(node).get(1).map(|value| lower.expr(*value));
    let Some(field) = node.parent()?.parent().filter(|holder| holder.kind() == "field_declaration") else {
        return Some(ExprKind::declare(lower.text(name), value));
    };
    let has_any = |words: &[&str]| children(field).iter().any(|part| words.contains(&lower.text(*part)));
    Some(if has_any(&["const", "readonly"]) || !has_any(&["public", "internal", "protected"]) {
        ExprKind::field(lower.text(name), value)
    } else {
        ExprKind::Other(value.into_iter().chain([lower.declare_unknown(name)]).collect())
    })
}

/// A property with only a plain getter is a constant, unless a subclass may replace it.
fn property(lower: &Lower, node: Node) -> ExprKind {
    let accessors: String = lower.field_text(node, "accessors").split_whitespace().collect();
    let can_be_replaced =
        children(node).iter().any(|part| matches!(lower.text(*part), "virtual" | "abstract"));
    if matches!(&*accessors, "" | "{get;}") && !can_be_replaced {
        return ExprKind::field(lower.field_text(node, "name"), lower.field(node, "value"));
    }
    ExprKind::Other(lower.declaring(node, "name"))
}

fn using(lower: &Lower, node: Node) -> Option<ExprKind> {
    let target = children(node).pop()?;
    let path = ModulePath::dotted(lower.text(target).trim_start_matches("global::"));
    Some(match node.child_by_field_name("name").filter(|alias| *alias != target) {
        Some(alias) => ExprKind::declare(lower.text(alias), Some(lower.at(target, ExprKind::Module(path)))),
        None => ExprKind::ImportAll(path),
    })
}
