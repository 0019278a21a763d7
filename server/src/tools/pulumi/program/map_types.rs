//! Decides whether a declared type can hold annotations.

use crate::syntax::program::Program;
use crate::text::Span;

/// Tells whether the map at `span` can have strings as its values. Returns `None` if no written type says.
pub fn holds_strings(program: &Program, span: Span) -> Option<bool> {
    program.written_types(span).into_iter().find_map(has_string_values)
}

/// Returns `None` if `written` is not the type of a map, or does not give the type of the values.
fn has_string_values(written: &str) -> Option<bool> {
    let written = written.to_lowercase();
    if written.ends_with("pulumi.map") || written.ends_with("untypedargs") {
        return Some(true);
    }
    let is_map = ["map", "dict", "record", "{"].iter().any(|word| written.contains(word));
    if !is_map || written.ends_with("<>") {
        return None;
    }
    // The first `string` is the type of the keys, unless it is the only `string`.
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
