//! Choosing the migrations of a folder that can be made in one step.

use std::collections::HashSet;

use super::prover::{MigrationClaim, MigrationProver};
use crate::analysis::Footprint;
use crate::ide::{File, FixScope, MadeFix, SyntaxErrors};
use crate::source::{FileEdit, FileId};

/// Migrations that are proven together.
pub struct MigrationBatch {
    pub edits: Vec<FileEdit>,
    /// Each fix comes with the first file that it edits.
    pub made: Vec<(FileId, MadeFix)>,
}

/// Returns the first migration of `files` that can be proven, with later ones that are independent of it. The result
/// is the same as that of making them one at a time. A migration is left out if it edits a file outside `files`.
pub fn next_migrations(files: &[File], scope: FixScope) -> Option<MigrationBatch> {
    let editable: HashSet<_> = files.iter().map(|file| &file.context().file).collect();
    let diagnostics: Vec<_> = files.iter().map(|file| file.diagnostics(SyntaxErrors::Leave)).collect();
    let mut claims = Vec::new();
    for (file, diagnostics) in files.iter().zip(&diagnostics) {
        claims.extend(diagnostics.iter().filter_map(|diagnostic| {
            let fix = diagnostic.finding.fixes.first().filter(|fix| scope.takes(diagnostic, fix))?;
            MigrationClaim::new(file, diagnostic, fix)
        }));
    }
    claims.retain(|claim| claim.migration.edits.iter().all(|edit| editable.contains(&edit.file)));
    let mut prover = MigrationProver::new(files.first()?, files);
    (0..claims.len()).find_map(|first| prove_a_prefix(&independent(&claims[first..]), &mut prover))
}

/// Returns the first claim, and each later claim that no migration before it can affect.
fn independent<'a>(claims: &[MigrationClaim<'a>]) -> Vec<MigrationClaim<'a>> {
    let (mut chosen, mut earlier, mut seen) = (Vec::new(), Footprint::default(), HashSet::new());
    for &claim in claims.iter().filter(|claim| seen.insert(&claim.migration.id)) {
        let Some(footprint) = &claim.migration.footprint else {
            return if chosen.is_empty() { vec![claim] } else { chosen };
        };
        if !earlier.overlaps(footprint) {
            chosen.push(claim);
        }
        // A migration that has to wait still comes before the later migrations that it overlaps.
        earlier.add(footprint);
    }
    chosen
}

/// Proves all the claims together, or else their first half, and so on.
fn prove_a_prefix(mut claims: &[MigrationClaim], prover: &mut MigrationProver) -> Option<MigrationBatch> {
    while !claims.is_empty() {
        if let Some(edits) = prover.lay_out(claims).filter(|edits| prover.holds(claims, edits)) {
            let made = claims
                .iter()
                .filter_map(|claim| Some((claim.migration.edits.first()?.file.clone(), claim.fix.into())));
            return Some(MigrationBatch { edits, made: made.collect() });
        }
        claims = &claims[..claims.len() / 2];
    }
    None
}
