//! A migration is a fix that changes several files of a folder together. Migrations are worked out before any other
//! fix.

use std::collections::BTreeMap;
use std::path::Path;

use super::edited::Edited;
use super::inputs::{Input, InputContents};
use crate::ide::{File, FixScope, next_migrations};
use crate::source::Sources;
use crate::workspace::Workspace;

pub fn work_out(inputs: &[Input], scope: FixScope, workspace: &Workspace) -> Edited {
    let mut folders = BTreeMap::<&Path, Vec<&Input>>::new();
    for input in inputs.iter().filter(|input| {
        input.language.is_terraform() && !input.is_stdin && matches!(scope, FixScope::Unsafe(_))
    }) {
        folders.entry(input.file.folder()).or_default().push(input);
    }
    for inputs in folders.values_mut() {
        inputs.retain(|input| is_text(input, workspace));
    }
    // The migration of a module may allow one in its caller, so the folders are gone through until none changes.
    const MOST_ROUNDS: usize = 20;
    let mut edited = Edited::default();
    let mut sources = workspace.sources().clone();
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for inputs in folders.values() {
            has_changed |= in_folder(inputs, scope, workspace, &mut edited, &mut sources);
        }
        if !has_changed {
            break;
        }
    }
    edited
}

fn is_text(input: &Input, workspace: &Workspace) -> bool {
    input
        .bytes(workspace.sources())
        .is_ok_and(|bytes| matches!(InputContents::of(&bytes, |_| true), InputContents::Text(..)))
}

/// Makes the migrations of one folder, and returns whether there were any. A migration may change what the next must
/// do, so the files are checked again after each batch. `sources` is kept at the files as `edited` has them.
fn in_folder(
    inputs: &[&Input],
    scope: FixScope,
    workspace: &Workspace,
    edited: &mut Edited,
    sources: &mut Sources,
) -> bool {
    const MOST_BATCHES: usize = 200;
    let mut has_changed = false;
    for _ in 0..MOST_BATCHES {
        let files: Vec<_> = inputs.iter().filter_map(|input| open(input, sources, workspace)).collect();
        if next_migrations(&files, scope).and_then(|batch| edited.migrate(batch, sources)).is_none() {
            break;
        }
        *sources = edited.over(workspace.sources());
        has_changed = true;
    }
    has_changed
}

fn open(input: &Input, sources: &Sources, workspace: &Workspace) -> Option<File> {
    let text = sources.read(input.file.path()).ok()?;
    let base = workspace.base(workspace.sources(), &input.file).ok().flatten();
    Some(File::new(text, workspace.context(sources, &input.file, input.language), base))
}
