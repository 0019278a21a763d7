//! This module finds where a file's top-level blocks start and end, without parsing them.

use crate::text::{Span, line_end};

enum Open {
    Brace,
    Quote,
}

/// Returns the span of each block, from its keyword to its closing brace. Returns `None` unless the file holds only
/// whole blocks and comments.
pub fn top_level_blocks(text: &str) -> Option<Vec<Span>> {
    let bytes = text.as_bytes();
    let (mut blocks, mut open) = (Vec::new(), Vec::new());
    let (mut at, mut start) = (0, None);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let mut length = 1;
        match (open.last(), rest) {
            (Some(Open::Quote), [b'\\', ..]) => length = 2,
            (Some(Open::Quote), [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => length = 3,
            (Some(Open::Quote), [b'$' | b'%', b'{', ..]) => {
                open.push(Open::Brace);
                length = 2;
            }
            (Some(Open::Quote), [b'"', ..]) => drop(open.pop()),
            (Some(Open::Quote), [b'\n', ..]) => return None,
            (Some(Open::Quote), _) => {}
            (_, [b'#', ..] | [b'/', b'/', ..]) => length = line_end(text, at) - at,
            (None, [b'/', b'*', ..]) if start.is_some() => return None,
            (_, [b'/', b'*', ..]) => length = text[at + 2..].find("*/")? + 4,
            (Some(_), [b'<', b'<', ..]) => length = heredoc_length(&text[at..])?,
            (_, [b'"', ..]) => open.push(Open::Quote),
            (_, [b'{', ..]) => open.push(Open::Brace),
            (_, [b'}', ..]) => {
                open.pop()?;
                if open.is_empty() {
                    blocks.push(Span::new(start.take()?, at + 1));
                }
            }
            (None, [b'=', ..]) => return None,
            (None, [b'\n', ..]) if start.is_some() => return None,
            (None, [byte, ..]) if !byte.is_ascii_whitespace() => drop(start.get_or_insert(at)),
            _ => {}
        }
        at += length;
    }
    (open.is_empty() && start.is_none()).then_some(blocks)
}

/// Returns the length of a heredoc, from its `<<` to the end of the line that closes it.
fn heredoc_length(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next()?;
    let marker = first.trim_start_matches(['<', '-']).trim_end();
    let mut length = first.len();
    for line in lines {
        length += line.len();
        if line.trim() == marker {
            return Some(length);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(text: &str) -> Option<Vec<&str>> {
        Some(top_level_blocks(text)?.into_iter().map(|span| &text[span]).collect())
    }

    #[test]
    fn braces_in_strings_comments_and_heredocs_do_not_count() {
        let first = "a \"b\" {\n  c = \"}\\\"${f(\"}\")}$${\" # }\n  d = <<-E\n}\nz {\n  E\n  /* } */\n}";
        assert_eq!(blocks(&format!("// {{\n{first}\n\n/* x {{}} */ e {{}}\r\n")), Some(vec![first, "e {}"]));
    }

    #[test]
    fn a_block_reads_alone_as_it_does_in_its_file() {
        let dynamic = "a {\n  dynamic \"b\" {\n    for_each = c\n    iterator = d\n    content {\n      e = \"${d.key}é\"\n    }\n  }\n}\n";
        let text = [include_str!("../../../../tests/fixtures/corpus/main.tf"), dynamic].concat();
        let parse = |span| super::super::parse_blocks(&text, span);
        let alone: Vec<_> = top_level_blocks(&text).unwrap().into_iter().flat_map(parse).collect();
        assert_eq!(format!("{alone:#?}"), format!("{:#?}", parse(Span::of(&text))));
    }

    #[test]
    fn a_broken_file_has_no_outline() {
        for text in [
            "a {",
            "a {}\n}",
            "a = {}",
            "a\nb {}",
            "a { b = \"\n}",
            "a { b = <<E\n}",
            "a {} /*",
            "a /* { */ b {}",
        ] {
            assert_eq!(blocks(text), None, "{text}");
        }
    }
}
