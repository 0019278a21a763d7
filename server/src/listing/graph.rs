//! Works out the order among the entries that are shown.

use std::collections::{BTreeSet, HashSet};

use super::words;
use crate::analysis::{Schedule, ScheduleEntry, Turn};
use crate::project::DeploymentKind;

/// Each list has an item for each of the schedule's entries.
pub struct Graph<'a> {
    pub entries: &'a [ScheduleEntry],
    pub is_shown: Vec<bool>,
    pub is_deadlocked: Vec<bool>,
    pub parents: Vec<Option<usize>>,
    /// These shown entries come right before. An order that passes through a hidden entry is kept.
    pub earlier: Vec<BTreeSet<usize>>,
    /// An entry is deeper than all that come before it. One in or after a cycle has no depth.
    pub depths: Vec<Option<usize>>,
}

impl<'a> Graph<'a> {
    /// Shows the entries that wait for something, or all that may be listed.
    pub fn of(schedule: &'a Schedule, shows_all: bool) -> Self {
        let entries = &schedule.entries[..];
        let mut is_deadlocked = vec![false; entries.len()];
        for &index in schedule.deadlocks.iter().flat_map(|deadlock| &deadlock.entries) {
            is_deadlocked[index] = true;
        }
        let parents = parents(entries);
        let mut is_shown = vec![false; entries.len()];
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.turn != Turn::Unlisted) {
            // In Flux, a dependency is itself a wait.
            let is_flux = schedule.tool == Some(DeploymentKind::FluxCluster);
            let depends = is_flux && !(entry.after.is_empty() && entry.after_unseen.is_empty());
            if shows_all
                || depends
                || is_deadlocked[index]
                || !words::clauses(entry, words::Detail::Full).is_empty()
            {
                for &start in [index].iter().chain(entry.after.iter().filter(|_| is_flux)) {
                    for around in std::iter::successors(Some(start), |&inner| parents[inner]) {
                        is_shown[around] = true;
                    }
                }
            }
        }
        let earlier: Vec<_> =
            (0..entries.len()).map(|index| shown_before(index, entries, &is_shown)).collect();
        Self { entries, depths: depths(&earlier), is_shown, is_deadlocked, parents, earlier }
    }

    pub fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&index| self.is_shown[index])
    }

    /// Returns the entries that are only counted.
    pub fn counted(&self) -> impl Iterator<Item = &'a ScheduleEntry> {
        let hidden = self.entries.iter().zip(&self.is_shown).filter(|(_, is_shown)| !**is_shown);
        hidden.map(|(entry, _)| entry).filter(|entry| entry.turn != Turn::Unlisted)
    }
}

/// Returns what applies each entry. Where entries apply each other, the first stands at the top.
fn parents(entries: &[ScheduleEntry]) -> Vec<Option<usize>> {
    let mut parents: Vec<_> = entries.iter().map(|entry| entry.within).collect();
    for index in 0..entries.len() {
        let above = std::iter::successors(parents[index], |&inner| parents[inner]);
        if above.take(entries.len()).any(|around| around == index) {
            parents[index] = None;
        }
    }
    parents
}

fn shown_before(index: usize, entries: &[ScheduleEntry], is_shown: &[bool]) -> BTreeSet<usize> {
    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut pending = if is_shown[index] { entries[index].after.clone() } else { Vec::new() };
    while let Some(earlier) = pending.pop() {
        if is_shown[earlier] {
            found.insert(earlier);
        } else if seen.insert(earlier) {
            pending.extend(&entries[earlier].after);
        }
    }
    found
}

fn depths(earlier: &[BTreeSet<usize>]) -> Vec<Option<usize>> {
    let mut followers = vec![Vec::new(); earlier.len()];
    for (index, before) in earlier.iter().enumerate() {
        for &one in before {
            followers[one].push(index);
        }
    }
    let mut waiting: Vec<_> = earlier.iter().map(BTreeSet::len).collect();
    let mut depths = vec![None; earlier.len()];
    let mut ready: Vec<_> = (0..earlier.len()).filter(|&index| waiting[index] == 0).collect();
    while let Some(index) = ready.pop() {
        depths[index] =
            Some(earlier[index].iter().filter_map(|&one| depths[one]).max().map_or(0, |depth| depth + 1));
        for &follower in &followers[index] {
            waiting[follower] -= 1;
            if waiting[follower] == 0 {
                ready.push(follower);
            }
        }
    }
    depths
}
