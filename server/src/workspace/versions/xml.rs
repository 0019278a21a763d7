//! Reads the XML that MSBuild and Maven files have in common.

use roxmltree::{Document, Node};

/// The parser recurses, so deeper nesting could overflow the stack.
const MOST_DEPTH: usize = 64;
/// This limit lets a property name another, and stops one that names itself.
const MOST_SUBSTITUTIONS: usize = 8;

pub fn parse(text: &str) -> Option<Document<'_>> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.trim_end().ends_with("/>") {
            depth += 1;
        }
        if depth > MOST_DEPTH {
            return None;
        }
    }
    Document::parse(text).ok()
}

pub fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

pub fn child_text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| is_named(*child, name)).map(|child| child.text().unwrap_or_default().trim())
}

/// Fills in each name between `open` and `close`. Returns `None` if a name has no certain value.
pub fn expand<'a>(
    text: &str,
    (open, close): (&str, char),
    value: impl Fn(&str) -> Option<&'a str>,
) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..MOST_SUBSTITUTIONS {
        let Some((before, rest)) = text.split_once(open) else { return Some(text) };
        let (name, after) = rest.split_once(close)?;
        text = format!("{before}{}{after}", value(name)?);
    }
    None
}

/// Returns the text that all these elements hold, if they agree.
pub fn agreed_text<'a, 'input: 'a>(nodes: impl Iterator<Item = Node<'a, 'input>>) -> Option<&'a str> {
    let mut texts = nodes.map(|node| node.text().unwrap_or_default().trim());
    texts.next().filter(|first| texts.all(|text| text == *first))
}
