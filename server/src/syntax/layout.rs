//! Adds and removes the items of a bracketed list, in the layout that the author chose.

use super::Commented;
use crate::text::{Span, TextEdit, indent_at, line_end, line_ending, line_start, starts_line};

/// A `Layout` says whether new text goes on lines of its own, or on the line that is there.
#[derive(Clone)]
pub enum Layout {
    Inline,
    Lines { newline: String, step: String },
}

impl Layout {
    /// Returns the layout whose lines are indented and ended as the line at `offset` is.
    pub fn like_line(source: &str, offset: usize) -> Self {
        let newline = format!("{}{}", line_ending(source, offset), indent_at(source, offset));
        Self::Lines { newline, step: indent_step(source) }
    }

    pub fn deeper(&self) -> Self {
        match self {
            Self::Inline => Self::Inline,
            Self::Lines { newline, step } => {
                Self::Lines { newline: format!("{newline}{step}"), step: step.clone() }
            }
        }
    }

    /// Returns a line break and its indentation, or nothing for an inline layout.
    pub fn newline(&self) -> &str {
        match self {
            Self::Inline => "",
            Self::Lines { newline, .. } => newline,
        }
    }

    /// Puts `item`, which was written for [`Self::deeper`], between brackets. `comma` follows the item if that gets a
    /// line of its own.
    pub fn enclose(&self, open: &str, item: &str, comma: &str, close: &str) -> String {
        match self {
            Self::Inline => format!("{open}{item}{close}"),
            Self::Lines { newline, step } => {
                format!("{}{newline}{step}{item}{comma}{newline}{}", open.trim_end(), close.trim_start())
            }
        }
    }
}

/// Returns one level of indentation, as the file's first nested line has it.
fn indent_step(source: &str) -> String {
    let lines = source.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let step = lines.clone().zip(lines.skip(1)).find_map(|(outer, inner)| {
        let opens =
            outer.ends_with([':', '{', '(', '[']) && !outer.trim_start().starts_with(['-', '#', '*', '/']);
        let step = indent_at(inner, 0).strip_prefix(indent_at(outer, 0))?;
        (opens && !step.is_empty()).then_some(step)
    });
    step.unwrap_or("  ").to_owned()
}

/// Returns the offset after the comma that follows `offset`, if one does.
fn comma_after(source: &str, offset: usize) -> Option<usize> {
    let rest = source[offset..].trim_start();
    rest.starts_with(',').then(|| source.len() - rest.len() + 1)
}

/// Returns whether nothing but a comment follows `offset` on its line.
fn ends_line(text: &Commented, offset: usize) -> bool {
    let rest = Span::new(offset, line_end(&text.source, offset)).trimmed(&text.source);
    rest.is_empty()
        || text.comments.iter().any(|comment| comment.start == rest.start && comment.end >= rest.end)
}

/// Adds an item after `last`, or as the only one between the `brackets`.
pub fn append_item(
    text: &Commented,
    brackets: Span,
    last: Option<Span>,
    item: impl Fn(&Layout) -> String,
) -> Vec<TextEdit> {
    let source = &*text.source;
    let Some(last) = last else {
        let inside = Span::new(brackets.start + 1, brackets.end - 1);
        if !source[inside].contains('\n') {
            return vec![TextEdit::insert(inside.start, item(&Layout::Inline))];
        }
        let layout = Layout::like_line(source, brackets.start).deeper();
        return vec![TextEdit::insert(
            line_end(source, inside.start),
            [layout.newline(), &item(&layout)].concat(),
        )];
    };
    if !starts_line(source, last.start) {
        return vec![TextEdit::insert(last.end, format!(", {}", item(&Layout::Inline)))];
    }
    let layout = Layout::like_line(source, last.start);
    let line = [layout.newline(), &item(&layout)].concat();
    let comma = comma_after(source, last.end);
    let end = line_end(source, comma.unwrap_or(last.end));
    match comma {
        Some(comma) if ends_line(text, comma) => vec![TextEdit::insert(end, format!("{line},"))],
        None if end > last.end && ends_line(text, last.end) => {
            vec![TextEdit::insert(last.end, ","), TextEdit::insert(end, line)]
        }
        _ => vec![TextEdit::insert(last.end, format!(",{line}"))],
    }
}

/// Removes an item and one comma. `previous` is the item before it.
pub fn remove_item(text: &Commented, item: Span, previous: Option<Span>) -> Option<Vec<TextEdit>> {
    let source = &*text.source;
    let comma = comma_after(source, item.end);
    let with_comma = Span::new(item.start, comma.unwrap_or(item.end));
    let stranded_comma = match (previous, comma) {
        (Some(previous), None) => comma_after(source, previous.end),
        _ => None,
    };
    if let Some(lines) = remove_lines(text, with_comma) {
        let comma = stranded_comma.map(|end| TextEdit::delete(Span::new(end - 1, end)));
        return Some(comma.into_iter().chain([lines]).collect());
    }
    let span = match stranded_comma {
        Some(end) => Span::new(end - 1, item.end),
        None if comma.is_some() => {
            Span::new(item.start, source.len() - source[with_comma.end..].trim_start_matches(' ').len())
        }
        None if source[..item.start].ends_with("{ ") && source[item.end..].starts_with(" }") => {
            Span::new(item.start - 1, item.end + 1)
        }
        None => item,
    };
    (!text.comments.iter().any(|comment| comment.overlaps(span))).then(|| vec![TextEdit::delete(span)])
}

/// Removes `span` if it has its lines to itself. Comments on those lines stay.
pub fn remove_lines(text: &Commented, span: Span) -> Option<TextEdit> {
    let source = &*text.source;
    if !starts_line(source, span.start) || !ends_line(text, span.end) {
        return None;
    }
    let lines = Span::new(span.start, line_end(source, span.end));
    let comments = text.comments.iter().filter(|comment| lines.overlaps(**comment));
    let kept: Vec<_> = comments.map(|comment| &source[*comment]).collect();
    if !kept.is_empty() {
        return Some(TextEdit::replace(lines, kept.join(Layout::like_line(source, span.start).newline())));
    }
    // The line break before the span is deleted, so the edit does not overlap an insertion at the end of the same line.
    let start = line_start(source, span.start);
    Some(TextEdit::delete(match start {
        0 => Span::new(0, (lines.end + line_ending(source, lines.end).len()).min(source.len())),
        _ => Span::new(start - line_ending(source, start - 1).len(), lines.end),
    }))
}
