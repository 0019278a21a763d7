//! Follows a JSONPath through a schema.

use serde_json::Value;

use super::SchemaSet;
use crate::model::jsonpath::{FilterOperator, Operand, Query, Segment, Selector, Test};
use crate::text::Span;

/// A `Trace` records what each step of a path can reach, including the steps in filters.
pub struct Trace<'a> {
    pub steps: Vec<TraceStep<'a>>,
    pub equalities: Vec<LiteralComparison<'a>>,
    pub end: SchemaSet,
}

pub struct TraceStep<'a> {
    pub segment: &'a Segment,
    pub selector: &'a Selector,
    pub from: SchemaSet,
    pub to: SchemaSet,
    pub in_filter: bool,
}

/// A `LiteralComparison` compares a path with a literal, by `==` or `!=`.
pub struct LiteralComparison<'a> {
    pub node: SchemaSet,
    pub literal: &'a Value,
    /// The span covers the literal without its quotes.
    pub span: Span,
}

impl<'a> Trace<'a> {
    pub fn new(query: &'a Query, root: &SchemaSet) -> Self {
        let mut trace = Self { steps: Vec::new(), equalities: Vec::new(), end: root.clone() };
        trace.end = trace.follow(query, root, None);
        trace
    }

    /// Traces a test of the whole object. Only a path that must hold for the test to pass counts as outside a filter.
    pub fn of_test(test: &'a Test, root: &SchemaSet) -> Self {
        let mut trace = Self { steps: Vec::new(), equalities: Vec::new(), end: root.clone() };
        trace.test(test, root, None);
        trace
    }

    /// Returns the steps at which a path stops being possible.
    pub fn dead_ends(&self) -> impl Iterator<Item = &TraceStep<'a>> {
        self.steps.iter().filter(|step| step.to.is_empty() && !step.from.is_empty())
    }

    fn follow(&mut self, query: &'a Query, root: &SchemaSet, current: Option<&SchemaSet>) -> SchemaSet {
        let mut schemas = if query.relative { current.unwrap_or(root) } else { root }.clone();
        for segment in &query.segments {
            let from = if segment.descendant { schemas.descendants() } else { schemas.clone() };
            let selected = segment.selectors.iter().map(|selector| {
                let to = match selector {
                    Selector::Name(name, _) => from.field(name),
                    Selector::Index(_) | Selector::Slice { .. } => from.items(),
                    Selector::Wildcard | Selector::Filter(..) => from.children(),
                };
                self.steps.push(TraceStep {
                    segment,
                    selector,
                    from: from.clone(),
                    to: to.clone(),
                    in_filter: current.is_some(),
                });
                if let Selector::Filter(test, _) = selector {
                    self.test(test, root, Some(&to));
                }
                to
            });
            schemas = selected.reduce(SchemaSet::joined).unwrap_or(schemas);
        }
        schemas
    }

    fn test(&mut self, test: &'a Test, root: &SchemaSet, current: Option<&SchemaSet>) {
        match test {
            Test::Any(tests) => {
                for test in tests {
                    self.test(test, root, current.or(Some(root)));
                }
            }
            Test::All(tests) => {
                for test in tests {
                    self.test(test, root, current);
                }
            }
            Test::Not(test) | Test::Group(test) => self.test(test, root, current),
            Test::Holds(operand) => {
                self.operand(operand, root, current);
            }
            Test::Compare { left, operator, right, .. } => {
                let reached = [left, right].map(|operand| self.operand(operand, root, current));
                if let ([Some(node), None], _, Operand::Literal(literal, span))
                | ([None, Some(node)], Operand::Literal(literal, span), _) = (reached, left, right)
                    && matches!(operator, FilterOperator::Equal | FilterOperator::NotEqual)
                    && !node.is_empty()
                {
                    self.equalities.push(LiteralComparison { node, literal, span: *span });
                }
            }
        }
    }

    fn operand(
        &mut self,
        operand: &'a Operand,
        root: &SchemaSet,
        current: Option<&SchemaSet>,
    ) -> Option<SchemaSet> {
        match operand {
            Operand::Path(query) => return Some(self.follow(query, root, current)),
            Operand::Call(_, arguments) => {
                for argument in arguments {
                    self.operand(argument, root, current);
                }
            }
            Operand::Literal(..) => {}
        }
        None
    }
}
