//! Finds what a pod needs through the named templates that its spec includes, as for its `env`.

use super::chart_facts::ChartFacts;
use crate::model::{Node, Value};
use crate::project::{Guard, WrittenName};
use crate::syntax::yaml::{self, GoTemplate, ScalarRules};
use crate::text::Span;
use crate::tools::kubernetes::pods;

/// Named templates are followed this deep.
const DEEPEST: usize = 3;

pub struct IncludedNeed {
    pub kind: &'static str,
    pub name: WrittenName,
    pub guards: Vec<Guard>,
}

/// Returns the needs in the template `name`, with the conditions that stand around them there.
pub fn of(name: &str, chart: &ChartFacts, depth: usize) -> Vec<IncludedNeed> {
    let Some(Some(body)) = chart.bodies.get(name).filter(|_| depth < DEEPEST) else { return Vec::new() };
    let (template, (tree, errors)) = (GoTemplate::read(body), yaml::parse(body, true, ScalarRules::Manifest));
    if template.reads_state || !errors.is_empty() {
        return Vec::new();
    }
    let guards =
        |offset| template.conditions_at(offset, name).into_iter().map(|condition| chart.guard(condition));
    let mut needs = Vec::new();
    tree.root.visit_entries(&mut |_, entry| {
        let Some((kind, node)) = pods::required_by_itself(entry) else { return };
        needs.extend(written_name(node, body, &template, name, chart).map(|name| IncludedNeed {
            kind,
            name,
            guards: guards(node.span.start).collect(),
        }));
    });
    for (action, inner) in template.calls(body, Span::of(body)) {
        for mut need in of(&inner, chart, depth + 1) {
            need.guards.extend(guards(action.start));
            needs.push(need);
        }
    }
    needs
}

fn written_name(
    node: &Node,
    body: &str,
    template: &GoTemplate,
    name: &str,
    chart: &ChartFacts,
) -> Option<WrittenName> {
    let written = &body[node.span];
    Some(WrittenName(match &node.value {
        Value::Str(text) => text.to_string(),
        Value::Unknown if written.contains("{{") && !written.contains('\n') => {
            template.spelled(written, node.span.start, name, &chart.definitions)
        }
        _ => return None,
    }))
}
