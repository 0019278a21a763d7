//! Reads what a declaration says besides its value: its type, and which files can use it.

use tree_sitter::Node;

use super::{Exposure, Program};
use crate::syntax::syntax_tree;
use crate::text::{Span, line_start};

/// The nodes, in any of the grammars, whose type is the type of the value inside them.
const TYPED_AROUND: [&str; 24] = [
    "as_expression",
    "assignment",
    "cast_expression",
    "composite_literal",
    "const_spec",
    "constant_declaration",
    "expression_list",
    "field_declaration",
    "formal_parameter",
    "implicit_object_creation_expression",
    "local_variable_declaration",
    "object_creation_expression",
    "optional_parameter",
    "parameter",
    "parameter_declaration",
    "parenthesized_expression",
    "property_declaration",
    "public_field_definition",
    "required_parameter",
    "satisfies_expression",
    "typed_parameter",
    "var_spec",
    "variable_declaration",
    "variable_declarator",
];

impl Program {
    /// Returns the types that are written for the value or the name at `span`, nearest first.
    pub fn written_types(&self, span: Span) -> Vec<&str> {
        let text = |node: Node| self.text.source.get(node.byte_range()).unwrap_or_default();
        let mut types = Vec::new();
        for (height, node) in self.around(span).enumerate() {
            if height > 0 && !TYPED_AROUND.contains(&node.kind()) {
                break;
            }
            types.extend(match node.kind() {
                "as_expression" | "satisfies_expression" => node.named_child(1).map(text),
                "call_expression" => text(node).strip_prefix("make("),
                _ => node.child_by_field_name("type").map(text),
            });
        }
        types.retain(|written| *written != "var" && *written != "const");
        types
    }

    pub fn has_written_type(&self, value: Span) -> bool {
        !self.written_types(value).is_empty()
    }

    /// Tells whether the value at `span` has one of the program's own types, such as an interface.
    pub fn has_named_type(&self, span: Span) -> bool {
        let is_own = |written: &&str| {
            let name = written.trim_start_matches([':', ' ']).to_lowercase();
            name.chars().all(char::is_alphanumeric) && !["any", "object", "dict", "final"].contains(&&*name)
        };
        self.written_types(span).iter().any(is_own)
    }

    /// Tells whether a type around `span` may allow only the strings that are there now.
    pub fn has_narrow_type(&self, span: Span) -> bool {
        let names_no_string = |written: &&str| {
            !["str", "any", "object", "final"].iter().any(|word| written.to_lowercase().contains(word))
        };
        self.around(span).take_while(|node| !node.kind().contains("argument")).any(|node| {
            let types = self.written_types(syntax_tree::span(node));
            let is_string = self
                .grammar
                .quoting(node, self.text.source.get(node.byte_range()).unwrap_or_default())
                .is_some();
            types.iter().any(|written| written.contains(['"', '\'']) && !written.contains('{'))
                || (is_string && types.iter().any(names_no_string))
        })
    }

    /// Tells whether the compiler is told to expect an error on this line. It would refuse the line once that is fixed.
    pub fn expects_error(&self, span: Span) -> bool {
        let above = self.text.source[..line_start(&self.text.source, span.start)].trim_end();
        above[line_start(above, above.len())..].contains("@ts-expect-error")
    }

    pub fn exposure_of(&self, name: &str, value: Span) -> Exposure {
        let node = self.around(value).next();
        node.map_or(Exposure::Private, |node| self.grammar.exposure(node, name, &self.text.source))
    }
}
