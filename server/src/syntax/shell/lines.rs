//! Joins the lines that a shell reads as one.

use super::heredocs::HeredocEnds;
use crate::text::{Span, line_spans};

/// Returns each line together with the lines that a backslash joins to it.
pub fn logical_lines(source: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    let mut continues = false;
    for line in line_spans(source) {
        match joined.last_mut() {
            Some(last) if continues => last.end = line.end,
            _ => joined.push(line),
        }
        continues = source[line].trim_end().ends_with('\\');
    }
    joined
}

/// Extends each of `lines` over the bodies of the heredocs that it opens.
pub fn with_heredocs(source: &str, lines: Vec<Span>) -> Vec<Span> {
    let ends = HeredocEnds::of(source);
    let mut joined: Vec<Span> = Vec::new();
    for line in lines {
        // A backslash at the end of a body may have joined the lines after the heredoc to the body.
        let start = joined.last().map_or(line.start, |last| last.end.max(line.start));
        if start < line.end {
            joined.push(Span::new(start, ends.after(Span::new(start, line.end))));
        }
    }
    joined
}
