//! The fixes that change several files of a folder together. They are worked out before any other fix.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::inputs::{Contents, Input, Names};
use crate::analysis::Glance;
use crate::ide::{File, FixScope, SyntaxErrors};
use crate::source::{FileEdit, FileId, Sources};
use crate::text::apply_edits;
use crate::tools::TOOLBOX;
use crate::workspace::Workspace;

/// A file's text after them, and how many were made for its findings.
pub type Migrated = HashMap<FileId, (Arc<str>, usize)>;

pub fn work_out(inputs: &[Input], names: &Names, scope: FixScope, workspace: &Workspace) -> Migrated {
    let mut folders = BTreeMap::<&Path, Vec<&Input>>::new();
    for input in inputs.iter().filter(|input| {
        input.language.is_terraform() && !input.is_stdin && matches!(scope, FixScope::Unsafe(_))
    }) {
        folders.entry(input.file.folder()).or_default().push(input);
    }
    folders.values().flat_map(|inputs| in_folder(inputs, names, scope, workspace)).collect()
}

/// One at a time, since each may change what the next must do.
fn in_folder(inputs: &[&Input], names: &Names, scope: FixScope, workspace: &Workspace) -> Migrated {
    const MOST: usize = 200;
    let read = |input: &Input| match Contents::of(&input.bytes().ok()?, |_| true) {
        Contents::Text(text, _) => Some((input.file.clone(), Arc::from(text))),
        _ => None,
    };
    let mut texts: HashMap<FileId, Arc<str>> = inputs.iter().filter_map(|input| read(input)).collect();
    let mut migrated = Migrated::new();
    for _ in 0..MOST {
        let sources = Sources::default()
            .with_texts(texts.iter().map(|(file, text)| (file.path().to_owned(), text.clone())));
        let next = inputs.iter().find_map(|input| {
            let text = texts.get(&input.file)?;
            let may_have_one = TOOLBOX.vocabulary.may_have_findings(Glance::new(input.language, text))
                || TOOLBOX.may_import_settings(&input.file, text, &sources);
            let open =
                || File::new(text.clone(), workspace.context(&sources, &input.file, input.language), None);
            Some((&input.file, first_in(&may_have_one.then(open)?, names, scope)?))
        });
        let Some((asker, edits)) = next else { break };
        let edited = |FileEdit { file, edits }| Some((apply_edits(texts.get(&file)?, &edits)?, file));
        let Some(edited) = edits.into_iter().map(edited).collect::<Option<Vec<_>>>() else { break };
        texts.extend(edited.iter().map(|(text, file)| (file.clone(), Arc::from(&**text))));
        for file in edited.iter().map(|(_, file)| file).chain([asker]) {
            let count = migrated.get(file).map_or(0, |(_, count)| *count);
            migrated.insert(file.clone(), (texts[file].clone(), count));
        }
        migrated.entry(asker.clone()).and_modify(|(_, count)| *count += 1);
    }
    migrated
}

fn first_in(file: &File, names: &Names, scope: FixScope) -> Option<Vec<FileEdit>> {
    file.diagnostics(SyntaxErrors::Leave).iter().find_map(|diagnostic| {
        let fix = diagnostic.finding.fixes.first().filter(|fix| scope.takes(diagnostic, fix))?;
        fix.migration
            .iter()
            .all(|edit| names.is_input(&edit.file))
            .then(|| file.proven_migration(diagnostic, fix))?
    })
}
