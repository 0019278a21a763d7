//! This module writes a unified diff that holds no secret. `git apply` and `patch` turn it into exactly what `--fix`
//! writes.

use std::io::Write;
use std::ops::Range;

use anyhow::{Result, ensure};
use similar::{Algorithm, DiffTag};

use crate::ide::File;
use crate::text::{Encoding, Span};

const CONTEXT: usize = 3;

#[derive(Clone, Copy)]
pub struct FileVersion<'a> {
    pub file: &'a File,
    pub bytes: &'a [u8],
}

/// The `old` lines of the old file become the `new` lines of the new file.
struct ChangedLines {
    old: Range<usize>,
    new: Range<usize>,
}

/// Returns the patch from `before` to `after`, or an error that says why there can be none.
pub fn unified(name: &str, before: FileVersion, after: FileVersion, encoding: Encoding) -> Result<Vec<u8>> {
    ensure!(!encoding.is_utf16(), "patches cannot be applied to UTF-16");
    ensure!(
        !encoding.has_lone_returns(),
        "patches cannot be applied to lines that end in a lone carriage return"
    );
    let (old, new) = (lines(before.bytes), lines(after.bytes));
    // A new line holds only what a fix wrote, and what it kept of the old lines that the patch prints too.
    let (old_secrets, new_secrets) = (
        lines_with(before.file.hidden(), before.file, old.len()),
        lines_with(after.file.secrets(), after.file, new.len()),
    );
    let mut patch = format!("--- {}\n+++ {}\n", header_name("a", name), header_name("b", name)).into_bytes();
    let changes = changes(&old, &new);
    let is_near = |a: &ChangedLines, b: &ChangedLines| {
        b.old.start - a.old.end <= 2 * CONTEXT && !old_secrets[a.old.end..b.old.start].contains(&true)
    };
    let mut printed_to = 0;
    for hunk in changes.chunk_by(is_near) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let is_plain = |line: &usize| !old_secrets[*line];
        let trailing = (last.old.end..old.len()).take(CONTEXT).take_while(is_plain).count();
        let reaches_end = last.old.end + trailing == old.len();
        // Both tools take a hunk with less context after it than before it for the end of the file.
        let most = if reaches_end { CONTEXT } else { trailing };
        let leading = (printed_to..first.old.start).rev().take(most).take_while(is_plain).count();
        let changes_secret = hunk.iter().any(|change| {
            old_secrets[change.old.clone()].contains(&true) || new_secrets[change.new.clone()].contains(&true)
        });
        let has_anchor = trailing > 0 || (reaches_end && (leading > 0 || !last.old.is_empty()));
        ensure!(!changes_secret && has_anchor, "it would print a line that may hold a secret");

        let old_range = first.old.start - leading..last.old.end + trailing;
        let new_range = first.new.start - leading..last.new.end + trailing;
        writeln!(patch, "@@ -{} +{} @@", position(&old_range), position(&new_range))?;
        let mut at = old_range.start;
        for change in hunk {
            write_lines(&mut patch, b' ', &old[at..change.old.start]);
            write_lines(&mut patch, b'-', &old[change.old.clone()]);
            write_lines(&mut patch, b'+', &new[change.new.clone()]);
            at = change.old.end;
        }
        write_lines(&mut patch, b' ', &old[at..old_range.end]);
        printed_to = old_range.end;
    }
    Ok(patch)
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn changes(old: &[&[u8]], new: &[&[u8]]) -> Vec<ChangedLines> {
    let operations = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let (mut old_at, mut new_at, mut changes) = (0, 0, Vec::new());
    for operation in operations {
        let change = ChangedLines {
            old: old_at..old_at + operation.old_range().len(),
            new: new_at..new_at + operation.new_range().len(),
        };
        (old_at, new_at) = (change.old.end, change.new.end);
        if operation.tag() != DiffTag::Equal {
            changes.push(change);
        }
    }
    changes
}

/// Returns, for each line, whether a part of one of `spans` is on the line.
fn lines_with(spans: &[Span], file: &File, count: usize) -> Vec<bool> {
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', file.text().as_bytes()).collect();
    let line = |offset: usize| breaks.partition_point(|&at| at < offset);
    let mut is_secret = vec![false; count];
    for span in spans {
        is_secret[line(span.start)..=line(span.end - 1)].fill(true);
    }
    is_secret
}

fn position(lines: &Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn write_lines(patch: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        patch.push(sign);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// Returns a file name as git writes it: a tab follows a name with a space, and a name with special characters is
/// quoted.
fn header_name(side: &str, name: &str) -> String {
    let path = format!("{side}/{name}");
    if !name.contains(|c: char| c.is_ascii_control() || c == '"' || c == '\\') {
        return if name.contains(' ') { path + "\t" } else { path };
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u8),
        _ => c.to_string(),
    };
    format!("\"{}\"", path.chars().map(escape).collect::<String>())
}
