//! Expressions to values. Whatever is not a constant is unknown.

use std::collections::HashMap;
use std::rc::Rc;

use super::strings::Quoting;
use super::{Bindings, Exposure, Expr, ExprKind, MapItem, Placed, Program, Put};
use crate::limits;
use crate::model::{Computed, Entry, Map, Node, Number, Str, Value};
use crate::syntax::values::{self, Concatenation};
use crate::text::{Decoded, Span};

pub struct ProgramEvaluator<'a> {
    program: &'a Program,
    source: &'a Rc<str>,
    pub names: &'a Bindings<'a>,
    /// Each constant's value and size. `None` while it is being worked out, which ends a cycle.
    constants: HashMap<usize, Option<(Node, usize)>>,
    /// Strings of many lines with computed parts, in which each part is written as a template action.
    pub templates: HashMap<Span, Str>,
    pub shared: Vec<Span>,
    pub pinned: Vec<Span>,
    pub limit: Option<String>,
    built: usize,
    expanded: usize,
    depth: usize,
}

impl<'a> ProgramEvaluator<'a> {
    pub fn new(program: &'a Program, names: &'a Bindings<'a>) -> Self {
        let (constants, templates, shared, pinned) = Default::default();
        Self {
            program,
            source: &program.text.source,
            names,
            constants,
            templates,
            shared,
            pinned,
            limit: None,
            built: 0,
            expanded: 0,
            depth: 0,
        }
    }

    pub fn value(&mut self, at: Placed<'a>) -> Node {
        if self.depth == limits::NESTING {
            self.limit = Some(format!("its values nest more than {} levels deep", limits::NESTING));
        }
        self.built += 1;
        self.depth += 1;
        let known = if self.limit.is_none() { self.known(at) } else { None };
        self.depth -= 1;
        known.unwrap_or_else(|| {
            Node::new(at.span(), Value::Computed(Rc::new(Computed::written_at(self.source, at.span()))))
        })
    }

    fn values(&mut self, at: Placed<'a>, exprs: &'a [Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.value(at.with(expr))).collect()
    }

