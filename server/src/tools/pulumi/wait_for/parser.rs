use crate::model::{Version, VersionRange, jsonpath};
use crate::tools::pulumi::releases;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaitParser {
    /// To 4.23: client-go's JSONPath, which is not RFC 9535.
    Legacy,
    /// 4.24 to 4.33.
    Rfc9535,
    /// From 4.34: RFC 9535, split outside the braces only.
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

    /// The step to a field, as this parser understands it.
    pub fn member(self, name: &str) -> String {
        match self {
            Self::Legacy if name.contains('.') => format!(".{}", name.replace('.', "\\.")),
            _ => jsonpath::member(name),
        }
    }

    /// The parsers of the releases in `range`, oldest first.
    pub fn all_in(range: VersionRange) -> Vec<Self> {
        range.samples(&[releases::RFC_9535, releases::BALANCED_BRACES]).map(Self::of).collect()
    }
}
