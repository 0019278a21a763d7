//! Keeping a block formatted: the `=` and the comments of consecutive lines line up.

use std::collections::{BTreeMap, HashSet};

use super::{Block, native};
use crate::text::{Span, TextEdit, apply_edits, line_end, line_start, starts_line};

/// Returns `edits`, changed so that each top-level block that was lined up still is.
pub fn keep_aligned(source: &str, blocks: &[Block], edits: Vec<TextEdit>) -> Vec<TextEdit> {
    let blocks = edits.iter().filter_map(|edit| top_level_block(source, blocks, edit.span));
    let mut by_block: BTreeMap<Span, Vec<usize>> = blocks.map(|block| (block, Vec::new())).collect();
    // An insertion at the very start or end of a block counts as part of the block.
    for (index, edit) in edits.iter().enumerate() {
        let nearest = by_block.range_mut(..=Span::new(edit.span.start, source.len())).next_back();
        if let Some((_, indices)) = nearest.filter(|(block, _)| block.covers(edit.span)) {
            indices.push(index);
        }
    }
    let (mut replaced, mut realigned) = (HashSet::new(), Vec::new());
    for (block, indices) in by_block {
        let within = |&index: &usize| TextEdit::replace(edits[index].span.within(block), &*edits[index].text);
        let old = &source[block];
        let Some(edited) = apply_edits(old, &indices.iter().map(within).collect::<Vec<_>>()) else {
            continue;
        };
        let new = aligned(&edited);
        if new != edited && aligned(old) == old {
            replaced.extend(indices);
            let lines = TextEdit::by_line(old, &new).into_iter();
            realigned.extend(lines.map(|edit| TextEdit::replace(edit.span.shifted(block.start), edit.text)));
        }
    }
    let kept = edits.into_iter().enumerate().filter(|(index, _)| !replaced.contains(index));
    kept.map(|(_, edit)| edit).chain(realigned).collect()
}

fn top_level_block(source: &str, blocks: &[Block], span: Span) -> Option<Span> {
    let block = blocks.get(blocks.partition_point(|block| block.span.end < span.end))?.span;
    block.covers(span).then(|| Span::new(line_start(source, block.start), block.end))
}

/// Returns the end of the line at `offset`, or of a later line if a comment runs on.
pub fn end_of_entry(source: &str, comments: &[Span], offset: usize) -> usize {
    let mut end = line_end(source, offset);
    while let Some(comment) = comments.iter().find(|comment| comment.start < end && end < comment.end) {
        end = line_end(source, comment.end);
    }
    end
}

/// A line with one whole `key = value`.
struct Row {
    start: usize,
    /// These are the blanks before the `=`.
    gap: Span,
    value_end: usize,
    /// The comment that ends the line starts here.
    comment: Option<usize>,
    end: usize,
}

fn aligned(source: &str) -> String {
    let rows = rows(source);
    let width = |from: usize, to: usize| source[from..to].chars().count();
    let follows = |a: &Row, b: &Row| matches!(source.get(a.end..b.start), Some("\n" | "\r\n"));
    let mut edits = Vec::new();
    for run in rows.chunk_by(follows) {
        let key_width = run.iter().map(|row| width(row.start, row.gap.start)).max().unwrap_or(0);
        for row in run {
            edits.push(TextEdit::replace(
                row.gap,
                " ".repeat(key_width + 1 - width(row.start, row.gap.start)),
            ));
        }
        for commented in run.chunk_by(|a, b| a.comment.is_some() && b.comment.is_some()) {
            let value_width = |row: &Row| width(row.gap.end, row.value_end);
            let widest = commented.iter().map(value_width).max().unwrap_or(0);
            for row in commented {
                let gap = row.comment.map(|comment| Span::new(row.value_end, comment));
                edits
                    .extend(gap.map(|gap| TextEdit::replace(gap, " ".repeat(widest + 1 - value_width(row)))));
            }
        }
    }
    apply_edits(source, &edits).unwrap_or_else(|| source.to_owned())
}

fn rows(source: &str) -> Vec<Row> {
    let mut notes = native::parse(source, Span::of(source)).notes;
    notes.assignments.sort();
    let mut rows = Vec::<Row>::new();
    for (key, value) in notes.assignments {
        // A heredoc's row holds the objects in its interpolations.
        if rows.last().is_none_or(|last| last.end <= key.start) {
            rows.extend(row(source, &notes.comments, key, value));
        }
    }
    rows
}

fn row(source: &str, comments: &[Span], key: Span, value: Span) -> Option<Row> {
    let is_one_line = !source[value].contains('\n') || source[value].starts_with("<<");
    let gap = Span::new(0, source[key.end..].find(|c| c != ' ')?).shifted(key.end);
    if !starts_line(source, key.start) || !is_one_line || !source[gap.end..].starts_with('=') {
        return None;
    }
    let end = end_of_entry(source, comments, value.end);
    let value_end = value.end + usize::from(source[value.end..].starts_with(','));
    let rest = Span::new(value_end, end).trimmed(source);
    let has_comment = source[rest].starts_with('#') || source[rest].starts_with("//");
    Some(Row {
        start: line_start(source, key.start),
        gap,
        value_end,
        comment: has_comment.then_some(rest.start),
        end,
    })
}
