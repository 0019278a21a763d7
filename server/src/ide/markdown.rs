//! Keeping the user's text as text in Markdown.

/// An inline code span that `text` cannot break out of.
pub fn code(text: &str) -> String {
    let quoted = crate::text::code(text);
    let inside = &quoted[1..quoted.len() - 1];
    match inside.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 if !inside.is_empty() => quoted,
        longest_run => format!("{0} {inside} {0}", "`".repeat(longest_run + 1)),
    }
}

/// Prose in which no character has a meaning.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        if "\\`*_[]<>|#!&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(code("a`` [x](y)\n"), r"``` a`` [x](y)\n ```");
        assert_eq!(escape("![x](y) <b>\n# a"), r"\!\[x\](y) \<b\> \# a");
    }
}
