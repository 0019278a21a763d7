//! Following an expression back to its sources.

use std::borrow::Cow;
use std::rc::Rc;

use super::route::{Route, SourceKind};
use super::sink::{Sink, SinkKind};
use super::trail::Trail;
use crate::limits;
use crate::source::FileSpan;
use crate::syntax::hcl::{Derivation, Flow, Step, Term, TermKind};
use crate::text::Span;
use crate::tools::terraform::facts::is_secret_name;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub struct Tracer<'a> {
    pub(super) module: &'a WholeModule,
    /// Only the routes that certainly make a value ephemeral are wanted.
    pub(super) only_marked: bool,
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

/// Where a term stands.
#[derive(Clone)]
pub(super) struct TermScope<'a> {
    pub module: &'a WholeModule,
    pub declared: FileBlock<'a>,
    /// The names that loops and `dynamic` blocks bind, innermost last.
    pub bound: Vec<Rc<Bound<'a>>>,
    /// The `module` block through which this module was entered.
    pub caller: Option<Rc<TermScope<'a>>>,
}

pub(super) struct Bound<'a> {
    pub name: &'a str,
    /// What it is an element of. `None` for a key.
    pub collection: Option<(&'a Term, TermScope<'a>)>,
    /// The element is its `value`.
    pub is_iterator: bool,
}

/// Which of the ephemeral values in a term certainly make the attribute ephemeral.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Marks {
    None,
    /// Only the term itself, and nothing that it holds in a map or a list.
    Outermost,
    All,
}

/// What is asked of a term, and the way that led to it.
#[derive(Clone)]
pub(super) struct Inquiry {
    /// The part of it that is read.
    pub part: Vec<Step>,
    pub carries: Flow,
    pub marks: Marks,
    /// Inside `ephemeralasnull`.
    pub drops_ephemeral: bool,
    pub via: Trail,
    pub shown_at: Option<(Span, Span)>,
}

impl Inquiry {
    pub fn with_marks(&self, most: Marks) -> Self {
        Self { marks: self.marks.min(most), ..self.clone() }
    }

    /// Of `steps` into a term, and then of the part that was asked for.
    pub fn of_part(&self, steps: &[Step]) -> Self {
        Self { part: [steps, &self.part].concat(), ..self.clone() }
    }

    /// In a called module, whose other arguments decide whether the value is used.
    fn in_doubt(&self) -> Self {
        Self { part: self.part.clone(), ..self.of_whole(Flow::Mixed) }
    }

    /// Of all of a term that the value is computed from.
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

    /// `module.a.module.b.`, before an address in this module.
    pub fn prefix(&self) -> String {
        self.caller
            .as_ref()
            .map_or(String::new(), |call| format!("{}{}.", call.prefix(), call.declared.block.address()))
    }

    fn bind(&mut self, name: &'a str, collection: Option<&'a Term>, is_iterator: bool) {
        let collection = collection.map(|term| (term, self.clone()));
        self.bound.push(Rc::new(Bound { name, collection, is_iterator }));
    }
}

impl<'a> Tracer<'a> {
    pub fn new(module: &'a WholeModule) -> Self {
        let steps_left = limits::EXPANSION;
        Self { module, only_marked: false, found: Vec::new(), steps_left, depth: 0, was_cut_short: false }
    }

    pub fn of_ephemeral_values(module: &'a WholeModule) -> Self {
        Self { only_marked: true, ..Self::new(module) }
    }

