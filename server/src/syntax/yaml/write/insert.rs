//! Adding an entry to a map, or an item to a list.

use super::{Yaml, is_json};
use crate::model::{Literal, Lookup, Node, Value};
use crate::syntax::layout::{self, Layout};
use crate::syntax::yaml::scan::Line;
use crate::text::{Span, TextEdit, json_strings, line_end, line_ending, line_start, starts_line, touching};

impl Yaml {
    /// Adds an entry on the line below `sibling`, which is the value of another entry in the same block.
    pub fn insert_below(&self, sibling: Span, keys: &[String], value: &Literal) -> Option<TextEdit> {
        if self.in_flow(sibling) || self.is_shared(sibling) {
            return None;
        }
        let layout = self.block_layout(sibling.end);
        let entry = self.block_entry(keys, value, &layout);
        Some(TextEdit::insert(line_end(self.source(), sibling.end), [layout.newline(), &entry].concat()))
    }

    /// Adds `value` to `parent` under the path `keys`.
    pub(super) fn insert(&self, parent: &Node, keys: &[String], value: &Literal) -> Option<Vec<TextEdit>> {
        let is_null = matches!(parent.value, Value::Null);
        if self.is_shared(parent.span) || (parent.span.is_empty() && !is_null) {
            return None;
        }
        let written = &self.source()[parent.span];
        if written.starts_with('{')
            && (written != "{}" || is_json(self.source()) || self.is_inside_flow(parent.span))
        {
            return Some(self.insert_in_flow(parent, keys, value));
        }
        if self.is_inside_flow(parent.span) {
            let entry = self.flow_entry(keys, value, &Layout::Inline);
            let space = if written.is_empty() { " " } else { "" };
            return is_null.then(|| vec![TextEdit::replace(parent.span, format!("{space}{{{entry}}}"))]);
        }
        if is_null || written.starts_with(['*', '{']) {
            self.start_block(parent, keys, value)
        } else {
            let entry = self.block_entry(keys, value, &self.block_layout(parent.span.start));
            self.insert_in_block(parent, &keys[0], entry).map(|edit| vec![edit])
        }
    }

    /// Adds `item`, a map of strings and maps, to the list under `key`. Only block style is written.
    pub(super) fn append(&self, parent: &Node, key: &str, item: &serde_json::Value) -> Option<TextEdit> {
        if self.is_shared(parent.span) || parent.span.is_empty() || self.in_flow(parent.span) {
            return None;
        }
        let lines = |layout: &Layout| {
            format!(
                "{0}- {1}",
                layout.newline(),
                self.block_lines(item).join(&format!("{}  ", layout.newline()))
            )
        };
        if matches!(parent.lookup(&[key]), Lookup::Absent) {
            let entry = format!("{key}:{}", lines(&self.block_layout(parent.span.start).deeper()));
            return self.insert_in_block(parent, key, entry);
        }
        let last = parent.lookup(&[key]).node()?.items().last().filter(|last| !self.in_flow(last.span))?.span;
        let dash = self.source()[..last.start].trim_end().strip_suffix('-')?.len();
        let end = line_end(self.source(), last.trimmed(self.source()).end);
        Some(TextEdit::insert(end, lines(&Layout::like_line(self.source(), dash))))
    }

