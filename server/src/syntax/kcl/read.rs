//! Turns KCL's tokens into values. Whatever is computed is unknown, and the literals inside it are still collected.

use std::collections::HashMap;

use super::merge::Merger;
use super::names::{self, Occurrences};
use super::tokens::{self, Token, TokenKind, Tokens};
use super::write::{Anchor, Kcl};
use crate::limits;
use crate::model::{Entry, Map, Node, Number, Presence, Str, Value};
use crate::syntax::{Commented, ParseError, ParseErrorKind, values};
use crate::text::Span;

pub struct KclValues {
    pub syntax: Kcl,
    /// Every map that is written is listed, after the maps inside it.
    pub maps: Vec<Node>,
    /// This is the value of the top-level name `items`, as far as it is known.
    pub items: Option<Node>,
    pub errors: Vec<ParseError>,
}

/// Returns the `apiVersion` of the schemas in the package that is imported from this path.
pub type SchemaVersion = fn(&str) -> Option<String>;

const OPERATORS: &[&str] = &[
    "|", "+", "and", "or", "-", "*", "/", "%", "**", "//", "<<", ">>", "&", "^", "==", "!=", "<", ">", "<=",
    ">=", "in", "not", "is", "as",
];
/// Only this many of the first operators continue an expression at the start of a line.
const CONTINUING: usize = 4;
const KEYWORDS: [&str; 8] = ["if", "elif", "else", "for", "in", "and", "or", "is"];
const CLOSERS: [&str; 3] = ["}", "]", ")"];

pub fn read(source: &str, schema_version: SchemaVersion) -> KclValues {
    let Tokens { mut tokens, comments, mut errors } = tokens::split(source);
    if let Some(first) = tokens.get(limits::PROGRAM_TOKENS) {
        let reason = format!("it has more than {} words and signs", limits::PROGRAM_TOKENS);
        errors.push(ParseError { span: first.span, reason, kind: ParseErrorKind::Limit });
        tokens.truncate(limits::PROGRAM_TOKENS);
    }
    let mut reader = ValueReader {
        names: names::count(&tokens),
        syntax: Kcl::new(Commented { source: source.into(), comments: comments.into() }, &tokens),
        tokens,
        at: 0,
        depth: 0,
        expansion: 0,
        constants: HashMap::new(),
        imports: HashMap::new(),
        merger: Merger::default(),
        maps: Vec::new(),
        errors,
        schema_version,
    };
    while reader.at < reader.tokens.len() {
        reader.statement();
    }
    let items = reader.constant("items");
    reader.maps.retain(|map| !reader.merger.absorbed.contains(&map.span));
    KclValues { syntax: reader.syntax, maps: reader.maps, items, errors: reader.errors }
}

struct ValueReader<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// Constants have added this many values so far.
    expansion: usize,
    names: HashMap<&'a str, Occurrences>,
    constants: HashMap<&'a str, Node>,
    /// Each package's name leads to the path that it is imported from.
    imports: HashMap<&'a str, String>,
    merger: Merger,
    maps: Vec<Node>,
    syntax: Kcl,
    errors: Vec<ParseError>,
    schema_version: SchemaVersion,
}