    /// Into an argument of the module that is being checked.
    pub fn routes(&mut self, sink: &Sink<'a>) -> Vec<Route<'a>> {
        self.routes_in(
            TermScope { module: self.module, declared: sink.declared, bound: Vec::new(), caller: None },
            sink,
        )
    }

    /// Each write-only attribute behind a `module` block, by its address, with the routes into it.
    pub fn routes_behind(&mut self, call: FileBlock<'a>) -> Vec<TracedAttribute<'a>> {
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
        let mut marks = if matches!(sink.kind, SinkKind::Repetition) { Marks::Outermost } else { Marks::All };
        for repeats in sink.within.iter().filter_map(|field| field.repeats.as_ref()) {
            scope.bind(&repeats.iterator, Some(&repeats.over), true);
            // Terraform does not look into a block that it knows to be repeated no times.
            let is_looked_into = match &repeats.over.kind {
                TermKind::List(items) => !items.is_empty(),
                TermKind::Reference(path) => path[0].text == "var",
                _ => false,
            };
            marks = if is_looked_into { marks } else { Marks::None };
        }
        let inquiry = Inquiry {
            part: Vec::new(),
            carries: Flow::Whole,
            marks,
            drops_ephemeral: false,
            via: Trail::default(),
            shown_at: None,
        };
        let may_not_exist = scope.caller.is_some() && sink.declared.block.is_repeated();
        self.walk(sink.value, &scope, &if may_not_exist { inquiry.in_doubt() } else { inquiry });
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

    pub(super) fn walk(&mut self, term: &'a Term, scope: &TermScope<'a>, inquiry: &Inquiry) {
        let is_near = inquiry.via.addresses().nth(limits::NAMES_ON_A_ROUTE).is_none();
        if (self.only_marked && inquiry.marks == Marks::None)
            || !self.is_within_limits(is_near)
            || !self.take_step()
        {
            return;
        }
        self.depth += 1;
        match &term.kind {
            TermKind::Text(text) if !text.is_empty() => {
                let inquiry = self.shown(term, scope, inquiry);
                self.arrive(SourceKind::Literal, String::new(), None, scope, &inquiry);
            }
            TermKind::Reference(path) => {
                let steps: Vec<_> = path[1..].iter().map(|name| Step::Name(name.text.clone())).collect();
                self.reference(&path[0].text, scope, &self.shown(term, scope, inquiry).of_part(&steps));
            }
            TermKind::Choice { arms, tests } => self.choice(arms, tests, scope, inquiry),
            TermKind::Object { fields, .. } => {
                // A key that is computed starts with its parenthesis, or holds an interpolation.
                let key = |key: &'a str| Some(key).filter(|key| !key.contains(['(', '{']));
                self.members(
                    fields.iter().map(|field| (key(&field.key.text).map(Cow::from), &field.value)),
                    scope,
                    inquiry,
                );
            }
            TermKind::List(items) => {
                self.members(
                    items.iter().enumerate().map(|(index, item)| (Some(index.to_string().into()), item)),
                    scope,
                    inquiry,
                );
            }
            TermKind::Derived { parts, flow, form, .. } => {
                if *flow != Flow::Whole && scope.declared.text_of(term).starts_with(['"', '<']) {
                    let fixed_text = self.shown(term, scope, &inquiry.of_whole(Flow::Mixed));
                    self.arrive(SourceKind::Literal, String::new(), None, scope, &fixed_text);
                }
                self.derived(term, parts, *flow, form, scope, inquiry)
            }
            _ => {}
        }
        self.depth -= 1;
    }

    pub(super) fn each(&mut self, terms: &'a [Term], scope: &TermScope<'a>, inquiry: &Inquiry) {
        for term in terms {
            self.walk(term, scope, inquiry);
        }
    }

    /// Terraform gives the result the marks of both arms and of the test, but not those inside them.
    fn choice(&mut self, arms: &'a [Term], tests: &'a [Term], scope: &TermScope<'a>, inquiry: &Inquiry) {
        let inquiry = inquiry.with_marks(Marks::Outermost);
        self.each(arms, scope, &if scope.caller.is_some() { inquiry.in_doubt() } else { inquiry.clone() });
        self.each(tests, scope, &inquiry.of_whole(Flow::None));
    }

    fn members(
        &mut self,
        members: impl ExactSizeIterator<Item = (Option<Cow<'a, str>>, &'a Term)>,
        scope: &TermScope<'a>,
        inquiry: &Inquiry,
    ) {
        let inside =
            if inquiry.marks == Marks::All { inquiry.clone() } else { inquiry.with_marks(Marks::None) };
        let is_alone = members.len() == 1;
        for (key, member) in members {
            let Some((step, rest)) = inquiry.part.split_first() else {
                // A map or a list only wraps its one member, and a key may say which of several is the secret.
                let is_the_secret = is_alone || key.as_deref().is_some_and(is_secret_name);
                self.walk(
                    member,
                    scope,
                    &inside.of_whole(if is_the_secret { Flow::Whole } else { Flow::Mixed }),
                );
                continue;
            };
            let picked = || Inquiry { part: rest.to_vec(), ..inside.clone() };
            match (step.key(), key) {
                (Some(wanted), Some(key)) if wanted == key => self.walk(member, scope, &picked()),
                (Some(_), Some(_)) => {}
                _ => self.walk(member, scope, &picked().with_marks(Marks::None)),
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
        inquiry: &Inquiry,
    ) {
        match (form, parts) {
            (Derivation::Call(name), _) => self.call(name, parts, flow, scope, inquiry),
            (Derivation::Combined, [only]) if flow == Flow::Whole => self.walk(only, scope, inquiry),
            (Derivation::Combined, _) => {
                self.each(parts, scope, &inquiry.of_whole(flow).with_marks(Marks::Outermost))
            }
            (Derivation::Steps(steps), [first, indexes @ ..]) => {
                match &first.kind {
                    TermKind::Reference(path) if first.span == path[0].span => {
                        self.reference(&path[0].text, scope, &self.shown(term, scope, inquiry).of_part(steps))
                    }
                    _ => self.walk(first, scope, &inquiry.of_part(steps)),
                }
                self.each(indexes, scope, &inquiry.of_whole(Flow::None).with_marks(Marks::None));
            }
            (Derivation::Loop(names), [collection, body @ ..]) => {
                let mut inner = scope.clone();
                for (index, name) in names.iter().enumerate().rev() {
                    inner.bind(name, Some(collection).filter(|_| index + 1 == names.len()), false);
                }
                let uncertain = inquiry.with_marks(Marks::None);
                self.walk(collection, scope, &uncertain.of_whole(Flow::None));
                let element = match inquiry.part.split_first() {
                    Some((_, rest)) => Inquiry { part: rest.to_vec(), ..uncertain },
                    None => uncertain.of_whole(Flow::Mixed),
                };
                self.each(body, &inner, &element);
            }
            _ => self.opaque(parts, flow, scope, inquiry),
        }
    }

    /// Nothing is known of how the parts end up in the value, nor whether they are in the part that is read.
    pub(super) fn opaque(&mut self, parts: &'a [Term], flow: Flow, scope: &TermScope<'a>, inquiry: &Inquiry) {
        let flow = if inquiry.part.is_empty() { flow } else { Flow::None };
        self.each(parts, scope, &inquiry.of_whole(flow).with_marks(Marks::None));
    }

    fn shown(&self, term: &Term, scope: &TermScope, inquiry: &Inquiry) -> Inquiry {
        let is_here = self.module.is_own(scope.declared.file);
        let here = is_here.then(|| (inquiry.shown_at.map_or(term.span, |(first, _)| first), term.span));
        Inquiry { shown_at: here.or(inquiry.shown_at), ..inquiry.clone() }
    }

    pub(super) fn arrive(
        &mut self,
        origin: SourceKind,
        address: String,
        declared: Option<FileBlock<'a>>,
        scope: &TermScope,
        inquiry: &Inquiry,
    ) {
        let mut route = Route {
            origin,
            address,
            declared,
            is_own: scope.caller.is_none(),
            via: inquiry.via.clone(),
            carries: inquiry.carries,
            is_marked: false,
            shown_at: inquiry.shown_at,
        };
        let is_ephemeral = matches!(route.origin, SourceKind::Ephemeral(_) | SourceKind::Marker)
            || route.is_ephemeral_variable();
        route.is_marked = is_ephemeral && inquiry.marks != Marks::None;
        if (route.is_marked || !self.only_marked) && !(is_ephemeral && inquiry.drops_ephemeral) {
            self.found.push(route);
        }
    }
}
