//! Turns a CEL tree into the test of a JSONPath filter, so that the rules for every wait can follow its paths.
//!
//! `list.exists(c, c.a == 1)` becomes `list[?@.a == 1]`. What need not hold for the wait to pass stands in a `Test::Any`.

use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, IdedExpr, LiteralValue, SourceInfo, operators};
use serde_json::Value;

use super::dialect::Dialect;
use crate::model::jsonpath::{FilterOperator, Operand, Query, Segment, Selector, Test};
use crate::text::Span;

/// These names are types, or the namespaces of functions.
const NOT_VARIABLES: &[&str] = &[
    "base64",
    "bool",
    "bytes",
    "cel",
    "double",
    "dyn",
    "google",
    "int",
    "json",
    "list",
    "lists",
    "map",
    "math",
    "null_type",
    "optional",
    "optional_type",
    "regex",
    "sets",
    "string",
    "strings",
    "type",
    "uint",
];

/// Returns the test, and the names that neither the dialect nor a macro declares.
pub(super) fn follow(tree: &IdedExpr, places: &SourceInfo, dialect: Dialect) -> (Test, Vec<Span>) {
    let mut reader = PathReader { places, dialect, bound: Vec::new(), aside: Vec::new(), strays: Vec::new() };
    let test = reader.whole_test(tree);
    reader.strays.sort();
    reader.strays.dedup();
    (if dialect.must_hold { test } else { Test::Any(vec![test]) }, reader.strays)
}

/// Tells whether `tree` only selects fields and items, starting at a variable.
pub(super) fn is_plain_path(tree: &IdedExpr) -> bool {
    match &tree.expr {
        Expr::Select(select) => is_plain_path(&select.operand),
        Expr::Call(call) if call.func_name == operators::INDEX => {
            call.args.first().is_some_and(is_plain_path)
        }
        other => matches!(other, Expr::Ident(_)),
    }
}

struct PathReader<'a> {
    places: &'a SourceInfo,
    dialect: Dialect,
    /// These are the variables of the enclosing macros, innermost last. Only the last can start a path, and only if it
    /// is marked as an item of a path.
    bound: Vec<(&'a str, bool)>,
    /// These tests come from parts whose own result cannot be followed.
    aside: Vec<Test>,
    strays: Vec<Span>,
}

impl<'a> PathReader<'a> {
    fn whole_test(&mut self, tree: &'a IdedExpr) -> Test {
        let outer = std::mem::take(&mut self.aside);
        let test = self.test(tree);
        Test::All(vec![test, Test::Any(std::mem::replace(&mut self.aside, outer))])
    }

    fn test(&mut self, tree: &'a IdedExpr) -> Test {
        let nothing = || Test::All(Vec::new());
        match &tree.expr {
            Expr::Call(CallExpr { func_name, args, .. }) => match (func_name.as_str(), &args[..]) {
                (operators::LOGICAL_AND, _) => Test::All(args.iter().map(|one| self.test(one)).collect()),
                (operators::LOGICAL_OR | operators::LOGICAL_NOT | operators::CONDITIONAL, _) => {
                    Test::Any(args.iter().map(|one| self.test(one)).collect())
                }
                (name, [left, right]) if let Some(operator) = comparison(name) => {
                    match (self.operand(left), self.operand(right)) {
                        (Some(left), Some(right)) => {
                            Test::Compare { left, operator, right, span: self.span(tree) }
                        }
                        (left, right) => Test::All(left.into_iter().chain(right).map(Test::Holds).collect()),
                    }
                }
                _ => self.operand(tree).map_or_else(nothing, Test::Holds),
            },
            _ => self.operand(tree).map_or_else(nothing, Test::Holds),
        }
    }

    fn operand(&mut self, tree: &'a IdedExpr) -> Option<Operand> {
        match &tree.expr {
            Expr::Literal(literal) => {
                self.literal(literal, self.span(tree)).map(|(value, span)| Operand::Literal(value, span))
            }
            // A macro's variable may be a key, and not a value, so only its fields are followed.
            _ => self.path(tree).filter(|query| !query.segments.is_empty()).map(Operand::Path),
        }
    }

    /// Returns a literal and its span without quotes, unless it is a string with escapes or a prefix.
    fn literal(&self, literal: &LiteralValue, span: Span) -> Option<(Value, Span)> {
        let written = self.places.source.get(span.start..span.end)?;
        match literal {
            LiteralValue::String(_) => {
                let text = written.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
                (!text.contains(['\\', '\'', '"']))
                    .then(|| (text.into(), Span::of(text).shifted(span.start + 1)))
            }
            LiteralValue::Boolean(_) | LiteralValue::Int(_) => Some((written.parse().ok()?, span)),
            _ => None,
        }
    }

    /// Returns the path whose value `tree` is. The paths in any other expression are put aside.
    fn path(&mut self, tree: &'a IdedExpr) -> Option<Query> {
        match &tree.expr {
            Expr::Ident(name) => return self.variable(name, self.span(tree)),
            Expr::Select(select) => {
                let query = self.path(&select.operand).and_then(|query| self.field(query, &select.field));
                if !select.test {
                    return query;
                }
                self.put_aside(query);
            }
            Expr::Call(call) => return self.call(call),
            Expr::Comprehension(looped) => return self.comprehension(looped, self.span(tree)),
            Expr::List(list) => self.put_all_aside(&list.elements),
            _ => {}
        }
        None
    }

