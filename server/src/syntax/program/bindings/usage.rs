//! Ties each use of a name to its binding, once all declarations are known.

use super::{Binding, Bindings, PlacedExpr, Put, Referent, Role, Update};
use crate::syntax::program::{ExprKind, Scoping};
use crate::text::Span;

/// The scope, block and function that the walk is in.
#[derive(Clone, Copy, Default)]
pub struct WalkPosition<'a> {
    pub scope: usize,
    pub block: usize,
    /// The offset of the enclosing function, and that function's outermost block.
    pub function: Option<(usize, usize)>,
    pub callee: Option<PlacedExpr<'a>>,
    /// The expression is one of several that a condition chooses from.
    pub is_in_choice: bool,
}

pub struct Use<'a> {
    /// The expression is a name, or a member of a name or of `this`.
    pub at: PlacedExpr<'a>,
    pub position: WalkPosition<'a>,
    pub usage: Usage<'a>,
}

#[derive(Clone, Copy)]
pub enum Usage<'a> {
    Read(Option<&'a str>),
    /// Holds the span of the whole assignment, and the assigned value.
    Assign(Span, Option<PlacedExpr<'a>>),
    Put(Put<'a>),
    /// Holds a call of a method that appends, if its receiver is a list.
    Append(PlacedExpr<'a>),
    Mutate,
    Inspect,
}

impl<'a> Bindings<'a> {
    pub(super) fn record(&mut self, source: &'a str, one: Use<'a>, scoping: Scoping) {
        let Use { at, position, usage } = one;
        let (span, found) = match &at.expr.kind {
            ExprKind::Member(object, name) => {
                let span = name.shifted(at.base);
                (span, self.member(at.with(object), &source[span], &one, source, scoping))
            }
            _ => (at.span(), self.visible(&source[at.span()], position, scoping).next()),
        };
        let (name, is_name) = (&source[span], matches!(at.expr.kind, ExprKind::Name));
        let is_own_member =
            matches!(&at.expr.kind, ExprKind::Member(object, _) if matches!(object.kind, ExprKind::This));
        if !is_own_member && (found.is_none() || !is_name) {
            match usage {
                Usage::Assign(..) => self.assigned_outside.extend([name]),
                Usage::Put(_) if found.is_none() => self.assigned_outside.extend([name]),
                Usage::Put(_) | Usage::Append(_) | Usage::Mutate => self.mutated_outside.extend([name]),
                Usage::Read(_) | Usage::Inspect => {}
            }
        }
        let Some(index) = found else {
            self.referents.extend(is_name.then_some((span.start, Referent::Undeclared)));
            return;
        };
        // Before its declaration, an inner name may still mean the outer declaration.
        let is_early = is_name && span.start < self.bindings[index].declaration.end;
        let outer = if is_early { self.visible(name, position, scoping).nth(1) } else { None };
        if outer.is_none() {
            self.referents.insert(span.start, Referent::Binding(index, position.block));
        }
        self.bindings[index].is_pointed_at |= is_name && source[..span.start].ends_with('&');
        self.bindings[index].is_indirect |= !is_name && !scoping.sees_members;
        self.bindings[index].apply(usage, position);
    }

    fn scopes_around(&self, position: WalkPosition) -> impl Iterator<Item = usize> + use<'_, 'a> {
        std::iter::successors(Some(position.scope), |&scope| self.scopes[scope].parent)
    }

    /// Returns the bindings of `name`, innermost first.
    fn visible(
        &self,
        name: &'a str,
        position: WalkPosition,
        scoping: Scoping,
    ) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let own = position.scope;
        let is_seen = move |&scope: &usize| {
            !self.scopes[scope].is_class
                || scoping.sees_members
                || (scoping.assignment_declares && scope == own)
        };
        self.scopes_around(position)
            .filter(is_seen)
            .filter_map(move |scope| self.scopes[scope].names.get(name).copied())
    }

    /// Returns the binding of a member. A field of the enclosing class gets a binding when it is first named, and a
    /// variable's member when it is first set.
    fn member(
        &mut self,
        object: PlacedExpr<'a>,
        name: &'a str,
        one: &Use<'a>,
        source: &'a str,
        scoping: Scoping,
    ) -> Option<usize> {
        let next = self.bindings.len();
        let (index, role, function) = if matches!(object.expr.kind, ExprKind::This) {
            let class = self.scopes_around(one.position).find(|&scope| self.scopes[scope].is_class)?;
            (*self.scopes[class].names.entry(name).or_insert(next), Role::Field, None)
        } else {
            let owner = self.visible(&source[object.span()], one.position, scoping).next()?;
            if let Some(members) = self.members(&self.bindings[owner]) {
                return members.get(name).copied();
            }
            if !matches!(one.usage, Usage::Assign(..)) {
                return self.variable_members.get(&(owner, name)).copied();
            }
            let index = *self.variable_members.entry((owner, name)).or_insert(next);
            (index, Role::UnsureField, self.bindings[owner].function)
        };
        if index == next {
            let is_member = role == Role::Field;
            self.bindings.push(Binding { name, role, function, is_member, ..Binding::default() });
        }
        Some(index)
    }
}

impl<'a> Binding<'a> {
    fn is_unset_field(&self) -> bool {
        matches!(self.role, Role::Field | Role::UnsureField)
            && self.value.is_none()
            && self.updates.is_empty()
    }

    fn is_written_as_list(&self) -> bool {
        self.role == Role::Variable
            && self.value.is_some_and(|value| matches!(value.expr.kind, ExprKind::List(_)))
    }

    fn apply(&mut self, usage: Usage<'a>, position: WalkPosition<'a>) {
        match usage {
            Usage::Read(key) => {
                self.uses.push(key);
                self.passed_to.extend(position.callee);
            }
            Usage::Assign(span, value @ Some(_)) if self.is_unset_field() => {
                (self.value, self.declaration, self.block, self.is_indirect) =
                    (value, span, position.block, true);
                self.set_in = position.function.map(|(offset, _)| offset);
                if position.function.is_none_or(|(_, block)| block != position.block) {
                    self.role = Role::UnsureField;
                }
            }
            Usage::Assign(span, value) => {
                let value = value.filter(|_| matches!(self.role, Role::Variable | Role::Parameter(_)));
                self.updates.push(Update { value, offset: span.end, block: position.block });
            }
            Usage::Append(call) if self.is_written_as_list() => {
                self.updates.push(Update {
                    value: Some(call),
                    offset: call.span().end,
                    block: position.block,
                });
            }
            Usage::Append(_) | Usage::Mutate => self.may_be_mutated = true,
            Usage::Inspect => self.is_inspected = true,
            Usage::Put(put) => {
                self.changes_after_use |= !self.uses.is_empty();
                self.puts.push(Put { is_certain: put.is_certain && position.block == self.block, ..put });
            }
        }
    }
}
