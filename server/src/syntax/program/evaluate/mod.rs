//! Evaluates expressions. Whatever is not a constant is unknown.

mod calls;
mod constants;
mod formulas;
mod instances;
mod lists;
mod replaced;
mod text;

use std::collections::{BTreeSet, HashMap};
use std::mem::take;
use std::rc::Rc;

use super::resolve::{ExprInFile, Unit};
use super::{Bindings, Expr, ExprKind, FixLimits, MapItem, Modules, PlacedExpr, Program, Put};
use crate::limits;
use crate::model::{
    Computed, Entry, Formula, Map, Node, Number, Presence, Provenance, Str, Value, ValueDefinition, ValueId,
    ValueReference,
};
use crate::syntax::{Commented, values};
use crate::text::{Span, SpanFile};

/// A value is followed through at most this many helpers and files.
const MOST_HOPS: usize = 32;

pub struct ProgramEvaluator<'a> {
    program: &'a Program,
    modules: &'a Modules,
    pub own: Unit<'a>,
    pub names: &'a Bindings<'a>,
    /// A constant has `None` here while it is being evaluated, which ends a cycle.
    constants: HashMap<BindingVersion, Option<ConstantValue>>,
    frames: Vec<Frame<'a>>,
    /// This holds the frame of each call of a factory or a constructor, by the call's id.
    entered: HashMap<ValueId, usize>,
    /// The text of each string with computed parts, in which each such part is written as a template action.
    pub templates: HashMap<Span, Str>,
    shared: Vec<Span>,
    pub pinned: Vec<Span>,
    definitions: BTreeSet<ValueDefinition>,
    references: Vec<ValueReference>,
    limit: Option<String>,
    /// Counts the expressions that were evaluated outside helpers and other files.
    built: usize,
    /// Counts the values that the uses of constants have added to the program.
    expanded: usize,
    /// Counts the values that helpers and other files have given. Past the limit they are unknown, and no error is
    /// reported.
    followed: usize,
    depth: usize,
    /// Counts the helpers and files that are being followed right now.
    hops: usize,
}

/// One call of a function.
struct Frame<'a> {
    /// The start of the function.
    function: Span,
    caller: Option<usize>,
    /// The value of each parameter, if it is known.
    arguments: Vec<Option<Node>>,
    /// The outermost call of a helper that led here.
    first_call: Option<ExprInFile<'a>>,
    /// This identifies the call. A callback has no call of its own.
    call: Option<ValueId>,
    /// A callback is applied to this value, which its parameter stands for.
    receiver: Option<Formula>,
}

/// Identifies a binding's value at one point in the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BindingVersion {
    file: SpanFile,
    binding: usize,
    frame: Option<usize>,
    /// Counts the updates that come before the read. This and `block` are zero for a binding that has no update.
    updates: usize,
    block: usize,
}

#[derive(Clone)]
struct ConstantValue {
    node: Node,
    /// Counts the values that each use adds: first those of the file itself, then those of helpers and other files.
    sizes: (usize, usize),
}

impl<'a> ProgramEvaluator<'a> {
    pub fn new(program: &'a Program, names: &'a Bindings<'a>, modules: &'a Modules) -> Self {
        let Commented { source, comments } = &program.text;
        let own = Unit { path: modules.own.path(), source, names, comments, file: SpanFile::Own };
        Self {
            program,
            modules,
            own,
            names,
            constants: HashMap::new(),
            frames: Vec::new(),
            entered: HashMap::new(),
            templates: HashMap::new(),
            shared: Vec::new(),
            pinned: Vec::new(),
            definitions: BTreeSet::new(),
            references: Vec::new(),
            limit: None,
            built: 0,
            expanded: 0,
            followed: 0,
            depth: 0,
            hops: 0,
        }
    }

    /// Returns what fixes must leave alone, where the values came from, and the limit that was reached, if any. Later
    /// evaluation adds to none of them.
    pub fn finish(&mut self) -> (FixLimits, Provenance, Option<String>) {
        let fix_limits = FixLimits {
            shared: self.shared.drain(..).collect(),
            pinned: self.pinned.drain(..).collect(),
            constants: self.names.constants(),
        };
        (
            fix_limits,
            Provenance::new(take(&mut self.definitions), take(&mut self.references)),
            self.limit.clone(),
        )
    }

    pub fn value(&mut self, placed: PlacedExpr<'a>) -> Node {
        self.evaluate(self.own.at(placed))
    }

    pub fn put(&mut self, map: &mut Map, put: Put<'a>) {
        self.put_at(self.own.at(put.value), map, put);
    }

    /// Forbids fixes of these entries, because code that looks inside their map depends on the keys and values.
    pub fn pin_entries(&mut self, entries: &[Entry]) {
        self.pinned.extend(entries.iter().flat_map(|entry| [entry.key.span, entry.value.span]));
    }

