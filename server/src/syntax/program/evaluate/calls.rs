//! Evaluates calls of the program's own helpers, and callbacks.

use super::formulas::place_of;
use super::{Frame, ProgramEvaluator, either};
use crate::model::{Entry, Formula, Map, Node, Presence, Str, Value, ValueDefinition};
use crate::syntax::program::bindings::Binding;
use crate::syntax::program::evaluate::replaced::may_be_overridden;
use crate::syntax::program::resolve::{ExprInFile, Resolved, Resolver, Unit};
use crate::syntax::program::{Expr, ExprKind, Function, MapItem, MapStyle};
use crate::syntax::values;
use crate::text::{Span, camel_case};

impl<'a> ProgramEvaluator<'a> {
    fn frames_around(&self, at: ExprInFile) -> impl Iterator<Item = usize> + use<'_, 'a> {
        std::iter::successors(at.frame, |&frame| self.frames[frame].caller)
    }

    /// Returns the call in which the local `binding` has its value, for a read of the binding `at`.
    pub(super) fn frame_of(&self, unit: Unit, binding: &Binding, at: ExprInFile) -> Option<usize> {
        let function = Span::at(binding.function.or(binding.set_in)?).in_file(unit.file);
        self.frames_around(at).find(|&frame| self.frames[frame].function == function)
    }

    /// Tells whether `at` is inside a call with arguments. The arguments may decide a condition there, so that the call
    /// never takes one of the branches.
    pub(super) fn depends_on_arguments(&self, at: ExprInFile) -> bool {
        self.frames_around(at).any(|frame| !self.frames[frame].arguments.is_empty())
    }

    pub(super) fn call(
        &mut self,
        at: ExprInFile<'a>,
        callee: &'a Expr,
        arguments: &'a [Expr],
    ) -> Option<Node> {
        if let Some(map) = self.entry_call(at, callee, arguments) {
            return Some(map);
        }
        let (name, helper) = self.helper_of(at, callee)?;
        let ExprKind::Function(function) = helper.kind() else { return None };
        helper.unit.names.results.get(&helper.placed.span().start)?;
        let frame = self.frame_for(at, arguments, helper, function);
        let definition = ValueDefinition { name: name.to_owned(), span: helper.span() };
        let node = self.follow(definition, |this| this.result(helper, function, frame))?;
        // A subclass may replace a method.
        let is_method =
            matches!(&callee.kind, ExprKind::Member(object, _) if matches!(object.kind, ExprKind::This));
        match &node.value {
            Value::Computed(computed) if computed.ending.is_none() => Some(self.moved_to(at, &node)),
            Value::Bool(_) | Value::Number(_) if is_method => None,
            Value::Bool(_) | Value::Number(_) => Some(Node::new(at.span(), node.value)),
            _ if is_method => Some(values::after_hidden_changes(&node)),
            _ => Some(node),
        }
    }

    /// Returns the name and the code of the function or the method that a call runs.
    fn helper_of(&self, call: ExprInFile<'a>, callee: &'a Expr) -> Option<(&'a str, ExprInFile<'a>)> {
        let mut resolver = Resolver::new(self.modules, self.own);
        let Some(target) = resolver.target(call.with(callee)) else {
            return Some((call.text(callee.span), self.method_run_by(call)?.1));
        };
        match resolver.original(&target) {
            Resolved::Binding(unit, index) if !may_be_overridden(unit, index) => {
                Some((unit.binding(index).name, unit.at(unit.binding(index).only_value()?)))
            }
            Resolved::Value(value) => Some(("", value)),
            Resolved::Binding(..) | Resolved::Module(..) => None,
        }
    }

