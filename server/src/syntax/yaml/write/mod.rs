//! Spelling edits in YAML and JSON, in the style of the text around them.

use std::cell::OnceCell;

use super::tree::WrittenForms;
use super::{ScalarRules, cursor, repair, scalar};
use crate::model::{Edit, Entry, Literal, Node, Str, UNKNOWN_TEXT, Value};
use crate::syntax::layout;
use crate::syntax::{Commented, CursorFill, Keywords, ParseError, ParseErrorKind, Syntax};
use crate::text::{Span, TextEdit, indent_at, json_strings, line_ending, line_start, touching};

mod insert;

/// One parsed document, as far as edits need it.
pub struct Yaml {
    text: Commented,
    is_template: bool,
    forms: WrittenForms,
    prefers_single_quotes: OnceCell<bool>,
}

impl Syntax for Yaml {
    fn text(&self) -> &Commented {
        &self.text
    }

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>> {
        match edit {
            Edit::Set { node, value } => self.set(node, value).map(|edit| vec![edit]),
            Edit::Rename { entry, key } => self.rename(entry, key).map(|edit| vec![edit]),
            Edit::Remove { parent, entry } => self.remove(parent, entry),
            Edit::Insert { parent, keys, value } => self.insert(parent, keys, value),
            Edit::Append { parent, key, item } => self.append(parent, key, item).map(|edit| vec![edit]),
            Edit::Replace { .. } => None,
            Edit::Conceal(_) => Some(Vec::new()),
            Edit::Alias { .. } => None,
            Edit::Compute { .. } => None,
            Edit::Text(edit) => Some(vec![edit.clone()]),
        }
    }

    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let span = text.offsets.to_source(change.span);
        let whole = change.applied_to(text);
        // A string that is joined from others is not written in one place.
        if !text.span.covers(span) || self.is_block_map(text.span) {
            return None;
        }
        let written = match self.source()[text.span].bytes().next()? {
            b'"' => Some(json_strings::escape(&change.text)),
            b'\'' => (!change.text.contains(char::is_control)).then(|| change.text.replace('\'', "''")),
            b'>' if change.text.contains('\n') => return None,
            b'|' | b'>' => {
                let first_line = text.offsets.to_source(Span::of(text).trimmed(text)).start;
                let indent = indent_at(self.source(), first_line);
                let kept = indent_at(text, Span::of(text).trimmed(text).start).len();
                let newline =
                    [line_ending(self.source(), span.start), &indent[..indent.len().saturating_sub(kept)]];
                Some(change.text.replace('\n', &newline.concat()))
            }
            b'*' => None,
            _ => self.can_be_plain(&whole, text.span).then(|| change.text.clone()),
        };
        if written.is_none() && whole.contains(UNKNOWN_TEXT) {
            return None;
        }
        Some(written.map_or_else(
            || TextEdit::replace(text.span, self.quoted(&whole)),
            |new| TextEdit::replace(span, new),
        ))
    }

    fn literals(&self) -> Vec<Span> {
        let source = self.source();
        let is_key = |scalar: &Span| {
            let is_in_name = |c: char| c.is_alphanumeric() || "_-./\"'".contains(c);
            source[*scalar].chars().all(is_in_name) && source[scalar.end..].starts_with(':')
        };
        // An action without quotes only names values.
        let is_plain_action =
            |span: &Span| source[*span].starts_with("{{") && !source[*span].contains(['"', '\'', '`', '*']);
        let unparsed = self.forms.unparsed.iter().copied().filter(|span| !is_plain_action(span));
        self.forms.scalars.iter().copied().filter(|scalar| !is_key(scalar)).chain(unparsed).collect()
    }

    fn comment_marker(&self) -> Option<&'static str> {
        (!is_json(self.source())).then_some("#")
    }

    fn comment_anchor(&self, offset: usize) -> usize {
        self.scalars_touching(offset).next().map_or(offset, |scalar| scalar.start)
    }

    fn commentable_line(&self, offset: usize) -> Option<usize> {
        let source = self.source();
        let mut line = line_start(source, self.comment_anchor(offset));
        loop {
            let (above, rest) = (source[..line].trim_end(), source[line..].trim_start());
            // A template's `{{-` and `-}}` remove a line break, which would join a comment to other text.
            let is_joined = self.is_template && (above.ends_with("-}}") || rest.starts_with("{{-"));
            line = match self.scalars_touching(line).find(|scalar| scalar.start < line && line < scalar.end) {
                Some(scalar) => line_start(source, scalar.start),
                None if !is_joined && !rest.starts_with('#') => return Some(line),
                None if above.is_empty() => return None,
                None => line_start(source, above.len()),
            };
        }
    }

    fn fills(&self, cursor: usize, _: &dyn Keywords) -> Vec<CursorFill> {
        cursor::fills(self.source(), cursor, is_json(self.source()))
    }
}

