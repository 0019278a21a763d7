//! The fixes that a report lists. Only proven fixes are listed, since only they would be made.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::place::{FileName, Range};
use crate::analysis::Fix;
use crate::engine::Names;
use crate::ide::{Diagnostic, File};
use crate::source::FileEdit;

/// A migration with more edits than this lists them only for the first finding that has it.
const MOST_REPEATED_EDITS: usize = 20;

#[derive(Serialize)]
pub struct ReportedFix {
    pub title: String,
    pub safe: bool,
    /// The list is empty where the edits would show a secret, or an earlier finding has them.
    #[serde(serialize_with = "as_list")]
    pub edits: Arc<[ReportedEdit]>,
    /// The finding with this index lists the fix's edits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits_in: Option<usize>,
    #[serde(skip)]
    migration_id: Option<String>,
}

fn as_list<S: Serializer>(edits: &[ReportedEdit], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(edits)
}

#[derive(Serialize)]
pub struct ReportedEdit {
    pub path: FileName,
    #[serde(flatten)]
    pub range: Range,
    pub text: String,
}

impl ReportedFix {
    fn new(fix: &Fix, edits: Arc<[ReportedEdit]>) -> Self {
        let migration_id = fix.migration.as_ref().map(|migration| migration.id.clone());
        Self { title: fix.title.clone(), safe: fix.is_safe, edits, edits_in: None, migration_id }
    }
}

/// Returns the proven fixes of each diagnostic that edit only files among `names`.
pub fn of(file: &File, diagnostics: &[Diagnostic], names: &Names, with_edits: bool) -> Vec<Vec<ReportedFix>> {
    let listed = |edits: &[FileEdit]| -> Arc<[ReportedEdit]> {
        with_edits.then(|| printable_edits(file, edits, names)).flatten().unwrap_or_default().into()
    };
    let mut all = Vec::new();
    for (own, elsewhere) in
        file.proven_fixes(diagnostics).into_iter().zip(file.fixes_in_other_files(diagnostics))
    {
        let own =
            own.into_iter().map(|(fix, edits)| (fix, FileEdit { file: file.context().file.clone(), edits }));
        let elsewhere = elsewhere.into_iter().filter(|(_, edit)| names.is_input(&edit.file));
        all.push(
            own.chain(elsewhere)
                .map(|(fix, edit)| ReportedFix::new(fix, listed(&[edit])))
                .collect::<Vec<_>>(),
        );
    }
    let (indices, migrations): (Vec<_>, Vec<_>) = migrations(diagnostics, names).unzip();
    let mut by_id = HashMap::new();
    for ((index, &(_, fix)), edits) in
        indices.into_iter().zip(&migrations).zip(file.proven_migrations(&migrations))
    {
        if let Some((migration, edits)) = fix.migration.as_ref().zip(edits) {
            let edits = by_id.entry(&migration.id).or_insert_with(|| listed(&edits));
            all[index].push(ReportedFix::new(fix, edits.clone()));
        }
    }
    all
}

/// Returns each migration that edits only files among `names`, after the index of its diagnostic.
fn migrations<'a>(
    diagnostics: &'a [Diagnostic],
    names: &Names,
) -> impl Iterator<Item = (usize, (&'a Diagnostic, &'a Fix))> {
    let is_wanted = move |fix: &&Fix| {
        let mut edits = fix.migration.iter().flat_map(|migration| &migration.edits);
        fix.migration.is_some() && edits.all(|edit| names.is_input(&edit.file))
    };
    diagnostics.iter().enumerate().flat_map(move |(index, diagnostic)| {
        diagnostic.finding.fixes.iter().filter(is_wanted).map(move |fix| (index, (diagnostic, fix)))
    })
}

/// Leaves the edits of a large migration only in the first finding that has it. Otherwise, when n attributes share a
/// secret, n findings would each list n edits.
pub fn list_large_migrations_once<'a>(fixes_by_finding: impl Iterator<Item = &'a mut Vec<ReportedFix>>) {
    let mut first_findings = HashMap::new();
    for (index, fixes) in fixes_by_finding.enumerate() {
        for fix in fixes.iter_mut().filter(|fix| fix.edits.len() > MOST_REPEATED_EDITS) {
            let Some(id) = fix.migration_id.clone() else { continue };
            let first = *first_findings.entry(id).or_insert(index);
            if first != index {
                (fix.edits, fix.edits_in) = (Arc::default(), Some(first));
            }
        }
    }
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
