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
use crate::text::{Span, TextEdit, camel_case, snake_case};

pub struct Python;

impl Lowering for Python {
    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let kind = match node.kind() {
            "identifier" if matches!(lower.text(node), "self" | "cls") => ExprKind::This,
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
            "conditional_expression" => ExprKind::Either(
                Box::new(lower.inner(node, 1)?),
                vec![lower.inner(node, 0)?, lower.inner(node, 2)?],
            ),
            "binary_operator" if lower.field_text(node, "operator") == "|" => {
                ExprKind::merged(lower.children(node))
            }
            "binary_operator" if lower.field_text(node, "operator") == "%" => {
                let values = match lower.field(node, "right")? {
                    Expr { kind: ExprKind::List(values), .. } => values,
                    only => vec![only],
                };
                ExprKind::Format(Placeholders::Percent, Box::new(lower.field(node, "left")?), values)
            }
            "boolean_operator" if lower.field_text(node, "operator") == "or" => lower.fallback(node)?,
            "list_splat" => lower.splat(node)?,
            "binary_operator" => lower.operation(node)?,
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
            "augmented_assignment" if lower.field_text(node, "operator") == "|=" => {
                ExprKind::extend(lower.field(node, "left")?, lower.field(node, "right")?)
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
            "block" if node.parent()?.kind() != "with_statement" => ExprKind::Branch(lower.children(node)),
            "function_definition" => definition(lower, node),
            "class_definition" => class(lower, node)?,
            "lambda" => return Some(lower.plain_function(node)),
            "return_statement" => lower.returned(node),
            "list_comprehension"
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
    fn indentations(&self, source: &str) -> usize {
        // A backslash continues the indentation only if nothing else stands before it, not even a comment.
        let unbroken = |line| str::trim_end_matches(line, ['\r', '\n']).strip_suffix('\\');
        let blanks = |line| unbroken(line).filter(|rest| rest.trim_ascii().is_empty()).unwrap_or(line);
        let joined: String = source.split_inclusive('\n').map(blanks).collect();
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
        widths.len()
    }

    fn scoping(&self) -> Scoping {
        Scoping {
            assignment_declares: true,
            exports_imports: true,
            has_nested_modules: true,
            ..Scoping::default()
        }
    }

    fn files_declaring(&self, lookup: &ImportLookup) -> Vec<PathBuf> {
        imports::python::files(lookup)
    }

    fn name_case(&self) -> fn(&str) -> String {
        snake_case
    }

    fn comment_marker(&self) -> &'static str {
        "#"
    }

    fn exposure(&self, node: Node, name: &str, _: &str) -> Exposure {
        let is_local = ancestors(node).skip(1).any(|holder| holder.kind() == "function_definition");
        if is_local { Exposure::Private } else { Exposure::Visible(name.to_owned()) }
    }

    /// Python's booleans start with a capital.
    fn import(&self, root: Node, source: &str, wanted: &str) -> Option<TextEdit> {
        let line = format!("import {wanted}");
        ["import_statement", "import_from_statement"]
            .into_iter()
            .find_map(|kind| below_last(root, source, kind, &line))
    }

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
        _ if idioms.joins.contains(&name) => ExprKind::Concat(lower.children(arguments)),
        _ if idioms.formatters.contains(&name) => {
            ExprKind::format(Placeholders::Braces, lower.children(arguments))?
        }
        _ if name.rsplit('.').next() == Some(idioms.ordered_record.0) => ordered_record(lower, arguments),
        _ if name == "dict" || ends_with_any(name, idioms.record_types) => {
            ExprKind::map(MapStyle::Fields, lower.span(arguments), items(lower, arguments, MapItem::Spread))
        }
        _ => method_call(lower, node, function, arguments)
            .unwrap_or_else(|| ExprKind::Call(Box::new(lower.expr(function)), vec![lower.expr(arguments)])),
    };
    Some(lower.at(node, kind))
}

/// Lowers the methods of dicts and strings, and the library's methods that stand for a value.
fn method_call(lower: &Lower, call: Node, function: Node, arguments: Node) -> Option<ExprKind> {
    let object = function.child_by_field_name("object")?;
    let receiver = || lower.expr(object);
    let is_options =
        || [object, arguments].iter().any(|part| lower.text(*part).to_lowercase().contains("opt"));
    match (lower.field_text(function, "attribute"), &children(arguments)[..]) {
        ("setdefault", [_, _]) => lower.put_if_absent(call, receiver(), lower.children(arguments)),
        ("update", [only]) if only.kind() != "keyword_argument" => {
            Some(ExprKind::extend(receiver(), lower.expr(*only)))
        }
        ("merge", [only]) if is_options() => Some(ExprKind::merged([receiver(), lower.expr(*only)])),
        ("format", _) => {
            ExprKind::format(Placeholders::Braces, [receiver()].into_iter().chain(lower.children(arguments)))
        }
        (name, [_]) if lower.idioms.appliers.contains(&name) => lower.applied(Some(receiver()), arguments),
        _ => None,
    }
}

