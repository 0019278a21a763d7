//! A CRD's schema is nearly all of its text, and holds no object. The search for definitions reads it when it is needed.

use memchr::{memchr_iter, memmem};

use crate::text::{Span, line_end, line_start};

pub const KEY: &str = "openAPIV3Schema:";

/// Returns the lines of each schema in a CRD, from the first one's indentation to the last one's end, and the column
/// of the schema's key.
pub fn find(source: &str) -> Vec<(Span, usize)> {
    let bytes = source.as_bytes();
    let starts_line = |at: usize| at == 0 || bytes[at - 1] == b'\n';
    let mut found = Vec::new();
    if !memmem::find_iter(bytes, "kind: CustomResourceDefinition").any(starts_line) {
        return found;
    }
    let mut at = 0;
    while let Some(key) = memmem::find(&bytes[at..], KEY.as_bytes()).map(|offset| at + offset) {
        let start = line_start(source, key);
        at = line_end(source, key);
        if source[start..at].trim() == KEY {
            let lines = Span::new(at, end_of_deeper_lines(bytes, at, key - start)).trimmed(source);
            found.extend((!lines.is_empty()).then_some((lines, key - start)));
            at = at.max(lines.end);
        }
    }
    found
}

/// Returns the end of the last line after `from` that has text to the right of `column`, and only blanks up to it.
fn end_of_deeper_lines(bytes: &[u8], from: usize, column: usize) -> usize {
    let ends_schema = |&line_end: &usize| {
        let mut start = bytes[line_end + 1..].iter().take(column + 1);
        start.find(|byte| **byte != b' ').is_some_and(|byte| !b"\r\n".contains(byte))
    };
    memchr_iter(b'\n', &bytes[from..]).map(|offset| from + offset).find(ends_schema).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use crate::syntax::data;

    const CRD: &str = "kind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n        \
        description: &a é\n\n        type: object\n    name: v1\n  group: example.com\n";

    #[test]
    fn all_but_the_schema_is_read() {
        for text in [CRD.to_owned(), CRD.replace('\n', "\r\n")] {
            let (root, errors) = data::read_without_schemas(&text);
            let version = &root.lookup(&["spec", "versions"]).node().unwrap().items()[0];
            assert!(errors.is_empty() && version.has_unknown());
            assert_eq!(version.lookup(&["name"]).text(), Some("v1"));
            assert_eq!(root.lookup(&["spec", "group"]).text(), Some("example.com"));
        }
    }

    #[test]
    fn a_schema_is_read_if_its_anchor_is_used_outside() {
        let (root, errors) = data::read_without_schemas(&format!("{CRD}  note: *a\n"));
        assert!(errors.is_empty());
        assert_eq!(root.lookup(&["spec", "note"]).text(), Some("é"));
    }
}
