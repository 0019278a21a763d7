//! Each place that names something, and what it does to it. Statements affect each other only through these.

use super::{Bindings, Placed};
use crate::syntax::program::ExprKind;

/// Stands for every name, in a statement that changes what any of them may mean.
pub const EVERY_NAME: &str = "*";

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub offset: usize,
    pub effect: Effect,
    pub form: Form,
    pub binding: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It declares the name, or gives a field its first value.
    Gives,
    /// It adds to the value, and its place among the other mentions matters.
    Extends,
    /// It gives the name a value that is not followed.
    Resets,
    Taints,
    Inspects,
    Reads,
    /// It depends on the name, and no other mention depends on it.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Name,
    /// `&name`
    Pointer,
    /// `this.name`
    OwnMember,
    Member,
}

impl Effect {
    /// Otherwise it only matters whether there is such a mention, and whether there is a second.
    pub fn carries_value(self) -> bool {
        matches!(self, Self::Gives | Self::Extends)
    }
}

impl Form {
    pub(super) fn of(at: Placed, source: &str) -> Self {
        match &at.expr.kind {
            ExprKind::Member(object, _) if matches!(object.kind, ExprKind::This) => Self::OwnMember,
            ExprKind::Member(..) => Self::Member,
            _ if source[..at.span().start].ends_with('&') => Self::Pointer,
            _ => Self::Name,
        }
    }
}

impl<'a> Mention<'a> {
    pub fn new(name: &'a str, offset: usize, effect: Effect, binding: Option<usize>) -> Self {
        Self { name, offset, effect, form: Form::Name, binding }
    }
}

impl<'a> Bindings<'a> {
    pub(super) fn log(&mut self, mention: Mention<'a>) {
        if let Some(log) = &mut self.log {
            log.push(mention);
        }
    }

    /// In the order of the text. Empty unless the walk was asked to log them.
    pub(in crate::syntax::program) fn take_mentions(&mut self, source: &'a str) -> Vec<Mention<'a>> {
        let mut mentions = self.log.take().unwrap_or_default();
        let is_extended: Vec<_> =
            self.bindings.iter().map(|one| one.updates.iter().any(|update| update.value.is_some())).collect();
        let mut more = Vec::new();
        for mention in &mut mentions {
            if mention.effect == Effect::Resets && mention.binding.is_some_and(|index| is_extended[index]) {
                mention.effect = Effect::Extends;
            }
            if mention.binding.is_some() && super::CONVERSIONS.contains(&mention.name) {
                more.push(Mention::new(EVERY_NAME, mention.offset, Effect::Gives, None));
            }
        }
        for (_, member) in &self.member_reads {
            more.push(Mention::new(&source[*member], member.start, Effect::None, None));
        }
        mentions.append(&mut more);
        mentions.sort_by_key(|mention| mention.offset);
        mentions
    }
}
