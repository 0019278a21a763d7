//! The fixes that change several files of a folder together. They are worked out before any other fix.

use std::collections::BTreeMap;
use std::path::Path;

use super::check_file::may_have_findings;
use super::edited::Edited;
use super::inputs::{Contents, Input, Names};
use crate::ide::{File, FixScope, MadeFix, SyntaxErrors};
use crate::source::{FileEdit, Sources};
use crate::workspace::Workspace;

pub fn work_out(inputs: &[Input], names: &Names, scope: FixScope, workspace: &Workspace) -> Edited {
    let mut folders = BTreeMap::<&Path, Vec<&Input>>::new();
    for input in inputs.iter().filter(|input| {
        input.language.is_terraform() && !input.is_stdin && matches!(scope, FixScope::Unsafe(_))
    }) {
        folders.entry(input.file.folder()).or_default().push(input);
    }
    let mut edited = Edited::default();
    for inputs in folders.values_mut() {
        inputs.retain(|input| is_text(input));
        edited.extend(in_folder(inputs, names, scope, workspace));
    }
    edited
}

fn is_text(input: &Input) -> bool {
    input.bytes().is_ok_and(|bytes| matches!(Contents::of(&bytes, |_| true), Contents::Text(..)))
}

/// Makes one migration at a time, since each may change what the next must do.
fn in_folder(inputs: &[&Input], names: &Names, scope: FixScope, workspace: &Workspace) -> Edited {
    const MOST_MIGRATIONS: usize = 200;
    let mut edited = Edited::default();
    for _ in 0..MOST_MIGRATIONS {
        let sources = edited.over(workspace.sources());
        let mut files = inputs.iter().filter_map(|input| open(input, &sources, workspace));
        let Some((edits, fix)) = files.find_map(|file| first_in(&file, names, scope)) else { break };
        let are_text = edits.iter().all(|edit| inputs.iter().any(|input| input.file == edit.file));
        if !are_text || edited.migrate(&edits, fix, &sources).is_none() {
            break;
        }
    }
    edited
}

/// Returns `None` for a file that can have no finding.
fn open(input: &Input, sources: &Sources, workspace: &Workspace) -> Option<File> {
    let text = sources.read(input.file.path()).ok()?;
    let committed = workspace.committed(workspace.sources(), &input.file).ok().flatten();
    may_have_findings(input, &text, workspace)
        .then(|| File::new(text, workspace.context(sources, &input.file, input.language), committed))
}

fn first_in(file: &File, names: &Names, scope: FixScope) -> Option<(Vec<FileEdit>, MadeFix)> {
    file.diagnostics(SyntaxErrors::Leave).iter().find_map(|diagnostic| {
        let fix = diagnostic.finding.fixes.first().filter(|fix| scope.takes(diagnostic, fix))?;
        fix.migration.iter().all(|edit| names.is_input(&edit.file)).then_some(())?;
        Some((file.proven_migration(diagnostic, fix)?, fix.into()))
    })
}
