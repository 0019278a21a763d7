//! Tests a live object against a `--for`, as kubectl does.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::expression;
use crate::analysis::live_match::{Match, compared, condition};
use crate::analysis::live_secrets::is_secret_in;
use crate::model::jsonpath::{Operand, Query, Selector, Test};
use crate::model::{Expression, as_go_prints};
use crate::text::code;

/// Tests `object` against the `--for` value `text`. Returns an error where kubectl fails at once.
pub fn matches(text: &str, object: &Value) -> Result<Match> {
    let expression = match expression::parse(text) {
        Ok(Some(expression)) => expression,
        Ok(None) => {
            return Ok(Match::new(text.eq_ignore_ascii_case("create"), "the object exists".to_owned()));
        }
        Err(Some(mistake)) if mistake.is_accepted => return Ok(Match::new(false, mistake.reason.to_owned())),
        Err(Some(mistake)) => bail!("kubectl rejects {}: {}", code(text), mistake.reason),
        Err(None) => bail!("iac-ls does not know how kubectl reads {}", code(text)),
    };
    match &expression {
        Expression::Condition { name, status } => {
            ensure!(
                !object["status"]["conditions"].is_object(),
                "kubectl fails, since `.status.conditions` is not a list"
            );
            Ok(condition(&text[*name], status.map_or("True", |status| &text[status]), object))
        }
        Expression::Cel(_) => bail!("kubectl does not read CEL"),
        Expression::Path(wait) => {
            let query = wait.query.as_ref().context("the wait has no path")?;
            check_steps(query, object)?;
            compare(&query.select(object), wait.value.map(|value| &text[value]), object)
        }
    }
}

/// Returns an error for a step on which kubectl fails, although RFC 9535 would just select nothing.
fn check_steps(query: &Query, object: &Value) -> Result<()> {
    for (index, segment) in query.segments.iter().enumerate().filter(|(_, segment)| !segment.descendant) {
        let before = Query { segments: query.segments[..index].to_vec(), ..query.clone() };
        for (node, selector) in before
            .select(object)
            .into_iter()
            .flat_map(|node| segment.selectors.iter().map(move |selector| (node, selector)))
        {
            if matches!(selector, Selector::Name(..) | Selector::Wildcard) || node.is_null() {
                continue;
            }
            let items = node.as_array().context(
                "kubectl fails, since the path has an index or a filter on a value that is not a list",
            )?;
            match selector {
                Selector::Index(at) => {
                    let length = items.len() as i64;
                    ensure!((-length..length).contains(at), "kubectl fails, since the list has no item {at}");
                }
                Selector::Filter(
                    Test::Compare { left: Operand::Path(field), right: Operand::Literal(literal, _), .. },
                    _,
                ) => {
                    let type_of = |value: &Value| (std::mem::discriminant(value), value.is_f64());
                    let mut values = items.iter().flat_map(|item| field.select(item));
                    ensure!(
                        values.all(|value| type_of(value) == type_of(literal)),
                        "kubectl fails, since the filter compares values of different types"
                    );
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn compare(nodes: &[&Value], wanted: Option<&str>, object: &Value) -> Result<Match> {
    let (node, wanted) = match (nodes, wanted) {
        ([], _) => return Ok(Match::new(false, "the path selects nothing".to_owned())),
        ([_], None) => return Ok(Match::new(true, "the path selects one node".to_owned())),
        ([node], Some(wanted)) => (node, wanted),
        _ => bail!("kubectl fails, since the path selects {} nodes", nodes.len()),
    };
    let found = as_go_prints(node).context("kubectl fails, since an object or a list cannot be compared")?;
    let holds = found.trim() == wanted;
    if is_secret_in(object, node) {
        return Ok(Match { is_secret: true, ..Match::new(holds, "the match is a secret".to_owned()) });
    }
    Ok(compared(format!("the match is {}", code(&found)), holds, wanted))
}
