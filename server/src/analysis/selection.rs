//! Decides which findings count, from the configured severities and from what one run asks for.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::{Severity, Signature};
use crate::source::{FileId, Patterns};

/// Holds the configured severities. A later layer overrides an earlier one.
#[derive(Clone, Default)]
pub struct Severities(Vec<SeverityLayer>);

#[derive(Clone)]
struct SeverityLayer {
    /// The layer applies to these paths, or to every file if there are none.
    paths: Option<Arc<Patterns>>,
    /// A severity of `None` turns its rule off.
    rules: BTreeMap<&'static str, Option<Severity>>,
}

impl Severities {
    pub fn set(&mut self, paths: Option<Arc<Patterns>>, rules: BTreeMap<&'static str, Option<Severity>>) {
        if !rules.is_empty() {
            self.0.push(SeverityLayer { paths, rules });
        }
    }

    /// Removes each `off` for `rule` that applies to every file.
    pub fn turn_on(&mut self, rule: &str) {
        for layer in self.0.iter_mut().filter(|layer| layer.paths.is_none()) {
            layer.rules.retain(|id, severity| *id != rule || severity.is_some());
        }
    }

    /// Returns the severity of `rule` in `file`: `None` if none is configured, and `Some(None)` if the rule is off.
    pub fn of(&self, rule: &str, file: &Path) -> Option<Option<Severity>> {
        self.0.iter().rev().find_map(|layer| {
            let severity = *layer.rules.get(rule)?;
            layer.paths.as_ref().is_none_or(|paths| paths.matches(file)).then_some(severity)
        })
    }
}

/// Selects the findings that a run reports and fixes. The others are still found, so their ignore comments count as
/// used.
#[derive(Default)]
pub struct Selection {
    /// An empty list selects every rule.
    pub rules: Vec<&'static str>,
    pub ignored_rules: Vec<&'static str>,
    pub old: OldFindings,
}

impl Selection {
    pub fn has_rule(&self, rule: &str) -> bool {
        (self.rules.is_empty() || self.rules.contains(&rule)) && !self.ignored_rules.contains(&rule)
    }
}

/// Records which findings the base revision has too. The findings of a file that share a signature are listed in order.
#[derive(Default)]
pub struct OldFindings(HashMap<(FileId, Signature), Vec<bool>>);

impl OldFindings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, file: &FileId, signature: &Signature, is_old: bool) {
        self.0.entry((file.clone(), signature.clone())).or_default().push(is_old);
    }

    /// Tells, for each of `count` findings with one signature, whether it is old. Once some have been fixed, the first
    /// ones count as old.
    pub fn which(&self, alike: &(FileId, Signature), count: usize) -> Vec<bool> {
        let noted = self.0.get(alike).map_or(&[][..], Vec::as_slice);
        if noted.len() == count {
            return noted.to_vec();
        }
        let old = noted.iter().filter(|is_old| **is_old).count();
        (0..count).map(|index| index < old).collect()
    }
}
