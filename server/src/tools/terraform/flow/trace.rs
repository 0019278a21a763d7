//! Following an expression back to its sources.

use std::borrow::Cow;
use std::rc::Rc;

use super::route::{Route, SourceKind};
use super::sink::{Sink, SinkKind};
use super::trail::Trail;
use crate::limits;
use crate::source::FileSpan;
use crate::syntax::hcl::{Derivation, Flow, Term, TermKind, TraversalStep};
use crate::text::Span;
use crate::tools::terraform::secret_names::is_secret_name;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub struct Tracer<'a> {
    pub(super) module: &'a WholeModule,
    /// Only the routes that certainly make a value ephemeral are wanted.
    pub(super) only_ephemeral: bool,
    pub(super) found: Vec<Route<'a>>,
    steps_left: usize,
    depth: usize,
    /// A limit was reached, so some routes may be missing.
    pub was_cut_short: bool,
}

/// A write-only attribute, and the routes that lead into it.
pub struct TracedAttribute<'a> {
    pub name: String,
    /// The place of the attribute's key.
    pub place: FileSpan,
    pub routes: Vec<Route<'a>>,
}

/// The module, the block and the bound names around a term.
#[derive(Clone)]
pub(super) struct TermScope<'a> {
    pub module: &'a WholeModule,
    pub declared: FileBlock<'a>,
    /// Loops and `dynamic` blocks bind these names. The innermost is last.
    pub bound: Vec<Rc<BoundName<'a>>>,
    /// This is the scope of the `module` block through which the module was entered.
    pub caller: Option<Rc<TermScope<'a>>>,
}

pub(super) struct BoundName<'a> {
    pub name: &'a str,
    /// The name stands for an element of this collection. A name that stands for a key has no collection.
    pub collection: Option<(&'a Term, TermScope<'a>)>,
    /// The name is an iterator, such as `each`, whose `value` attribute is the element.
    pub is_iterator: bool,
}

/// Which of the ephemeral values in a term certainly make the attribute ephemeral.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EphemeralMarks {
    None,
    /// Only the term itself counts, and nothing that it holds in a map or a list.
    Outermost,
    All,
}

/// This holds what the tracer wants to know of a term, and the route that led to the term.
#[derive(Clone)]
pub(super) struct TraceQuery {
    /// These steps lead to the part of the term that is read.
    pub part: Vec<TraversalStep>,
    pub carries: Flow,
    pub marks: EphemeralMarks,
    /// The term is inside a call of `ephemeralasnull`.
    pub drops_ephemeral: bool,
    pub via: Trail,
    pub shown_at: Option<(Span, Span)>,
}

impl TraceQuery {
    pub fn with_marks(&self, most: EphemeralMarks) -> Self {
        Self { marks: self.marks.min(most), ..self.clone() }
    }

    /// Returns the query for a term from which `steps` lead to the term that this query is about.
    pub fn of_part(&self, steps: &[TraversalStep]) -> Self {
        Self { part: [steps, &self.part].concat(), ..self.clone() }
    }

    /// Returns the query for a value that a called module may not use, depending on its other arguments.
    fn maybe_unused(&self) -> Self {
        Self { part: self.part.clone(), ..self.of_whole(Flow::Mixed) }
    }

    /// Returns the query for the whole of a term that the value is computed from.
    pub fn of_whole(&self, flow: Flow) -> Self {
        let carries = match (self.carries, flow) {
            (Flow::None, _) | (_, Flow::None) => Flow::None,
            (Flow::Whole, Flow::Whole) => Flow::Whole,
            _ => Flow::Mixed,
        };
        Self { part: Vec::new(), carries, ..self.clone() }
    }
}

impl<'a> TermScope<'a> {
    pub fn beside(&self, declared: FileBlock<'a>) -> Self {
        Self { declared, bound: Vec::new(), ..self.clone() }
    }

    pub fn inside(&self, child: &'a WholeModule, declared: FileBlock<'a>) -> Self {
        Self { module: child, declared, bound: Vec::new(), caller: Some(Rc::new(self.clone())) }
    }

    /// Returns what stands before an address of this module, such as `module.a.module.b.`.
    pub fn prefix(&self) -> String {
        self.caller
            .as_ref()
            .map_or(String::new(), |call| format!("{}{}.", call.prefix(), call.declared.block.address()))
    }

    fn bind(&mut self, name: &'a str, collection: Option<&'a Term>, is_iterator: bool) {
        let collection = collection.map(|term| (term, self.clone()));
        self.bound.push(Rc::new(BoundName { name, collection, is_iterator }));
    }
}

impl<'a> Tracer<'a> {
    pub fn new(module: &'a WholeModule) -> Self {
        let steps_left = limits::EXPANSION;
        Self { module, only_ephemeral: false, found: Vec::new(), steps_left, depth: 0, was_cut_short: false }
    }

    pub fn of_ephemeral_values(module: &'a WholeModule) -> Self {
        Self { only_ephemeral: true, ..Self::new(module) }
    }