    fn known(&mut self, at: Placed<'a>) -> Option<Node> {
        let span = at.span();
        let value = match &at.expr.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number => Value::Number(Number::decimal(&number(&self.source[span])?)),
            ExprKind::Word(word) => Value::Str(Str::standing_at(word, span)),
            ExprKind::Text(quoting, holes) => Value::Str(self.text(at, *quoting, holes)?),
            ExprKind::Concat(parts) => {
                let mut joined = Concatenation::starting_at(span.start);
                for part in self.values(at, parts) {
                    joined.push(part.as_str()?);
                }
                Value::Str(self.finish(joined, span)?)
            }
            ExprKind::Json(list) => Value::Str(values::json_array(&self.value(at.with(list)), span)?),
            ExprKind::Stringified(_) if self.names.declares("str") || self.names.declares("String") => {
                return None;
            }
            ExprKind::Stringified(inner) => match self.value(at.with(inner)).value {
                Value::Number(number) if number.parse::<i64>().is_ok() => {
                    Value::Str(Str::standing_at(&number, span))
                }
                Value::Bool(flag) if self.program.grammar.stringified("", true).is_some() => {
                    Value::Str(Str::standing_at(&flag.to_string(), span))
                }
                _ => return None,
            },
            ExprKind::List(items) => Value::List(self.values(at, items).into()),
            ExprKind::Either(arms) => {
                Value::Either(self.values(at, arms).iter().flat_map(Node::alternatives).cloned().collect())
            }
            ExprKind::Map(map) => Value::Map(Rc::new(self.map(at, &map.items))),
            ExprKind::Name => return self.constant(self.names.binding_at(at)?, span),
            ExprKind::Member(object, name) => {
                return self.member(at.with(object), &self.source[name.shifted(at.base)], span);
            }
            ExprKind::Index(object, key) => {
                let key = self.value(at.with(key));
                return self.member(at.with(object), key.text()?, span);
            }
            _ => return None,
        };
        Some(Node::new(span, value))
    }

    fn text(&mut self, at: Placed<'a>, quoting: Quoting, holes: &'a [(Span, Expr)]) -> Option<Str> {
        let (source, span) = (&**self.source, at.span());
        let (contents, margin) = quoting.contents(source, span);
        let mut joined = Concatenation { decoded: Decoded::starting_at(contents.start) };
        let mut start = contents.start;
        let mut is_complete = true;
        for (hole, expr) in holes {
            let hole = hole.shifted(at.base);
            quoting.decode(source, Span::new(start, hole.start), margin, &mut joined.decoded)?;
            match self.value(at.with(expr)).value {
                Value::Str(part) => joined.push(&part),
                _ => {
                    is_complete = false;
                    joined.decoded.push("{{ . }}", hole);
                }
            }
            start = hole.end;
        }
        quoting.decode(source, Span::new(start, contents.end), margin, &mut joined.decoded)?;
        let text =
            if holes.is_empty() { Str::decoded(joined.decoded, span) } else { self.finish(joined, span)? };
        if !is_complete && text.contains('\n') {
            self.templates.insert(span, text.clone());
        }
        is_complete.then_some(text)
    }

    fn finish(&mut self, joined: Concatenation, span: Span) -> Option<Str> {
        let text = Str::decoded(joined.decoded, span);
        self.expand(text.len() / 16).map(|()| text)
    }

    fn expand(&mut self, size: usize) -> Option<()> {
        self.expanded += size.min(limits::EXPANSION + 1);
        if self.expanded > limits::EXPANSION {
            self.limit = Some(format!("its constants expand to more than {} values", limits::EXPANSION));
        }
        self.limit.is_none().then_some(())
    }

    pub fn map(&mut self, at: Placed<'a>, items: &'a [MapItem]) -> Map {
        let mut map = Map::default();
        for item in items {
            match item {
                MapItem::Entry { span, key, value } => {
                    let put = Put {
                        span: span.shifted(at.base),
                        key: at.with(key),
                        value: at.with(value),
                        is_certain: true,
                    };
                    self.put(&mut map, put);
                }
                MapItem::Spread(other) => values::spread(&mut map, &self.value(at.with(other))),
                MapItem::Positional(_) => {}
            }
        }
        map
    }

    pub fn put(&mut self, map: &mut Map, put: Put<'a>) {
        match self.value(put.key).value {
            Value::Str(key) => values::add(
                map,
                Entry { key, value: self.value(put.value), span: put.span, certain: put.is_certain },
            ),
            _ => values::open(map),
        }
    }

    fn member(&mut self, object: Placed<'a>, name: &str, span: Span) -> Option<Node> {
        let class = self.names.binding_of(object);
        let (node, has_other_uses) = match class.and_then(|class| self.names.member(class, name)) {
            Some(constant) => {
                // Uses through the class are not counted, so there may be others.
                self.shared.extend(self.names.bindings[constant].value.map(Placed::span));
                (self.constant(constant, span)?, self.source.matches(name).nth(2).is_some())
            }
            None => {
                let has_other_uses =
                    self.root_binding(object).is_none_or(|root| self.names.bindings[root].uses.len() > 1);
                (self.value(object).lookup(&[name]).node()?.clone(), has_other_uses)
            }
        };
        if needs_its_type(&node) {
            return Some(Node::new(span, node.value));
        }
        if has_other_uses {
            self.pinned.extend(node.alternatives().iter().map(|node| node.span));
        }
        Some(node)
    }

    /// Code that looks inside a map depends on its keys and values.
    pub fn pin_entries(&mut self, entries: &[Entry]) {
        self.pinned.extend(entries.iter().flat_map(|entry| [entry.key.span, entry.value.span]));
    }

    /// The name that `a.b[c]` starts from.
    fn root_binding(&self, at: Placed<'a>) -> Option<usize> {
        match &at.expr.kind {
            ExprKind::Member(object, _) | ExprKind::Index(object, _) => self.root_binding(at.with(object)),
            _ => self.names.binding_at(at),
        }
    }

    fn constant(&mut self, index: usize, used_at: Span) -> Option<Node> {
        let binding = &self.names.bindings[index];
        if let std::collections::hash_map::Entry::Vacant(slot) = self.constants.entry(index) {
            slot.insert(None);
            let before = self.built + self.expanded;
            let node = self.definition(index)?;
            let size = self.built + self.expanded - before + node.text().map_or(0, |text| text.len() / 16);
            self.constants.insert(index, Some((node, size)));
        }
        let (node, size) = self.constants[&index].clone()?;
        self.expand(size)?;
        // Another use, or its declaration, may need it to keep its type, so it is reported and fixed here.
        let must_stay = |value: Placed| {
            binding.uses.len() > 1
                || self.program.has_written_type(value.span())
                || self.program.exposure_of(binding.name, value.span()) == Exposure::Exported
        };
        let is_shown_here = needs_its_type(&node) && binding.value.is_some_and(must_stay);
        Some(if is_shown_here { Node::new(used_at, node.value) } else { node })
    }

    fn definition(&mut self, index: usize) -> Option<Node> {
        let binding = &self.names.bindings[index];
        if binding.changes_after_use {
            return None;
        }
        let mut node = self.value(binding.value?);
        // An empty or zero constant often means "off", and is tested before it is used.
        if matches!(node.text(), Some("" | "0")) && self.source.matches(binding.name).nth(2).is_some() {
            return None;
        }
        if binding.uses.len() > 1 && node.as_computed().is_none() {
            self.shared.push(node.span);
            if binding.uses.iter().any(|key| key.is_none() || *key != binding.uses[0]) {
                self.pinned.extend(node.alternatives().iter().map(|node| node.span));
            }
            if binding.is_inspected {
                self.pin_entries(node.entries());
            }
        }
        if !binding.puts.is_empty() {
            let mut map = node.as_map()?.clone();
            for put in &binding.puts {
                self.put(&mut map, *put);
            }
            node = Node::map(node.span, map);
        }
        Some(if binding.is_tainted { values::loosened(&node) } else { node })
    }

    /// The full path of an imported name, through any constants that stand for it.
    pub fn import_path(&self, at: Placed<'a>, steps_left: usize) -> Option<ImportPath> {
        match &at.expr.kind {
            ExprKind::Module(path) => Some(ImportPath { parts: path.clone(), is_declared: true }),
            ExprKind::Name => match self.names.binding_at(at) {
                Some(index) => {
                    self.import_path(self.names.bindings[index].value?, steps_left.checked_sub(1)?)
                }
                None => {
                    Some(ImportPath { parts: vec![self.source[at.span()].to_owned()], is_declared: false })
                }
            },
            ExprKind::Member(object, name) => {
                self.import_path(at.with(object), steps_left).map(|mut path| {
                    path.parts.push(self.source[name.shifted(at.base)].to_owned());
                    path
                })
            }
            _ => None,
        }
    }
}

/// A fix would make it a string.
fn needs_its_type(node: &Node) -> bool {
    matches!(node.value, Value::Bool(_) | Value::Number(_) | Value::List(_))
}

pub struct ImportPath {
    pub parts: Vec<String>,
    /// Otherwise it is fully qualified, or comes from a module that was imported whole.
    pub is_declared: bool,
}

/// In decimal. A wrapper, as in Go's `Int(5)`, is part of the literal.
fn number(written: &str) -> Option<String> {
    let digits = written.rsplit('(').next()?.trim_end_matches(')').trim().replace('_', "");
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    if is_octal {
        return None;
    }
    Some(digits.parse::<f64>().ok()?.to_string())
}
