//! Works out where an unknown value comes from: a call, a variable, or a member of one.

use std::rc::Rc;

use super::ProgramEvaluator;
use crate::model::{Computed, Formula, Identity, Node, Value, ValueId};
use crate::syntax::program::resolve::{ExprInFile, Unit};
use crate::syntax::program::{Expr, ExprKind, MapItem, Role, Site};

/// Identifies an expression, whichever call of its function evaluates it.
pub(super) fn place_of(at: ExprInFile) -> ValueId {
    let span = at.placed.span();
    ValueId::of((at.unit.path, span.start, span.end))
}

impl<'a> ProgramEvaluator<'a> {
    /// Identifies the result of a call in the checked file.
    pub fn identity(&self, call: &Site<'a>) -> Identity {
        let branch = |block| ValueId::of((self.own.path, block));
        let branches = self.names.branches_around(call).into_iter().map(branch).collect();
        Identity { id: place_of(self.own.at(call.placed)), branches, replaces: Vec::new() }
    }

    /// Identifies the calls that have led to a frame, innermost first.
    pub(super) fn calls_around(&self, frame: Option<usize>) -> impl Iterator<Item = ValueId> {
        std::iter::successors(frame, |&frame| self.frames[frame].caller)
            .filter_map(|frame| self.frames[frame].call)
    }

    /// Each call of a function has values of its own.
    fn in_frame(&self, id: ValueId, frame: Option<usize>) -> ValueId {
        self.calls_around(frame).fold(id, |id, call| ValueId::of((id, call)))
    }

    fn id_of_binding(&self, unit: Unit, index: usize, frame: Option<usize>) -> ValueId {
        let binding = unit.binding(index);
        self.in_frame(ValueId::of((unit.path, binding.declaration.start, binding.name)), frame)
    }

    /// Returns the same unknown value, as one that stands at `at`.
    pub(super) fn moved_to(&mut self, at: ExprInFile<'a>, node: &Node) -> Node {
        self.unknown(at, None, node.formula())
    }

    /// Evaluates a parameter or a variable that has no known value, and is never given another.
    pub(super) fn unknown_variable(
        &mut self,
        unit: Unit<'a>,
        index: usize,
        at: ExprInFile<'a>,
    ) -> Option<Node> {
        let binding = unit.binding(index);
        let may_change = match binding.role {
            Role::Variable | Role::Parameter(_) => binding.is_pointed_at,
            Role::Field => unit.names.assigned_outside.contains(binding.name),
            Role::UnsureField | Role::Class(_) => true,
        };
        if may_change || binding.value.is_some() || !binding.updates.is_empty() || !binding.puts.is_empty() {
            return None;
        }
        let frame = self.frame_of(unit, binding, at);
        let receiver = frame.and_then(|frame| self.frames[frame].receiver.clone());
        let formula = receiver
            .filter(|_| binding.role == Role::Parameter(0))
            .unwrap_or_else(|| Formula::of(self.id_of_binding(unit, index, frame)));
        Some(self.unknown(at, None, formula))
    }

    /// Returns the value of a constant. Its uses are equal even if nothing is known of its expression.
    pub(super) fn held_by(&self, unit: Unit, index: usize, frame: Option<usize>, node: Node) -> Node {
        let Some(computed) = node.as_computed() else { return node };
        let binding = unit.binding(index);
        let formula = match computed.formula.read {
            // Such a variable may hold another value at its next use.
            _ if !binding.updates.is_empty() => Formula::default(),
            Some(_) => return node,
            None => Formula::of(self.id_of_binding(unit, index, frame)).using(&computed.formula),
        };
        Node::new(node.span, Value::Computed(Rc::new(Computed { formula, ..computed.clone() })))
    }

    /// Evaluates a call of a function that is not followed. A method without arguments is read as a member.
    pub(super) fn unknown_result(
        &mut self,
        at: ExprInFile<'a>,
        callee: &'a Expr,
        arguments: &'a [Expr],
    ) -> Node {
        let own = Formula::of(self.in_frame(place_of(at), at.frame));
        let arguments = plain_arguments(arguments);
        let formula = match &callee.kind {
            ExprKind::Member(_, name) if self.program.idioms.gatherers.contains(&at.text(*name)) => {
                let given: Vec<_> = arguments.iter().map(|one| self.evaluate(at.with(one))).collect();
                let each = given.iter().flat_map(|node| node.items().iter().chain([node]));
                each.fold(own, |all, node| all.using(&node.formula()))
            }
            ExprKind::Member(receiver, name) if !matches!(receiver.kind, ExprKind::This) => {
                let from = self.evaluate(at.with(receiver)).formula();
                match (&from.read, arguments.is_empty()) {
                    (Some(_), true) => from.member(at.text(*name)),
                    _ if from.whole().is_some() => own,
                    _ => own.using(&from),
                }
            }
            _ => own,
        };
        self.unknown(at, None, formula)
    }
}

/// Returns the expressions among a call's arguments. Python's arguments are the items of one map.
fn plain_arguments(arguments: &[Expr]) -> Vec<&Expr> {
    let [Expr { kind: ExprKind::Map(list), .. }] = arguments else { return arguments.iter().collect() };
    let each = list.items.iter().map(|item| match item {
        MapItem::Entry { value, .. } | MapItem::Spread(value) | MapItem::Positional(value) => value,
    });
    each.collect()
}
