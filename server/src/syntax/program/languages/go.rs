use std::path::PathBuf;

use tree_sitter::Node;

use crate::syntax::program::grammar::below_last;
use crate::syntax::program::idioms::ends_with_any;
use crate::syntax::program::imports::{self, ImportLookup};
use crate::syntax::program::lower::{Lower, Lowering};
use crate::syntax::program::strings::{Escapes, Quoting};
use crate::syntax::program::{
    Exposure, Expr, ExprKind, Grammar, MapItem, MapStyle, ModulePath, Placeholders, Scoping,
};
use crate::syntax::syntax_tree::{ancestors, children};
use crate::text::{Span, TextEdit, indent_at, line_end, line_ending, pascal_case};

pub struct Go;

impl Lowering for Go {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" => ExprKind::Name,
            "nil" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(node.kind() == "true"),
            "int_literal" | "float_literal" => ExprKind::Number,
            "parenthesized_expression" | "literal_element" | "type_assertion_expression" => {
                return lower.inner(node, 0);
            }
            "unary_expression" if matches!(lower.field_text(node, "operator"), "&" | "*") => {
                return lower.inner(node, 0);
            }
            "composite_literal" => {
                composite(lower, node.child_by_field_name("body")?, lower.field_text(node, "type"))
            }
            "literal_value" => composite(lower, node, ""),
            "binary_expression" => lower.operation(node)?,
            "selector_expression" => lower.member(node, "operand", "field")?,
            "index_expression" => lower.index(node, "operand", lower.field(node, "index"))?,
            "call_expression" => return call(lower, node),
            "const_spec" | "var_spec" | "short_var_declaration" | "assignment_statement" => {
                assignments(lower, node)
            }
            "inc_statement" | "dec_statement" => ExprKind::assign(lower.inner(node, 0)?, None),
            "import_spec" => import(lower, node),
            "parameter_list" => return Some(lower.declare_unknown(node)),
            "range_clause" | "receive_statement" => ExprKind::Other(lower.declaring(node, "left")),
            "type_switch_statement" => ExprKind::Scope(None, lower.declaring(node, "alias")),
            "variadic_argument" => lower.splat(node)?,
            "return_statement" => lower.returned(node),
            "function_declaration" => {
                ExprKind::declare(lower.field_text(node, "name"), Some(function(lower, node)))
            }
            "method_declaration" | "func_literal" => return Some(function(lower, node)),
            "block" | "for_statement" | "if_statement" | "expression_case" | "type_case" | "default_case" => {
                lower.scope(node)
            }
            _ => return None,
        };
        Some(lower.at(node, kind))
    }

    fn quoting(&self, node: Node, _: &str) -> Option<Quoting> {
        match node.kind() {
            "interpreted_string_literal" => Some(Quoting::simple()),
            "raw_string_literal" => {
                Some(Quoting { escapes: Escapes::None, is_multiline: true, ..Quoting::simple() })
            }
            _ => None,
        }
    }
}

