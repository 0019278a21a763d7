//! The commands of `local-exec` provisioners.

use crate::analysis::{Embedded, Language};
use crate::model::Str;
use crate::syntax::hcl::{Block, Term, TermKind};
use crate::text::{Decoded, Span, line_end, line_start};
use crate::tools::kubectl::reader::script_in;

pub fn scripts(blocks: &[Block], source: &str) -> Vec<Embedded> {
    let fields = blocks.iter().flat_map(|block| block.body.fields());
    let provisioners = fields.filter(|field| field.key.text == "provisioner").map(|field| &field.value);
    let commands = provisioners.filter(|body| runs_in_a_shell(body)).filter_map(|body| body.field("command"));
    commands.filter_map(|command| script_in(&template_text(source, command.span)?)).collect()
}

fn runs_in_a_shell(provisioner: &Term) -> bool {
    provisioner.field("interpreter").is_none_or(|interpreter| match &interpreter.kind {
        TermKind::List(words) => words.iter().filter_map(Term::text).any(Language::is_shell),
        _ => false,
    })
}

/// Returns the text of a heredoc or a quoted template. Its interpolations stay, since the shell's own look the same.
fn template_text(source: &str, span: Span) -> Option<Str> {
    let span = span.trimmed(source);
    if source[span].starts_with("<<") {
        let start = line_end(source, span.start);
        return Some(Str::verbatim(source.get(start..line_start(source, span.end))?, start, span));
    }
    let inside = source[span].strip_prefix('"')?.strip_suffix('"')?;
    let mut decoded = Decoded::starting_at(span.start + 1);
    let mut letters = inside.char_indices().map(|(at, letter)| (span.start + 1 + at, letter));
    while let Some((at, letter)) = letters.next() {
        let (letter, length) = match letter {
            '\\' => match letters.next()?.1 {
                'n' => ('\n', 2),
                't' => ('\t', 2),
                same @ ('"' | '\\') => (same, 2),
                _ => return None,
            },
            _ => (letter, letter.len_utf8()),
        };
        decoded.push_char(letter, Span::new(at, at + length));
    }
    Some(Str::decoded(decoded, span))
}
