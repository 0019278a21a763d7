//! Which findings count: the severities that the configuration gives, and what one run asks for.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::{Severity, Signature};
use crate::source::{FileId, Patterns};

/// The configured severities, weakest setting first.
#[derive(Clone, Default)]
pub struct Severities(Vec<Setting>);

#[derive(Clone)]
struct Setting {
    /// `None` for every file.
    paths: Option<Arc<Patterns>>,
    /// `None` turns a rule off.
    rules: BTreeMap<&'static str, Option<Severity>>,
}

impl Severities {
    pub fn set(&mut self, paths: Option<Arc<Patterns>>, rules: BTreeMap<&'static str, Option<Severity>>) {
        if !rules.is_empty() {
            self.0.push(Setting { paths, rules });
        }
    }

    /// Takes back an `off` that holds for every file.
    pub fn turn_on(&mut self, rule: &str) {
        for setting in self.0.iter_mut().filter(|setting| setting.paths.is_none()) {
            setting.rules.retain(|id, severity| *id != rule || severity.is_some());
        }
    }

    /// `None` if nothing is set, and `Some(None)` if the rule is off.
    pub fn of(&self, rule: &str, file: &Path) -> Option<Option<Severity>> {
        self.0.iter().rev().find_map(|setting| {
            let severity = *setting.rules.get(rule)?;
            setting.paths.as_ref().is_none_or(|paths| paths.matches(file)).then_some(severity)
        })
    }
}

/// The findings that a run reports and fixes. The others are still found, so their ignore comments count as used.
#[derive(Default)]
pub struct Selection {
    /// Empty for every rule.
    pub rules: Vec<&'static str>,
    pub ignored_rules: Vec<&'static str>,
    pub old: OldFindings,
}

impl Selection {
    pub fn has_rule(&self, rule: &str) -> bool {
        (self.rules.is_empty() || self.rules.contains(&rule)) && !self.ignored_rules.contains(&rule)
    }
}

/// For the findings of a file that are alike, in their order, whether the base revision has each.
#[derive(Default)]
pub struct OldFindings(HashMap<(FileId, Signature), Vec<bool>>);

impl OldFindings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&mut self, file: &FileId, signature: &Signature, is_old: bool) {
        self.0.entry((file.clone(), signature.clone())).or_default().push(is_old);
    }

    /// For `count` findings that are alike. Once some have been fixed, the first ones count as the old ones.
    pub fn which(&self, alike: &(FileId, Signature), count: usize) -> Vec<bool> {
        let noted = self.0.get(alike).map_or(&[][..], Vec::as_slice);
        if noted.len() == count {
            return noted.to_vec();
        }
        let old = noted.iter().filter(|is_old| **is_old).count();
        (0..count).map(|index| index < old).collect()
    }
}