    fn evaluate(&mut self, at: ExprInFile<'a>) -> Node {
        if self.depth >= limits::NESTING && self.hops == 0 {
            self.limit = Some(format!("its values nest more than {} levels deep", limits::NESTING));
        }
        *(if self.hops == 0 { &mut self.built } else { &mut self.followed }) += 1;
        let may_go_on = self.depth < limits::NESTING && self.expand(0).is_some();
        self.depth += 1;
        let known = if may_go_on { self.known(at) } else { None };
        self.depth -= 1;
        let Some(node) = known else { return self.unknown(at, None, Formula::default()) };
        let is_reference = matches!(
            at.kind(),
            ExprKind::Name | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Call(..)
        );
        let stands_here =
            node.span == at.span() && node.as_computed().is_some_and(|one| one.ending.is_none());
        if is_reference && !stands_here && self.hops == 0 && !self.definitions.is_empty() {
            self.references.push(ValueReference { span: at.span(), value: node.clone() });
        }
        node
    }

    /// Makes an unknown value. Inside a helper the value stands at the call, since the arguments may be a part of it.
    fn unknown(&mut self, at: ExprInFile<'a>, ending: Option<Str>, formula: Formula) -> Node {
        let at = at.frame.and_then(|frame| self.frames[frame].first_call).unwrap_or(at);
        let computed = if at.unit.is_own() {
            Computed::written_at(&self.program.text.source, at.span())
        } else {
            let text = at.text(at.placed.expr.span);
            Computed::written_at(&text.into(), Span::of(text))
        };
        Node::new(at.span(), Value::Computed(Rc::new(Computed { ending, formula, ..computed })))
    }

    /// Counts `size` more values towards the limit. Returns `None` once the limit is passed.
    fn expand(&mut self, size: usize) -> Option<()> {
        let size = size.min(limits::EXPANSION + 1);
        if self.hops > 0 {
            self.followed += size;
            return (self.followed <= limits::EXPANSION && self.limit.is_none()).then_some(());
        }
        self.expanded += size;
        if self.expanded > limits::EXPANSION {
            self.limit = Some(format!("its constants expand to more than {} values", limits::EXPANSION));
        }
        self.limit.is_none().then_some(())
    }

    /// Evaluates a helper, a field or a constant of another file, and records it as the definition of the result.
    fn follow(
        &mut self,
        definition: ValueDefinition,
        evaluate: impl FnOnce(&mut Self) -> Option<Node>,
    ) -> Option<Node> {
        if self.hops == MOST_HOPS {
            return None;
        }
        self.hops += 1;
        let node = evaluate(self);
        self.hops -= 1;
        let is_opaque = node.as_ref()?.as_computed().is_some_and(|computed| computed.ending.is_none());
        if !is_opaque {
            self.definitions.insert(definition);
        }
        node
    }

    fn values(&mut self, at: ExprInFile<'a>, exprs: &'a [Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.evaluate(at.with(expr))).collect()
    }

    fn known(&mut self, at: ExprInFile<'a>) -> Option<Node> {
        let span = at.span();
        let value = match at.kind() {
            ExprKind::Null => Value::Null,
            ExprKind::This => {
                let unknown = self.unknown(at, None, Formula::default());
                let receiver = Computed { is_never_null: true, ..unknown.as_computed()?.clone() };
                return Some(Node::new(unknown.span, Value::Computed(Rc::new(receiver))));
            }
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number => Value::Number(Number::decimal(&number(at.text(at.placed.expr.span))?)),
            ExprKind::Word(word) => Value::Str(Str::standing_at(word, span)),
            ExprKind::Text(quoting, holes) => return self.text(at, *quoting, holes),
            ExprKind::Concat(parts) => return self.concatenation(at, parts),
            ExprKind::Format(placeholders, template, values) => {
                return self.format(at, *placeholders, template, values);
            }
            ExprKind::Json(list) => Value::Str(values::json_array(&self.evaluate(at.with(list)), span)?),
            ExprKind::Stringified(inner) => Value::Str(self.stringified(at, inner)?),
            ExprKind::Wrapped(inner) => match self.evaluate(at.with(inner)).value {
                scalar @ (Value::Bool(_) | Value::Number(_)) => scalar,
                _ => return None,
            },
            ExprKind::List(items) => Value::List(self.list(at, items).into()),
            ExprKind::Splat(list) => return Some(self.evaluate(at.with(list))),
            ExprKind::Either(..) if self.depends_on_arguments(at) => return None,
            ExprKind::Either(_, arms) => either(&self.values(at, arms)),
            ExprKind::Fallback(first, second) => return self.fallback(at, first, second),
            ExprKind::Map(map) => Value::Map(Rc::new(self.map(at, &map.items))),
            ExprKind::Name | ExprKind::Module(_) => return self.named(at)?,
            ExprKind::Member(object, name) => {
                return self.named(at).unwrap_or_else(|| self.entry(at, object, at.text(*name)));
            }
            ExprKind::Index(object, key) => {
                let key = self.evaluate(at.with(key));
                return match key.text() {
                    Some(name) => self.entry(at, object, name),
                    None => {
                        let formula = Formula::default().using(&self.evaluate(at.with(object)).formula());
                        Some(self.unknown(at, None, formula))
                    }
                };
            }
            ExprKind::Call(callee, arguments)
                if arguments.is_empty() && matches!(callee.kind, ExprKind::Function(_)) =>
            {
                return Some(self.result_of_callback(at, Formula::default(), callee));
            }
            ExprKind::Call(callee, arguments) => {
                return self
                    .call(at, callee, arguments)
                    .or_else(|| Some(self.unknown_result(at, callee, arguments)));
            }
            ExprKind::Applied(receiver, callback) => {
                let given = self.evaluate(at.with(receiver)).formula();
                return Some(self.result_of_callback(at, given, callback));
            }
            _ => return None,
        };
        Some(Node::new(span, value))
    }

