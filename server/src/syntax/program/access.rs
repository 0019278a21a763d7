//! Works out which part of which variable an expression stands for.

use super::{ExprKind, PlacedExpr, ProgramEvaluator};
use crate::text::camel_case;

const MOST_STEPS: usize = 32;

pub struct Access {
    /// The index of the variable's binding.
    pub root: usize,
    /// The keys that lead from the variable to the part. Members are given in camel case.
    pub keys: Vec<String>,
}

impl<'a> ProgramEvaluator<'a> {
    /// Follows members, indexes, getters, defaults, and variables whose first value is a part of another variable.
    pub fn access(&mut self, placed: PlacedExpr<'a>, source: &str) -> Option<Access> {
        self.access_within(placed, source, MOST_STEPS)
    }

    fn access_within(&mut self, at: PlacedExpr<'a>, source: &str, steps: usize) -> Option<Access> {
        let steps = steps.checked_sub(1)?;
        let (object, key) = match &at.expr.kind {
            ExprKind::Name => {
                let root = self.names.binding_of(at)?;
                let aliased = self.names.bindings[root]
                    .value
                    .and_then(|value| self.access_within(value, source, steps));
                return aliased.or(Some(Access { root, keys: Vec::new() }));
            }
            ExprKind::Default(part, _) | ExprKind::Fallback(part, _) => {
                return self.access_within(at.with(part), source, steps);
            }
            // A map that only spreads another map is a copy of that map.
            ExprKind::Map(map) => {
                let [super::MapItem::Spread(original)] = &map.items[..] else { return None };
                return self.access_within(at.with(original), source, steps);
            }
            ExprKind::Member(object, name) => (object, camel_case(&source[name.shifted(at.base)])),
            ExprKind::Index(object, key) => (object, self.value(at.with(key)).text()?.to_owned()),
            ExprKind::Call(callee, arguments) => {
                let ExprKind::Member(object, name) = &callee.kind else { return None };
                let method = camel_case(&source[name.shifted(at.base)]);
                let key = match arguments.first().map(|first| (first, &first.kind)) {
                    None => camel_case(method.strip_prefix("get").unwrap_or(&method)),
                    Some(_) if !method.starts_with("get") => return None,
                    Some((_, ExprKind::Map(list))) => match list.items.first()? {
                        super::MapItem::Positional(key) => self.value(at.with(key)).text()?.to_owned(),
                        _ => return None,
                    },
                    Some((key, _)) => self.value(at.with(key)).text()?.to_owned(),
                };
                (object, key)
            }
            _ => return None,
        };
        let mut access = self.access_within(at.with(object), source, steps)?;
        access.keys.push(key);
        Some(access)
    }
}
