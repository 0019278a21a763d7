//! Enters the program's own functions and constructors, to see what one call of them does.

use super::formulas::place_of;
use super::replaced::may_be_overridden;
use super::{MOST_HOPS, ProgramEvaluator};
use crate::model::{Formula, Node, ValueId};
use crate::syntax::program::resolve::{ExprInFile, Resolved, Resolver, Unit};
use crate::syntax::program::{ExprKind, PlacedExpr, Role};

/// A class's constructor is the member with one of these names.
const CONSTRUCTORS: [&str; 2] = ["constructor", "__init__"];

impl<'a> ProgramEvaluator<'a> {
    fn callee_of(&self, call: ExprInFile<'a>) -> Option<Resolved<'a>> {
        let ExprKind::Call(callee, _) = call.kind() else { return None };
        let mut resolver = Resolver::new(self.modules, self.own);
        let target = resolver.target(call.with(callee))?;
        Some(resolver.original(&target))
    }

    /// Returns the function, the method or the constructor of the project that a call certainly runs.
    pub fn function_run_by(&self, call: ExprInFile<'a>) -> Option<ExprInFile<'a>> {
        let Some(callee) = self.callee_of(call) else { return Some(self.method_run_by(call)?.1) };
        let function = match callee {
            Resolved::Binding(unit, index) => match unit.names.members(unit.binding(index)) {
                Some(members) => unit.at(unit
                    .binding(*CONSTRUCTORS.iter().find_map(|name| members.get(name))?)
                    .only_value()?),
                None if may_be_overridden(unit, index) => return None,
                None => unit.at(unit.binding(index).only_value()?),
            },
            Resolved::Value(value) => value,
            Resolved::Module(..) => return None,
        };
        matches!(function.kind(), ExprKind::Function(_)).then_some(function)
    }

    /// Returns the call that has made the object in a variable, and the binding of that object's member `name`.
    fn member_of_new_object(
        &self,
        object: ExprInFile<'a>,
        name: &str,
    ) -> Option<(ExprInFile<'a>, Unit<'a>, usize)> {
        let mut resolver = Resolver::new(self.modules, self.own);
        let target = resolver.target(object)?;
        let Resolved::Binding(holder, variable) = resolver.original(&target) else { return None };
        let variable = holder.binding(variable);
        let creation = ExprInFile {
            frame: self.frame_of(holder, variable, object),
            ..holder.at(variable.only_value().filter(|_| variable.role != Role::UnsureField)?)
        };
        let Resolved::Binding(unit, class) = self.callee_of(creation)? else { return None };
        Some((creation, unit, *unit.names.members(unit.binding(class))?.get(name)?))
    }

    /// Returns the call that has made the receiver of a method, and that method.
    pub(super) fn method_run_by(&self, call: ExprInFile<'a>) -> Option<(ExprInFile<'a>, ExprInFile<'a>)> {
        let ExprKind::Call(callee, _) = call.kind() else { return None };
        let ExprKind::Member(object, name) = &callee.kind else { return None };
        let (creation, unit, member) = self.member_of_new_object(call.with(object), call.text(*name))?;
        let method = unit.at(unit.binding(member).only_value()?);
        // The method runs inside its constructor's frame, which identifies the call only if both have the same caller.
        let is_certain =
            creation.frame == call.frame && !call.unit.names.assigned_outside.contains(call.text(*name));
        (is_certain && matches!(method.kind(), ExprKind::Function(_))).then_some((creation, method))
    }

    /// Returns the frame in which a method finds the fields of its receiver.
    pub(super) fn frame_of_receiver(&mut self, call: ExprInFile<'a>) -> Option<usize> {
        let (creation, _) = self.method_run_by(call).filter(|_| self.hops < MOST_HOPS)?;
        let constructor = self.function_run_by(creation)?;
        self.hops += 1;
        let inside = self.enter(creation, constructor);
        self.hops -= 1;
        inside?.frame
    }

    /// Returns where a field comes from, if `object` holds a new object of a class whose constructor sets that field.
    pub(super) fn formula_of_field(&mut self, object: ExprInFile<'a>, name: &str) -> Option<Formula> {
        let (creation, unit, field) = self.member_of_new_object(object, name)?;
        let constructor = self.function_run_by(creation)?;
        if unit.binding(field).set_in != Some(constructor.placed.span().start) || self.hops == MOST_HOPS {
            return None;
        }
        self.hops += 1;
        let node = self.enter(creation, constructor).and_then(|inside| self.use_of(unit, field, inside));
        self.hops -= 1;
        Some(node?.as_computed()?.formula.clone())
    }

    /// Returns the calls that a function makes whatever its arguments are, unless it fails.
    pub fn certain_calls_of(function: ExprInFile<'a>) -> impl Iterator<Item = ExprInFile<'a>> {
        let (unit, start) = (function.unit, function.placed.span().start);
        let passes_on_an_error = |result: &&PlacedExpr| {
            let before = &unit.source[start..result.span().start];
            before.rsplit_once('{').is_some_and(|(condition, _)| condition.trim_end().ends_with("err != nil"))
        };
        let mut results = unit.names.results.get(&start).into_iter().flatten();
        let first_exit =
            results.find(|result| !passes_on_an_error(result)).map_or(usize::MAX, |result| result.span().end);
        let calls =
            unit.names.outermost_calls_in(start).iter().filter(move |call| call.span().end <= first_exit);
        calls.map(move |&placed| ExprInFile { placed, ..function })
    }

    /// Evaluates a call's arguments, and returns `function` as that call runs it.
    pub fn enter(&mut self, call: ExprInFile<'a>, function: ExprInFile<'a>) -> Option<ExprInFile<'a>> {
        let (ExprKind::Call(_, written), ExprKind::Function(signature)) = (call.kind(), function.kind())
        else {
            return None;
        };
        let id = self.ids_of(call).pop()?;
        if !self.entered.contains_key(&id) {
            let frame = self.frame_for(call, written, function, signature);
            self.frames.push(frame);
            self.entered.insert(id, self.frames.len() - 1);
        }
        Some(ExprInFile { frame: Some(self.entered[&id]), ..function })
    }

    /// Evaluates an expression in any file and call.
    pub fn value_at(&mut self, at: ExprInFile<'a>) -> Node {
        let hop = usize::from(at.frame.is_some());
        self.hops += hop;
        let node = self.evaluate(at);
        self.hops -= hop;
        node
    }

    /// Returns the ids of a call: as it is written, and then as each call around it makes it.
    pub fn ids_of(&self, call: ExprInFile<'a>) -> Vec<ValueId> {
        let mut ids = vec![place_of(call)];
        for outer in self.calls_around(call.frame) {
            ids.push(ValueId::of((ids[ids.len() - 1], outer)));
        }
        ids
    }
}
