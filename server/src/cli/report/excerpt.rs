use crate::analysis::compared_secrets::MASK;
use crate::cli::output::printable;
use crate::text::{Span, line_end, line_start, overlapping};

/// The lines that a finding or a related place is on.
pub struct Excerpt {
    pub text: String,
    pub span: Span,
}

impl Excerpt {
    /// Returns the lines around `span`, with `secrets` masked. Returns `None` if the span is empty or holds a secret,
    /// or the lines are too long, as in a minified file.
    pub fn new(text: &str, span: Span, secrets: &[Span]) -> Option<Self> {
        const LONGEST: usize = 2000;
        // Another file may have changed since the span was taken from it.
        text.get(span.start..span.end)?;
        let near = Span::new(
            text.floor_char_boundary(span.start.saturating_sub(LONGEST + 1)),
            text.ceil_char_boundary(span.end + LONGEST + 1),
        );
        let within = span.within(near);
        let lines = Span::new(line_start(&text[near], within.start), line_end(&text[near], within.end))
            .shifted(near.start);
        let secrets = overlapping(secrets, lines);
        if span.is_empty() || lines.len() > LONGEST || secrets.iter().any(|secret| secret.overlaps(span)) {
            return None;
        }
        let shown =
            |part: Span| printable(&masked(text, part, secrets).replace("\r\n", "\n").replace('\r', "\n"));
        let start = shown(Span::new(lines.start, span.start)).len();
        Some(Self { text: shown(lines), span: Span::of(&shown(span)).shifted(start) })
    }
}

fn masked(text: &str, part: Span, secrets: &[Span]) -> String {
    let (mut shown, mut at) = (String::new(), part.start);
    for secret in secrets.iter().filter(|secret| secret.overlaps(part)) {
        shown.extend([&text[Span::new(at, secret.start)], MASK]);
        at = secret.end.min(part.end);
    }
    shown + &text[at..part.end]
}
