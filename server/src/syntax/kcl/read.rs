//! Turns KCL's tokens into values. Whatever is computed is unknown, and the literals inside it are still collected.

use std::collections::HashMap;

use super::merge::Merger;
use super::names::{self, Occurrences};
use super::tokens::{self, Token, TokenKind, Tokens};
use super::write::Kcl;
use crate::limits;
use crate::model::{Map, Node, Number, Presence, Value};
use crate::syntax::{Commented, ParseError, ParseErrorKind};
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

pub(super) struct ValueReader<'a> {
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    depth: usize,
    /// Constants have added this many values so far.
    expansion: usize,
    names: HashMap<&'a str, Occurrences>,
    constants: HashMap<&'a str, Node>,
    /// Each package's name leads to the path that it is imported from.
    pub imports: HashMap<&'a str, String>,
    pub merger: Merger,
    maps: Vec<Node>,
    pub syntax: Kcl,
    pub errors: Vec<ParseError>,
    pub schema_version: SchemaVersion,
}

impl<'a> ValueReader<'a> {
    pub fn text(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.text)
    }

    pub fn is_at_line_start(&self) -> bool {
        self.tokens.get(self.at).is_none_or(|token| token.starts_line)
    }

    pub fn is_word(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.kind == TokenKind::Word)
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.text(0) == text;
        self.at += usize::from(is_next);
        is_next
    }

    /// Returns the span from the token at `first` to the last one that was taken.
    pub fn since(&self, first: usize) -> Span {
        let end =
            self.at.checked_sub(1).and_then(|last| self.tokens.get(last)).map_or(0, |last| last.span.end);
        Span::new(self.tokens.get(first).map_or(end, |first| first.span.start).min(end), end)
    }

    pub fn unknown_since(&self, first: usize) -> Node {
        Node::new(self.since(first), Value::Unknown)
    }

    pub fn recorded(&mut self, map: Node) -> Node {
        self.maps.push(map.clone());
        map
    }

    fn statement(&mut self) {
        let (first, start) = (self.tokens[self.at], self.at);
        let is_named = first.starts_line && first.kind == TokenKind::Word;
        // A type may stand between a name and its value.
        let mut on_line = self.tokens[start + 1..].iter().take_while(|token| !token.starts_line);
        let typed = (is_named && self.text(1) == ":" && first.text != "else")
            .then(|| on_line.position(|token| token.text == "="));
        let sign_at = 1 + typed.flatten().unwrap_or(0);
        match self.text(sign_at) {
            _ if is_named && first.text == "import" => self.import(),
            sign @ ("=" | "+=") if is_named => {
                self.at += sign_at + 1;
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

    pub fn expression(&mut self) -> Node {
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
        self.syntax.share_anchor(right.span, span);
        self.recorded(Node::map(span, map))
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
}

/// Returns an item that its list may lack, or have many times.
pub(super) fn optional(item: &Node) -> Node {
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
