//! The statistics say how many findings each rule has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;

use super::{Report, json, summary};
use crate::tools::TOOLBOX;

/// Counts the findings of each rule. The most frequent rule is first.
fn counts(report: &Report) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    for entry in &report.diagnostics {
        *counts.entry(entry.rule).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

pub fn as_text(report: &Report) -> String {
    let counts = counts(report);
    let digits = counts.first().map_or(0, |(_, count)| count.to_string().len());
    let width = counts.iter().map(|(id, _)| id.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (id, count) in counts {
        text +=
            &format!("{count:digits$}  {id:width$}  {}\n", TOOLBOX.rule(id).map_or("", |rule| rule.summary));
    }
    text + &summary::render(report)
}

pub fn as_json(report: &Report) -> String {
    let rows: Vec<_> =
        counts(report).into_iter().map(|(rule, count)| json!({"rule": rule, "count": count})).collect();
    json::render(&json!({"files_checked": report.files_checked, "statistics": rows}))
}
