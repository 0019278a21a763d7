//! Building a tree of values from the parser's events.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::entries::{drop_overridden, merge};
use super::parser_text::ParserText;
use super::template::MaskedParts;
use super::{ScalarRules, scalar};
use crate::limits;
use crate::model::{Entry, Map, Node, Presence, Str, UNKNOWN_TEXT, Value};
use crate::text::{Span, line_end, line_start};

pub struct ValueTree {
    pub root: Node,
    pub comments: Vec<Span>,
    pub forms: WrittenForms,
    /// This is set if reading stopped early. The tree then holds what came before.
    pub stop: Option<EarlyEnd>,
}

/// Records how the values were written, which an edit has to know.
#[derive(Default)]
pub struct WrittenForms {
    /// The outermost flow collections.
    pub flows: Vec<Span>,
    /// The contents of every scalar, in order.
    pub scalars: Vec<Span>,
    /// The text of each string that a template or a variable fills in, with the actions marked unknown.
    pub templated: HashMap<Span, Str>,
    pub block_scalars: Vec<Span>,
    /// A template's actions, the broken lines, and all text after an early end.
    pub unparsed: Vec<Span>,
    /// Anchored collections that an alias repeats.
    pub shared: Vec<Span>,
    /// Scalars that an alias or a variable repeats under another key.
    pub reused_scalars: Vec<Span>,
}

pub struct EarlyEnd {
    pub offset: usize,
    pub reason: String,
    pub is_limit: bool,
}

struct Anchor {
    node: Node,
    key: Option<Str>,
    /// The number of nodes in `node`, and the number of levels below it.
    size: usize,
    height: usize,
}

struct TreeBuilder<'a> {
    source: &'a str,
    masked: &'a str,
    hidden: &'a MaskedParts,
    rules: ScalarRules,
    input: &'a ParserText<'a>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchor>,
    forms: WrittenForms,
    stop: Option<EarlyEnd>,
    /// The number of nodes built so far.
    built: usize,
    /// The number of nodes that aliases have added.
    expanded: usize,
    depth: usize,
    deepest: usize,
    in_flow: bool,
}

/// The parser is not shown the `cuts`, which are blank in `masked`.
pub fn build(
    source: &str,
    masked: &str,
    cuts: &[Span],
    hidden: &MaskedParts,
    rules: ScalarRules,
) -> ValueTree {
    let input = if cuts.is_empty() { ParserText::new(masked) } else { ParserText::without(masked, cuts) };
    let mut builder = TreeBuilder {
        source,
        masked,
        hidden,
        rules,
        input: &input,
        parser: Parser::new_from_str(&input.text),
        anchors: HashMap::new(),
        forms: WrittenForms::default(),
        stop: None,
        built: 0,
        expanded: 0,
        depth: 0,
        deepest: 0,
        in_flow: false,
    };
    let mut root = None;
    while let Some((event, span)) = builder.next() {
        match event {
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            _ if root.is_some() => {
                builder.halt(span.start, "this text follows the end of the document", false)
            }
            event => root = Some(builder.node(event, span, None)),
        }
    }
    let root = root.unwrap_or(Node::new(Span::default(), Value::Null));
    let holes = hidden.holes.iter().map(|hole| hole.span);
    let rest = builder.stop.as_ref().map(|stop| Span::new(line_start(source, stop.offset), source.len()));
    builder.forms.unparsed = hidden.actions.iter().copied().chain(holes).chain(rest).collect();
    ValueTree { root, comments: Vec::new(), forms: builder.forms, stop: builder.stop }
}

impl<'a> TreeBuilder<'a> {
    fn halt(&mut self, offset: usize, reason: impl Into<String>, is_limit: bool) {
        self.stop.get_or_insert(EarlyEnd {
            offset: offset.min(self.source.len()),
            reason: reason.into(),
            is_limit,
        });
    }