impl Grammar for Go {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }

    /// Only a raw string or a block comment can run into such a line, and code could follow only its end.
    fn is_without_code(&self, line: &str) -> bool {
        line.trim_start().starts_with("//") && !line.contains('`') && !line.contains("*/")
    }

    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf> {
        imports::go::files(lookup)
    }

    fn scaffolds(&self) -> &'static [&'static str] {
        &[": \"\",", ": \"\"", "),", ")", "] = \"\""]
    }

    fn name_case(&self) -> fn(&str) -> String {
        pascal_case
    }

    fn string_wrapper(&self, before: &str) -> (String, &'static str) {
        let in_inputs = before.rfind("Map{") > before.rfind("map[");
        let package = before
            .rfind("Map{")
            .and_then(|at| before[..at].rsplit_once('.')?.0.rsplit(|c: char| !c.is_alphanumeric()).next());
        match package {
            Some(package) if in_inputs && before.trim_end().ends_with([':', '=']) => {
                (format!("{package}.String("), ")")
            }
            _ => Default::default(),
        }
    }

    fn import(&self, root: Node, source: &str, wanted: &str) -> Option<TextEdit> {
        let declaration = children(root).into_iter().rfind(|node| node.kind() == "import_declaration")?;
        let Some(last) = declaration
            .named_child(0)
            .filter(|list| list.kind() == "import_spec_list")
            .and_then(|list| children(list).pop())
        else {
            return below_last(root, source, "import_declaration", &format!("import {wanted}"));
        };
        let (at, end) = (last.start_byte(), line_end(source, last.end_byte()));
        (end < declaration.end_byte())
            .then(|| TextEdit::insert(end, [line_ending(source, at), indent_at(source, at), wanted].concat()))
    }

    fn checks_every_type(&self) -> bool {
        true
    }

    fn exposure(&self, node: Node, name: &str, source: &str) -> Exposure {
        if ancestors(node).any(|holder| holder.kind() == "block") {
            return Exposure::Private;
        }
        let can_be_imported = !source.lines().any(|line| line.trim_end() == "package main");
        if can_be_imported && name.starts_with(char::is_uppercase) {
            Exposure::Exported
        } else {
            Exposure::Visible(name.to_owned())
        }
    }

    fn scoping(&self) -> Scoping {
        Scoping { shares_variables: true, ..Scoping::default() }
    }

    fn loses_last_use(&self, source: &str, removed: Span) -> bool {
        let remaining = || words(&source[..removed.start]).chain(words(&source[removed.end..]));
        let is_declared = |word: &str| {
            [format!("{word} :="), format!("var {word}"), format!("{word} \"")]
                .iter()
                .any(|kind| source.contains(kind))
        };
        words(&source[removed]).filter(|word| !word.is_empty()).any(|word| {
            match remaining().filter(|other| *other == word).take(2).count() {
                // The word may name a package that is imported under the last part of its path.
                0 => source[removed].contains(&format!("{word}.")) && source.contains(&format!("{word}\"")),
                1 => is_declared(word),
                _ => false,
            }
        })
    }
}

/// Returns the words outside string literals.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').step_by(2).flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

fn composite(lower: &Lower, body: Node, type_name: &str) -> ExprKind {
    let elements = children(body);
    let is_list = type_name.starts_with('[') || type_name.ends_with("Array");
    if is_list
        || (type_name.is_empty() && elements.first().is_some_and(|first| first.kind() == "literal_element"))
    {
        return ExprKind::List(lower.children(body));
    }
    let is_map = type_name.starts_with("map[")
        || type_name.ends_with("Map")
        || ends_with_any(type_name, lower.idioms.map_types);
    let item = |element: Node| {
        let Some(key) = element.child_by_field_name("key") else {
            return MapItem::Spread(lower.at(element, ExprKind::Other(lower.children(element))));
        };
        let is_field = !is_map && key.named_child(0).is_some_and(|name| name.kind() == "identifier");
        lower.entry(
            element,
            Some(if is_field { lower.field_name(key) } else { lower.expr(key) }),
            lower.field(element, "value"),
        )
    };
    ExprKind::map(
        if is_map { MapStyle::Colons } else { MapStyle::Fields },
        lower.span(body),
        elements.into_iter().map(item).collect(),
    )
}

