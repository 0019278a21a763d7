//! Go template actions, as Helm and Crossplane's go-templating function use them.

use memchr::memmem;

use super::scan::{self, mask};
use crate::text::{Span, line_end, line_start};

/// Masked text that may stand for entries of a map or items of a list.
#[derive(Clone, Copy)]
pub struct Hole {
    pub span: Span,
    /// The column at which the entries or items would start, if it is known.
    pub column: Option<usize>,
}

/// The parts of a document that the parser does not see, in source order.
#[derive(Clone, Default)]
pub struct MaskedParts {
    pub actions: Vec<Span>,
    pub holes: Vec<Hole>,
    /// Each pair is the end of an action, and the number of conditions and loops that are open after it.
    depths: Vec<(usize, usize)>,
}

impl MaskedParts {
    /// Returns the number of conditions and loops that are open at `offset`.
    pub fn depth_at(&self, offset: usize) -> usize {
        let next = self.depths.partition_point(|&(at, _)| at <= offset);
        next.checked_sub(1).map_or(0, |index| self.depths[index].1)
    }

    pub fn touches_action(&self, span: Span) -> bool {
        let next = self.actions.partition_point(|action| action.end <= span.start);
        self.actions.get(next).is_some_and(|action| action.overlaps(span))
    }

    /// Returns whether a hole starts in `within` at an unknown column, or at a column that `fits`.
    pub fn has_hole(&self, within: Span, fits: impl Fn(usize) -> bool) -> bool {
        let first = self.holes.partition_point(|hole| hole.span.start < within.start);
        let mut inside = self.holes[first..].iter().take_while(|hole| hole.span.start < within.end);
        inside.any(|hole| hole.column.is_none_or(&fits))
    }

    pub fn add_hole(&mut self, hole: Hole) {
        self.holes.insert(self.holes.partition_point(|other| other.span.start < hole.span.start), hole);
    }
}

pub(super) fn actions(text: &str) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + memmem::find(&text.as_bytes()[at..], b"{{")?;
        at = action_end(text, start).unwrap_or_else(|| line_end(text, start));
        Some(Span::new(start, at))
    })
}

fn action_end(text: &str, start: usize) -> Option<usize> {
    // Bounded, so that many unclosed actions do not each scan the rest of the file.
    const LONGEST: usize = 8 * 1024;
    let text = &text[..text.floor_char_boundary(start + LONGEST)];
    let mut at = start + 2;
    if text[at..].trim_start_matches(['-', ' ']).starts_with("/*") {
        at += text[at..].find("*/")?;
    }
    loop {
        at += text[at..].find(['}', '{', '"', '`', '\\'])?;
        match &text.as_bytes()[at..] {
            [b'}', b'}', ..] => return Some(at + 2),
            [b'{', b'{', ..] => return None,
            [b'"', ..] => at = scan::quote_end(&text.as_bytes()[..line_end(text, at)], at).unwrap_or(at + 1),
            // An operator's template may stand in a quoted scalar, where its own quotes are escaped.
            [b'\\', b'"', ..] => at += 2,
            [b'`', ..] => at += text[at + 1..].find('`')? + 2,
            _ => at += 1,
        }
    }
}

/// Returns whether `text` has a template action. A `{{…}}` in a comment, in a block scalar or as a quoted JSONPath
/// does not count, since it may be plain text.
pub fn is_template(text: &str) -> bool {
    let mut found = actions(text).peekable();
    if found.peek().is_none() {
        return false;
    }
    for (line, in_block_scalar) in scan::classified_lines(text.as_bytes()) {
        while let Some(action) = found.next_if(|action| action.start < line.span.end) {
            let before = &text[line.span.start..action.start];
            let value = text.get(line.value..action.start).unwrap_or_default();
            let is_quoted = value.starts_with(['"', '\''])
                || (value.starts_with(['{', '[']) && value.contains(['"', '\'']));
            if in_block_scalar
                || (!is_quoted && (before.trim_start().starts_with('#') || before.contains(" #")))
            {
                continue;
            }
            if !is_quoted || !before.ends_with("jsonpath=") {
                return true;
            }
        }
    }
    false
}

/// Blanks the actions that stand alone, and turns the others into plain letters.
pub fn mask_actions(text: &str, masked: &mut [u8]) -> MaskedParts {
    let mut hidden = MaskedParts { actions: actions(text).collect(), ..MaskedParts::default() };
    for &action in &hidden.actions {
        mask(masked, action, b' ');
    }
    let mut depth = 0usize;
    let mut inline = Vec::new();
    for &action in &hidden.actions {
        let body = text[action].trim_matches(['{', '}', '-', ' ', '\n', '\r', '\t']);
        let keyword = body.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        match keyword {
            "if" | "range" | "with" | "define" | "block" => depth += 1,
            "end" => depth = depth.saturating_sub(1),
            _ => {}
        }
        hidden.depths.push((action.end, depth));
        let prints = !(matches!(keyword, "if" | "range" | "with" | "define" | "end" | "else")
            || body.starts_with("/*")
            || (body.starts_with('$')
                && body.split_whitespace().nth(1).is_some_and(|word| word.ends_with('='))));
        let start = line_start(text, action.start);
        let starts_line = masked[start..action.start].iter().rev().all(u8::is_ascii_whitespace);
        let ends_line = masked[action.end..line_end(text, action.end)]
            .trim_ascii_start()
            .first()
            .is_none_or(|b| *b == b'#');
        if !(ends_line && (starts_line || body.contains("nindent") || body.starts_with("/*"))) {
            inline.push(action);
        } else if prints {
            hidden.holes.push(Hole { span: action, column: printed_column(text, action, body) });
        }
    }
    for action in inline {
        masked[action.start..action.end].fill(b'x');
    }
    hidden
}

/// Returns the column at which an action that ends its line prints. `body` is the text between its braces.
fn printed_column(text: &str, action: Span, body: &str) -> Option<usize> {
    let indent = body.rsplit_once("indent ").and_then(|(_, count)| count.trim().parse::<usize>().ok());
    let keeps_own_indent = !text[action].starts_with("{{-") && !body.contains("nindent");
    let own_column = keeps_own_indent.then(|| action.start - line_start(text, action.start));
    match indent {
        Some(indent) => Some(indent + own_column.unwrap_or(0)),
        None if body.contains("indent") => None,
        None => own_column,
    }
}
