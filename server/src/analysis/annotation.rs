//! An annotation is a row in its tool's table. Its findings, completion and hover all come from that row.

use super::{Choice, Context, ObjectSubject, Proposal, ReleaseInUse, Terms, WaitContext};
use crate::model::{Edit, Entry, Node, Object, Value, Version};
use crate::text::json_strings;

pub struct Annotation {
    pub key: &'static str,
    /// The summary is a few words, which a completion list shows.
    pub summary: &'static str,
    /// The help is Markdown, which a hover shows.
    pub help: &'static str,
    pub value: ValueGrammar,
    pub since: Since,
    /// People write these names when they mean this key.
    pub synonyms: &'static [&'static str],
    /// If this is set, the annotation's hover ends with the tool's summary of the whole object.
    pub shows_summary: bool,
    pub as_label: AsLabel,
    pub scope: fn(&Object) -> Scope,
    /// Returns the reason why another setting cancels the annotation on this object, if one does.
    pub overridden: fn(ObjectSubject) -> Option<&'static str>,
    /// Returns the setting to use on an object where the annotation has no effect.
    pub instead: fn(&Object, &Entry) -> Option<OtherSetting>,
    /// Returns a sentence on the harm that correcting a misspelt or misplaced key would do, if there is any.
    pub risk_of_enabling: fn(ObjectSubject, &Entry) -> Option<String>,
    /// Returns what the annotation does on this object, in words that complete "On this Deployment".
    pub effect_here: fn(ObjectSubject) -> Option<&'static str>,
    /// Returns what a value means, in words that follow the value in a hover. It adds to what the grammar says.
    pub meaning: fn(&str, &Context) -> Option<String>,
}

/// Says what an annotation's key does when it is written as a label.
#[derive(PartialEq, Eq)]
pub enum AsLabel {
    Ignored,
    /// The tool ignores the label, but people copy the key there on purpose, to select by it.
    Copied,
    /// The tool reads the label as it reads the annotation.
    Read,
}

/// Says whether a tool reads an annotation on an object.
#[derive(PartialEq, Eq)]
pub enum Scope {
    /// The tool reads the annotation, so it is checked and suggested.
    Counts,
    /// The tool may read the annotation. It is checked, and suggested once the author has begun its key.
    Possible,
    /// The tool is unlikely to read the annotation. It is checked, but never suggested.
    Unlikely,
    /// The tool ignores the annotation, for the given reason.
    Ignored(String),
}

/// Describes a setting that does what an ignored annotation was meant to do.
pub struct OtherSetting {
    /// The name completes the sentence "Set … instead".
    pub name: &'static str,
    /// The edit adds the setting. There is none if the setting cannot be added for certain.
    pub edit: Option<Edit>,
}

pub enum ValueGrammar {
    Text,
    /// Only exactly `"true"` turns the annotation on.
    Flag,
    /// The value is one of `choices`, ignoring case. `otherwise` says what happens with other text.
    Choice {
        choices: &'static [Choice],
        default: &'static str,
        otherwise: &'static str,
    },
    /// The value is one of `choices`, or several `items` with commas between them. The tool's own rule checks it.
    List {
        choices: &'static [Choice],
        items: &'static [&'static str],
    },
    /// The value is one word of a set, or several with commas between them.
    Terms(&'static Terms),
    /// The value is a whole number with any sign. `otherwise` says what happens with other text.
    Integer {
        otherwise: &'static str,
    },
    /// The value is a whole number above zero. `otherwise` says what happens with other text.
    Seconds {
        otherwise: &'static str,
    },
    /// The value is a Go duration.
    Duration,
    /// The value is a Go duration above zero. `otherwise` says what happens with other text.
    Interval {
        otherwise: &'static str,
    },
    Wait(for<'a> fn(ObjectSubject<'a>) -> WaitContext<'a>),
}

/// Says which releases of a tool read an annotation.
pub enum Since {
    /// No release is checked. The sentence tells a hover's reader which releases read the annotation.
    Always(&'static str),
    Release {
        version: Version,
        in_use: for<'a> fn(ObjectSubject<'a>) -> ReleaseInUse<'a>,
        /// Returns the later release that this object needs, if any, and what the tool does before that release.
        later_for: fn(&Object) -> Option<(Version, &'static str)>,
    },
    /// No release of `runtime` reads the annotation. `instead` completes "released upjet providers".
    Proposal { proposal: Proposal, runtime: &'static str, instead: &'static str },
}

/// Reports that every release that may be in use ignores an annotation.
pub struct TooOld<'a> {
    pub in_use: ReleaseInUse<'a>,
    pub needed: Version,
    /// These words say what the old release does instead on this kind.
    pub instead: Option<&'static str>,
}

impl Annotation {
    /// This row takes free text, and is read on every object. Other rows override the fields that differ.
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

    /// Tells whether the key, with or without its domain, starts with `text`, ignoring case.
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

    /// Tells whether the annotation belongs to a proposal that the user has not turned on.
    pub fn is_unreleased(&self, context: &Context) -> bool {
        matches!(self.since, Since::Proposal { proposal, .. } if !context.has(proposal))
    }
}

/// Returns `key` without its domain.
pub fn short_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or_default()
}

impl ValueGrammar {
    /// Tells whether the value `text` asks for what happens without the annotation.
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

    /// Returns the string that `node` holds, or that its author meant by a boolean, a number or a list.
    pub fn as_string(&self, node: &Node) -> Option<String> {
        match &node.value {
            Value::Str(text) => Some(text.to_string()),
            Value::Bool(flag) if let Self::Terms(terms) = self => {
                terms.guess(&flag.to_string()).or(Some(flag.to_string()))
            }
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

/// Parses a number of seconds as Go's `Atoi` does.
pub fn whole_seconds(text: &str) -> Option<i64> {
    text.parse().ok()
}
