//! Gets one object, and then whatever `why` would ask its user to get.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Kubectl;
use crate::analysis::Context;
use crate::live::{Answer, Query, State, explain_first};
use crate::project::Name;
use crate::text::code;

/// A cause is followed through this many rounds of queries.
const MOST_ROUNDS: usize = 5;

/// A `LiveName` says, as far as the code shows it, what an object is called in the cluster.
#[derive(Clone, PartialEq, Eq)]
pub struct LiveName {
    /// This is the kind as kubectl takes it, such as `deployment.apps`.
    pub resource: String,
    pub name: Name,
    pub namespace: Name,
    /// Where the name is not known, it starts with this.
    pub start: String,
    /// The object is in this chart, whose name its own name or labels nearly always hold.
    pub chart: Option<String>,
}

/// Explains each live object that has one of the `names`. Several deployments may give one declaration several.
pub fn why_waiting(kubectl: &Kubectl, names: &[LiveName], context: &Context) -> Result<Vec<String>> {
    let mut objects = Vec::new();
    for name in names {
        add_new(&mut objects, find(kubectl, name)?);
    }
    let wanted: Vec<_> = names.iter().map(LiveName::in_words).collect();
    ensure!(
        !objects.is_empty(),
        "the context {} has no {}",
        code(&kubectl.context),
        wanted.join(", and no ")
    );
    let mut lines = vec![format!("In the context {}:", code(&kubectl.context)), String::new()];
    if names.iter().any(|name| name.name.known().is_none()) {
        lines.extend([
            "The name is not known from the code, so each object that may be meant is shown.".to_owned(),
            String::new(),
        ]);
    }
    let (answers, errors) = follow(kubectl, &mut objects, context);
    for (answer, object) in answers.into_iter().zip(&objects) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let idle = || {
            format!(
                "{} {} exists, and has no wait.",
                text(&object["kind"]),
                code(&text(&object["metadata"]["name"]))
            )
        };
        lines.extend(answer.map_or_else(|| vec![idle()], |answer| answer.lines()));
        lines.push(String::new());
    }
    lines.extend(errors.iter().map(|error| format!("Not read: {error}")));
    Ok(lines.iter().map(|line| line.replace(char::is_control, " ")).collect())
}

fn find(kubectl: &Kubectl, live: &LiveName) -> Result<Vec<Value>> {
    let known = |name: &Name| name.known().map(str::to_owned);
    let query =
        Query { kinds: live.resource.clone(), name: known(&live.name), namespace: known(&live.namespace) };
    let may_be_meant = |object: &Value| {
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        name.starts_with(&live.start) && !live.name.is_certainly_not(&Name::Known(name.to_owned()))
    };
    let is_charts = |object: &Value| {
        let chart = live.chart.as_ref().filter(|_| query.name.is_none());
        chart.is_none_or(|chart| {
            ["name", "labels"].iter().any(|key| object["metadata"][key].to_string().contains(chart))
        })
    };
    let mut found = kubectl.get_all(&query, false)?;
    found.retain(may_be_meant);
    if !found.iter().any(is_charts) && query.namespace.is_none() {
        found = kubectl.get_all(&query, true)?;
        found.retain(may_be_meant);
    }
    if found.iter().any(is_charts) {
        found.retain(is_charts);
    }
    Ok(found)
}

/// Adds the objects that the answers ask for. Returns an answer for each object that was there at first, and why
/// some queries failed.
fn follow(
    kubectl: &Kubectl,
    objects: &mut Vec<Value>,
    context: &Context,
) -> (Vec<Option<Answer>>, Vec<String>) {
    let (count, mut asked, mut errors) = (objects.len(), Vec::new(), Vec::new());
    let mut answers = explain_first(count, objects, context);
    for _ in 0..MOST_ROUNDS {
        let unready = answers.iter().flatten().filter(|answer| answer.state != State::Ready);
        let events = |answer: &Answer| Query {
            kinds: "events".to_owned(),
            name: None,
            namespace: answer.namespace.clone(),
        };
        let before = asked.len();
        for query in unready.flat_map(|answer| answer.commands.iter().cloned().chain([events(answer)])) {
            if query.asks_for_secrets() || asked.contains(&query) {
                continue;
            }
            match kubectl.get(&query, false) {
                Ok(listed) => {
                    add_new(objects, listed.objects);
                    errors.extend(listed.error);
                }
                Err(error) => errors.push(format!("{error:#}")),
            }
            asked.push(query);
        }
        if asked.len() == before {
            break;
        }
        answers = explain_first(count, objects, context);
    }
    errors.dedup();
    (answers, errors)
}

fn add_new(objects: &mut Vec<Value>, more: Vec<Value>) {
    let id = |object: &Value| object["metadata"]["uid"].to_string();
    let mut known: std::collections::HashSet<_> = objects.iter().map(id).collect();
    objects.extend(more.into_iter().filter(|object| known.insert(id(object))));
}

impl LiveName {
    fn in_words(&self) -> String {
        let name = self.name.known().map_or("that may be this one".to_owned(), code);
        let place = self.namespace.known().map(|namespace| format!(" in {}", code(namespace)));
        format!("{} {name}{}", self.resource, place.unwrap_or_default())
    }
}
