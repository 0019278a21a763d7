//! Pairs each thing of a deployment with the thing of its base that it takes the place of.

use std::collections::HashMap;
use std::hash::Hash;

use super::tracked::{Tracked, Version};
use crate::project::Name;

/// A new name for an object of one of these kinds may lose data, so such an object is followed through a rename.
const HOLDERS_OF_DATA: [&str; 5] =
    ["CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "StatefulSet"];

pub type Pair<'v, 'a> = [&'v Tracked<'a>; 2];

struct Pairing<'v, 'a> {
    versions: [&'v Version<'a>; 2],
    /// This says of each tracked thing of each version whether it is paired, or is one of several that are alike.
    is_settled: [Vec<bool>; 2],
    pairs: Vec<Pair<'v, 'a>>,
}

/// `may_have_moved_away` says that the edit may have moved an object to where it cannot be seen.
pub fn pairs<'v, 'a>(versions: [&'v Version<'a>; 2], may_have_moved_away: bool) -> Vec<Pair<'v, 'a>> {
    let is_settled = versions.map(|version| version.tracked.iter().map(|one| one.key.is_none()).collect());
    let mut pairing = Pairing { versions, is_settled, pairs: Vec::new() };
    pairing.pair_by(true, |_, one| {
        Some((one.kind, one.step?.lineage.label.as_ref()?, one.object.map(|object| &object.facts.gvk.group)))
    });
    pairing.pair_by(true, Version::live_id);
    // A kustomization may have renamed an object whose own text is the same.
    pairing.pair_by(false, |_, one| one.key.filter(|_| one.step.is_none()));
    let count_untracked = |version: &Version, kind: &str| {
        version
            .tracked
            .iter()
            .filter(|one| one.kind == kind && (one.key.is_none() || one.address[1] == Name::Unknown))
            .count()
    };
    let is_followed = |kind: &&str| count_untracked(versions[0], kind) == count_untracked(versions[1], kind);
    let followed: Vec<_> =
        HOLDERS_OF_DATA.into_iter().filter(is_followed).filter(|_| !may_have_moved_away).collect();
    // An object is renamed if it is the only one of its kind that goes from a file, and one other comes.
    pairing.pair_by(false, |_, one| followed.contains(&one.kind).then_some((one.file, one.kind)));
    pairing.pairs
}

impl<'v, 'a> Pairing<'v, 'a> {
    /// Pairs the things that alone have a key in each version. With `counts_settled`, no other thing may have that key.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        counts_settled: bool,
        key: impl Fn(&'v Version<'a>, &'v Tracked<'a>) -> Option<K>,
    ) {
        let mut by_key = HashMap::<_, [Vec<usize>; 2]>::new();
        for (side, version) in self.versions.into_iter().enumerate() {
            for (index, one) in version.tracked.iter().enumerate() {
                if let Some(key) =
                    key(version, one).filter(|_| counts_settled || !self.is_settled[side][index])
                {
                    by_key.entry(key).or_default()[side].push(index);
                }
            }
        }
        let mut found = Vec::new();
        for alike in by_key.values().filter(|[before, after]| !before.is_empty() && !after.is_empty()) {
            if let ([before], [after]) = (&alike[0][..], &alike[1][..])
                && !self.is_settled[0][*before]
                && !self.is_settled[1][*after]
            {
                found.push([*after, *before]);
            }
            for (side, indexes) in alike.iter().enumerate() {
                for &index in indexes {
                    self.is_settled[side][index] = true;
                }
            }
        }
        found.sort();
        let [before, after] = self.versions.map(|version| &version.tracked);
        self.pairs.extend(found.into_iter().map(|[now, then]| [&before[then], &after[now]]));
    }
}
