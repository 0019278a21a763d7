#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeletionPolicy {
    Foreground,
    Background,
    Orphan,
}

impl DeletionPolicy {
    pub const ALL: [Self; 3] = [Self::Background, Self::Foreground, Self::Orphan];

    pub const fn name(self) -> &'static str {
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