    pub(super) fn frame_for(
        &mut self,
        call: ExprInFile<'a>,
        written: &'a [Expr],
        helper: ExprInFile<'a>,
        function: &'a Function,
    ) -> Frame<'a> {
        Frame {
            function: helper.span().at_start(),
            caller: self.frame_of_receiver(call).or(call.frame),
            arguments: self.arguments(call, written, helper, function),
            first_call: call.frame.and_then(|frame| self.frames[frame].first_call).or(Some(call)),
            call: Some(place_of(call)),
            receiver: None,
        }
    }

    /// Evaluates a call of a library function that stands for a map with one entry.
    fn entry_call(&mut self, at: ExprInFile<'a>, callee: &'a Expr, arguments: &'a [Expr]) -> Option<Node> {
        let ExprKind::Member(_, name) = &callee.kind else { return None };
        let key = (self.program.idioms.entry_key?)(&at.with(callee).import_path()?.parts)?;
        let key = Str::standing_at(&key, name.shifted(at.placed.base).in_file(at.unit.file));
        let entry = Entry {
            key,
            value: self.evaluate(at.with(arguments.first()?)),
            span: at.span(),
            presence: Presence::Certain,
        };
        Some(Node::map(at.span(), Map { entries: vec![entry], open: false }))
    }

    /// Evaluates a function literal that is applied to `given`, or is called where it stands.
    pub(super) fn result_of_callback(
        &mut self,
        at: ExprInFile<'a>,
        given: Formula,
        callback: &'a Expr,
    ) -> Node {
        let frame = Frame {
            function: at.with(callback).span().at_start(),
            caller: at.frame,
            arguments: Vec::new(),
            first_call: at.frame.and_then(|frame| self.frames[frame].first_call),
            call: None,
            receiver: Some(given.clone()).filter(|given| given.read.is_some()),
        };
        let result = match &callback.kind {
            ExprKind::Function(function) => self.result(at.with(callback), function, frame),
            _ => None,
        };
        let Some(node) = result else { return self.unknown(at, None, Formula::default().using(&given)) };
        match node.as_computed() {
            Some(computed) => {
                self.unknown(at, computed.ending.clone(), computed.formula.clone().using(&given))
            }
            None => node,
        }
    }

    fn result(&mut self, at: ExprInFile<'a>, function: &Function, frame: Frame<'a>) -> Option<Node> {
        let results = at.unit.names.results.get(&at.placed.span().start)?;
        let mut callers = std::iter::successors(frame.caller, |&caller| self.frames[caller].caller);
        if callers.any(|caller| self.frames[caller].function == frame.function) {
            return None;
        }
        self.frames.push(frame);
        let inside = ExprInFile { frame: Some(self.frames.len() - 1), ..at };
        if let ([only], true) = (&results[..], function.always_returns) {
            return Some(self.evaluate(ExprInFile { placed: *only, ..inside }));
        }
        if self.depends_on_arguments(inside) {
            return None;
        }
        let mut arms: Vec<_> =
            results.iter().map(|&placed| self.evaluate(ExprInFile { placed, ..inside })).collect();
        arms.extend((!function.always_returns).then(|| Node::new(at.span().at_end(), Value::Unknown)));
        Some(Node::new(at.span(), either(&arms)))
    }

    /// Returns the value of each parameter. After an argument that may stand for several, no value is known.
    fn arguments(
        &mut self,
        call: ExprInFile<'a>,
        written: &'a [Expr],
        helper: ExprInFile<'a>,
        function: &'a Function,
    ) -> Vec<Option<Node>> {
        let (mut positional, mut named, mut is_complete) = (Vec::new(), Vec::new(), true);
        match written {
            [Expr { kind: ExprKind::Map(list), span }]
                if list.style == MapStyle::Fields && call.text(*span).starts_with('(') =>
            {
                for item in &list.items {
                    match item {
                        MapItem::Entry { key: Expr { kind: ExprKind::Word(name), .. }, value, .. } => {
                            named.push((name, value))
                        }
                        MapItem::Positional(value) if is_complete => positional.push(value),
                        _ => is_complete = false,
                    }
                }
            }
            _ => {
                positional.extend(
                    written.iter().take_while(|argument| !matches!(argument.kind, ExprKind::Splat(_))),
                );
                is_complete = positional.len() == written.len();
            }
        }
        positional.truncate(function.parameters.iter().take_while(|parameter| !parameter.is_rest).count());
        let mut arguments = Vec::new();
        for (position, parameter) in function.parameters.iter().enumerate() {
            let by_name = || {
                named.iter().find(|(name, _)| **name == camel_case(&parameter.name)).map(|(_, value)| value)
            };
            let given =
                positional.get(position).or_else(by_name).map(|value| self.evaluate(call.with(value)));
            let default = parameter.default.as_ref().filter(|_| is_complete);
            arguments.push(match given {
                // `undefined` asks for the default, and `null` does not.
                Some(node) if node.is_null() && parameter.default.is_some() => None,
                Some(node) => Some(node),
                None => default.map(|default| self.evaluate(helper.with(default))),
            });
        }
        arguments
    }
}
