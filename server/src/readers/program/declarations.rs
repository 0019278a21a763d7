//! What a declaration says besides its value: its type, and who else can use it.

use tree_sitter::Node;

use super::Program;
use crate::readers::{Document, Exposure, syntax_tree};
use crate::text::{Span, line_start};

/// A name whose value is written out.
pub struct Constant {
    pub name: String,
    pub value: Span,
}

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
    /// The types that are written for the value or the name at `span`, nearest first.
    fn written_types(&self, span: Span) -> Vec<&str> {
        let text = |node: Node| self.source.get(node.byte_range()).unwrap_or_default();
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

    pub(super) fn has_written_type(&self, value: Span) -> bool {
        !self.written_types(value).is_empty()
    }

    /// Whether its type is one of the program's own, such as an interface.
    pub(super) fn has_named_type(&self, span: Span) -> bool {
        let is_own = |written: &&str| {
            let name = written.trim_start_matches([':', ' ']).to_lowercase();
            name.chars().all(char::is_alphanumeric) && !["any", "object", "dict", "final"].contains(&&*name)
        };
        self.written_types(span).iter().any(is_own)
    }

    /// Whether the map at `span` can have strings as its values. `None` if no type says.
    pub(super) fn holds_strings(&self, span: Span) -> Option<bool> {
        self.written_types(span).into_iter().find_map(has_string_values)
    }

    /// Whether a type around `span` may allow only the strings that are there now.
    pub(super) fn has_narrow_type(&self, span: Span) -> bool {
        let names_no_string = |written: &&str| {
            !["str", "any", "object", "final"].iter().any(|word| written.to_lowercase().contains(word))
        };
        self.around(span).take_while(|node| !node.kind().contains("argument")).any(|node| {
            let types = self.written_types(syntax_tree::span(node));
            let is_string =
                self.grammar.quoting(node, self.source.get(node.byte_range()).unwrap_or_default()).is_some();
            types.iter().any(|written| written.contains(['"', '\'']) && !written.contains('{'))
                || (is_string && types.iter().any(names_no_string))
        })
    }

    /// Whether the compiler is told that the line has an error, and so would refuse it once mended.
    pub(super) fn expects_error(&self, span: Span) -> bool {
        let above = self.source[..line_start(&self.source, span.start)].trim_end();
        above[line_start(above, above.len())..].contains("@ts-expect-error")
    }

    pub(super) fn exposure_of(&self, name: &str, value: Span) -> Exposure {
        let node = self.around(value).next();
        node.map_or(Exposure::Private, |node| self.grammar.exposure(node, name, &self.source))
    }

    /// That of the constant whose value holds `span`. A resource that is declared in one is no part of its value.
    pub(super) fn exposure_at(&self, document: &Document, span: Span) -> Exposure {
        let Some(constant) = self.constants.iter().find(|constant| constant.value.covers(span)) else {
            return Exposure::Private;
        };
        let is_in_resource = document.resources.iter().any(|resource| {
            resource.label.is_some() && constant.value.covers(resource.extent) && resource.extent.covers(span)
        });
        if is_in_resource { Exposure::Private } else { self.exposure_of(&constant.name, constant.value) }
    }
}

/// `None` for what is not the type of a map, or leaves its values unsaid.
fn has_string_values(written: &str) -> Option<bool> {
    let written = written.to_lowercase();
    if written.ends_with("pulumi.map") || written.ends_with("untypedargs") {
        return Some(true);
    }
    let is_map = ["map", "dict", "record", "{"].iter().any(|word| written.contains(word));
    if !is_map || written.ends_with("<>") {
        return None;
    }
    // The first `string` is the key's, unless it is the only one.
    let Some((_, values)) = written.split_once("str") else {
        let names_values = written.contains(['<', '['])
            || ["bool", "int", "float", "array"].iter().any(|word| written.contains(word));
        return names_values.then(|| ["any", "object", "unknown"].iter().any(|word| written.contains(word)));
    };
    let values = values.strip_prefix("ing").unwrap_or(values);
    let words: Vec<_> =
        values.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_any_of = |names: &[&str]| words.iter().any(|word| names.contains(word));
    let is_collection = values.contains("[]") || is_any_of(&["array", "arraymap", "list", "set", "sequence"]);
    let takes_strings = is_any_of(&[
        "string",
        "str",
        "stringinput",
        "stringoutput",
        "any",
        "object",
        "unknown",
        "interface",
        "dynamic",
    ]);
    Some(
        !is_collection
            && (takes_strings || matches!(words[..], [] | ["map"] | ["input"] | ["pulumi", "input"])),
    )
}

/// The modifiers of the field whose value is `node`, in Java or C#. `None` for a local.
pub(super) fn field_modifiers<'a>(node: Node, source: &'a str) -> Option<Vec<&'a str>> {
    let holder = syntax_tree::ancestors(node)
        .find(|holder| matches!(holder.kind(), "field_declaration" | "constant_declaration" | "block"))?;
    let words = source.get(holder.start_byte()..node.start_byte())?.split_whitespace();
    match holder.kind() {
        "field_declaration" => Some(words.collect()),
        // An interface's constants are public.
        "constant_declaration" => Some(vec!["public"]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn which_maps_can_hold_annotations() {
        for (expected, types) in [
            (
                Some(true),
                "map[string]string; map[string]interface{}; pulumi.StringMap; pulumi.Map; Map<String, Object>; InputMap<string>",
            ),
            (
                Some(true),
                ": Record<string, pulumi.Input<string>>; : { [key: string]: any }; dict[str, Any]; map[string]pulumi.Input",
            ),
            (
                Some(false),
                "map[string]bool; map[string]struct{}; map[string][]string; pulumi.BoolMap; pulumi.StringArrayMap; InputMap<int>",
            ),
            (
                Some(false),
                "Map<String, List<String>>; Dictionary<string, bool>; : Record<Key, boolean>; dict[str, int]",
            ),
            (None, "HashMap<>; dict; any; Annotations"),
        ] {
            for written in types.split("; ") {
                assert_eq!(super::has_string_values(written), expected, "{written}");
            }
        }
    }
}
