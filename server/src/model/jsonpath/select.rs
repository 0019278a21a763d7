//! Evaluates a path on a value.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value;

use super::query::FilterFunction;
use super::{FilterOperator, Operand, Query, Selector, Test};

impl Query {
    pub fn select<'a>(&self, root: &'a Value) -> Vec<&'a Value> {
        self.select_from(root, root)
    }

    fn select_from<'a>(&self, root: &'a Value, current: &'a Value) -> Vec<&'a Value> {
        self.segments.iter().fold(vec![if self.relative { current } else { root }], |nodes, segment| {
            let nodes = if segment.descendant {
                nodes.into_iter().flat_map(with_descendants).collect()
            } else {
                nodes
            };
            let each = |node| segment.selectors.iter().flat_map(move |selector| select(selector, root, node));
            nodes.into_iter().flat_map(each).collect()
        })
    }
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node.as_array()
        .into_iter()
        .flatten()
        .chain(node.as_object().into_iter().flat_map(|object| object.values()))
}

fn with_descendants(node: &Value) -> Vec<&Value> {
    std::iter::once(node).chain(children(node).flat_map(with_descendants)).collect()
}

fn select<'a>(selector: &Selector, root: &'a Value, node: &'a Value) -> Vec<&'a Value> {
    let items = node.as_array().map_or(&[][..], Vec::as_slice);
    let length = items.len() as i64;
    let from_start = |index: i64| if index < 0 { length + index } else { index };
    let item = |index: i64| items.get(usize::try_from(index).ok()?);
    match selector {
        Selector::Name(name, _) => node.get(name).into_iter().collect(),
        Selector::Wildcard => children(node).collect(),
        Selector::Index(index) => item(from_start(*index)).into_iter().collect(),
        Selector::Filter(test, _) => children(node).filter(|child| holds(test, root, child)).collect(),
        Selector::Slice { start, end, step } => {
            let step = step.unwrap_or(1);
            let (first, last) = if step < 0 { (length - 1, -1) } else { (0, length) };
            let bound = |given: Option<i64>, default| {
                given.map_or(default, from_start).clamp(first.min(last), first.max(last))
            };
            let (start, end) = (bound(*start, first), bound(*end, last));
            let indexes = (0..).map(|count| start + count * step);
            indexes.take_while(|&index| (end - index).signum() * step.signum() > 0).filter_map(item).collect()
        }
    }
}

fn holds(test: &Test, root: &Value, current: &Value) -> bool {
    match test {
        Test::Any(tests) => tests.iter().any(|test| holds(test, root, current)),
        Test::All(tests) => tests.iter().all(|test| holds(test, root, current)),
        Test::Not(test) => !holds(test, root, current),
        Test::Group(test) => holds(test, root, current),
        Test::Holds(Operand::Path(query)) => !query.select_from(root, current).is_empty(),
        Test::Holds(call) => value(call, root, current).is_some_and(|result| *result == true),
        Test::Compare { left, operator, right, .. } => {
            let order =
                compare(value(left, root, current).as_deref(), value(right, root, current).as_deref());
            match operator {
                FilterOperator::Equal => order.is_some_and(Ordering::is_eq),
                FilterOperator::NotEqual => !order.is_some_and(Ordering::is_eq),
                FilterOperator::Less => order.is_some_and(Ordering::is_lt),
                FilterOperator::LessOrEqual => order.is_some_and(Ordering::is_le),
                FilterOperator::Greater => order.is_some_and(Ordering::is_gt),
                FilterOperator::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            }
        }
    }
}

/// Only numbers and strings have an order. Other values are equal, or not comparable.
fn compare(left: Option<&Value>, right: Option<&Value>) -> Option<Ordering> {
    let same = |a: &Value, b: Option<&Value>| compare(Some(a), b) == Some(Ordering::Equal);
    let is_equal = match (left, right) {
        (Some(Value::Number(a)), Some(Value::Number(b))) => return a.as_f64().partial_cmp(&b.as_f64()),
        (Some(Value::String(a)), Some(Value::String(b))) => return Some(a.cmp(b)),
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, Some(b)))
        }
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            a.len() == b.len() && a.iter().all(|(key, a)| same(a, b.get(key)))
        }
        _ => left == right,
    };
    is_equal.then_some(Ordering::Equal)
}

fn value<'a>(operand: &'a Operand, root: &'a Value, current: &'a Value) -> Option<Cow<'a, Value>> {
    let (function, arguments) = match operand {
        Operand::Literal(value, _) => return Some(Cow::Borrowed(value)),
        Operand::Path(query) => {
            return <[_; 1]>::try_from(query.select_from(root, current))
                .ok()
                .map(|[only]| Cow::Borrowed(only));
        }
        Operand::Call(function, arguments) => (*function, arguments),
    };
    let argument = |index: usize| value(arguments.get(index)?, root, current);
    Some(Cow::Owned(match (function, arguments.first()?) {
        (FilterFunction::Value, _) => return argument(0),
        (FilterFunction::Count, Operand::Path(query)) => query.select_from(root, current).len().into(),
        (FilterFunction::Count, _) => return None,
        (FilterFunction::Length, _) => match &*argument(0)? {
            Value::String(text) => text.chars().count().into(),
            node @ (Value::Array(_) | Value::Object(_)) => children(node).count().into(),
            _ => return None,
        },
        (FilterFunction::Match | FilterFunction::Search, _) => {
            let (start, end) = if function == FilterFunction::Match { (r"\A", r"\z") } else { ("", "") };
            let pattern =
                regex::Regex::new(&format!("(?R){start}(?:{}){end}", argument(1)?.as_str()?)).ok()?;
            pattern.is_match(argument(0)?.as_str()?).into()
        }
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::model::jsonpath::parse;
    use crate::text::Span;

    fn select(path: &str, document: &Value) -> Value {
        parse(path, Span::of(path)).unwrap().select(document).into_iter().cloned().collect()
    }

    #[test]
    fn each_selector_and_function() {
        let document = json!({"n": [1, 2, 3], "c": [{"t": "Ready", "v": 1.0}, {"t": "Done", "l": [2]}]});
        for (path, expected) in [
            (".n[-1,0]", json!([3, 1])),
            (".n[::-2]", json!([3, 1])),
            (".n[1:]", json!([2, 3])),
            ("..t", json!(["Ready", "Done"])),
            (".c[?@.v==$.n[0]].t", json!(["Ready"])),
            (".c[?@.v!=1 && @.l[?@>1]].t", json!(["Done"])),
            (".c[?match(@.t,'R.*') || length(@.l)>1].t", json!(["Ready"])),
            (".c[?!search(@.t,'on') && count(@.*)==2].t", json!(["Ready"])),
        ] {
            assert_eq!(select(path, &document), expected, "{path}");
        }
    }

    #[test]
    #[ignore = "needs IAC_LS_CTS, the path of the JSONPath Compliance Test Suite's cts.json"]
    fn passes_the_compliance_suite() {
        let suite: Value =
            serde_json::from_slice(&std::fs::read(std::env::var("IAC_LS_CTS").unwrap()).unwrap()).unwrap();
        let cases: Vec<_> = suite["tests"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["invalid_selector"] != true)
            .collect();
        for case in &cases {
            let found = select(case["selector"].as_str().unwrap(), &case["document"]);
            assert!(
                case["result"] == found || case["results"].as_array().is_some_and(|any| any.contains(&found)),
                "{case}"
            );
        }
        println!("{} results agree", cases.len());
    }
}
