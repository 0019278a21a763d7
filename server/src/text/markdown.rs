//! Writes the user's text into Markdown so that it stays text, and turns Markdown into plain text.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// Returns an inline code span that `text` cannot break out of.
pub fn code(text: &str) -> String {
    let quoted = super::words::code(text);
    let inside = &quoted[1..quoted.len() - 1];
    match inside.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 if !inside.is_empty() => quoted,
        longest_run => format!("{0} {inside} {0}", "`".repeat(longest_run + 1)),
    }
}

/// Escapes `text` so that Markdown gives none of its characters a meaning.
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

/// Returns a Markdown table whose columns line up as plain text too, which is how Neovim shows it.
pub fn table<const N: usize>(heading: [&str; N], rows: &[[String; N]]) -> String {
    let mut lines = vec![heading.map(str::to_owned), std::array::from_fn(|_| ":--".to_owned())];
    lines.extend_from_slice(rows);
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0)
    });
    let mut text = String::new();
    for cells in &lines {
        for (cell, width) in cells.iter().zip(widths) {
            text += &format!("| {cell:width$} ");
        }
        text += "|\n";
    }
    text
}

/// Returns the margin of a line that stays in the quote or the list item that `margin` opens, such as `>   ` for `> - `.
pub fn continued_margin(margin: &str) -> String {
    margin.replace(|c| !matches!(c, '>' | '\t'), " ")
}

/// Drops emphasis, escapes and fences. Inline code keeps one pair of backticks, as in a finding's message.
pub fn to_plain_text(markdown: &str) -> String {
    let mut plain = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => plain.push_str(&text),
            Event::Code(text) => plain.extend(["`", &text, "`"]),
            Event::Start(Tag::Item) => plain.push_str("- "),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock) => plain.push('\n'),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => plain.push_str("\n\n"),
            _ => {}
        }
    }
    plain.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_has_no_marks() {
        let markdown = "**a\\_b**\n\nIt is `` `c` ``:\n\n- d\n- *e*\n\n```yaml\nf: g\n```\n\n| h |\n| i |";
        assert_eq!(to_plain_text(markdown), "a_b\n\nIt is ``c``:\n\n- d\n- e\n\nf: g\n\n| h |\n| i |");
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(code("a`` [x](y)\n"), r"``` a`` [x](y)\n ```");
        assert_eq!(escape("![x](y) <b>\n# a"), r"\!\[x\](y) \<b\> \# a");
    }
}