fn call(lower: &Lower, node: Node) -> Option<Expr> {
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    let is_single = children(arguments).len() == 1;
    let kind = match lower.field_text(function, "field") {
        name if is_single && lower.idioms.wrappers.contains(&name) => return lower.inner(arguments, 0),
        name if is_single && lower.idioms.scalar_wrappers.contains(&name) => {
            match lower.inner(arguments, 0)?.kind {
                literal @ (ExprKind::Bool(_) | ExprKind::Number) => literal,
                other => ExprKind::Wrapped(Box::new(lower.at(arguments.named_child(0)?, other))),
            }
        }
        name if is_single && lower.idioms.appliers.contains(&name) => {
            lower.applied(lower.field(function, "operand"), arguments)?
        }
        name if name.starts_with("To")
            && ends_with_any(name, lower.idioms.conversions)
            && children(arguments).is_empty() =>
        {
            return lower.field(function, "operand");
        }
        "Sprintf" => ExprKind::format(Placeholders::Percent, lower.children(arguments))?,
        "Itoa" if is_single => ExprKind::Stringified(Box::new(lower.inner(arguments, 0)?)),
        _ if lower.idioms.lists.contains(&lower.text(function)) => ExprKind::List(lower.children(arguments)),
        _ if lower.text(function) == "append" => {
            let added = children(arguments).into_iter().skip(1).map(|item| lower.expr(item));
            let first = lower.at(arguments.named_child(0)?, lower.splat(arguments)?);
            ExprKind::List([first].into_iter().chain(added).collect())
        }
        _ if lower.text(function) == "maps.Copy" => {
            ExprKind::extend(lower.inner(arguments, 0)?, lower.inner(arguments, 1)?)
        }
        _ if lower.text(function) == "make" && lower.text(arguments).starts_with("([]") => return None,
        _ if lower.text(function) == "make" && lower.text(arguments).contains(['m', 'M']) => {
            ExprKind::map(MapStyle::Colons, None, Vec::new())
        }
        _ => ExprKind::Call(Box::new(lower.expr(function)), lower.children(arguments)),
    };
    Some(lower.at(node, kind))
}

fn assignments(lower: &Lower, node: Node) -> ExprKind {
    let targets = node.child_by_field_name("left").map_or_else(
        || node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named).collect(),
        children,
    );
    let values = node
        .child_by_field_name("right")
        .or(node.child_by_field_name("value"))
        .map(|list| lower.children(list))
        .unwrap_or_default();
    if let ([only], []) = (&targets[..], &values[..])
        && lower.field_text(node, "type").starts_with("[]")
    {
        return ExprKind::declare(lower.text(*only), Some(lower.at(node, ExprKind::List(Vec::new()))));
    }
    // A call or a lookup gives its value first, and an error or a flag second.
    let has_second = values.len() == 1;
    let is_paired = (targets.len() == values.len() || has_second)
        && matches!(lower.field_text(node, "operator"), "" | "=");
    let (mut paired, rest) =
        if is_paired { (values.into_iter(), Vec::new()) } else { (Vec::new().into_iter(), values) };
    let each = targets.into_iter().map(|target| match node.kind() {
        "assignment_statement" => lower.at(node, ExprKind::assign(lower.expr(target), paired.next())),
        _ => lower.at(node, ExprKind::declare(lower.text(target), paired.next())),
    });
    ExprKind::Other(each.chain(rest).collect())
}

fn import(lower: &Lower, node: Node) -> ExprKind {
    let path = lower.field_text(node, "path").trim_matches(['"', '`']);
    match lower.field_text(node, "name") {
        "." => ExprKind::ImportAll(ModulePath::new(path, '/')),
        alias => {
            let listed = lower.idioms.package_names.iter().find(|(ending, _)| path.ends_with(ending));
            let own_name = listed.map_or(path.rsplit('/').next().unwrap_or(path), |(_, name)| name);
            let name = if alias.is_empty() { own_name } else { alias };
            ExprKind::declare(name, Some(lower.at(node, ExprKind::Module(ModulePath::new(path, '/')))))
        }
    }
}

/// One declaration may name several parameters.
fn function(lower: &Lower, node: Node) -> Expr {
    let mut parameters = Vec::new();
    for declaration in node.child_by_field_name("parameters").map(children).unwrap_or_default() {
        let mut cursor = declaration.walk();
        let names: Vec<_> =
            declaration.children_by_field_name("name", &mut cursor).filter(Node::is_named).collect();
        parameters.extend(if names.len() > 1 { names } else { vec![declaration] });
    }
    lower.function(node, parameters)
}
