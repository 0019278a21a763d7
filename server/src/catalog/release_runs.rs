//! Says in which releases of a Terraform provider a feature exists, and how it behaves there.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::model::{Version, VersionRange};

/// `ReleaseRuns` lists the runs of releases that agree about one feature, oldest first. A release between two runs was
/// not read, so it may be like either run.
#[derive(Clone, Debug, Deserialize)]
pub struct ReleaseRuns<T>(Vec<ReleaseRun<T>>);

#[derive(Clone, Debug, Deserialize)]
struct ReleaseRun<T> {
    from: Release,
    /// The run has no end if later releases are taken to be the same.
    to: Option<Release>,
    /// There are no facts if these releases lack the feature.
    facts: Option<T>,
}

/// A `Release` is a version as the catalog writes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Release(pub Version);

impl<'de> Deserialize<'de> for Release {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        Version::parse(text).map(Self).ok_or_else(|| D::Error::custom("not a version"))
    }
}

impl<T> Default for ReleaseRuns<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ReleaseRun<T> {
    fn has_releases_after(&self, range: VersionRange) -> bool {
        self.to.is_some_and(|to| range.before > VersionRange::exactly(to.0).before)
    }
}

impl<T> ReleaseRuns<T> {
    /// Returns the runs that a release in `range` may be like.
    fn reached(&self, range: VersionRange) -> &[ReleaseRun<T>] {
        let first = self.0.iter().rposition(|run| range.all_from(run.from.0)).unwrap_or(0);
        let passed = self.0.iter().take_while(|run| run.has_releases_after(range)).count();
        self.0.get(first..self.0.len().min(passed + 1)).unwrap_or_default()
    }

    /// Returns true if every release in `range` has the feature, false if none does, and `None` if neither is certain.
    pub fn has(&self, range: VersionRange) -> Option<bool> {
        let reached = self.reached(range);
        let (first, last) = (reached.first()?, reached.last()?);
        let has = first.facts.is_some();
        let is_covered = range.all_from(first.from.0) && !last.has_releases_after(range);
        (is_covered && reached.iter().all(|run| run.facts.is_some() == has)).then_some(has)
    }

    /// Returns the facts of the releases in `range` that have the feature. The list is empty unless the newest release
    /// in `range` certainly has the feature.
    pub fn facts(&self, range: VersionRange) -> Vec<&T> {
        let reached = self.reached(range);
        let ends_in_known = match reached {
            [.., last] if last.facts.is_none() || last.has_releases_after(range) => false,
            [.., previous, _] if previous.facts.is_some() => true,
            [.., last] => !range.all_before(last.from.0),
            [] => false,
        };
        if !ends_in_known {
            return Vec::new();
        }
        reached.iter().filter_map(|run| run.facts.as_ref()).collect()
    }

    /// Returns the facts of the last releases that have the feature.
    pub fn newest(&self) -> Option<&T> {
        self.0.iter().rev().find_map(|run| run.facts.as_ref())
    }

    /// Returns the first release that is known to have the feature with facts that `fit`.
    pub fn first_with(&self, fit: impl Fn(&T) -> bool) -> Option<Version> {
        self.0.iter().find(|run| run.facts.as_ref().is_some_and(&fit)).map(|run| run.from.0)
    }

    /// Returns the first release after `range` that is known to have the feature.
    pub fn first_after(&self, range: VersionRange) -> Option<Version> {
        self.0.iter().find(|run| run.facts.is_some() && range.all_before(run.from.0)).map(|run| run.from.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(runs: &str, range: &str) -> (Option<bool>, String) {
        let runs: ReleaseRuns<char> = serde_json::from_str(runs).unwrap();
        let range = VersionRange::parse(range).unwrap();
        (runs.has(range), runs.facts(range).into_iter().collect())
    }

    #[test]
    fn a_release_between_two_runs_may_be_like_either() {
        let runs = r#"[{"from": "0.0.0", "to": "1.2.0"}, {"from": "1.5.0", "to": "2.0.0", "facts": "a"},
            {"from": "2.3.0", "facts": "b"}]"#;
        for (range, has, facts) in [
            ("1.2.0", Some(false), ""),
            ("< 1.0.0", Some(false), ""),
            ("1.2.1", None, ""),
            ("1.4.9", None, ""),
            ("1.5.0", Some(true), "a"),
            ("~> 1.0", None, "a"),
            ("2.0.0", Some(true), "a"),
            ("2.1.0", Some(true), "ab"),
            ("2.3.0", Some(true), "b"),
            ("9.0.0", Some(true), "b"),
        ] {
            assert_eq!(answers(runs, range), (has, facts.to_owned()), "{range}");
        }
    }

    #[test]
    fn nothing_is_known_outside_the_runs() {
        let runs = r#"[{"from": "1.0.0", "to": "1.1.0", "facts": "a"}, {"from": "1.3.0", "to": "1.4.0"}]"#;
        for range in ["0.9.0", "1.2.0", "1.5.0"] {
            assert_eq!(answers(runs, range), (None, String::new()), "{range}");
        }
        assert_eq!(answers("[]", "1.0.0"), (None, String::new()));
    }
}
