//! This module pairs today's findings with an earlier revision's. Each old finding accounts for one of today's.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;

use crate::analysis::{Severity, Signature};
use crate::ide::{Diagnostic, File};
use crate::source::FileId;
use crate::text::{Span, line_end, line_start};

/// An occurrence is a finding in one revision.
pub struct Occurrence {
    pub file: FileId,
    span: Span,
    pub signature: Signature,
    /// This is the severity before the configuration applies.
    severity: Severity,
    /// The text before and after the finding tells apart findings that are otherwise alike.
    before: String,
    after: String,
}

impl Occurrence {
    pub fn new(file: &File, diagnostic: &Diagnostic) -> Self {
        const FARTHEST: usize = 200;
        let (text, span) = (file.text(), diagnostic.span);
        let above = &text[text.ceil_char_boundary(span.start.saturating_sub(FARTHEST))..span.start];
        let below = &text[span.end..text.floor_char_boundary(span.end + FARTHEST)];
        let previous_line = line_start(above, above[..line_start(above, above.len())].trim_end().len());
        let next_line = below.len() - below[line_end(below, 0)..].trim_start().len();
        Self {
            file: file.context().file.clone(),
            span,
            signature: file.signature(diagnostic),
            severity: diagnostic.finding.severity,
            before: above[previous_line..].split_whitespace().collect(),
            after: below[..line_end(below, next_line)].split_whitespace().collect(),
        }
    }

    pub fn place(&self) -> (&Path, Span, &'static str) {
        (self.file.path(), self.span, self.signature.rule)
    }

    fn identity(&self) -> (&Signature, Severity) {
        (&self.signature, self.severity)
    }
}

/// Returns the occurrences sorted and without duplicates. Several files may find one mistake in a value that they
/// share.
pub fn distinct<'a>(occurrences: impl Iterator<Item = &'a Occurrence>) -> Vec<&'a Occurrence> {
    let mut all: Vec<_> = occurrences.collect();
    all.sort_by_key(|one| one.place());
    all.dedup_by_key(|one| one.place());
    all
}

/// Returns the occurrences in `now` that are new. The two functions return the owners in a file, as signatures name
/// them.
pub fn unpaired<'a>(
    now: &[&'a Occurrence],
    before: Vec<&'a Occurrence>,
    owners_now: impl Fn(&FileId) -> HashSet<String>,
    owners_before: impl Fn(&FileId) -> HashSet<String>,
) -> Vec<&'a Occurrence> {
    let mut left = Unpaired { now: now.to_vec(), before };
    left.pair_by(|one| (&one.file, one.identity(), &one.before, &one.after));
    left.pair_by(|one| (&one.file, one.identity(), &one.before));
    left.pair_by(|one| (&one.file, one.identity(), &one.after));
    left.pair_by(|one| (&one.file, one.identity()));
    if left.now.is_empty() || left.before.is_empty() {
        return left.now;
    }

    // A finding moves only with its owner. If the owner stays, one mistake was mended and another made.
    let (mut new, arrived) = by_presence(left.now, owners_before);
    let (_, departed) = by_presence(left.before, owners_now);
    let mut moved = Unpaired { now: arrived, before: departed };
    // The owner may have moved to another file.
    moved.pair_by(|one| (one.file.path().file_name(), one.identity()));
    moved.pair_by(Occurrence::identity);
    // The owner may have been renamed.
    moved.pair_by(|one| {
        let Signature { rule, owner: _, field, text } = &one.signature;
        (&one.file, rule, field, text, one.severity)
    });
    new.append(&mut moved.now);
    new
}

/// Splits the occurrences in two. The first list has each occurrence whose owner is in the same file of the other
/// revision.
fn by_presence(
    occurrences: Vec<&Occurrence>,
    owners: impl Fn(&FileId) -> HashSet<String>,
) -> (Vec<&Occurrence>, Vec<&Occurrence>) {
    let files: HashSet<_> = occurrences.iter().map(|one| &one.file).collect();
    let present: HashMap<_, _> = files.into_iter().map(|file| (file, owners(file))).collect();
    occurrences.into_iter().partition(|one| present[&one.file].contains(&one.signature.owner))
}

struct Unpaired<'a> {
    now: Vec<&'a Occurrence>,
    before: Vec<&'a Occurrence>,
}

impl<'a> Unpaired<'a> {
    /// Removes each pair that has the same key.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a Occurrence) -> K) {
        let mut waiting = HashMap::<K, Vec<&Occurrence>>::new();
        for &old in self.before.iter().rev() {
            waiting.entry(key(old)).or_default().push(old);
        }
        let mut unpaired = Vec::new();
        for &one in &self.now {
            if waiting.get_mut(&key(one)).and_then(Vec::pop).is_none() {
                unpaired.push(one);
            }
        }
        self.now = unpaired;
        self.before = distinct(waiting.into_values().flatten());
    }
}
