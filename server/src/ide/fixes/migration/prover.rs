//! The proof that some migrations, made together, do what they claim and nothing else.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::{Addition, Context, Fix, Migration, Severity};
use crate::ide::{Diagnostic, File, SyntaxErrors};
use crate::source::{FileEdit, FileId, Sources};
use crate::text::{TextEdit, apply_edits};

/// The claim that a migration clears a finding of a file.
#[derive(Clone, Copy)]
pub struct MigrationClaim<'a> {
    pub file: &'a File,
    pub diagnostic: &'a Diagnostic,
    pub fix: &'a Fix,
    pub migration: &'a Migration,
}

impl<'a> MigrationClaim<'a> {
    /// Returns `None` if the fix is no migration.
    pub fn new(file: &'a File, diagnostic: &'a Diagnostic, fix: &'a Fix) -> Option<Self> {
        Some(Self { file, diagnostic, fix, migration: fix.migration.as_deref()? })
    }

    /// Two claims of one file with the same key have the same proof.
    pub fn key(&self) -> (&'static str, &'a str) {
        (self.diagnostic.finding.rule.id, &self.migration.id)
    }
}

/// This struct holds what some migrations claim about one file.
#[derive(Default)]
struct Expectation<'a> {
    replacements: Vec<TextEdit>,
    additions: HashSet<&'a Addition>,
    /// This counts the findings of each rule that must go.
    cleared: HashMap<&'static str, usize>,
}

pub struct MigrationProver<'a> {
    /// The other edited files are read with this file's settings, unless they are among `checked`.
    first: &'a File,
    checked: HashMap<&'a FileId, &'a File>,
    other_files: HashMap<FileId, Rc<File>>,
}

impl<'a> MigrationProver<'a> {
    /// The file of every claim must be `first` or among `others`.
    pub fn new(first: &'a File, others: impl IntoIterator<Item = &'a File>) -> Self {
        let checked = others.into_iter().chain([first]).map(|file| (&file.context().file, file)).collect();
        Self { first, checked, other_files: HashMap::new() }
    }

    fn before(&self, file: &FileId) -> &File {
        self.checked.get(file).copied().unwrap_or_else(|| &self.other_files[file])
    }

    /// Returns the edits of all the migrations, in each file's own layout. The files keep the order of their first edits.
    pub fn lay_out(&mut self, claims: &[MigrationClaim]) -> Option<Vec<FileEdit>> {
        let (mut files, mut indices) = (Vec::new(), HashMap::new());
        for FileEdit { file, edits } in claims.iter().flat_map(|claim| &claim.migration.edits) {
            let index = *indices.entry(file).or_insert_with(|| {
                files.push(FileEdit { file: file.clone(), edits: Vec::new() });
                files.len() - 1
            });
            files[index].edits.extend_from_slice(edits);
        }
        for FileEdit { file, edits } in &mut files {
            if !self.checked.contains_key(&*file) && !self.other_files.contains_key(&*file) {
                self.other_files.insert(file.clone(), self.first.other_file(file)?);
            }
            let before = self.before(file);
            *edits = before.document(before.parts.first()?).syntax().keep_layout(std::mem::take(edits));
        }
        (!files.is_empty()).then_some(files)
    }

    /// Returns whether `edits`, which [`Self::lay_out`] gave, bear out the claims.
    pub fn holds(&self, claims: &[MigrationClaim], edits: &[FileEdit]) -> bool {
        let Some(sources) = self.sources_after(claims, edits) else { return false };
        expectations(claims).iter().all(|(file, expected)| {
            let before = self.before(file);
            let Ok(text) = sources.read(file.path()) else { return false };
            let context = Context {
                sources: sources.clone(),
                history: None,
                skips_migrations: true,
                ..before.context().clone()
            };
            expected.is_met(before, &File::new(text, context, None))
        })
    }

    fn sources_after(&self, claims: &[MigrationClaim], edits: &[FileEdit]) -> Option<Sources> {
        // A checked file may be a version that `sources` does not have.
        let files = claims.iter().map(|claim| claim.file);
        let mut texts: BTreeMap<&Path, Arc<str>> =
            files.map(|file| (file.context().file.path(), file.shared_text().clone())).collect();
        for FileEdit { file, edits } in edits {
            texts.insert(file.path(), apply_edits(self.before(file).text(), edits)?.into());
        }
        let texts = texts.into_iter().map(|(path, text)| (path.to_owned(), text));
        Some(self.first.context().sources.with_texts(texts))
    }
}

fn expectations<'a>(claims: &[MigrationClaim<'a>]) -> HashMap<&'a FileId, Expectation<'a>> {
    let mut by_file = HashMap::<_, Expectation>::new();
    for &MigrationClaim { file, diagnostic, migration, .. } in claims {
        let cleared = &mut by_file.entry(&file.context().file).or_default().cleared;
        *cleared.entry(diagnostic.finding.rule.id).or_default() += 1;
        for FileEdit { file, edits } in &migration.edits {
            by_file.entry(file).or_default().replacements.extend_from_slice(edits);
        }
        for addition in &migration.additions {
            by_file.entry(&addition.file).or_default().additions.insert(addition);
        }
    }
    by_file
}

impl Expectation<'_> {
    fn is_met(&self, before: &File, after: &File) -> bool {
        // Most files have no error and no finding to lose, and then `before` need not be checked.
        let old = LazyCell::new(|| before.diagnostics(SyntaxErrors::Leave));
        let new = after.diagnostics(SyntaxErrors::Leave);
        let errors =
            |all: &[Diagnostic]| all.iter().filter(|found| found.finding.severity == Severity::Error).count();
        let of_rule = |all: &[Diagnostic], id| all.iter().filter(|found| found.finding.rule.id == id).count();
        let is_sound = || {
            after.error_count() == 0
                && (errors(&new) == 0 || errors(&new) <= errors(&old))
                && self.has_the_values(before, after) == Some(true)
        };
        self.cleared.iter().all(|(&id, count)| of_rule(&new, id) + count <= of_rule(&old, id))
            && (self.replacements.is_empty() || is_sound())
    }

    /// Returns whether `after` has the values of `before`, except for the values that are to be replaced or added.
    fn has_the_values(&self, before: &File, after: &File) -> Option<bool> {
        let values = |file: &File, replacements: &[TextEdit]| {
            file.document(file.parts.first()?).syntax().values_by_path(replacements)
        };
        let (mut expected, mut found) = (values(before, &self.replacements)?, values(after, &[])?);
        expected.extend(self.additions.iter().map(|added| added.value.clone()));
        expected.sort();
        found.sort();
        Some(expected == found)
    }
}