    /// An unknown list among the items stands as one unknown item.
    fn list(&mut self, at: ExprInFile<'a>, items: &'a [Expr]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for item in items {
            let node = self.evaluate(at.with(item));
            match (&item.kind, &node.value) {
                (ExprKind::Splat(_), Value::List(inner)) => nodes.extend(inner.iter().cloned()),
                (ExprKind::Splat(_), _) => nodes.push(self.unknown(at.with(item), None, Formula::default())),
                _ => nodes.push(node),
            }
        }
        nodes
    }

    /// Evaluates `first ?? second` and its like. What counts as unset differs between languages, so the result is
    /// unknown if `first` is empty or false.
    fn fallback(&mut self, at: ExprInFile<'a>, first: &'a Expr, second: &'a Expr) -> Option<Node> {
        let first = self.evaluate(at.with(first));
        match &first.value {
            Value::Null => Some(self.evaluate(at.with(second))),
            Value::Computed(_) if !self.depends_on_arguments(at) => {
                let second = self.evaluate(at.with(second));
                second.as_computed().is_none().then(|| Node::new(at.span(), either(&[first, second])))
            }
            _ if first.text().is_some_and(|text| !text.is_empty()) || !first.entries().is_empty() => {
                Some(first)
            }
            _ => None,
        }
    }

    fn map(&mut self, at: ExprInFile<'a>, items: &'a [MapItem]) -> Map {
        let mut map = Map::default();
        for item in items {
            match item {
                MapItem::Entry { span, key, value } => {
                    let (key, value) = (Some(at.placed.with(key)), at.placed.with(value));
                    self.put_at(
                        at,
                        &mut map,
                        Put {
                            span: span.shifted(at.placed.base),
                            key,
                            value,
                            is_certain: true,
                            is_default: false,
                        },
                    );
                }
                MapItem::Spread(other) => values::spread(&mut map, &self.evaluate(at.with(other))),
                MapItem::Positional(_) => {}
            }
        }
        map
    }

    /// Applies `put` to `map`. `near` is any expression in the same file and call as `put`.
    fn put_at(&mut self, near: ExprInFile<'a>, map: &mut Map, put: Put<'a>) {
        if !put.is_certain && self.depends_on_arguments(near) {
            return values::open(map);
        }
        let key = put.key.map(|placed| self.evaluate(ExprInFile { placed, ..near }).value);
        let mut value = || self.evaluate(ExprInFile { placed: put.value, ..near });
        let span = put.span.in_file(near.unit.file);
        let presence = if put.is_certain { Presence::Certain } else { Presence::Conditional };
        match key {
            Some(Value::Str(key))
                if put.is_default
                    && map
                        .entries
                        .iter()
                        .any(|entry| *entry.key == *key && entry.presence != Presence::Conditional) => {}
            Some(Value::Str(key)) => values::add(map, Entry { key, value: value(), span, presence }),
            Some(_) => values::open(map),
            None if put.is_certain => values::spread(map, &value()),
            None => values::spread(map, &Node::new(span, either(&[value(), Node::new(span, Value::Null)]))),
        }
    }
}

fn either(arms: &[Node]) -> Value {
    Value::Either(arms.iter().flat_map(Node::alternatives).cloned().collect())
}

/// Returns a number literal in decimal. A wrapper, as in Go's `Int(5)`, is part of the literal.
fn number(written: &str) -> Option<String> {
    let digits = written.rsplit('(').next()?.trim_end_matches(')').trim().replace('_', "");
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    if is_octal {
        return None;
    }
    Some(digits.parse::<f64>().ok()?.to_string())
}
