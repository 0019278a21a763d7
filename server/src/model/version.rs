//! Reads and compares release numbers, and ranges of them.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u64, pub u64, pub u64);

impl Version {
    /// Reads `4.18.2`, `v4.18.2` and `4.18.2-alpha.1`, whose suffix is dropped.
    pub fn parse(text: &str) -> Option<Self> {
        match numbers(text)?.as_slice() {
            &[major, minor, patch] => Some(Self(major, minor, patch)),
            _ => None,
        }
    }

    fn next_patch(self) -> Self {
        Self(self.0, self.1, self.2.saturating_add(1))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// Returns the leading numbers of a version, up to a wildcard or a suffix.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let text = text.trim().trim_start_matches('v');
    let mut found = Vec::new();
    for part in text.split('.').take(3) {
        if matches!(part, "x" | "X" | "*" | "+") {
            break;
        }
        let digits = part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len());
        found.push(part[..digits].parse().ok()?);
        if digits < part.len() {
            return (found.len() == 3).then_some(found);
        }
    }
    Some(found)
}

/// A `VersionRange` holds every release from `from` up to, but not including, `before`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionRange {
    pub from: Version,
    pub before: Version,
}

impl VersionRange {
    pub const ANY: Self = Self { from: Version(0, 0, 0), before: Version(u64::MAX, 0, 0) };

    pub fn exactly(version: Version) -> Self {
        Self { from: version, before: version.next_patch() }
    }

    /// Reads the constraints of npm, pip, Poetry and Terraform. The result may be wider than the constraint
    /// (`!=` and the gaps between `||` are ignored), which can only make a rule quieter.
    pub fn parse(text: &str) -> Option<Self> {
        let alternatives: Option<Vec<_>> = text.split("||").map(Self::all_of).collect();
        alternatives?.into_iter().reduce(Self::hull)
    }

    /// Reads the constraints of NuGet, Maven and Gradle: `4.18.2`, `4.*`, `4.+`, `[4.18.2]` and `[4.0,5.0)`.
    pub fn parse_interval(text: &str) -> Option<Self> {
        let text = text.trim();
        if !text.starts_with(['[', '(']) {
            return Self::bound("=", text.trim_end_matches("-*"));
        }
        let intervals = text.split_inclusive([']', ')']).map(|part| part.trim_start_matches([',', ' ']));
        intervals.map(Self::interval).collect::<Option<Vec<_>>>()?.into_iter().reduce(Self::hull)
    }

    fn interval(text: &str) -> Option<Self> {
        let inside = text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?;
        let (low, high) = inside.split_once(',').unwrap_or((inside, inside));
        let end = |operator, version: &str| match version.trim() {
            "" => Some(Self::ANY),
            version => Self::bound(operator, version),
        };
        let low = end(if text.starts_with('[') { ">=" } else { ">" }, low)?;
        low.intersect(end(if text.ends_with(']') { "<=" } else { "<" }, high)?)
    }

    fn all_of(text: &str) -> Option<Self> {
        if let Some((low, high)) = text.split_once(" - ") {
            return Self::bound(">=", low)?.intersect(Self::bound("<=", high)?);
        }
        let is_operator = |c: char| "<>=~^! ".contains(c);
        let mut rest = text.trim();
        let mut range = (!rest.is_empty()).then_some(Self::ANY)?;
        while !rest.is_empty() {
            let (operator, after) = rest.split_at(rest.find(|c| !is_operator(c))?);
            let (version, after) = after.split_at(after.find([',', ' ']).unwrap_or(after.len()));
            range = range.intersect(Self::bound(operator.trim(), version)?)?;
            rest = after.trim_start_matches([',', ' ']);
        }
        Some(range)
    }

    fn bound(operator: &str, version: &str) -> Option<Self> {
        let given = numbers(version)?;
        let part = |index: usize| given.get(index).copied().unwrap_or(0);
        let from = Version(part(0), part(1), part(2));
        let after = |fixed_parts: usize| match fixed_parts {
            0 => Self::ANY.before,
            1 => Version(from.0.saturating_add(1), 0, 0),
            2 => Version(from.0, from.1.saturating_add(1), 0),
            _ => from.next_patch(),
        };
        Some(match operator {
            "" | "=" | "==" | "===" => Self { from, before: after(given.len()) },
            ">=" => Self { from, ..Self::ANY },
            ">" => Self { from: from.next_patch(), ..Self::ANY },
            "<" => Self { before: from, ..Self::ANY },
            "<=" => Self { before: after(given.len()), ..Self::ANY },
            "^" => Self { from, before: after(if from.0 == 0 { 2 } else { 1 }) },
            "~" => Self { from, before: after(given.len().min(2)) },
            "~=" | "~>" => Self { from, before: after(given.len().saturating_sub(1).max(1)) },
            "!=" => Self::ANY,
            _ => return None,
        })
    }

    pub fn intersect(self, other: Self) -> Option<Self> {
        let range = Self { from: self.from.max(other.from), before: self.before.min(other.before) };
        (range.from < range.before).then_some(range)
    }

    pub fn hull(self, other: Self) -> Self {
        Self { from: self.from.min(other.from), before: self.before.max(other.before) }
    }

    pub fn all_before(self, version: Version) -> bool {
        self.before <= version
    }

    pub fn all_from(self, version: Version) -> bool {
        self.from >= version
    }

    /// Returns one release from each stretch of this range between the given changes in behaviour.
    pub fn samples(self, changes: &[Version]) -> impl Iterator<Item = Version> {
        let inside =
            changes.iter().copied().filter(move |&change| self.from < change && change < self.before);
        std::iter::once(self.from).chain(inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_package_managers_constraints() {
        for (text, from, before) in [
            ("v4.18.2", "4.18.2", "4.18.3"),
            ("4.18", "4.18.0", "4.19.0"),
            ("4.x", "4.0.0", "5.0.0"),
            ("^4.18.2", "4.18.2", "5.0.0"),
            ("~4.18.2", "4.18.2", "4.19.0"),
            (">=4.0.0,<5.0.0", "4.0.0", "5.0.0"),
            (">= 4.1.0 <= 4.3.1", "4.1.0", "4.3.2"),
            ("~=4.18", "4.18.0", "5.0.0"),
            ("~> 1.9.0", "1.9.0", "1.10.0"),
            ("==4.17.*", "4.17.0", "4.18.0"),
            ("3.1.0 || ^4.2.0", "3.1.0", "5.0.0"),
            ("4.1.0 - 4.2.0", "4.1.0", "4.2.1"),
        ] {
            let range = VersionRange::parse(text).unwrap();
            assert_eq!(
                (range.from.to_string(), range.before.to_string()),
                (from.into(), before.into()),
                "{text}"
            );
        }
    }

    #[test]
    fn reads_intervals() {
        for (text, same_as) in [
            ("4.18.2", "4.18.2"),
            ("[4.18.2]", "4.18.2"),
            ("4.*-*", "4.x"),
            ("4.17.+", "4.17.x"),
            ("[4.0, 5.0)", "4.x"),
            ("(,4.17.1]", "<=4.17.1"),
            ("(4.1.0,)", ">4.1.0"),
            ("[3.0,3.5),[4.0,4.2)", ">=3 <4.2"),
            ("[4.0,", "nothing"),
            ("LATEST", "nothing"),
        ] {
            assert_eq!(VersionRange::parse_interval(text), VersionRange::parse(same_as), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_version() {
        for text in ["", "latest", "file:../sdk", ">=5,<4", ">="] {
            assert_eq!(VersionRange::parse(text), None, "{text}");
        }
    }
}