    /// Returns the routes into an argument in the module that is being checked.
    pub fn routes(&mut self, sink: &Sink<'a>) -> Vec<Route<'a>> {
        self.routes_in(
            TermScope { module: self.module, declared: sink.declared, bound: Vec::new(), caller: None },
            sink,
        )
    }

    /// Returns the write-only attributes of the module that `call` calls, and of the modules below that one.
    pub fn attributes_in_called_modules(&mut self, call: FileBlock<'a>) -> Vec<TracedAttribute<'a>> {
        let mut found = Vec::new();
        let mut calls =
            vec![TermScope { module: self.module, declared: call, bound: Vec::new(), caller: None }];
        while let Some(call) = calls.pop().filter(|_| self.take_step()) {
            let Some(child) = call.module.child(call.declared.block) else { continue };
            for declared in child.blocks_with("resource", "_wo") {
                let scope = call.inside(child, declared);
                for sink in
                    Sink::all_in(declared).iter().filter(|sink| matches!(sink.kind, SinkKind::WriteOnly(_)))
                {
                    let (name, place) = (scope.prefix() + &sink.address(), sink.key_place());
                    found.push(TracedAttribute { name, place, routes: self.routes_in(scope.clone(), sink) });
                }
            }
            let inner = child.blocks_with("module", "module");
            calls.extend(inner.map(|declared| call.inside(child, declared)));
        }
        found
    }

    fn routes_in(&mut self, mut scope: TermScope<'a>, sink: &Sink<'a>) -> Vec<Route<'a>> {
        let mut marks = if matches!(sink.kind, SinkKind::Repetition) {
            EphemeralMarks::Outermost
        } else {
            EphemeralMarks::All
        };
        for repeats in sink.within.iter().filter_map(|field| field.repeats.as_ref()) {
            scope.bind(&repeats.iterator, Some(&repeats.over), true);
            // Terraform does not look into a block that it knows to be repeated no times.
            let is_looked_into = match &repeats.over.kind {
                TermKind::List(items) => !items.is_empty(),
                TermKind::Reference(path) => path[0].text == "var",
                _ => false,
            };
            marks = if is_looked_into { marks } else { EphemeralMarks::None };
        }
        let query = TraceQuery {
            part: Vec::new(),
            carries: Flow::Whole,
            marks,
            drops_ephemeral: false,
            via: Trail::default(),
            shown_at: None,
        };
        let may_not_exist = scope.caller.is_some() && sink.declared.block.is_repeated();
        self.walk(sink.value, &scope, &if may_not_exist { query.maybe_unused() } else { query });
        std::mem::take(&mut self.found)
    }

    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.is_within_limits(self.steps_left > 0 && self.depth < limits::NESTING)
    }

    fn is_within_limits(&mut self, is_within: bool) -> bool {
        if !is_within && !std::mem::replace(&mut self.was_cut_short, true) {
            tracing::info!(
                "{}: a value comes too far to be followed to its source",
                self.module.folder.display()
            );
        }
        is_within
    }