fn ordered_record(lower: &Lower, arguments: Node) -> ExprKind {
    let mut fields = items(lower, arguments, MapItem::Positional);
    for (item, name) in fields.iter_mut().zip(lower.idioms.ordered_record.1) {
        let MapItem::Positional(value) = item else { break };
        let key = Expr { span: Span::at(value.span.start), kind: ExprKind::Word((*name).to_owned()) };
        *item = MapItem::Entry { span: value.span, key, value: value.clone() };
    }
    ExprKind::map(MapStyle::Fields, lower.span(arguments), fields)
}

/// `global x` lets a function change `x`, and a decorator may change what it returns.
fn definition(lower: &Lower, node: Node) -> ExprKind {
    let statements = node.child_by_field_name("body").map(children).unwrap_or_default();
    let outer = statements
        .iter()
        .filter(|statement| matches!(statement.kind(), "global_statement" | "nonlocal_statement"));
    let mut parts: Vec<_> = outer
        .flat_map(|statement| lower.children(*statement))
        .map(|name| lower.at(node, ExprKind::assign(name, None)))
        .collect();
    let mut parameters = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    parameters.retain(|one| !matches!(lower.text(*one), "self" | "cls" | "/"));
    let (name, function) = (lower.field_text(node, "name"), lower.function(node, parameters));
    if decorators(lower, node).iter().all(|decorator| matches!(*decorator, "@staticmethod" | "@classmethod"))
    {
        parts.push(lower.at(node, ExprKind::declare(name, Some(function))));
    } else {
        parts.extend([function, lower.at(node, ExprKind::declare(name, None))]);
    }
    ExprKind::Other(parts)
}

fn decorators<'a>(lower: &Lower<'a>, definition: Node) -> Vec<&'a str> {
    let holder = definition.parent().filter(|holder| holder.kind() == "decorated_definition");
    let parts = holder.map(children).unwrap_or_default();
    parts.into_iter().filter(|part| part.kind() == "decorator").map(|part| lower.text(part)).collect()
}

/// A base class or a decorator may make defaults of its attributes, or the members of an enum.
fn class(lower: &Lower, node: Node) -> Option<ExprKind> {
    let (body, bases) = (node.child_by_field_name("body")?, lower.field_text(node, "superclasses"));
    let is_plain = bases.is_empty() && decorators(lower, node).is_empty();
    let is_constant = |name: &str| is_plain || !(bases.contains("Enum") || name.contains(char::is_lowercase));
    let assignments = children(body).into_iter().filter_map(|statement| statement.named_child(0));
    let attributes = assignments
        .filter(|assignment| assignment.child_by_field_name("right").is_some())
        .filter_map(|assignment| assignment.child_by_field_name("left"));
    let mut inside = lower.children(body);
    inside.extend(
        attributes.filter(|name| !is_constant(lower.text(*name))).map(|name| lower.declare_unknown(name)),
    );
    Some(ExprKind::Scope(Some(lower.field_text(node, "name").to_owned()), inside))
}

/// Splits a module's name. A relative name starts as a path does: `..a` gives `.`, `..` and `a`.
fn module(name: &str) -> ModulePath {
    let absolute = name.trim_start_matches('.');
    let climbs = (0..name.len() - absolute.len()).map(|level| if level == 0 { "." } else { ".." });
    let parts = climbs.chain(absolute.split('.').map(str::trim).filter(|part| !part.is_empty()));
    ModulePath { module: parts.map(str::to_owned).collect(), members: Vec::new() }
}

fn import(lower: &Lower, node: Node) -> ExprKind {
    let from = node.child_by_field_name("module_name");
    let each = children(node).into_iter().filter(|part| Some(*part) != from).map(|part| {
        let name = part.child_by_field_name("name").map_or(lower.text(part), |name| lower.text(name));
        let alias = part.child_by_field_name("alias").map(|alias| lower.text(alias));
        let root = name.split('.').next().unwrap_or(name);
        let (local, path) = match (alias, from.map(|from| module(lower.text(from)))) {
            (_, Some(from)) if part.kind() == "wildcard_import" => {
                return lower.at(part, ExprKind::ImportAll(from));
            }
            (_, Some(from)) => (alias.unwrap_or(name), from.member(name)),
            (Some(alias), None) => (alias, module(name)),
            (None, None) => (root, module(root)),
        };
        lower.at(part, ExprKind::declare(local, Some(lower.at(part, ExprKind::Module(path)))))
    });
    ExprKind::Other(each.collect())
}
