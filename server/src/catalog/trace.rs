//! Following a JSONPath through a schema.

use serde_json::Value;

use super::Reach;
use crate::runtime::jsonpath::{Comparison, Operand, Query, Segment, Selector, Test};
use crate::text::Span;

/// What each step of a path can reach, in filters too.
pub struct Trace<'a> {
    pub steps: Vec<Step<'a>>,
    pub equalities: Vec<Equality<'a>>,
    pub end: Reach,
}

pub struct Step<'a> {
    pub segment: &'a Segment,
    pub selector: &'a Selector,
    pub from: Reach,
    pub to: Reach,
    pub in_filter: bool,
}

/// A path compared with a literal by `==` or `!=`.
pub struct Equality<'a> {
    pub node: Reach,
    pub literal: &'a Value,
    /// The literal without its quotes.
    pub span: Span,
}

impl<'a> Trace<'a> {
    pub fn new(query: &'a Query, root: &Reach) -> Self {
        let mut trace = Self { steps: Vec::new(), equalities: Vec::new(), end: root.clone() };
        trace.end = trace.follow(query, root, None);
        trace
    }

    /// The steps at which a path stops being possible.
    pub fn dead_ends(&self) -> impl Iterator<Item = &Step<'a>> {
        self.steps.iter().filter(|step| step.to.is_empty() && !step.from.is_empty())
    }

    fn follow(&mut self, query: &'a Query, root: &Reach, current: Option<&Reach>) -> Reach {
        let mut reach = current.filter(|_| query.relative).unwrap_or(root).clone();
        for segment in &query.segments {
            let from = if segment.descendant { reach.descendants() } else { reach.clone() };
            let selected = segment.selectors.iter().map(|selector| {
                let to = match selector {
                    Selector::Name(name, _) => from.field(name),
                    Selector::Index(_) | Selector::Slice { .. } => from.items(),
                    Selector::Wildcard | Selector::Filter(..) => from.children(),
                };
                self.steps.push(Step {
                    segment,
                    selector,
                    from: from.clone(),
                    to: to.clone(),
                    in_filter: current.is_some(),
                });
                if let Selector::Filter(test, _) = selector {
                    self.test(test, root, &to);
                }
                to
            });
            reach = selected.reduce(Reach::joined).unwrap_or(reach);
        }
        reach
    }

    fn test(&mut self, test: &'a Test, root: &Reach, current: &Reach) {
        match test {
            Test::Any(tests) | Test::All(tests) => {
                tests.iter().for_each(|test| self.test(test, root, current))
            }
            Test::Not(test) | Test::Group(test) => self.test(test, root, current),
            Test::Holds(operand) => drop(self.operand(operand, root, current)),
            Test::Compare { left, operator, right, .. } => {
                let reached = [left, right].map(|operand| self.operand(operand, root, current));
                if let ([Some(node), None], _, Operand::Literal(literal, span))
                | ([None, Some(node)], Operand::Literal(literal, span), _) = (reached, left, right)
                    && matches!(operator, Comparison::Equal | Comparison::NotEqual)
                    && !node.is_empty()
                {
                    self.equalities.push(Equality { node, literal, span: *span });
                }
            }
        }
    }

    fn operand(&mut self, operand: &'a Operand, root: &Reach, current: &Reach) -> Option<Reach> {
        match operand {
            Operand::Path(query) => return Some(self.follow(query, root, Some(current))),
            Operand::Call(_, arguments) => {
                arguments.iter().for_each(|argument| drop(self.operand(argument, root, current)))
            }
            Operand::Literal(..) => {}
        }
        None
    }
}
