//! Evaluates a list that a program builds step by step, with `push`, `append` and their like.

use super::{BindingVersion, ProgramEvaluator, either};
use crate::model::{Node, Value};
use crate::syntax::program::resolve::{ExprInFile, Unit};
use crate::syntax::program::{Expr, ExprKind, MapItem};

impl<'a> ProgramEvaluator<'a> {
    /// Returns the list that `version` sees, or `None` unless the binding has updates that all append to it.
    pub(super) fn appended_list(&mut self, unit: Unit<'a>, version: BindingVersion) -> Option<Node> {
        let binding = unit.binding(version.binding);
        let is_append = |value: &Expr| matches!(value.kind, ExprKind::List(_) | ExprKind::Call(..));
        if binding.updates.is_empty()
            || !binding.updates.iter().all(|update| update.value.is_some_and(|value| is_append(value.expr)))
        {
            return None;
        }
        let first = self.first_value(unit, version);
        let first = first.unwrap_or(Node::new(binding.declaration.in_file(unit.file), Value::Unknown));
        let (mut items, mut may_have_more) = (items_of(&first), false);
        for (index, update) in binding.updates.iter().enumerate() {
            let at = ExprInFile { unit, placed: update.value?, frame: version.frame };
            let is_around_read = unit.names.is_inside(version.block, update.block);
            if index >= version.updates {
                // A method changes the list that was already read. In a loop, a read may see a later assignment too.
                may_have_more |= matches!(at.kind(), ExprKind::Call(..))
                    || (is_around_read && update.block != version.block);
            } else if is_around_read {
                items.extend(self.appended_items(at));
            } else if unit.names.is_inside(update.block, version.block) && !self.depends_on_arguments(at) {
                items.extend(self.appended_items(at).into_iter().map(optional));
            } else {
                // The update may be in a branch that excludes the read, or that this call's arguments rule out.
                may_have_more = true;
            }
        }
        items.extend(may_have_more.then(|| Node::new(first.span.at_end(), Value::Unknown)));
        Some(Node::new(first.span, Value::List(items.into())))
    }

    fn appended_items(&mut self, update: ExprInFile<'a>) -> Vec<Node> {
        match update.kind() {
            ExprKind::List(items) => {
                let Some((Expr { kind: ExprKind::Splat(inner), .. }, added)) = items.split_first() else {
                    return Vec::new();
                };
                [self.appended_items(update.with(inner)), self.list(update, added)].concat()
            }
            ExprKind::Call(callee, arguments) => {
                let takes_a_list =
                    matches!(&callee.kind, ExprKind::Member(_, name) if update.text(*name) == "extend");
                // Python's arguments are the items of one map.
                let given = match &arguments[..] {
                    [Expr { kind: ExprKind::Map(list), span }] if update.text(*span).starts_with('(') => {
                        match &list.items[..] {
                            [MapItem::Positional(only)] => self.list(update, std::slice::from_ref(only)),
                            _ => vec![Node::new(update.span(), Value::Unknown)],
                        }
                    }
                    _ => self.list(update, arguments),
                };
                if takes_a_list { given.iter().flat_map(items_of).collect() } else { given }
            }
            _ => Vec::new(),
        }
    }
}

/// An unknown list stands as one unknown item.
fn items_of(list: &Node) -> Vec<Node> {
    match &list.value {
        Value::List(items) => items.to_vec(),
        _ => vec![Node::new(list.span, Value::Unknown)],
    }
}

fn optional(item: Node) -> Node {
    let span = item.span;
    Node::new(span, either(&[item, Node::new(span, Value::Null)]))
}
