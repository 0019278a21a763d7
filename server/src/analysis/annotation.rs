//! An annotation is a row in its tool's table. Its findings, completion and hover all come from that row.

use super::{Choice, Context, ObjectSubject, Proposal, ReleaseInUse, Terms, WaitContext};
use crate::model::{Edit, Entry, Node, Object, Value, Version};
use crate::text::json_strings;

pub struct Annotation {
    pub key: &'static str,
    /// A few words, for a completion list.
    pub summary: &'static str,
    /// Markdown.
    pub help: &'static str,
    pub value: ValueGrammar,
    pub since: Since,
    /// Other names that people reach for.
    pub synonyms: &'static [&'static str],
    /// Its hover goes on to the tool's summary of the whole object.
    pub shows_summary: bool,
    pub as_label: AsLabel,
    pub scope: fn(&Object) -> Scope,
    /// Why another setting makes it pointless here.
    pub overridden: fn(ObjectSubject) -> Option<&'static str>,
    /// The setting that does what the entry was meant to, where it has no effect.
    pub instead: fn(&Object, &Entry) -> Option<OtherSetting>,
    /// The harm that may follow if an entry with a misspelt or misplaced key starts to count, as a sentence.
    pub risk_of_enabling: fn(ObjectSubject, &Entry) -> Option<String>,
    /// Completes "On this Deployment".
    pub effect_here: fn(ObjectSubject) -> Option<&'static str>,
    /// Follows a value in a sentence, where its grammar does not say all.
    pub meaning: fn(&str, &Context) -> Option<String>,
}

/// What the same key does in the labels.
#[derive(PartialEq, Eq)]
pub enum AsLabel {
    Ignored,
    /// People copy it there on purpose, to select by it.
    Copied,
    /// It counts there too.
    Read,
}

/// Whether an annotation counts on an object.
#[derive(PartialEq, Eq)]
pub enum Scope {
    Counts,
    /// It is checked, and suggested once its key is begun.
    Possible,
    /// It is checked, but not suggested.
    Unlikely,
    /// With the reason.
    Ignored(String),
}

pub struct OtherSetting {
    /// Completes "Set".
    pub name: &'static str,
    /// `None` where it cannot be set for certain.
    pub edit: Option<Edit>,
}

pub enum ValueGrammar {
    Text,
    /// Exactly `"true"` turns it on.
    Flag,
    /// One of these in any case. The first is suggested first.
    Choice {
        choices: &'static [Choice],
        default: &'static str,
        otherwise: &'static str,
    },
    /// One of `choices`, or several `items` with commas between them. Its tool has a rule for mistakes.
    List {
        choices: &'static [Choice],
        items: &'static [&'static str],
    },
    /// One word of a set, or several with commas between them.
    Terms(&'static Terms),
    /// A whole number with any sign. `otherwise` says what happens with other text.
    Integer {
        otherwise: &'static str,
    },
    /// A whole number above zero. `otherwise` says what happens with other text.
    Seconds {
        otherwise: &'static str,
    },
    /// In Go's notation.
    Duration,
    /// The same, above zero. `otherwise` says what happens with other text.
    Interval {
        otherwise: &'static str,
    },
    Wait(for<'a> fn(ObjectSubject<'a>) -> WaitContext<'a>),
}

pub enum Since {
    /// With a sentence that says so.
    Always(&'static str),
    Release {
        version: Version,
        in_use: for<'a> fn(ObjectSubject<'a>) -> ReleaseInUse<'a>,
        /// A later release that this object needs, and what happens before it.
        later_for: fn(&Object) -> Option<(Version, &'static str)>,
    },
    /// No released `runtime` reads it. `instead` completes "released upjet providers".
    Proposal { proposal: Proposal, runtime: &'static str, instead: &'static str },
}

/// Every release that may be in use ignores an annotation.
pub struct TooOld<'a> {
    pub in_use: ReleaseInUse<'a>,
    pub needed: Version,
    /// What it does instead on this kind.
    pub instead: Option<&'static str>,
}

impl Annotation {
    /// Free text that counts on every object. A row overrides what differs.
    pub const PLAIN: Self = Self {
        key: "",
        summary: "",
        help: "",
        value: ValueGrammar::Text,
        since: Since::Always(""),
        synonyms: &[],
        shows_summary: false,
        as_label: AsLabel::Ignored,
        scope: |_| Scope::Counts,
        overridden: |_| None,
        instead: |_, _| None,
        risk_of_enabling: |_, _| None,
        effect_here: |_| None,
        meaning: |_, _| None,
    };

    pub fn short_name(&self) -> &'static str {
        short_name(self.key)
    }

    /// Whether its key, with or without the domain, starts with `text` in any case.
    pub fn starts_with(&self, text: &str) -> bool {
        let matches =
            |name: &str| name.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        matches(self.key) || matches(self.short_name())
    }

    pub fn is_ignored_on(&self, object: &Object) -> bool {
        matches!((self.scope)(object), Scope::Ignored(_))
    }

    pub fn too_old<'a>(&self, subject: ObjectSubject<'a>) -> Option<TooOld<'a>> {
        let Since::Release { version, in_use, later_for } = self.since else { return None };
        let (in_use, later) = (in_use(subject), later_for(subject.object));
        let needed = later.map_or(version, |(version, _)| version);
        in_use.range.all_before(needed).then_some(TooOld {
            in_use,
            needed,
            instead: later.map(|(_, instead)| instead),
        })
    }

    /// Whether it is only a proposal, which is not turned on.
    pub fn is_unreleased(&self, context: &Context) -> bool {
        matches!(self.since, Since::Proposal { proposal, .. } if !context.has(proposal))
    }
}

/// A key without its domain.
pub fn short_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or_default()
}

impl ValueGrammar {
    /// Whether `text` asks for what happens without the annotation.
    pub fn is_default(&self, text: &str) -> bool {
        match self {
            Self::Flag => text == "false",
            Self::Choice { default, .. } => text.eq_ignore_ascii_case(default),
            Self::Wait(_) => text.is_empty(),
            Self::Text
            | Self::List { .. }
            | Self::Terms(_)
            | Self::Integer { .. }
            | Self::Seconds { .. }
            | Self::Duration
            | Self::Interval { .. } => false,
        }
    }

    /// The string that a value is, or was meant to be.
    pub fn as_string(&self, node: &Node) -> Option<String> {
        match &node.value {
            Value::Str(text) => Some(text.to_string()),
            Value::Bool(flag) => Some(flag.to_string()),
            // Seconds are read in decimal, where YAML 1.1 takes a leading zero for octal.
            Value::Number(number) if matches!(self, Self::Seconds { .. }) => {
                Some(whole_seconds(&number.written).map_or(number.to_string(), |seconds| seconds.to_string()))
            }
            Value::Number(number) => Some(number.written.to_string()),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(Node::text).collect::<Option<_>>()?;
                Some(if matches!(self, Self::List { .. } | Self::Terms(_)) {
                    items.join(",")
                } else {
                    json_strings::array(&items)
                })
            }
            _ => None,
        }
    }
}

/// As Go's `Atoi` reads it, which is how Rust reads an `i64` too.
pub fn whole_seconds(text: &str) -> Option<i64> {
    text.parse().ok()
}