    pub(super) fn walk(&mut self, term: &'a Term, scope: &TermScope<'a>, query: &TraceQuery) {
        let is_near = query.via.addresses().nth(limits::NAMES_ON_A_ROUTE).is_none();
        if (self.only_ephemeral && query.marks == EphemeralMarks::None)
            || !self.is_within_limits(is_near)
            || !self.take_step()
        {
            return;
        }
        self.depth += 1;
        match &term.kind {
            TermKind::Text(text) if !text.is_empty() => {
                let query = self.shown_at(term, scope, query);
                self.add_route(SourceKind::Literal, String::new(), None, scope, &query);
            }
            TermKind::Reference(path) => {
                let steps: Vec<_> =
                    path[1..].iter().map(|name| TraversalStep::Name(name.text.clone())).collect();
                self.reference(&path[0].text, scope, &self.shown_at(term, scope, query).of_part(&steps));
            }
            TermKind::Choice { arms, tests } => self.choice(arms, tests, scope, query),
            TermKind::Object { fields, .. } => {
                // A key that is computed starts with its parenthesis, or holds an interpolation.
                let key = |key: &'a str| Some(key).filter(|key| !key.contains(['(', '{']));
                self.members(
                    fields.iter().map(|field| (key(&field.key.text).map(Cow::from), &field.value)),
                    scope,
                    query,
                );
            }
            TermKind::List(items) => {
                self.members(
                    items.iter().enumerate().map(|(index, item)| (Some(index.to_string().into()), item)),
                    scope,
                    query,
                );
            }
            TermKind::Derived { parts, flow, form, .. } => {
                if *flow != Flow::Whole && scope.declared.text_of(term).starts_with(['"', '<']) {
                    let fixed_text = self.shown_at(term, scope, &query.of_whole(Flow::Mixed));
                    self.add_route(SourceKind::Literal, String::new(), None, scope, &fixed_text);
                }
                self.derived(term, parts, *flow, form, scope, query)
            }
            _ => {}
        }
        self.depth -= 1;
    }

    pub(super) fn each(&mut self, terms: &'a [Term], scope: &TermScope<'a>, query: &TraceQuery) {
        for term in terms {
            self.walk(term, scope, query);
        }
    }

    /// Terraform marks the result as ephemeral if an arm or the test is, but not if only a value inside them is.
    fn choice(&mut self, arms: &'a [Term], tests: &'a [Term], scope: &TermScope<'a>, query: &TraceQuery) {
        let query = query.with_marks(EphemeralMarks::Outermost);
        self.each(arms, scope, &if scope.caller.is_some() { query.maybe_unused() } else { query.clone() });
        self.each(tests, scope, &query.of_whole(Flow::None));
    }

    fn members(
        &mut self,
        members: impl ExactSizeIterator<Item = (Option<Cow<'a, str>>, &'a Term)>,
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        let inside = if query.marks == EphemeralMarks::All {
            query.clone()
        } else {
            query.with_marks(EphemeralMarks::None)
        };
        let is_alone = members.len() == 1;
        for (key, member) in members {
            let Some((step, rest)) = query.part.split_first() else {
                // A map or a list only wraps its one member, and a key may say which of several is the secret.
                let is_the_secret = is_alone || key.as_deref().is_some_and(is_secret_name);
                self.walk(
                    member,
                    scope,
                    &inside.of_whole(if is_the_secret { Flow::Whole } else { Flow::Mixed }),
                );
                continue;
            };
            let picked = || TraceQuery { part: rest.to_vec(), ..inside.clone() };
            match (step.key(), key) {
                (Some(wanted), Some(key)) if wanted == key => self.walk(member, scope, &picked()),
                (Some(_), Some(_)) => {}
                _ => self.walk(member, scope, &picked().with_marks(EphemeralMarks::None)),
            }
        }
    }

    fn derived(
        &mut self,
        term: &'a Term,
        parts: &'a [Term],
        flow: Flow,
        form: &'a Derivation,
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        match (form, parts) {
            (Derivation::Call(name), _) => self.call(name, parts, flow, scope, query),
            (Derivation::Combined, [only]) if flow == Flow::Whole => self.walk(only, scope, query),
            (Derivation::Combined, _) => {
                self.each(parts, scope, &query.of_whole(flow).with_marks(EphemeralMarks::Outermost))
            }
            (Derivation::Steps(steps), [first, indexes @ ..]) => {
                match &first.kind {
                    TermKind::Reference(path) if first.span == path[0].span => self.reference(
                        &path[0].text,
                        scope,
                        &self.shown_at(term, scope, query).of_part(steps),
                    ),
                    _ => self.walk(first, scope, &query.of_part(steps)),
                }
                self.each(indexes, scope, &query.of_whole(Flow::None).with_marks(EphemeralMarks::None));
            }
            (Derivation::Loop(names), [collection, body @ ..]) => {
                let mut inner = scope.clone();
                for (index, name) in names.iter().enumerate().rev() {
                    inner.bind(name, Some(collection).filter(|_| index + 1 == names.len()), false);
                }
                let uncertain = query.with_marks(EphemeralMarks::None);
                self.walk(collection, scope, &uncertain.of_whole(Flow::None));
                let element = match query.part.split_first() {
                    Some((_, rest)) => TraceQuery { part: rest.to_vec(), ..uncertain },
                    None => uncertain.of_whole(Flow::Mixed),
                };
                self.each(body, &inner, &element);
            }
            _ => self.opaque(parts, flow, scope, query),
        }
    }

    /// Follows the parts of an expression that is not understood. They may or may not end up in the part that is read.
    pub(super) fn opaque(
        &mut self,
        parts: &'a [Term],
        flow: Flow,
        scope: &TermScope<'a>,
        query: &TraceQuery,
    ) {
        let flow = if query.part.is_empty() { flow } else { Flow::None };
        self.each(parts, scope, &query.of_whole(flow).with_marks(EphemeralMarks::None));
    }

    fn shown_at(&self, term: &Term, scope: &TermScope, query: &TraceQuery) -> TraceQuery {
        let is_here = self.module.is_own(scope.declared.file);
        let here = is_here.then(|| (query.shown_at.map_or(term.span, |(first, _)| first), term.span));
        TraceQuery { shown_at: here.or(query.shown_at), ..query.clone() }
    }

    pub(super) fn add_route(
        &mut self,
        origin: SourceKind,
        address: String,
        declared: Option<FileBlock<'a>>,
        scope: &TermScope,
        query: &TraceQuery,
    ) {
        let mut route = Route {
            origin,
            address,
            declared,
            is_own: scope.caller.is_none(),
            via: query.via.clone(),
            carries: query.carries,
            makes_ephemeral: false,
            shown_at: query.shown_at,
        };
        let is_ephemeral = matches!(route.origin, SourceKind::Ephemeral(_) | SourceKind::Marker)
            || route.is_ephemeral_variable();
        route.makes_ephemeral = is_ephemeral && query.marks != EphemeralMarks::None;
        if (route.makes_ephemeral || !self.only_ephemeral) && !(is_ephemeral && query.drops_ephemeral) {
            self.found.push(route);
        }
    }
}
