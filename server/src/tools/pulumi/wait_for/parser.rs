use crate::model::{Version, VersionRange, jsonpath};
use crate::tools::pulumi::releases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaitParser {
    /// Up to 4.23, the provider uses client-go's JSONPath, which is not RFC 9535.
    Legacy,
    /// From 4.24 to 4.33, the provider uses RFC 9535, and also splits the expression at an `=` inside the braces.
    Rfc9535,
    /// From 4.34, the provider uses RFC 9535, and splits the expression only outside the braces.
    Balanced,
}

impl WaitParser {
    pub const ALL: [Self; 3] = [Self::Legacy, Self::Rfc9535, Self::Balanced];

    pub fn since(self) -> Version {
        match self {
            Self::Legacy => releases::WAIT_FOR,
            Self::Rfc9535 => releases::RFC_9535,
            Self::Balanced => releases::BALANCED_BRACES,
        }
    }

    pub fn of(version: Version) -> Self {
        Self::ALL.into_iter().rfind(|parser| parser.since() <= version).unwrap_or(Self::Legacy)
    }

    /// Spells the step of a path that selects the field `name`, as this parser understands it.
    pub fn member(self, name: &str) -> String {
        match self {
            Self::Legacy if name.contains('.') => format!(".{}", name.replace('.', "\\.")),
            _ => jsonpath::member(name),
        }
    }

    /// Returns the parsers of the releases in `range`, oldest first.
    pub fn all_in(range: VersionRange) -> Vec<Self> {
        range.samples(&[releases::RFC_9535, releases::BALANCED_BRACES]).map(Self::of).collect()
    }
}
