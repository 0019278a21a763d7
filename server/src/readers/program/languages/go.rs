use tree_sitter::Node;

use super::below_last;
use crate::readers::Exposure;
use crate::readers::layout::Layout;
use crate::readers::program::expr::{Expr, Form, Item, Style};
use crate::readers::program::grammar::{Convention, Grammar, Insertion, metadata_type};
use crate::readers::program::lower::Lower;
use crate::readers::program::names::Import;
use crate::readers::program::strings::{Escapes, Quoting};
use crate::readers::syntax_tree::{ancestors, children};
use crate::text::{Span, TextEdit, indent_at, line_end, line_ending, pascal_case};

pub struct Go;

impl Grammar for Go {
    fn language(&self) -> tree_sitter::Language {
        tree_sitter_go::LANGUAGE.into()
    }

    fn lower(&self, lower: &Lower, node: Node) -> Option<Expr> {
        let form = match node.kind() {
            "identifier" => Form::Name,
            "nil" => Form::Null,
            "true" | "false" => Form::Bool(node.kind() == "true"),
            "int_literal" | "float_literal" => Form::Number,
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
            "binary_expression" => lower.concatenation(node)?,
            "selector_expression" => lower.member(node, "operand", "field")?,
            "index_expression" => lower.index(node, "operand", lower.field(node, "index"))?,
            "call_expression" => return call(lower, node),
            "const_spec" | "var_spec" | "short_var_declaration" | "assignment_statement" => {
                assignments(lower, node)
            }
            "inc_statement" | "dec_statement" => Form::assign(lower.inner(node, 0)?, None),
            "import_spec" => import(lower, node),
            "parameter_list" => return Some(lower.declare_unknown(node)),
            "range_clause" => Form::Other(lower.declaring(node, "left")),
            "block"
            | "function_declaration"
            | "method_declaration"
            | "func_literal"
            | "for_statement"
            | "if_statement"
            | "expression_case"
            | "type_case"
            | "default_case" => lower.scope(node),
            _ => return None,
        };
        Some(lower.at(node, form))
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

    /// `github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds`, then `NewInstance`.
    fn sdk_path(&self, path: &[String]) -> Option<(String, Vec<String>)> {
        let start = sdk_root(path)?;
        let (package, mut rest) = (path[start - 1].clone(), path[start..].to_vec());
        let function = rest.last_mut()?;
        if package != "pulumi" {
            *function = function.strip_prefix("New")?.to_owned();
        }
        Some((package, rest))
    }

    fn calling_convention(&self) -> Convention {
        Convention::Variadic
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
        match package.filter(|_| in_inputs && before.trim_end().ends_with([':', '='])) {
            Some(package) => (format!("{package}.String("), ")"),
            None => Default::default(),
        }
    }

    fn entry(&self, insertion: &Insertion, keys: &[String], layout: &Layout) -> Option<String> {
        let written_type = insertion.source[insertion.map].split('{').next()?;
        let entry =
            entry(insertion, Some(written_type).filter(|_| insertion.style == Style::Colons), keys, layout)?;
        // The only item needs its own comma before a closing brace on another line.
        Some(if insertion.item_count == 0 && !layout.newline().is_empty() { entry + "," } else { entry })
    }

    fn inputs_brackets(&self, constructor: &str, _: &str) -> Option<(String, &'static str)> {
        constructor
            .rsplit_once("New")
            .filter(|(package, _)| package.ends_with('.'))
            .map(|(package, kind)| (format!("&{package}{kind}Args{{"), "}"))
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

    fn secret(&self, value: &str, imports: &[Import]) -> Option<String> {
        let pulumi = local_name(imports, &["pulumi"])
            .filter(|pulumi| value.starts_with(&format!("{pulumi}.String(")))?;
        Some(format!("{pulumi}.ToSecret({value}).({pulumi}.StringOutput)"))
    }

    fn loses_last_use(&self, source: &str, removed: Span) -> bool {
        let words = |text: &'_ str| {
            text.split('"')
                .step_by(2)
                .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let remaining = [words(&source[..removed.start]), words(&source[removed.end..])].concat();
        let is_declared = |word: &str| {
            [format!("{word} :="), format!("var {word}"), format!("{word} \"")]
                .iter()
                .any(|form| source.contains(form))
        };
        words(&source[removed]).iter().filter(|word| !word.is_empty()).any(|word| {
            match remaining.iter().filter(|other| *other == word).count() {
                // A package that is imported under the last part of its path.
                0 => source[removed].contains(&format!("{word}.")) && source.contains(&format!("{word}\"")),
                1 => is_declared(word),
                _ => false,
            }
        })
    }
}

/// The length of the part of an import path that ends with the package: `…/sdk/v4/go/kubernetes`.
fn sdk_root(path: &[String]) -> Option<usize> {
    let go = path.iter().position(|part| part == "go").filter(|&go| go + 1 < path.len())?;
    (path.get(2)?.starts_with("pulumi") && path.get(3)? == "sdk").then_some(go + 2)
}

/// The name under which a package of the SDKs is imported.
fn local_name(imports: &[Import], path: &[&str]) -> Option<String> {
    imports
        .iter()
        .find(|import| sdk_root(&import.path).is_some_and(|root| import.path[root - 1..] == *path))?
        .name
        .clone()
}

/// `map_type` is `None` for a struct.
fn entry(insertion: &Insertion, map_type: Option<&str>, keys: &[String], layout: &Layout) -> Option<String> {
    let (key, inner) = keys.split_first()?;
    let local_name = |path: &[&str]| local_name(insertion.imports, path);
    let nested = |opening: String, inner_type: Option<&str>| {
        Some(layout.enclose(
            &format!("{opening}{{"),
            &entry(insertion, inner_type, inner, &layout.deeper())?,
            ",",
            "}",
        ))
    };
    let value = match (map_type, key.as_str()) {
        (Some(plain), _) if inner.is_empty() && !plain.contains("Map") => insertion.value.clone(),
        (Some(_), _) if inner.is_empty() => {
            format!("{}.String({})", local_name(&["pulumi"])?, insertion.value)
        }
        (Some(same), _) if !same.is_empty() && !same.contains("StringMap") => {
            nested(same.to_owned(), map_type)?
        }
        (None, _) if inner.is_empty() => {
            format!(
                "{}.{}({})",
                local_name(&["pulumi"])?,
                if insertion.value.starts_with('"') { "String" } else { "Int" },
                insertion.value
            )
        }
        (None, "annotations") => {
            let map_type = format!("{}.StringMap", local_name(&["pulumi"])?);
            nested(map_type.clone(), Some(&map_type))?
        }
        (None, "metadata") => {
            let package = local_name(&["kubernetes", "meta", "v1"]).or_else(|| import_meta(insertion))?;
            nested(format!("&{package}.{}", metadata_type(insertion.is_patch && !insertion.is_custom)), None)?
        }
        _ => return None,
    };
    Some(format!("{}: {value}", if map_type.is_some() { insertion.quoted(key) } else { pascal_case(key) }))
}

fn import_meta(insertion: &Insertion) -> Option<String> {
    const NAME: &str = "metav1";
    let sdk = |import: &Import| {
        sdk_root(&import.path)
            .filter(|root| import.path[root - 1] == "kubernetes")
            .map(|root| import.path[..root].join("/"))
    };
    let sdk = insertion.imports.iter().find_map(sdk).filter(|_| !insertion.source.contains(NAME))?;
    insertion.want_import(format!("{NAME} \"{sdk}/meta/v1\""));
    Some(NAME.to_owned())
}

fn composite(lower: &Lower, body: Node, type_name: &str) -> Form {
    let elements = children(body);
    let is_list = type_name.starts_with('[') || type_name.ends_with("Array");
    if is_list
        || (type_name.is_empty() && elements.first().is_some_and(|first| first.kind() == "literal_element"))
    {
        return Form::List(lower.children(body));
    }
    let is_map =
        type_name.starts_with("map[") || type_name.ends_with("Map") || type_name.ends_with("UntypedArgs");
    let item = |element: Node| {
        let Some(key) = element.child_by_field_name("key") else {
            return Item::Spread(lower.at(element, Form::Other(lower.children(element))));
        };
        let is_field = !is_map && key.named_child(0).is_some_and(|name| name.kind() == "identifier");
        lower.entry(
            element,
            Some(if is_field { lower.field_name(key) } else { lower.expr(key) }),
            lower.field(element, "value"),
        )
    };
    Form::map(
        if is_map { Style::Colons } else { Style::Fields },
        lower.span(body),
        elements.into_iter().map(item).collect(),
    )
}

fn call(lower: &Lower, node: Node) -> Option<Expr> {
    const WRAPPERS: [&str; 10] = [
        "String",
        "StringPtr",
        "ToStringMap",
        "StringMap",
        "ToStringArray",
        "ToMap",
        "Any",
        "ToSecret",
        "ToArray",
        "StringRef",
    ];
    let (function, arguments) =
        (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
    let is_single = children(arguments).len() == 1;
    let form = match lower.field_text(function, "field") {
        name if is_single && WRAPPERS.contains(&name) => return lower.inner(arguments, 0),
        "Bool" | "BoolPtr" | "Int" | "IntPtr" | "Float64" if is_single => {
            match lower.inner(arguments, 0)?.form {
                literal @ (Form::Bool(_) | Form::Number) => literal,
                other => Form::Other(vec![lower.at(arguments.named_child(0)?, other)]),
            }
        }
        _ if lower.text(function) == "make" && lower.text(arguments).contains(['m', 'M']) => {
            Form::map(Style::Colons, None, Vec::new())
        }
        _ => Form::Call(Box::new(lower.expr(function)), lower.children(arguments)),
    };
    Some(lower.at(node, form))
}

fn assignments(lower: &Lower, node: Node) -> Form {
    let targets = node.child_by_field_name("left").map_or_else(
        || node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named).collect(),
        children,
    );
    let values = node
        .child_by_field_name("right")
        .or(node.child_by_field_name("value"))
        .map(|list| lower.children(list))
        .unwrap_or_default();
    // A constructor gives its resource first, and an error second.
    let is_constructor = matches!(values[..], [Expr { form: Form::Call(..), .. }]);
    let is_paired = (targets.len() == values.len() || is_constructor)
        && matches!(lower.field_text(node, "operator"), "" | "=");
    let (mut paired, rest) =
        if is_paired { (values.into_iter(), Vec::new()) } else { (Vec::new().into_iter(), values) };
    let each = targets.into_iter().map(|target| match node.kind() {
        "assignment_statement" => lower.at(node, Form::assign(lower.expr(target), paired.next())),
        _ => lower.at(node, Form::declare(lower.text(target), paired.next())),
    });
    Form::Other(each.chain(rest).collect())
}

fn import(lower: &Lower, node: Node) -> Form {
    let path = lower.field_text(node, "path").trim_matches(['"', '`']);
    match lower.field_text(node, "name") {
        "." => Form::UseAll(path.split('/').map(str::to_owned).collect()),
        alias => {
            let name = if alias.is_empty() { path.rsplit('/').next().unwrap_or(path) } else { alias };
            Form::declare(name, Some(lower.at(node, Form::module(path, '/'))))
        }
    }
}
