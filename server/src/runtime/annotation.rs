//! The annotation keys that a runtime reads, or is proposed to read.

use super::releases;
use super::version::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Read,
    Update,
    Delete,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Create, Self::Read, Self::Update, Self::Delete];
    /// The operations that Pulumi waits on, and that upjet runs asynchronously.
    pub const CHANGES: [Self; 3] = [Self::Create, Self::Update, Self::Delete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|operation| operation.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    SkipAwait,
    WaitFor,
    TimeoutSeconds,
    DeletionPropagationPolicy,
    ReplaceUnready,
    PatchForce,
    PatchFieldManager,
    Autonamed,
    UpjetTimeout(Operation),
}

impl Key {
    pub const ALL: [Self; 12] = [
        Self::WaitFor,
        Self::SkipAwait,
        Self::TimeoutSeconds,
        Self::DeletionPropagationPolicy,
        Self::ReplaceUnready,
        Self::PatchForce,
        Self::PatchFieldManager,
        Self::Autonamed,
        Self::UpjetTimeout(Operation::Create),
        Self::UpjetTimeout(Operation::Read),
        Self::UpjetTimeout(Operation::Update),
        Self::UpjetTimeout(Operation::Delete),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SkipAwait => "pulumi.com/skipAwait",
            Self::WaitFor => "pulumi.com/waitFor",
            Self::TimeoutSeconds => "pulumi.com/timeoutSeconds",
            Self::DeletionPropagationPolicy => "pulumi.com/deletionPropagationPolicy",
            Self::ReplaceUnready => "pulumi.com/replaceUnready",
            Self::PatchForce => "pulumi.com/patchForce",
            Self::PatchFieldManager => "pulumi.com/patchFieldManager",
            Self::Autonamed => "pulumi.com/autonamed",
            Self::UpjetTimeout(Operation::Create) => "upjet.crossplane.io/create-timeout",
            Self::UpjetTimeout(Operation::Read) => "upjet.crossplane.io/read-timeout",
            Self::UpjetTimeout(Operation::Update) => "upjet.crossplane.io/update-timeout",
            Self::UpjetTimeout(Operation::Delete) => "upjet.crossplane.io/delete-timeout",
        }
    }

    /// The name without its domain.
    pub fn short_name(self) -> &'static str {
        self.name().rsplit('/').next().unwrap_or_default()
    }

    /// Whether its name, with or without the domain, starts with `text` in any case.
    pub fn starts_with(self, text: &str) -> bool {
        let matches =
            |name: &str| name.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        matches(self.name()) || matches(self.short_name())
    }

    pub fn is_upjet(self) -> bool {
        matches!(self, Self::UpjetTimeout(_))
    }

    /// The first pulumi-kubernetes release that reads it, where that is known.
    pub fn since(self) -> Option<Version> {
        match self {
            Self::WaitFor => Some(releases::WAIT_FOR),
            Self::DeletionPropagationPolicy => Some(releases::DELETION_POLICY),
            Self::ReplaceUnready => Some(releases::REPLACE_UNREADY),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeletionPolicy {
    Foreground,
    Background,
    Orphan,
}

impl DeletionPolicy {
    pub const ALL: [Self; 3] = [Self::Background, Self::Foreground, Self::Orphan];

    pub fn name(self) -> &'static str {
        match self {
            Self::Foreground => "foreground",
            Self::Background => "background",
            Self::Orphan => "orphan",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|policy| policy.name().eq_ignore_ascii_case(text))
    }
}

/// `timeoutSeconds` as Go's `Atoi` reads it, which is how Rust reads an `i64` too.
pub fn timeout_seconds(text: &str) -> Option<i64> {
    text.parse().ok()
}

/// The `"true"` or `"false"` that an ignored value was probably meant to be.
pub fn intended_flag(text: &str) -> Option<&'static str> {
    match text.trim().trim_matches(['"', '\'']).to_lowercase().as_str() {
        "yes" | "y" | "on" | "1" | "enabled" => Some("true"),
        "no" | "n" | "off" | "0" | "disabled" => Some("false"),
        word => crate::text::nearest(word, ["true", "false"]),
    }
}
