//! Proves the fixes that edit another file.

use std::collections::HashMap;

use super::halving::passing_groups;
use super::proof::{Change, changes_only_what_it_says};
use super::{Diagnostic, File};
use crate::analysis::Fix;
use crate::source::FileEdit;

/// A fix that is spelled in another file, and not proven yet.
struct Trial<'a> {
    index: usize,
    diagnostic: &'a Diagnostic,
    fix: &'a Fix,
    edit: FileEdit,
}

impl File {
    /// Returns the edit that each fix makes in another file, if the fix is proven and every use of the value wants it.
    pub(super) fn prove_in_other_files(&self, fixes: &[(&Diagnostic, &Fix)]) -> Vec<Option<FileEdit>> {
        let mut proven = vec![None; fixes.len()];
        let mut wanted = Vec::new();
        for (index, &(diagnostic, fix)) in fixes.iter().enumerate() {
            if let ([edit], Some(written)) = (&fix.edits[..], diagnostic.written())
                && written.is_in_another_file()
                && self.every_use_wants(&self.parts[0], written, diagnostic.span, Some(fix)) == Some(true)
            {
                wanted.push((index, edit, written));
            }
        }
        let files = wanted.first().and_then(|_| self.document(&self.parts[0]).reading.other_files());
        let edits: Vec<_> = wanted.iter().map(|(_, edit, _)| *edit).collect();
        let spelled = files.map(|files| files.spell_each(&edits)).unwrap_or_default();
        // Fixes of one value, or at one use, are proven in different rounds.
        let (mut rounds, mut next_round) = (Vec::<Vec<_>>::new(), HashMap::new());
        for (&(index, _, written), edit) in wanted.iter().zip(spelled) {
            let (Some(edit), (diagnostic, fix)) = (edit, fixes[index]) else { continue };
            let places = [written, diagnostic.span];
            let round = places.iter().filter_map(|place| next_round.get(place).copied()).max().unwrap_or(0);
            next_round.extend(places.map(|place| (place, round + 1)));
            rounds.resize_with(rounds.len().max(round + 1), Vec::new);
            rounds[round].push(Trial { index, diagnostic, fix, edit });
        }
        for trial in
            rounds.iter().flat_map(|round| passing_groups(round, |trials| self.all_hold(trials))).flatten()
        {
            proven[trial.index] = Some(trial.edit.clone());
        }
        proven
    }

    fn all_hold(&self, trials: &[Trial]) -> bool {
        let part = &self.parts[0];
        let (before, edits) = (self.document(part), Vec::from_iter(trials.iter().map(|trial| &trial.edit)));
        let Some(after) = before.reading.other_files().and_then(|files| files.read_after(&edits)) else {
            return false;
        };
        let changes: Vec<_> = trials
            .iter()
            .map(|trial| Change { edits: &trial.fix.edits, view: 0, spelled: Vec::new(), clears: None })
            .collect();
        if !changes_only_what_it_says(before, &after, &Vec::from_iter(&changes)) {
            return false;
        }
        let (old, new) = (self.checked(part), self.check(&after));
        trials.iter().all(|Trial { diagnostic: one, .. }| {
            new.count(one.span, one.finding.rule) < old.count(one.span, one.finding.rule)
        })
    }
}