    fn variable(&mut self, name: &str, span: Span) -> Option<Query> {
        let start = |relative| Query { relative, segments: Vec::new(), span };
        if let Some(index) = self.bound.iter().rposition(|(bound, _)| *bound == name) {
            return (index + 1 == self.bound.len() && self.bound[index].1).then(|| start(true));
        }
        if self.dialect.variables.contains(&name) {
            return Some(start(false));
        }
        if NOT_VARIABLES.contains(&name) || self.places.source.get(span.start..span.end) != Some(name) {
            return None;
        }
        self.strays.push(span);
        let field = Selector::Name(name.to_owned(), span);
        self.dialect.variables.is_empty().then(|| extended(start(false), field, span))
    }

    /// Adds the field that is written after `query`. The tree gives no place for a field's name.
    fn field(&self, query: Query, name: &str) -> Option<Query> {
        let source = &self.places.source;
        let after_dot = source.get(query.span.end..)?.trim_start().strip_prefix('.')?;
        let rest = after_dot.trim_start_matches('?').trim_start().strip_prefix(name)?;
        let end = source.len() - rest.len();
        let step = Span::new(source.len() - after_dot.len() - 1, end);
        Some(extended(query, Selector::Name(name.to_owned(), Span::new(end - name.len(), end)), step))
    }

    fn call(&mut self, call: &'a CallExpr) -> Option<Query> {
        match (call.func_name.as_str(), &call.target, &call.args[..]) {
            (operators::INDEX, _, [list, key]) => {
                let query = self.path(list);
                match self.operand(key) {
                    Some(Operand::Literal(key, span)) => return self.item(query?, &key, span),
                    Some(Operand::Path(key)) => self.put_aside(Some(key)),
                    _ => {}
                }
                self.put_aside(query);
            }
            // A field after `.?` may be missing on purpose, so only what leads to it is followed.
            (operators::OPT_SELECT | operators::OPT_INDEX, _, [object, _]) => self.put_all_aside([object]),
            // A macro that the library lacks declares its variable in its first argument.
            (_, Some(target), [IdedExpr { expr: Expr::Ident(_), .. }, _, ..]) => {
                self.put_all_aside([&**target])
            }
            (_, target, arguments) => self.put_all_aside(target.as_deref().into_iter().chain(arguments)),
        }
        None
    }

    fn item(&self, query: Query, key: &Value, span: Span) -> Option<Query> {
        let source = &self.places.source;
        let step = Span::new(
            source.get(..span.start)?.rfind('[')?,
            span.end + source.get(span.end..)?.find(']')? + 1,
        );
        let selector = match key {
            Value::String(name) => Selector::Name(name.clone(), span),
            _ => Selector::Index(key.as_i64()?),
        };
        Some(extended(query, selector, step))
    }

    /// Puts the macro's test aside. The result of `filter` has the items of its list, so that list's path is returned.
    fn comprehension(&mut self, looped: &'a ComprehensionExpr, bracket: Span) -> Option<Query> {
        let list = self.path(&looped.iter_range);
        let outer = self.bound.len();
        self.bound.extend(
            [Some(&looped.accu_var), looped.iter_var2.as_ref()]
                .into_iter()
                .flatten()
                .map(|name| (&**name, false)),
        );
        self.bound.push((&looped.iter_var, list.is_some() && looped.iter_var2.is_none()));
        let test = self.whole_test(&looped.loop_step);
        self.bound.truncate(outer);
        let list = list?;
        self.put_aside(Some(extended(list.clone(), Selector::Filter(test, bracket), bracket)));
        self.places.source.get(..bracket.start)?.trim_end().ends_with(".filter").then_some(list)
    }

    fn put_aside(&mut self, query: Option<Query>) {
        self.aside.extend(query.map(|query| Test::Holds(Operand::Path(query))));
    }

    fn put_all_aside(&mut self, trees: impl IntoIterator<Item = &'a IdedExpr>) {
        for tree in trees {
            let test = self.test(tree);
            self.aside.push(test);
        }
    }

    /// Returns the span of the one token that the library keeps for a node.
    fn span(&self, tree: &IdedExpr) -> Span {
        let (first, last) = self.places.offset_for(tree.id).unwrap_or_default();
        let end = (last as usize + 1).min(self.places.source.len());
        Span::new((first as usize).min(end), end)
    }
}

fn extended(mut query: Query, selector: Selector, span: Span) -> Query {
    query.segments.push(Segment { descendant: false, selectors: vec![selector], span });
    query.span.end = span.end;
    query
}

fn comparison(function: &str) -> Option<FilterOperator> {
    Some(match function {
        operators::EQUALS => FilterOperator::Equal,
        operators::NOT_EQUALS => FilterOperator::NotEqual,
        operators::LESS => FilterOperator::Less,
        operators::LESS_EQUALS => FilterOperator::LessOrEqual,
        operators::GREATER => FilterOperator::Greater,
        operators::GREATER_EQUALS => FilterOperator::GreaterOrEqual,
        _ => return None,
    })
}