fn is_json(source: &str) -> bool {
    let inside = source.trim_start().strip_prefix(['{', '[']);
    inside.is_some_and(|inside| {
        inside.trim_start_matches(|c: char| c == '{' || c.is_whitespace()).starts_with('"')
    })
}

impl Yaml {
    /// Parses one document, and returns it with its values and its errors.
    pub fn parse(source: &str, is_template: bool, rules: ScalarRules) -> (Self, Node, Vec<ParseError>) {
        let (tree, mut errors) = repair::parse(source, is_template, rules);
        for error in &mut errors {
            if is_template && error.kind != ParseErrorKind::Limit {
                error.kind = ParseErrorKind::MaybeValid;
            }
        }
        let text = Commented { source: source.into(), comments: tree.comments.into() };
        (
            Self { text, is_template, forms: tree.forms, prefers_single_quotes: OnceCell::new() },
            tree.root,
            errors,
        )
    }

    /// Returns the scalars at `offset`. A block scalar comes first, with a span that includes its header.
    fn scalars_touching(&self, offset: usize) -> impl Iterator<Item = Span> {
        touching(&self.forms.block_scalars, offset).chain(touching(&self.forms.scalars, offset))
    }

    /// Returns a string's text, even where a template or a variable fills in a part of it.
    pub fn written_text<'a>(&'a self, node: &'a Node) -> Option<&'a Str> {
        node.as_str().or_else(|| self.forms.templated.get(&node.span))
    }

    /// Marks values that are repeated by other means than an alias. No edit adds to or removes from a `shared`
    /// collection, or changes a `pinned` scalar.
    pub fn mark_reused(&mut self, shared: Vec<Span>, pinned: Vec<Span>) {
        self.forms.shared.extend(shared);
        self.forms.reused_scalars.extend(pinned);
    }

    fn source(&self) -> &str {
        &self.text.source
    }

    /// Returns whether `span` is written as a block map. Such a map may be a function call whose value is a string.
    fn is_block_map(&self, span: Span) -> bool {
        let scalars = &self.forms.scalars;
        let first = scalars.get(scalars.partition_point(|scalar| scalar.end <= span.start));
        self.source()[span].starts_with(char::is_alphabetic) && first.is_some_and(|key| key.end < span.end)
    }

    fn in_flow(&self, span: Span) -> bool {
        self.forms.flows.iter().any(|flow| flow.covers(span))
    }

    /// Returns whether a change at `span` would also change another place, through an alias.
    fn is_shared(&self, span: Span) -> bool {
        self.forms.shared.iter().any(|shared| shared.covers(span))
    }

    fn quoted(&self, text: &str) -> String {
        let count_quotes = || self.source().matches(": '").count() > self.source().matches(": \"").count();
        let prefers_single =
            text.contains(['"', '\\']) || *self.prefers_single_quotes.get_or_init(count_quotes);
        if prefers_single && !text.contains(|c: char| c.is_control() || c == '\'') && !is_json(self.source())
        {
            format!("'{text}'")
        } else {
            json_strings::quote(text)
        }
    }

    fn literal(&self, value: &Literal) -> String {
        match value {
            Literal::Str(text) => self.quoted(text),
            Literal::Number(number) => number.to_string(),
            Literal::Bool(flag) => flag.to_string(),
        }
    }