impl<'a> ValueReader<'a> {
    fn text(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.text)
    }

    fn is_at_line_start(&self) -> bool {
        self.tokens.get(self.at).is_none_or(|token| token.starts_line)
    }

    fn is_word(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.kind == TokenKind::Word)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.text(0) == text;
        self.at += usize::from(is_next);
        is_next
    }

    /// Returns the span from the token at `first` to the last one that was taken.
    fn since(&self, first: usize) -> Span {
        let end =
            self.at.checked_sub(1).and_then(|last| self.tokens.get(last)).map_or(0, |last| last.span.end);
        Span::new(self.tokens.get(first).map_or(end, |first| first.span.start).min(end), end)
    }

    fn unknown_since(&self, first: usize) -> Node {
        Node::new(self.since(first), Value::Unknown)
    }

    fn statement(&mut self) {
        let (first, start) = (self.tokens[self.at], self.at);
        let is_named = first.starts_line && first.kind == TokenKind::Word;
        match self.text(1) {
            _ if is_named && first.text == "import" => self.import(),
            sign @ ("=" | "+=") if is_named => {
                self.at += 2;
                let value = self.expression();
                let is_certain = first.indent == self.tokens[0].indent;
                if sign == "+=" {
                    self.append(first.text, &value, is_certain);
                } else if is_certain && self.names.get(first.text).is_some_and(|name| name.bindings == 1) {
                    let is_shared = self.names[first.text].reads > 1;
                    let span = self.since(start);
                    self.syntax.shared.extend(is_shared.then_some(span));
                    self.constants.insert(first.text, value);
                }
            }
            _ => drop(self.expression()),
        }
        self.at += usize::from(self.at == start);
    }

    fn import(&mut self) {
        self.at += 1;
        let (mut path, mut name) = (String::new(), "");
        while !self.is_at_line_start() && self.text(0) != "as" {
            name = self.text(0);
            path.push_str(name);
            self.at += 1;
        }
        let name = if self.take("as") { self.text(0) } else { name };
        self.imports.insert(name, path);
    }

    fn append(&mut self, name: &str, added: &Node, is_certain: bool) {
        let Some(Node { value: Value::List(items), .. }) = self.constants.get_mut(name) else { return };
        self.expansion += items.len();
        if self.expansion <= limits::EXPANSION {
            let added =
                added.items().iter().map(|item| if is_certain { item.clone() } else { optional(item) });
            *items = items.iter().cloned().chain(added).collect();
        }
    }

    /// Returns the value of a constant. A list that is appended to may have items that are not read yet.
    fn constant(&mut self, name: &str) -> Option<Node> {
        let value = self.constants.get(name).filter(|_| self.expansion <= limits::EXPANSION)?;
        self.expansion += size(value);
        match &value.value {
            _ if self.names[name].appends == 0 => Some(value.clone()),
            Value::List(items) => {
                let rest = Node::new(value.span, Value::Unknown);
                Some(Node::new(value.span, Value::List(items.iter().cloned().chain([rest]).collect())))
            }
            _ => None,
        }
    }

    fn expression(&mut self) -> Node {
        let start = self.at;
        if self.depth >= limits::NESTING {
            let reason = format!("it is nested more than {} deep", limits::NESTING);
            let span = self.tokens.get(start).map(|token| token.span);
            self.errors.extend(span.map(|span| ParseError { span, reason, kind: ParseErrorKind::Limit }));
            self.at = self.tokens.len();
            return self.unknown_since(start);
        }
        self.depth += 1;
        let mut value = self.operations();
        if self.at > start && !self.is_at_line_start() && self.take("if") {
            self.operations();
            let other = self.take("else").then(|| self.expression());
            let arms = other
                .map(|other| Value::Either([value.alternatives(), other.alternatives()].concat().into()));
            value = Node::new(self.since(start), arms.unwrap_or(Value::Unknown));
        }
        self.depth -= 1;
        value
    }

    fn operations(&mut self) -> Node {
        let start = self.at;
        let mut left = self.operand();
        loop {
            let known = if self.is_at_line_start() { &OPERATORS[..CONTINUING] } else { OPERATORS };
            let operator = self.text(0);
            if self.at == start || !known.contains(&operator) {
                return left;
            }
            self.at += 1;
            let right = self.operand();
            self.expansion += left.items().len() + left.entries().len();
            let span = self.since(start);
            left = match (operator, &left.value, &right.value) {
                _ if self.expansion > limits::EXPANSION => self.unknown_since(start),
                ("|", Value::Map(_), _) | ("|", _, Value::Map(_)) => self.union(&left, &right, span),
                ("+", Value::List(_), _) | ("+", _, Value::List(_)) => {
                    let items = |side: &Node| match &side.value {
                        Value::List(items) => items.to_vec(),
                        _ => vec![Node::new(side.span, Value::Unknown)],
                    };
                    Node::new(span, Value::List([items(&left), items(&right)].concat().into()))
                }
                _ => self.unknown_since(start),
            };
        }
    }

    fn union(&mut self, left: &Node, right: &Node, span: Span) -> Node {
        let mut map = left.as_map().cloned().unwrap_or(Map { entries: Vec::new(), open: true });
        self.merger.absorbed.insert(left.span);
        self.merger.add_all(&mut map, right, Presence::Certain);
        if let Some(anchor) = self.syntax.anchors.get(&right.span).cloned() {
            self.syntax.anchors.insert(span, anchor);
        }
        self.maps.push(Node::map(span, map));
        self.maps[self.maps.len() - 1].clone()
    }

    fn operand(&mut self) -> Node {
        let start = self.at;
        while matches!(self.text(0), "not" | "-" | "+" | "~" | "*" | "**") {
            self.at += 1;
        }
        // A quantifier, as in `all k, v in list {…}`, goes on like the name of a schema.
        if matches!(self.text(0), "all" | "any" | "filter" | "map")
            && self.is_word(1)
            && matches!(self.text(2), "in" | ",")
        {
            self.at += if self.text(2) == "in" { 3 } else { 5 };
            self.at = self.at.min(self.tokens.len());
        }
        let first = self.at;
        let mut value = self.primary();
        while self.at > first && (!self.is_at_line_start() || self.text(0) == ".") {
            let is_named = self.tokens[first].kind == TokenKind::Word;
            value = match self.text(0) {
                "." | "?." if self.is_word(1) => {
                    self.at += 2;
                    value
                        .lookup(&[self.tokens[self.at - 1].text])
                        .node()
                        .cloned()
                        .unwrap_or(self.unknown_since(first))
                }
                "?" if self.text(1) == "[" => {
                    self.at += 1;
                    value
                }
                bracket @ ("(" | "[") => {
                    self.sequence(if bracket == "(" { ")" } else { "]" });
                    self.unknown_since(first)
                }
                "{" if is_named => self.instance(first),
                _ => break,
            };
        }
        if first == start { value } else { self.unknown_since(start) }
    }

    fn primary(&mut self) -> Node {
        let start = self.at;
        let Some(&token) = self.tokens.get(start).filter(|token| !KEYWORDS.contains(&token.text)) else {
            return self.unknown_since(start);
        };
        let value = match (token.kind, token.text) {
            (_, "{") => return self.config(),
            (_, "[") => {
                let items = self.sequence("]");
                return Node::new(self.since(start), Value::List(items.into()));
            }
            (_, "(") => {
                return <[Node; 1]>::try_from(self.sequence(")"))
                    .map_or(self.unknown_since(start), |[only]| only);
            }
            (_, "lambda") => return self.lambda(),
            (TokenKind::Sign, _) => return self.unknown_since(start),
            (TokenKind::Text, _) => tokens::decode(token).map_or(Value::Unknown, Value::Str),
            (TokenKind::Number, digits) if digits.parse::<i64>().is_ok() => {
                Value::Number(Number::decimal(digits))
            }
            (_, "True" | "False") => Value::Bool(token.text == "True"),
            (_, "None" | "Undefined") => Value::Null,
            (_, name) => {
                self.at += 1;
                return self.constant(name).unwrap_or(self.unknown_since(start));
            }
        };
        self.at += 1;
        Node::new(token.span, value)
    }

    fn lambda(&mut self) -> Node {
        let start = self.at;
        self.at += 1;
        // A brace after one of these signs starts a type or a default value, and not the body.
        while !self.text(0).is_empty()
            && (self.text(0) != "{" || matches!(self.tokens[self.at - 1].text, "->" | ":" | "=" | "|" | "["))
        {
            if self.text(0) == "{" { drop(self.sequence("}")) } else { self.at += 1 }
        }
        if self.text(0) == "{" {
            self.sequence("}");
        }
        self.unknown_since(start)
    }

    /// Reads `package.Schema {…}`, whose first token is at `first`. The schema may add defaults, and its kind.
    fn instance(&mut self, first: usize) -> Node {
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
        if let Some(anchor) = self.syntax.anchors.get(&written.span).cloned() {
            self.syntax.anchors.insert(span, anchor);
        }
        self.merger.absorbed.insert(written.span);
        self.maps.push(Node::map(span, map));
        self.maps[self.maps.len() - 1].clone()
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

    fn sequence(&mut self, closer: &str) -> Vec<Node> {
        let mut items = Vec::new();
        let is_comprehension = self.each_item(closer, |reader, is_guarded| {
            let item = reader.expression();
            items.push(if is_guarded { optional(&item) } else { item });
        });
        if is_comprehension { items.iter().map(optional).collect() } else { items }
    }

    fn config(&mut self) -> Node {
        let (start, errors) = (self.at, self.errors.len());
        let (mut map, mut last, mut is_empty) = (Map::default(), None, true);
        let is_comprehension = self.each_item("}", |reader, is_guarded| {
            let first = reader.at;
            reader.entry(&mut map, if is_guarded { Presence::Conditional } else { Presence::Certain });
            match is_guarded {
                true => reader.syntax.guarded.push(reader.since(first)),
                false => last = Some(reader.since(first)),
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
        self.maps.push(Node::map(span, map));
        self.maps[self.maps.len() - 1].clone()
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
            TokenKind::Word if !token.text.contains(crate::model::UNKNOWN_TEXT) => {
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

/// Returns an item that its list may lack, or have many times.
fn optional(item: &Node) -> Node {
    let arms = item.alternatives().iter().cloned().chain([Node::new(item.span.at_end(), Value::Unknown)]);
    Node::new(item.span, Value::Either(arms.collect()))
}

/// Counts the values in `node`, those of every alternative included.
fn size(node: &Node) -> usize {
    1 + match &node.value {
        Value::List(nodes) | Value::Either(nodes) => nodes.iter().map(size).sum::<usize>(),
        _ => node.entries().iter().map(|entry| size(&entry.value)).sum(),
    }
}
