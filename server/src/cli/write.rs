//! This module writes the fixed files, once all files have been read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::check_file::{AppliedChanges, FileOutcome};
use super::output::complain;
use crate::engine::{Edited, Input};
use crate::source::rewrite::{self, Rewrite};

/// Writes the migrated files of each folder all or none, and every other file by itself.
pub fn write_all(outcomes: &mut [FileOutcome], edited: &Edited) {
    let mut migrations = BTreeMap::<_, Vec<_>>::new();
    for outcome in outcomes {
        if edited.is_migrated(&outcome.file) {
            migrations.entry(edited.turn_of(outcome.file.folder())).or_default().push(outcome);
        } else {
            write_together(&mut [outcome]);
        }
    }
    // A caller's migration may depend on its module's migration, so none is written after one that failed.
    let mut has_failed = false;
    for outcomes in migrations.values_mut() {
        if has_failed || outcomes.iter().any(|outcome| outcome.has_failed()) {
            leave_as_they_are(outcomes);
        } else {
            write_together(outcomes);
        }
        has_failed |= outcomes.iter().any(|outcome| outcome.has_failed());
    }
}

fn write_together(outcomes: &mut [&mut FileOutcome]) {
    let rewrites: Vec<_> = outcomes.iter().filter_map(|outcome| rewrite_of(outcome)).collect();
    let Err((path, error)) = rewrite::all_or_none(&rewrites) else { return };
    for outcome in outcomes.iter_mut().filter(|outcome| outcome.file.path() == path) {
        outcome.error = Some(format!("{}: not fixed: {error:#}", outcome.name));
    }
    leave_as_they_are(outcomes);
}

fn rewrite_of(outcome: &FileOutcome) -> Option<Rewrite<'_>> {
    let [before, after] = outcome.contents.as_ref().filter(|[before, after]| before != after)?;
    Some(Rewrite { path: outcome.file.path(), before, after })
}

fn leave_as_they_are(outcomes: &mut [&mut FileOutcome]) {
    for outcome in outcomes {
        if !outcome.has_failed() {
            let name = &outcome.name;
            outcome.note =
                Some(format!("{name}: left as it is, since it changes only together with another file."));
        }
        outcome.output.clear();
        outcome.made = AppliedChanges::default();
        outcome.is_unwritten = true;
    }
}

/// Restores the plain files of each folder in which a run was killed while writing. Returns whether there was such a
/// folder.
/// A run that may not write fails instead, since a walk would pass over those files.
pub fn finish_interrupted(inputs: &[Input], may_write: bool) -> Result<bool> {
    let modules = inputs.iter().filter(|input| input.language.is_terraform() && !input.is_stdin);
    let folders: BTreeSet<&Path> = modules.map(|input| input.file.folder()).collect();
    let interrupted: BTreeSet<_> = folders.into_iter().filter_map(rewrite::interrupted_folder).collect();
    for folder in &interrupted {
        let name = folder.display();
        if !may_write {
            bail!("{name}: an earlier `--fix` was interrupted here. Run `iac-ls check --fix` to finish it");
        }
        rewrite::finish(folder).with_context(|| format!("{name}: cannot finish an interrupted `--fix`"))?;
        complain(&format!("{name}: cleared up after an interrupted `--fix`"));
    }
    Ok(!interrupted.is_empty())
}