    fn next(&mut self) -> Option<(Event<'a>, Span)> {
        if self.stop.is_some() {
            return None;
        }
        let input = self.input;
        match self.parser.next_event()? {
            Ok((event, span)) => {
                let clamp = |offset: usize| self.source.floor_char_boundary(offset);
                let (start, end) =
                    (input.offset_in_source(span.start.index()), input.offset_in_source(span.end.index()));
                // What touches the cut may be only the start of a value.
                if self.built > limits::VALUES || input.cut_at.is_some_and(|cut| end >= cut) {
                    return self.too_many(start);
                }
                Some((event, Span::new(clamp(start), clamp(end))))
            }
            Err(error) => {
                let offset = input.offset_in_source(error.marker().index());
                if error.info().contains("recursion limit") {
                    return self.too_deep(offset);
                }
                if input.cut_at.is_some() {
                    return self.too_many(self.forms.scalars.last().map_or(0, |last| last.end));
                }
                // What follows a colon quotes the text, which may be a secret.
                self.halt(offset, error.info().split(": `").next().unwrap_or_default(), false);
                None
            }
        }
    }

    fn too_many<T>(&mut self, offset: usize) -> Option<T> {
        self.halt(offset, format!("it has more than {} values", limits::VALUES), true);
        None
    }

    fn too_deep<T>(&mut self, offset: usize) -> Option<T> {
        self.halt(offset, format!("it nests more than {} levels deep", limits::NESTING), true);
        None
    }

