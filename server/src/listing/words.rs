//! Puts a schedule's entries into words.

use crate::analysis::{NOTHING, OperationWait, Schedule, ScheduleEntry};
use crate::model::duration;
use crate::project::DeploymentKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The words name each setting that decides.
    Full,
    Brief,
}

pub fn heading(schedule: &Schedule) -> String {
    let tool = match schedule.tool {
        Some(DeploymentKind::PulumiProject) => "Pulumi",
        Some(DeploymentKind::Composition) => "Crossplane",
        Some(DeploymentKind::TerraformModule) => "Terraform",
        Some(DeploymentKind::Chart) => "Helm",
        Some(DeploymentKind::ArgoCdApplication) => "Argo CD",
        Some(DeploymentKind::FluxCluster) => "Flux",
        Some(DeploymentKind::KustomizeTree) | None => "Manifests",
    };
    schedule.name.as_ref().map_or(tool.to_owned(), |name| format!("{tool}: {name}"))
}

pub fn title(entry: &ScheduleEntry) -> String {
    entry.shown_name.as_ref().map_or(entry.kind.clone(), |name| format!("{} {name}", entry.kind))
}

/// Returns a clause on the create, and one on each other operation that differs from it. There are none if the entry
/// waits for nothing, or for nothing that is known.
pub fn clauses(entry: &ScheduleEntry, detail: Detail) -> Vec<String> {
    let of_operations = |waits| of_operations(waits, detail);
    let mut clauses = entry.waits.as_ref().map(of_operations).unwrap_or_default();
    if let Some((name, waits)) = &entry.controller {
        clauses.extend(of_operations(waits).into_iter().map(|clause| format!("in {name}: {clause}")));
    }
    clauses
}

pub fn waits_for_nothing(entry: &ScheduleEntry) -> bool {
    entry.waits.as_ref().is_some_and(|[create, ..]| create.waits_for == NOTHING)
}

fn of_operations([create, update, delete]: &[OperationWait; 3], detail: Detail) -> Vec<String> {
    let clause = |wait: &OperationWait| clause(wait, detail);
    let is_set = |timeout: Option<(i64, &str)>| timeout.is_some_and(|(_, source)| source != "default");
    let has_own_limit = match (create.timeout, delete.timeout) {
        (Some((one, "default")), Some((other, _))) => one != other,
        (own, other) => is_set(other) && own != other,
    };
    let is_unusual = delete.decided_by != "default" || delete.unknown_because.is_some() || has_own_limit;
    let others = [Some(update), is_unusual.then_some(delete)].into_iter().flatten();
    let differs = |other: &&OperationWait| {
        other.is_described() && (other.takes_time() || create.takes_time()) && clause(other) != clause(create)
    };
    let in_words = |other: &OperationWait| match limit(other, detail) {
        Some(limit) if other.waits_for == create.waits_for => {
            format!("on {}, {limit}", other.operation.name())
        }
        _ => format!("on {}, {}", other.operation.name(), clause(other)),
    };
    let others: Vec<_> = others.filter(differs).map(in_words).collect();
    let first = (create.takes_time() || !others.is_empty()).then(|| clause(create));
    first.into_iter().chain(others).collect()
}

fn by(setting: &str, detail: Detail) -> String {
    if setting == "default" || detail == Detail::Brief { String::new() } else { format!(" ({setting})") }
}

fn limit(wait: &OperationWait, detail: Detail) -> Option<String> {
    let length = wait
        .timeout
        .map(|(length, setting)| format!("at most {}{}", duration::spell(length), by(setting, detail)));
    length.or(wait.is_endless.then(|| "with no limit".to_owned()))
}

fn clause(wait: &OperationWait, detail: Detail) -> String {
    let mut text = match &wait.unknown_because {
        Some(reason) => format!("its wait is unknown: {reason}"),
        None => format!(
            "waits for {}{}",
            wait.in_plain_words.as_ref().unwrap_or(&wait.waits_for),
            by(wait.decided_by, detail)
        ),
    };
    text.extend(limit(wait, detail).map(|limit| format!(", {limit}")));
    if detail == Detail::Full && !wait.may_be_overridden_by.is_empty() {
        text += &format!(", unless hidden options set {}", wait.may_be_overridden_by.join(" or "));
    }
    text
}

/// Returns the sentences that count the entries which are not listed.
pub fn counts<'a>(schedule: &Schedule, entries: impl Iterator<Item = &'a ScheduleEntry>) -> Vec<String> {
    let (idle, unknown): (Vec<_>, Vec<_>) = entries.partition(|entry| waits_for_nothing(entry));
    let sentence = |count: usize, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let unknown = match schedule.tool {
        None => sentence(
            unknown.len(),
            "object has no known tool, which `waits --tool` can name",
            "objects have no known tool, which `waits --tool` can name",
        ),
        Some(_) => sentence(unknown.len(), "resource has no known wait", "resources have no known wait"),
    };
    sentence(idle.len(), "object waits for nothing", "objects wait for nothing")
        .into_iter()
        .chain(unknown)
        .collect()
}

pub fn unread(reason: &str) -> String {
    format!("Not read: {}", reason.trim_end_matches(" is not read"))
}

pub fn unseen(name: &str) -> String {
    format!("{name} (not in this deployment)")
}
