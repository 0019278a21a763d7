//! Reads what stands between KCL's brackets: lists, arguments, maps and the instances of schemas.

use super::read::{ValueReader, optional};
use super::tokens::{self, Token, TokenKind};
use super::write::Anchor;
use crate::limits;
use crate::model::{Entry, Map, Node, Presence, Str, UNKNOWN_TEXT, Value};
use crate::syntax::{ParseError, ParseErrorKind, values};
use crate::text::Span;

const CLOSERS: [&str; 3] = ["}", "]", ")"];

impl ValueReader<'_> {
    /// Reads `package.Schema {…}`, whose first token is at `first`. The schema may add defaults, and its kind.
    pub fn instance(&mut self, first: usize) -> Node {
        let named = match self.tokens[first..self.at] {
            [package, _, schema] => {
                self.imports.get(package.text).and_then(|path| (self.schema_version)(path)).zip(Some(schema))
            }
            _ => None,
        };
        let written = self.config();
        let mut map = self.merger.over_unseen(&written).as_map().cloned().unwrap_or_default();
        if let Some((api_version, schema)) = named {
            let implied =
                [("apiVersion", &*api_version, schema.span.at_start()), ("kind", schema.text, schema.span)];
            for (key, text, span) in implied.into_iter().filter(|(key, ..)| written.all_at(&[key]).is_empty())
            {
                map.entries.insert(
                    0,
                    Entry::implied(key, Node::new(span, Value::Str(Str::standing_at(text, span)))),
                );
            }
        }
        let span = self.since(first);
        self.syntax.share_anchor(written.span, span);
        self.merger.absorbed.insert(written.span);
        self.recorded(Node::map(span, map))
    }

    /// Calls `item` for each item up to the `closer`, with whether an `if` guards that item. Returns whether the
    /// brackets hold a comprehension.
    fn each_item(&mut self, closer: &str, mut item: impl FnMut(&mut Self, bool)) -> bool {
        let opener = self.tokens[self.at].span;
        self.at += 1;
        // The lines that are indented deeper than an `if` belong to it.
        let (mut guard, mut is_comprehension) = (None, false);
        while let Some(&token) = self.tokens.get(self.at).filter(|token| !CLOSERS.contains(&token.text)) {
            let start = self.at;
            guard = guard.filter(|&indent| !token.starts_line || token.indent > indent);
            match token.text {
                "," => {}
                "for" => is_comprehension = true,
                "if" | "elif" | "else" => {
                    self.at += 1;
                    self.expression();
                    self.take(":");
                    guard = guard.or(Some(token.indent));
                }
                _ if is_comprehension => drop(self.expression()),
                _ => item(self, guard.is_some()),
            }
            self.at += usize::from(self.at == start);
        }
        if !self.take(closer) {
            let (reason, kind) = ("a bracket is not closed".to_owned(), ParseErrorKind::MaybeValid);
            self.errors.push(ParseError { span: opener, reason, kind });
        }
        is_comprehension
    }

    pub fn sequence(&mut self, closer: &str) -> Vec<Node> {
        let mut items = Vec::new();
        let is_comprehension = self.each_item(closer, |reader, is_guarded| {
            let item = reader.expression();
            items.push(if is_guarded { optional(&item) } else { item });
        });
        if is_comprehension { items.iter().map(optional).collect() } else { items }
    }

    pub fn config(&mut self) -> Node {
        let (start, errors) = (self.at, self.errors.len());
        let (mut map, mut last, mut is_empty) = (Map::default(), None, true);
        let is_comprehension = self.each_item("}", |reader, is_guarded| {
            let first = reader.at;
            reader.entry(&mut map, if is_guarded { Presence::Conditional } else { Presence::Certain });
            if is_guarded {
                reader.syntax.guarded.push(reader.since(first))
            } else {
                last = Some(reader.since(first))
            }
            is_empty = false;
        });
        let span = self.since(start);
        if is_comprehension {
            return Node::new(span, Value::Unknown);
        }
        map.open |= self.errors.len() > errors;
        if last.is_some() || is_empty {
            self.syntax.anchors.insert(span, Anchor { after: last, opener: span.start, keys: Vec::new() });
        }
        self.recorded(Node::map(span, map))
    }

    fn entry(&mut self, map: &mut Map, presence: Presence) {
        let start = self.at;
        if self.take("**") {
            let other = self.expression();
            return self.merger.add_all(map, &other, presence);
        }
        let keys = self.keys();
        if keys.is_none() {
            self.expression();
        }
        let sign = self.text(0);
        let has_sign = matches!(sign, "=" | ":" | "+=");
        self.at += usize::from(has_sign);
        let has_value = has_sign && !self.is_at_line_start();
        let written = if has_value { self.expression() } else { self.unknown_since(self.at) };
        let Some(keys) = keys else { return values::open(map) };
        let mut value = if sign == "+=" { Node::new(written.span, Value::Unknown) } else { written };
        let span = self.since(start);
        for (index, key) in keys.iter().enumerate().rev() {
            if sign == ":" || index + 1 < keys.len() {
                self.merger.merging.insert(key.span);
            }
            let entry = Entry { key: key.clone(), value, span, presence: Presence::Certain };
            if index == 0 {
                return self.merger.add(map, Entry { presence, ..entry });
            }
            value = Node::map(Span::new(key.span.start, span.end), Map { entries: vec![entry], open: false });
            if presence == Presence::Certain {
                let keys = keys[..index].iter().map(|key| key.to_string()).collect();
                self.syntax
                    .anchors
                    .insert(value.span, Anchor { after: Some(span), opener: span.start, keys });
            }
        }
    }

    /// Takes a key in quotes, or the names of a dotted key, if a sign that starts a value follows.
    fn keys(&mut self) -> Option<Vec<Str>> {
        let first = *self.tokens.get(self.at)?;
        let is_step = |ahead: &usize| self.text(*ahead) == "." && self.is_word(ahead + 1);
        let length =
            (1..limits::NESTING).step_by(2).find(|ahead| first.kind != TokenKind::Word || !is_step(ahead))?;
        if !matches!(self.text(length), "=" | ":" | "+=") {
            return None;
        }
        let key = |token: &Token| match token.kind {
            TokenKind::Text => tokens::decode(*token),
            TokenKind::Word if !token.text.contains(UNKNOWN_TEXT) => {
                // A dollar sign lets a keyword be a name.
                let name = token.text.trim_start_matches('$');
                Some(Str::verbatim(name, token.span.end - name.len(), token.span))
            }
            _ => None,
        };
        let keys =
            self.tokens[self.at..self.at + length].iter().step_by(2).map(key).collect::<Option<_>>()?;
        self.at += length;
        Some(keys)
    }
}
