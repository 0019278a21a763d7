//! The fixes that a report lists: those that are proven, and so would be made.

use serde::Serialize;

use super::place::{FileName, Range};
use crate::analysis::Fix;
use crate::cli::inputs::Names;
use crate::ide::{Diagnostic, File};
use crate::source::FileEdit;

#[derive(Serialize)]
pub struct ReportedFix {
    pub title: String,
    pub safe: bool,
    /// Empty where they would show a secret.
    pub edits: Vec<ReportedEdit>,
}

#[derive(Serialize)]
pub struct ReportedEdit {
    pub path: FileName,
    #[serde(flatten)]
    pub range: Range,
    pub text: String,
}

/// For each diagnostic, the fixes that edit only files among `names`.
pub fn of(file: &File, diagnostics: &[Diagnostic], names: &Names, with_edits: bool) -> Vec<Vec<ReportedFix>> {
    let report = |(fix, edits): (&Fix, Vec<FileEdit>)| ReportedFix {
        title: fix.title.clone(),
        safe: fix.is_safe,
        edits: with_edits.then(|| printable_edits(file, &edits, names)).flatten().unwrap_or_default(),
    };
    let each = file.proven_fixes(diagnostics).into_iter().zip(file.fixes_in_other_files(diagnostics));
    let mut all = Vec::new();
    for ((own, elsewhere), migrations) in each.zip(proven_migrations(file, diagnostics, names)) {
        let own = own
            .into_iter()
            .map(|(fix, edits)| (fix, vec![FileEdit { file: file.context().file.clone(), edits }]));
        let elsewhere = elsewhere
            .into_iter()
            .filter(|(_, edit)| names.is_input(&edit.file))
            .map(|(fix, edit)| (fix, vec![edit]));
        all.push(own.chain(elsewhere).chain(migrations).map(report).collect());
    }
    all
}

/// For each diagnostic, the fixes that change several files together.
fn proven_migrations<'a>(
    file: &File,
    diagnostics: &'a [Diagnostic],
    names: &Names,
) -> Vec<Vec<(&'a Fix, Vec<FileEdit>)>> {
    let (mut indices, mut fixes) = (Vec::new(), Vec::new());
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        for fix in &diagnostic.finding.fixes {
            if fix.migration.iter().all(|edit| names.is_input(&edit.file)) {
                indices.push(index);
                fixes.push((diagnostic, fix));
            }
        }
    }
    let mut all = vec![Vec::new(); diagnostics.len()];
    for ((index, &(_, fix)), edits) in indices.into_iter().zip(&fixes).zip(file.proven_migrations(&fixes)) {
        all[index].extend(edits.map(|edits| (fix, edits)));
    }
    all
}

fn printable_edits(file: &File, edits: &[FileEdit], names: &Names) -> Option<Vec<ReportedEdit>> {
    let ids = edits.iter().map(|edit| &edit.file).filter(|id| **id != file.context().file);
    let others = ids.map(|id| file.other_file(id)).collect::<Option<Vec<_>>>()?;
    let files: Vec<&File> = others.iter().map(|other| &**other).chain([file]).collect();
    let mut reported = Vec::new();
    for FileEdit { file: id, edits } in edits {
        let target = files.iter().find(|target| target.context().file == *id)?;
        let path = FileName::new(id, names, &file.context().sources);
        reported.extend(target.edits_without_secrets(edits, &files)?.into_iter().map(|edit| ReportedEdit {
            path: path.clone(),
            range: Range::new(target, edit.span),
            text: edit.text,
        }));
    }
    Some(reported)
}