    fn block_lines(&self, map: &serde_json::Value) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in map.as_object().into_iter().flatten() {
            lines.push(match value.as_str() {
                Some(text) if self.can_be_plain(text, Span::default()) => format!("{key}: {text}"),
                Some(text) => format!("{key}: {}", self.quoted(text)),
                None => format!("{key}:"),
            });
            lines.extend(self.block_lines(value).into_iter().map(|line| format!("  {line}")));
        }
        lines
    }

    fn is_inside_flow(&self, span: Span) -> bool {
        self.forms.flows.iter().any(|flow| flow.start < span.start && span.end < flow.end)
    }

    fn insert_in_flow(&self, parent: &Node, keys: &[String], value: &Literal) -> Vec<TextEdit> {
        let after_kind =
            self.own_entries(parent).find(|entry| keys[0] == "metadata" && *entry.key == *"kind");
        let last = after_kind.or_else(|| self.own_entries(parent).next_back()).map(|entry| entry.span);
        layout::append_item(&self.text, parent.span, last, |layout| self.flow_entry(keys, value, layout))
    }

    fn flow_entry(&self, keys: &[String], value: &Literal, layout: &Layout) -> String {
        let key = if is_json(self.source()) { json_strings::quote(&keys[0]) } else { keys[0].clone() };
        match &keys[1..] {
            [] => format!("{key}: {}", self.literal(value)),
            inner => format!(
                "{key}: {}",
                layout.enclose("{", &self.flow_entry(inner, value, &layout.deeper()), "", "}")
            ),
        }
    }

    fn block_entry(&self, keys: &[String], value: &Literal, layout: &Layout) -> String {
        match &keys[1..] {
            [] => format!("{}: {}", keys[0], self.literal(value)),
            inner => format!(
                "{}:{}{}",
                keys[0],
                layout.deeper().newline(),
                self.block_entry(inner, value, &layout.deeper())
            ),
        }
    }

    /// Returns the layout for new lines that start in the column of the key on the line at `offset`, even after a `- `.
    fn block_layout(&self, offset: usize) -> Layout {
        let line = Span::new(line_start(self.source(), offset), line_end(self.source(), offset));
        let column = Line::new(self.source().as_bytes(), line).column();
        match Layout::like_line(self.source(), offset) {
            Layout::Lines { step, .. } => Layout::Lines {
                newline: format!("{}{:column$}", line_ending(self.source(), offset), ""),
                step,
            },
            inline => inline,
        }
    }

    /// Turns a null, `{}` or an alias after a key into a block map.
    fn start_block(&self, parent: &Node, keys: &[String], value: &Literal) -> Option<Vec<TextEdit>> {
        let before = self.source()[..parent.span.start].trim_end_matches(' ');
        if !before.ends_with(':') {
            return None;
        }
        let layout = self.block_layout(parent.span.start).deeper();
        let written = &self.source()[parent.span];
        let merge = if written.starts_with('*') {
            format!("{}<<: {written}", layout.newline())
        } else {
            String::new()
        };
        let lines = format!("{merge}{}{}", layout.newline(), self.block_entry(keys, value, &layout));
        let (old, end) = (Span::new(before.len(), parent.span.end), line_end(self.source(), parent.span.end));
        Some(vec![TextEdit::replace(
            Span::new(old.start, end),
            [&self.source()[old.end..end], &lines].concat(),
        )])
    }

    fn insert_in_block(&self, parent: &Node, key: &str, mut entry: String) -> Option<TextEdit> {
        let layout = self.block_layout(parent.span.start);
        if self.own_entries(parent).all(|other| self.source()[other.key.span].starts_with('"')) {
            entry = entry.replacen(key, &json_strings::quote(key), 1);
        }
        let after_kind = self
            .own_entries(parent)
            .find(|entry| key == "metadata" && *entry.key == *"kind" && entry.is_certain());
        let end = after_kind.map_or(parent.span.end, |entry| entry.span.end);
        // What follows a block scalar or a template's last entry may still belong to it.
        let is_open_ended = touching(&self.forms.block_scalars, end).any(|scalar| scalar.end == end)
            || (after_kind.is_none() && self.is_template && self.action_follows(parent.span));
        if !is_open_ended {
            return Some(TextEdit::insert(line_end(self.source(), end), [layout.newline(), &entry].concat()));
        }
        let first = self
            .own_entries(parent)
            .find(|entry| entry.is_certain() && starts_line(self.source(), entry.span.start))?;
        Some(TextEdit::insert(first.span.start, [&entry, layout.newline()].concat()))
    }

    fn action_follows(&self, span: Span) -> bool {
        self.source()[line_end(self.source(), span.end)..].trim_start().starts_with("{{")
    }
}
