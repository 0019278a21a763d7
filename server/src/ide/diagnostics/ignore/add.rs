//! Writes the ignore comments for a file's findings, without changing what the file means.
//!
//! A comment never goes inside a string, even a string that holds a script or a manifest, because that would change the
//! value.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::analysis::{Document, Language, Severity};
use crate::ide::file::FilePart;
use crate::ide::fixes::halving::passing_groups;
use crate::ide::{Diagnostic, File, SyntaxErrors};
use crate::model::{Edit, Outline};
use crate::rules::unused_ignore;
use crate::text::{TextEdit, apply_edits, indent_at, line_end, line_ending, line_start, markdown};

/// Describes one comment to write or extend.
struct PlannedComment<'a> {
    part: &'a FilePart,
    /// The edit's offsets are in the part's document.
    edit: TextEdit,
    is_new: bool,
    /// Lists the rule of each finding that the comment silences.
    silences: Vec<&'static str>,
}

impl Diagnostic {
    /// Tells whether this diagnostic should get an ignore comment. A stale comment is to be removed, and not ignored.
    pub fn needs_ignore(&self, least: Severity) -> bool {
        self.is_selected && self.severity >= least && self.finding.rule.id != unused_ignore::RULE.id
    }
}

impl File {
    /// Adds an ignore comment for each finding of at least this severity, where a comment can be written. Returns the
    /// new file, and the number of findings that are now ignored.
    pub fn with_ignores(&self, least: Severity) -> Option<(File, usize)> {
        let diagnostics = self.diagnostics(SyntaxErrors::Report);
        let mut by_line = BTreeMap::new();
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.needs_ignore(least)) {
            let Some(part) = self.part_at(diagnostic.span.start) else { continue };
            let syntax = self.document(part).syntax();
            let Some(line) = syntax.commentable_line(diagnostic.span.start - part.span.start) else {
                continue;
            };
            let (_, rules) = by_line.entry((part.span.start, line)).or_insert((part, Vec::new()));
            rules.push(diagnostic.finding.rule.id);
        }
        let planned: Vec<_> = by_line
            .into_iter()
            .filter_map(|((_, line), (part, rules))| self.plan(part, line, rules))
            .collect();
        let all: Vec<_> = planned.iter().collect();
        let count = |made: &[&PlannedComment]| made.iter().map(|comment| comment.silences.len()).sum();
        if let Some(after) = self.proven_with(&all, &diagnostics) {
            return Some((after, count(&all)));
        }
        let is_sound = |group: &[&PlannedComment]| {
            group.len() < all.len() && self.proven_with(group, &diagnostics).is_some()
        };
        let sound: Vec<_> = passing_groups(&all, is_sound).flatten().copied().collect();
        Some((self.proven_with(&sound, &diagnostics)?, count(&sound)))
    }

    /// Returns the edits that add an ignore comment for `diagnostic`. `all` lists the file's diagnostics, syntax errors
    /// included.
    pub(in crate::ide) fn ignore_edits(
        &self,
        diagnostic: &Diagnostic,
        all: &[Diagnostic],
    ) -> Option<Vec<TextEdit>> {
        let rule = Some(diagnostic.finding.rule.id).filter(|id| *id != unused_ignore::RULE.id)?;
        let part = self.part_at(diagnostic.span.start)?;
        let line = self.document(part).syntax().commentable_line(diagnostic.span.start - part.span.start)?;
        let comment = self.plan(part, line, vec![rule])?;
        self.proven_with(&[&comment], all)?;
        self.views(part)[0].spell(&[Edit::Text(comment.edit)])
    }

    fn plan<'a>(
        &self,
        part: &'a FilePart,
        line: usize,
        silences: Vec<&'static str>,
    ) -> Option<PlannedComment<'a>> {
        let document = self.document(part);
        let rules = Vec::from_iter(BTreeSet::from_iter(silences.iter().copied())).join(", ");
        let mut existing = self.checked(part).ignores.iter().filter(|ignore| {
            ignore.view == 0
                && ignore.line.is_some_and(|silenced| line_start(&document.source, silenced) == line)
        });
        if let Some((_, last)) = existing.find_map(|ignore| ignore.rules.last()) {
            let edit = TextEdit::insert(last.end, format!(", {rules}"));
            return Some(PlannedComment { part, edit, is_new: false, silences });
        }
        let comment = self.comment_line(document, line, &format!("iac-ls: ignore[{rules}]"))?;
        // A file's first comments may have to stay first, as `#!` does.
        let above = Some(above_comments(document, line)).filter(|above| part.span.start + above > 0);
        let newline = line_ending(self.text(), part.span.start + line);
        let margin = document.syntax().margin(line);
        let edit = if document.source[margin].trim().is_empty() {
            TextEdit::insert(above.unwrap_or(line), comment + newline)
        } else {
            // In Markdown the comment takes the line's `>` or list marker, so that the quote or the list stays whole.
            let next_margin = markdown::continued_margin(&document.source[margin]);
            TextEdit::insert(margin.end, [comment.trim_start(), newline, &next_margin].concat())
        };
        Some(PlannedComment { part, edit, is_new: true, silences })
    }

    fn comment_line(&self, document: &Document, line: usize, text: &str) -> Option<String> {
        let (context, indent) = (self.context(), indent_at(&document.source, line));
        let is_mdx = context.file.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mdx"));
        Some(match context.language {
            Language::Json | Language::TerraformJson => return None,
            // After a tab, Make would print the comment and hand it to the shell.
            Language::Makefile => format!("# {text}"),
            Language::Markdown if is_mdx => format!("{indent}{{/* {text} */}}"),
            Language::Markdown => format!("{indent}<!-- {text} -->"),
            _ => format!("{indent}{} {text}", document.syntax().comment_marker()?),
        })
    }

    /// Applies the comments, and returns the new file if that is harmless: each comment is read as a comment, no value
    /// changes, the ignored findings are gone, and no new finding appears.
    fn proven_with(&self, comments: &[&PlannedComment], before: &[Diagnostic]) -> Option<File> {
        let (mut edits, mut added) = (Vec::new(), HashMap::new());
        for in_part in comments.chunk_by(|a, b| a.part.span == b.part.span) {
            if !self.document(in_part[0].part).fits_in_memory_twice() {
                return None;
            }
            let own: Vec<_> = in_part.iter().map(|comment| Edit::Text(comment.edit.clone())).collect();
            edits.extend(self.views(in_part[0].part)[0].spell(&own)?);
            added.insert(in_part[0].part.span, in_part.iter().filter(|comment| comment.is_new).count());
        }
        if edits.is_empty() {
            return None;
        }
        let after = self.with_text(apply_edits(self.text(), &edits)?);
        let keeps_meaning = |(old, new): (&FilePart, &FilePart)| {
            added.get(&old.span).is_none_or(|added| {
                after.own_ignores(new) == self.own_ignores(old) + added
                    && means_the_same(self.document(old), after.document(new))
            })
        };
        if after.parts.len() != self.parts.len() || !self.parts.iter().zip(&after.parts).all(keeps_meaning) {
            return None;
        }
        let mut allowed = HashMap::<_, isize>::new();
        for diagnostic in before {
            *allowed.entry(diagnostic.finding.rule.id).or_default() += 1;
        }
        let left = after.diagnostics(SyntaxErrors::Report);
        let silenced = comments.iter().flat_map(|comment| comment.silences.iter().copied());
        for rule in left.iter().map(|diagnostic| diagnostic.finding.rule.id).chain(silenced) {
            *allowed.entry(rule).or_default() -= 1;
        }
        allowed.values().all(|count| *count >= 0).then_some(after)
    }

    /// Counts the ignore comments that the part has outside its strings.
    fn own_ignores(&self, part: &FilePart) -> usize {
        self.checked(part).ignores.iter().filter(|ignore| ignore.view == 0).count()
    }
}

/// Returns the start of the comment lines right above `line`. Another tool's comment may have to stay next to its line,
/// so a new comment goes above them.
fn above_comments(document: &Document, mut line: usize) -> usize {
    let source = &*document.source;
    let earlier = &document.comments[..document.comments.partition_point(|comment| comment.start < line)];
    for comment in earlier.iter().rev() {
        let (start, end) = (line_start(source, comment.start), line_end(source, comment.end));
        let is_alone =
            source[start..comment.start].trim().is_empty() && source[comment.end..end].trim().is_empty();
        if !is_alone || end + line_ending(source, end).len() != line {
            break;
        }
        line = start;
    }
    line
}

fn means_the_same(before: &Document, after: &Document) -> bool {
    let values = |document: &Document| Outline::after(&document.items, &[], HashSet::new());
    let strings = |document: &Document| -> Vec<_> {
        document.embedded.iter().map(|inner| inner.document.source.clone()).collect()
    };
    after.errors.len() <= before.errors.len()
        && values(before) == values(after)
        && strings(before) == strings(after)
}
