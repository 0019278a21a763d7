//! Proving the fixes that change several files together.

mod batch;
mod prover;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

pub use batch::{MigrationBatch, next_migrations};
use prover::{MigrationClaim, MigrationProver};

use super::halving::passing_groups;
use crate::analysis::Fix;
use crate::ide::{Diagnostic, File};
use crate::source::{FileEdit, FileId};
use crate::text::{Span, TextEdit};

/// Each proof reads the edited files again, so a file full of failing migrations must stop somewhere.
const MOST_PROOFS: usize = 64;

/// A migration with its edits in each file's own layout.
struct LaidOut<'a> {
    claim: MigrationClaim<'a>,
    edits: Vec<FileEdit>,
}

impl File {
    /// Returns the edits of a migration, in each file's own layout. Returns `None` unless they change exactly the values
    /// that the fix names, no file gains an error by them, and the finding goes.
    pub fn proven_migration(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<Vec<FileEdit>> {
        Some(self.proven_migrations(&[(diagnostic, fix)]).pop()??.to_vec())
    }

    /// Returns the proven edits of each fix. Migrations that can be made together share a proof, and a migration that
    /// many findings of a rule call for is proven once.
    pub fn proven_migrations(&self, fixes: &[(&Diagnostic, &Fix)]) -> Vec<Option<Rc<[FileEdit]>>> {
        let claims: Vec<_> =
            fixes.iter().map(|&(diagnostic, fix)| MigrationClaim::new(self, diagnostic, fix)).collect();
        let mut prover = MigrationProver::new(self, []);
        let (mut proven, mut all) = (HashMap::new(), Vec::new());
        for &claim in claims.iter().flatten() {
            if proven.insert(claim.key(), None::<Rc<[FileEdit]>>).is_none() {
                all.extend(prover.lay_out(&[claim]).map(|edits| LaidOut { claim, edits }));
            }
        }
        let mut proofs_left = MOST_PROOFS;
        while !all.is_empty() && proofs_left > 0 {
            let mut combined = CombinedEdits::default();
            let (round, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|one| combined.add(one));
            all = rest;
            let holds = |group: &[LaidOut]| {
                let Some(fewer) = proofs_left.checked_sub(1) else { return false };
                proofs_left = fewer;
                let (mut combined, claims) =
                    (CombinedEdits::default(), Vec::from_iter(group.iter().map(|one| one.claim)));
                group.iter().all(|one| combined.add(one)) && prover.holds(&claims, &combined.into_edits())
            };
            for one in passing_groups(&round, holds).flatten() {
                proven.insert(one.claim.key(), Some(one.edits[..].into()));
            }
        }
        claims.iter().map(|claim| proven[&claim.as_ref()?.key()].clone()).collect()
    }
}

/// The edits of several migrations, which are the same or lie apart.
#[derive(Default)]
struct CombinedEdits {
    /// Only the insertions of one migration share a span.
    by_span: HashMap<FileId, BTreeMap<Span, Vec<TextEdit>>>,
    /// Each finding may be claimed by only one of the migrations.
    findings: HashSet<(&'static str, Span)>,
}

impl CombinedEdits {
    /// Returns false, and adds nothing, if the migration does not go with the others.
    fn add(&mut self, LaidOut { claim, edits: files }: &LaidOut) -> bool {
        let by_span = |edits: &[TextEdit]| {
            let mut spans = BTreeMap::<_, Vec<_>>::new();
            for edit in edits {
                spans.entry(edit.span).or_default().push(edit.clone());
            }
            spans
        };
        let files: Vec<_> = files.iter().map(|FileEdit { file, edits }| (file, by_span(edits))).collect();
        let fits = files.iter().all(|(file, spans)| {
            let fit = |taken| spans.iter().all(|(span, edits)| fits_among(taken, *span, edits));
            self.by_span.get(file).is_none_or(fit)
        });
        if !fits || !self.findings.insert((claim.diagnostic.finding.rule.id, claim.diagnostic.span)) {
            return false;
        }
        for (file, spans) in files {
            self.by_span.entry(file.clone()).or_default().extend(spans);
        }
        true
    }

    fn into_edits(self) -> Vec<FileEdit> {
        let files = self.by_span.into_iter();
        files.map(|(file, spans)| FileEdit { file, edits: spans.into_values().flatten().collect() }).collect()
    }
}

fn fits_among(taken: &BTreeMap<Span, Vec<TextEdit>>, place: Span, edits: &[TextEdit]) -> bool {
    if let Some(same) = taken.get(&place) {
        return same == edits;
    }
    let before = taken.range(..place).next_back().is_none_or(|(span, _)| span.end <= place.start);
    before && taken.range(place..).next().is_none_or(|(span, _)| place.end <= span.start)
}