    fn can_be_plain(&self, text: &str, span: Span) -> bool {
        // A command's flag starts with dashes.
        text.strip_prefix("--").unwrap_or(text).starts_with(char::is_alphanumeric)
            && !text.ends_with([' ', ':'])
            && !text.contains(char::is_control)
            && ![": ", " #", "{{"].iter().any(|special| text.contains(special))
            && !(self.in_flow(span)
                && (is_json(self.source()) || text.contains([',', '[', ']', '{', '}', '?'])))
            && scalar::resolve(text).is_none()
    }

    fn set(&self, node: &Node, value: &Literal) -> Option<TextEdit> {
        if self.forms.reused_scalars.contains(&node.span) {
            return None;
        }
        let written = &self.source()[node.span];
        if let (Some(old), Literal::Str(new)) = (node.as_str(), value) {
            let loses_line_break =
                written.starts_with(['|', '>']) && old.ends_with('\n') && !new.ends_with('\n');
            if !loses_line_break {
                return self.splice(old, &TextEdit::between(old, new));
            }
            if old.trim_end_matches('\n') == new {
                let chomping = Span::new(1, 1 + usize::from(written[1..].starts_with('+')));
                return Some(TextEdit::replace(chomping.shifted(node.span.start), "-"));
            }
        }
        // A block list starts on the next line, and a tag would still apply to the new value.
        let before = self.source()[..node.span.start].trim_end();
        let is_block_list = matches!(node.value, Value::List(_)) && !written.starts_with(['[', '*']);
        let tag = before.rsplit(' ').next().filter(|word| word.starts_with("!!")).map_or(0, str::len);
        let (start, space) = match tag {
            _ if is_block_list => (self.source()[..node.span.start].trim_end().len(), " "),
            0 => (node.span.start, if written.is_empty() { " " } else { "" }),
            _ => (before.len() - tag, ""),
        };
        let span = Span::new(start, node.span.end);
        let comments = self.text.comments.iter().filter(|comment| comment.overlaps(span));
        let kept: String = comments.map(|comment| format!(" {}", &self.source()[*comment])).collect();
        let follows_comment =
            self.text.comments.iter().any(|comment| comment.start < start && start <= comment.end);
        (!follows_comment).then(|| TextEdit::replace(span, format!("{space}{}{kept}", self.literal(value))))
    }

    fn rename(&self, entry: &Entry, key: &str) -> Option<TextEdit> {
        // The value may change along with the key, and an alias would follow it.
        if self.source()[Span::new(entry.key.span.end, entry.value.span.start.min(entry.span.end))]
            .contains('&')
        {
            return None;
        }
        if self.source()[entry.key.span].contains("~1") {
            Some(TextEdit::replace(entry.key.span, key.replace('/', "~1")))
        } else {
            self.splice(&entry.key, &TextEdit::replace(Span::of(&entry.key), key))
        }
    }

    /// Returns the entries that are written in `parent` itself, and not merged into it.
    fn own_entries<'n>(&self, parent: &'n Node) -> impl DoubleEndedIterator<Item = &'n Entry> + use<'n> {
        parent.entries().iter().filter(|entry| parent.span.covers(entry.span))
    }

    fn remove(&self, parent: &Node, entry: &Entry) -> Option<Vec<TextEdit>> {
        let holds_anchor = self.forms.shared.iter().any(|shared| entry.span.covers(*shared));
        if entry.span.is_empty() || self.is_shared(entry.span) || holds_anchor {
            return None;
        }
        if self.in_flow(entry.span) {
            let previous = self.own_entries(parent).rfind(|other| other.span.end <= entry.span.start);
            return layout::remove_item(&self.text, entry.span, previous.map(|other| other.span));
        }
        if parent.span == entry.span && parent.as_map().is_some_and(|map| !map.open) {
            return Some(vec![TextEdit::replace(entry.span, "{}")]);
        }
        layout::remove_lines(&self.text, entry.span).map(|edit| vec![edit])
    }
}
