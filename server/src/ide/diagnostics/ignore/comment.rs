//! Reads `iac-ls: ignore[rule]` and `iac-ls: ignore-file[rule]` comments.

use crate::analysis::{Document, Finding, Fix, IGNORE_PREFIX, View};
use crate::model::Edit;
use crate::rules::unused_ignore;
use crate::text::{Span, TextEdit, line_end, line_ending, line_start, markdown, starts_line};
use crate::tools::TOOLBOX;

/// Holds one ignore comment. Its spans are offsets in the comment's own document.
pub struct Ignore {
    /// The span runs from the comment's marker to the comment's end, or to the next marker inside the comment.
    span: Span,
    /// Another tool's part of the comment, such as `# type: ignore`, starts at this offset.
    next_part: Option<usize>,
    /// In a Markdown quote or list, the next line's content starts at this offset and can take the comment's place.
    next_content: Option<usize>,
    pub rules: Vec<(String, Span)>,
    /// The silenced line starts at this offset in the top-level document. An `ignore-file` comment has no line.
    pub line: Option<usize>,
    pub view: usize,
}

impl Ignore {
    pub fn read(view: &View, index: usize, comment: Span) -> Option<Self> {
        let source = &*view.document.source;
        let (before, after) = source[comment].split_once(IGNORE_PREFIX)?;
        let marker = match before.trim_end() {
            "<!--" | "{/*" => "",
            other => other.trim_end_matches(['#', '/', '*']),
        };
        // `iac-ls:` must directly follow a comment's marker.
        if marker.len() == before.trim_end().len() {
            return None;
        }
        let after = after.trim_start().strip_prefix("ignore")?;
        let (is_file, after) = after.strip_prefix("-file").map_or((false, after), |after| (true, after));
        if after.starts_with(|c: char| c.is_alphanumeric() || c == '-') {
            return None;
        }
        let mut rules = Vec::new();
        if let Some(after) = after.trim_start().strip_prefix('[') {
            let mut start = comment.end - after.len();
            for name in after.split_once(']').map_or("", |(list, _)| list).split(',') {
                let span = Span::of(name).shifted(start).trimmed(source);
                rules.extend((!span.is_empty()).then(|| (source[span].to_owned(), span)));
                start += name.len() + 1;
            }
        }
        let line =
            (!is_file).then(|| view.span_in_file(Span::at(silenced_line(view.document, comment))).start);
        let own = Span::new(comment.start + marker.len(), comment.end);
        let next_part = next_marker(&source[own]).map(|at| own.start + at);
        let span = Span::new(own.start, next_part.unwrap_or(own.end)).trimmed(source);
        Some(Self {
            span,
            next_part,
            next_content: next_content(view.document, span),
            rules,
            line,
            view: index,
        })
    }

    fn removal(&self, source: &str) -> TextEdit {
        let Span { start, end, .. } = self.span;
        if let Some(next) = self.next_part.or(self.next_content) {
            return TextEdit::delete(Span::new(start, next));
        }
        if starts_line(source, start) && source[end..line_end(source, end)].trim().is_empty() {
            let next_line = (line_end(source, end) + line_ending(source, end).len()).min(source.len());
            return TextEdit::delete(Span::new(line_start(source, start), next_line));
        }
        let blanks = if starts_line(source, start) {
            start
        } else {
            source[..start].trim_end_matches([' ', '\t']).len()
        };
        TextEdit::delete(Span::new(blanks, end))
    }

    /// Removes one rule, and the comma beside that rule.
    fn removal_of_rule(&self, index: usize) -> TextEdit {
        let span = self.rules[index].1;
        TextEdit::delete(match self.rules.get(index + 1) {
            Some((_, next)) => Span::new(span.start, next.start),
            None => Span::new(self.rules[index - 1].1.end, span.end),
        })
    }

    pub fn findings(&self, source: &str, is_unused: impl Fn(&str) -> bool) -> Vec<Finding> {
        let explain = |id: &str| match TOOLBOX.rule(id) {
            Some(_) => format!("`{id}` reports nothing here, so there is nothing to ignore."),
            None => format!("This comment silences nothing: {}", TOOLBOX.no_such_rule(id)),
        };
        let finding = |span, message, title: &str, edit| {
            unused_ignore::RULE.finding(span, message).fix(Fix::new(title, [Edit::Text(edit)]).safe())
        };
        let misspelt =
            self.rules.iter().filter(|(id, _)| TOOLBOX.rule(id).is_none()).filter_map(|(id, span)| {
                let meant = TOOLBOX.nearest_rule(id)?;
                Some(finding(
                    *span,
                    explain(id),
                    &format!("Change to `{meant}`"),
                    TextEdit::replace(*span, meant),
                ))
            });
        let misspelt: Vec<_> = misspelt.collect();
        if !misspelt.is_empty() {
            return misspelt;
        }
        let unused: Vec<_> = self.rules.iter().enumerate().filter(|(_, (id, _))| is_unused(id)).collect();
        if unused.len() < self.rules.len() {
            let each = unused.into_iter().map(|(index, (id, span))| {
                finding(*span, explain(id), "Remove this rule from the comment", self.removal_of_rule(index))
            });
            return each.collect();
        }
        let nameless =
            || "This comment names no rule, so it silences nothing. Write `iac-ls: ignore[rule]`.".to_owned();
        let message = self.rules.first().map_or_else(nameless, |(id, _)| explain(id));
        vec![finding(self.span, message, "Remove this comment", self.removal(source))]
    }
}

/// Returns the offset at which a line comment repeats its own marker. A `#` before a digit, as in `#12`, is part of a
/// reason.
fn next_marker(comment: &str) -> Option<usize> {
    let marker = ["#", "//"].into_iter().find(|marker| comment.starts_with(marker))?;
    comment.match_indices(marker).map(|(at, _)| at).find(|&at| {
        comment[..at].ends_with([' ', '\t'])
            && !comment[at + marker.len()..].starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Returns where the next line's content starts, if `comment` stands alone after a `>` or a list marker, and the next
/// line goes on with the same quote or list item.
fn next_content(document: &Document, comment: Span) -> Option<usize> {
    let (source, syntax) = (&*document.source, document.syntax());
    let end = line_end(source, comment.end);
    let (own, next) =
        (syntax.margin(comment.start), syntax.margin(source.len().min(end + line_ending(source, end).len())));
    let is_alone = own.end == comment.start && source[comment.end..end].trim().is_empty();
    let goes_on = next.start > end && source[next] == markdown::continued_margin(&source[own]);
    (is_alone && goes_on && !starts_line(source, comment.start)).then_some(next.end)
}

/// Returns an offset on the silenced line: the comment's own line, or the next line of code if the comment stands
/// alone.
fn silenced_line(document: &Document, comment: Span) -> usize {
    let source = &*document.source;
    if document.syntax().margin(comment.start).end != comment.start
        || !source[comment.end..line_end(source, comment.end)].trim().is_empty()
    {
        return comment.start;
    }
    let mut at = comment.end;
    loop {
        let content = source.len() - source[at..].trim_start().len();
        let content = content.max(document.syntax().margin(content).end);
        match document.comments.binary_search_by_key(&content, |comment| comment.start) {
            Ok(index) => at = document.comments[index].end,
            Err(_) if content == at => return at,
            Err(_) => at = content,
        }
    }
}
