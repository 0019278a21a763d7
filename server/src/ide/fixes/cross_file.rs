//! Proves the fixes that edit another file.

use std::collections::HashMap;

use super::halving::passing_groups;
use super::proof::{SpelledEdits, changes_only_what_it_says};
use crate::analysis::Fix;
use crate::ide::{Diagnostic, File};
use crate::source::FileEdit;

/// A fix that is spelled in another file, and not proven yet.
struct UnprovenFix<'a> {
    index: usize,
    diagnostic: &'a Diagnostic,
    fix: &'a Fix,
    edit: FileEdit,
}

impl File {
    /// Returns the edit that each fix makes in another file, if the fix is proven and every use of the value wants it.
    pub(in crate::ide) fn prove_in_other_files(
        &self,
        fixes: &[(&Diagnostic, &Fix)],
    ) -> Vec<Option<FileEdit>> {
        let mut proven = vec![None; fixes.len()];
        for round in in_rounds(self.spell_in_other_files(fixes)) {
            for fix in passing_groups(&round, |group| self.all_hold(group)).flatten() {
                proven[fix.index] = Some(fix.edit.clone());
            }
        }
        proven
    }

    /// Spells the fixes that change a value in another file, and that every use of the value wants.
    fn spell_in_other_files<'a>(&self, fixes: &[(&'a Diagnostic, &'a Fix)]) -> Vec<UnprovenFix<'a>> {
        let mut wanted = Vec::new();
        for (index, &(diagnostic, fix)) in fixes.iter().enumerate() {
            if let ([edit], Some(written)) = (&fix.edits[..], diagnostic.written())
                && written.is_in_another_file()
                && self.every_use_wants(&self.parts[0], written, diagnostic.span, Some(fix)) == Some(true)
            {
                wanted.push((index, edit));
            }
        }
        let files = wanted.first().and_then(|_| self.document(&self.parts[0]).reading.other_files());
        let edits: Vec<_> = wanted.iter().map(|&(_, edit)| edit).collect();
        let spelled = files.map(|files| files.spell_each(&edits)).unwrap_or_default();
        let unproven = wanted.iter().zip(spelled).filter_map(|(&(index, _), edit)| {
            let (diagnostic, fix) = fixes[index];
            Some(UnprovenFix { index, diagnostic, fix, edit: edit? })
        });
        unproven.collect()
    }

    fn all_hold(&self, group: &[UnprovenFix]) -> bool {
        let part = &self.parts[0];
        let (before, edits) =
            (self.document(part), Vec::from_iter(group.iter().map(|unproven| &unproven.edit)));
        let Some(after) = before.reading.other_files().and_then(|files| files.read_after(&edits)) else {
            return false;
        };
        let changes: Vec<_> = group
            .iter()
            .map(|unproven| SpelledEdits {
                edits: &unproven.fix.edits,
                view: 0,
                spelled: Vec::new(),
                clears: None,
            })
            .collect();
        if !changes_only_what_it_says(before, &after, &Vec::from_iter(&changes)) {
            return false;
        }
        let (old, new) = (self.checked(part), self.check(&after));
        group.iter().all(|UnprovenFix { diagnostic: one, .. }| {
            new.count(one.span, one.finding.rule) < old.count(one.span, one.finding.rule)
        })
    }
}

/// Divides fixes into rounds that can be made together. No two fixes in a round have the same value or the same use.
fn in_rounds(fixes: Vec<UnprovenFix>) -> Vec<Vec<UnprovenFix>> {
    let (mut rounds, mut next_round) = (Vec::<Vec<_>>::new(), HashMap::new());
    for fix in fixes {
        let places = [fix.diagnostic.written(), Some(fix.diagnostic.span)];
        let round = places.iter().filter_map(|place| next_round.get(place).copied()).max().unwrap_or(0);
        next_round.extend(places.map(|place| (place, round + 1)));
        rounds.resize_with(rounds.len().max(round + 1), Vec::new);
        rounds[round].push(fix);
    }
    rounds
}