    fn node(&mut self, event: Event, span: Span, key: Option<&Str>) -> Node {
        let span = self.without_properties(span);
        let (size_before, deepest_before) = (self.built + self.expanded, self.deepest);
        self.built += 1;
        self.deepest = self.depth;
        let (node, anchor) = match event {
            Event::Scalar(value, style, anchor, tag) => {
                (self.scalar(&value, style, tag.as_ref().map(|tag| tag.suffix.as_str()), span, key), anchor)
            }
            Event::SequenceStart(anchor, _) => (self.collection(span, |this| this.list(span)), anchor),
            Event::MappingStart(anchor, _) => (self.collection(span, |this| this.map(span, key)), anchor),
            Event::Alias(anchor) => {
                (self.alias(anchor, span, key).unwrap_or(Node::new(span, Value::Unknown)), 0)
            }
            _ => (Node::new(span, Value::Unknown), 0),
        };
        if anchor != 0 {
            let (size, height) = (self.built + self.expanded - size_before, self.deepest - self.depth);
            self.anchors.insert(anchor, Anchor { node: node.clone(), key: key.cloned(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        node
    }

    /// Returns `span` without the anchor and the tag, which the parser includes.
    fn without_properties(&self, mut span: Span) -> Span {
        while self.masked[span].starts_with(['&', '!']) {
            let end =
                self.masked[span].find(char::is_whitespace).map_or(span.end, |length| span.start + length);
            span.start = self.next_content(end).min(span.end);
        }
        span
    }

    fn alias(&mut self, id: usize, span: Span, key: Option<&Str>) -> Option<Node> {
        let anchor = self.anchors.get(&id)?;
        let node = anchor.node.clone();
        let same_key = anchor.key.as_deref() == key.map(|key| &**key);
        self.expanded += anchor.size;
        self.deepest = self.depth + anchor.height;
        if self.deepest > limits::NESTING {
            return self.too_deep(span.start);
        }
        if self.expanded > limits::EXPANSION {
            self.halt(
                span.start,
                format!("its aliases expand to more than {} values", limits::EXPANSION),
                true,
            );
            return None;
        }
        let value = match node.value {
            Value::Map(_) | Value::List(_) => {
                self.forms.shared.push(node.span);
                node.value
            }
            // Under the same key a mistake is the anchor's, so it is reported and fixed there.
            _ if same_key => return Some(node),
            other => {
                self.forms.reused_scalars.push(node.span);
                if let Value::Str(text) = other { Value::Str(Str::standing_at(&text, span)) } else { other }
            }
        };
        Some(Node::new(span, value))
    }

    fn scalar(
        &mut self,
        value: &str,
        style: ScalarStyle,
        tag: Option<&str>,
        span: Span,
        key: Option<&Str>,
    ) -> Node {
        let is_plain = style == ScalarStyle::Plain;
        if is_plain && (value.is_empty() || !self.masked[span.start..].starts_with(&value[..1])) {
            return self.missing_value(span, key);
        }
        let text = self.text(value, style, span);
        let span = text.span;
        let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
        let is_hidden = self.hidden.touches_action(span) || (is_block && self.hole_follows(span, key));
        let typed = match tag {
            _ if is_hidden || self.rules.is_placeholder(&text) => {
                self.forms.templated.insert(span, self.with_actions_unknown(&text));
                Some(Value::Unknown)
            }
            _ if key.is_some_and(|key| key.contains('/')) && holds_entries(&self.source[span]) => {
                Some(Value::Unknown)
            }
            None if is_plain => self.rules.resolve(&text),
            None | Some("str") => None,
            Some("bool" | "int" | "float" | "null") => scalar::resolve(&text).or(Some(Value::Unknown)),
            Some(_) => Some(Value::Unknown),
        };
        Node::new(span, typed.unwrap_or(Value::Str(text)))
    }

    fn with_actions_unknown(&self, text: &Str) -> Str {
        let letters = text.char_indices().map(|(at, letter)| {
            let is_hidden = letter.is_ascii()
                && letter != '\n'
                && self.hidden.touches_action(text.offsets.to_source(Span::new(at, at + 1)));
            if is_hidden { UNKNOWN_TEXT } else { letter }
        });
        Str { text: letters.collect::<String>().into(), ..text.clone() }
    }

    fn text(&mut self, value: &str, style: ScalarStyle, span: Span) -> Str {
        let mut contents = span.start;
        let text = match style {
            ScalarStyle::Plain => scalar::aligned(self.source, value, span.start, span.start),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                scalar::quoted(self.source, self.masked.as_bytes(), span.start)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let header_end = line_end(self.source, span.start);
                contents = self.source[header_end..].find('\n').map_or(header_end, |at| header_end + at + 1);
                // Blanked actions are not in the value, so it cannot be lined up with the source.
                let source = if self.hidden.touches_action(span) { self.masked } else { self.source };
                let text = scalar::aligned(source, value, contents, span.start);
                self.forms.block_scalars.push(text.span);
                text
            }
        };
        self.forms.scalars.push(Span::new(contents, text.span.end));
        text
    }

    /// Returns the value of a key that has nothing after it. Its span is just after the colon.
    fn missing_value(&self, span: Span, key: Option<&Str>) -> Node {
        let Some(key) = key else { return Node::new(Span::at(span.start), Value::Null) };
        let rest = self.masked[key.span.end..].trim_start_matches(' ');
        let end = if rest.starts_with(':') { self.masked.len() - rest.len() + 1 } else { key.span.end };
        // A repair may have put the colon inside a character.
        let span = Span::at(self.source.ceil_char_boundary(end));
        Node::new(span, if self.hole_follows(span, Some(key)) { Value::Unknown } else { Value::Null })
    }

    fn column(&self, offset: usize) -> usize {
        offset - line_start(self.source, offset)
    }

    /// Returns the start of the first text after `offset` that is neither blank nor a comment.
    fn next_content(&self, offset: usize) -> usize {
        let mut rest = self.masked[offset..].trim_start();
        while rest.starts_with('#') {
            rest = rest[line_end(rest, 0)..].trim_start();
        }
        self.masked.len() - rest.len()
    }

    /// Returns whether masked text after `span` may continue the value of `key`.
    fn hole_follows(&self, span: Span, key: Option<&Str>) -> bool {
        let fits = |column| key.is_none_or(|key| column > self.column(key.span.start));
        !self.hidden.holes.is_empty()
            && self.hidden.has_hole(Span::new(span.start, self.next_content(span.end)), fits)
    }

    fn collection(&mut self, start: Span, read: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.depth == limits::NESTING {
            return self.too_deep(start.start).unwrap_or(Node::new(start, Value::Unknown));
        }
        let was_in_flow = self.in_flow;
        self.in_flow |= self.opens_flow(start);
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        if self.in_flow && !was_in_flow {
            self.forms.flows.push(node.span);
        }
        self.in_flow = was_in_flow;
        node
    }

    fn opens_flow(&self, start: Span) -> bool {
        self.masked[start].starts_with(['{', '['])
    }

    /// Returns the end of a collection: its closing bracket, or else its last item.
    fn end(&self, start: Span, closer: Option<Span>, last: usize) -> usize {
        match closer {
            Some(closer) if self.opens_flow(start) => self.source.ceil_char_boundary(closer.start + 1),
            _ => last.max(start.start),
        }
    }

    fn list(&mut self, mut start: Span) -> Node {
        // The span of a list that is not indented starts after its first dash.
        if start.is_empty() && !self.masked[start.start..].starts_with("- ") {
            let dash = self.masked[..start.start]
                .rfind('-')
                .filter(|&dash| dash >= line_start(self.masked, start.start));
            start.start = dash.unwrap_or(start.start);
        }
        let mut items = Vec::new();
        let mut last = start.end;
        let closer = loop {
            match self.next() {
                Some((Event::SequenceEnd, span)) => break Some(span),
                Some((event, span)) => {
                    let (item, end) = self.written_node(event, span, None);
                    items.push(item);
                    last = end;
                }
                None => break None,
            }
        };
        let span = Span::new(start.start, self.end(start, closer, last));
        let mut places =
            items.iter().map(|item| item.span.start).filter(|&at| at > span.start).chain([span.end]);
        if self.hole_follows(span, None)
            || places.any(|at| self.hidden.depth_at(at) != self.hidden.depth_at(span.start))
        {
            items.push(Node::new(Span::at(span.end), Value::Unknown));
        }
        Node::new(span, Value::List(items.into()))
    }

    /// Returns a node and the end of its text. For an alias, that is the end of the alias and not of its anchor.
    fn written_node(&mut self, event: Event, span: Span, key: Option<&Str>) -> (Node, usize) {
        let is_alias = matches!(event, Event::Alias(_));
        let node = self.node(event, span, key);
        let end = if is_alias { span.end } else { node.span.end };
        (node, end)
    }

    fn map(&mut self, start: Span, parent_key: Option<&Str>) -> Node {
        let mut map = Map::default();
        let mut merged = Vec::new();
        let mut last = start.end;
        let closer = loop {
            let (key_event, key_span) = match self.next() {
                Some((Event::MappingEnd, span)) => break Some(span),
                Some(event) => event,
                None => break None,
            };
            let (key, is_known) = self.key(key_event, key_span);
            let Some((event, span)) = self.next() else { break None };
            let (value, end) = self.written_node(event, span, Some(&key));
            last = end.max(key.span.end);
            match &*key {
                _ if !is_known => map.open = true,
                "<<" => merged.push(value),
                _ => map.entries.push(Entry {
                    span: Span::new(key_span.start, last),
                    key,
                    value,
                    presence: Presence::Certain,
                }),
            }
        };
        let span = Span::new(start.start, self.end(start, closer, last));
        map.open |= closer.is_none();
        if !self.hidden.actions.is_empty() || !self.hidden.holes.is_empty() {
            self.account_for_hidden(&mut map, span, parent_key);
        }
        drop_overridden(&mut map, !self.hidden.actions.is_empty());
        for value in &merged {
            merge(&mut map, value);
        }
        map.entries.shrink_to_fit();
        Node::map(span, map)
    }

    /// Returns a key, and whether its text is known.
    fn key(&mut self, event: Event, span: Span) -> (Str, bool) {
        if let Event::Scalar(value, style, 0, None) = &event
            && !value.is_empty()
            && !span.is_empty()
        {
            let text = self.text(value, *style, span);
            let is_known =
                !self.hidden.touches_action(text.span) && !self.hidden.has_hole(text.span, |_| true);
            return (text, is_known);
        }
        let node = self.node(event, span, None);
        let text = node
            .as_str()
            .map(|text| if text.span.overlaps(span) { text.clone() } else { Str::standing_at(text, span) });
        let is_known = text.is_some();
        (text.unwrap_or_else(|| Str::standing_at("", span)), is_known)
    }

    /// Marks `map` open if masked text may add to it, and each entry under a template's condition as conditional.
    fn account_for_hidden(&self, map: &mut Map, span: Span, parent_key: Option<&Str>) {
        let reach = Span::new(parent_key.map_or(0, |key| key.span.end), self.next_content(span.end));
        map.open |= self.hidden.has_hole(reach, |column| self.in_flow || column == self.column(span.start));
        let depths = map.entries.iter().map(|entry| self.hidden.depth_at(entry.span.start));
        let base = parent_key.map(|key| self.hidden.depth_at(key.span.start)).or_else(|| depths.min());
        for entry in &mut map.entries {
            let is_certain = Some(self.hidden.depth_at(entry.span.start)) == base;
            entry.presence = if is_certain { Presence::Certain } else { Presence::Conditional };
        }
    }
}

/// Returns whether a misplaced quote or indent has drawn the next entries, which may be secrets, into an annotation.
fn holds_entries(scalar: &str) -> bool {
    scalar.lines().skip(1).any(|line| {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        first_word
            .strip_suffix(':')
            .is_some_and(|key| key.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)))
    })
}
