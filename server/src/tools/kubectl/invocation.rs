//! Splits a command line into its verb, flags and targets, as kubectl does.

use super::flags::{self, Flag};
use crate::model::{Entry, Item, Node, Str, UNKNOWN_TEXT};
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Wait,
    RolloutStatus,
}

/// An argument is the part of a word from `start` on, such as the value in `--for=delete`.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub node: &'a Node,
    pub word: &'a Str,
    pub start: usize,
}

pub struct GivenFlag<'a> {
    pub flag: &'static Flag,
    pub written: Argument<'a>,
    /// The value is `None` if the flag has none, or if it is not a string.
    pub value: Option<Argument<'a>>,
    pub lacks_value: bool,
}

pub struct Invocation<'a> {
    pub verb: Verb,
    pub verb_span: Span,
    pub extent: Span,
    /// These are all the words of the command, starting with the program.
    pub words: &'a [Entry],
    pub flags: Vec<GivenFlag<'a>>,
    pub unknown_flags: Vec<Argument<'a>>,
    /// The targets are the resource types and names.
    pub targets: Vec<Argument<'a>>,
    /// The command has an unknown word, which may turn out to be any flags or targets.
    pub is_partial: bool,
    /// An unknown word stands before the first target, so that target may really be a name or a flag's value.
    pub may_have_earlier_target: bool,
}

impl<'a> Argument<'a> {
    pub fn text(self) -> &'a str {
        &self.word[self.start..]
    }

    /// Returns the text, unless a part of it is filled in when the command runs.
    pub fn known(self) -> Option<&'a str> {
        Some(self.text()).filter(|text| !text.contains(UNKNOWN_TEXT))
    }

    pub fn span(self) -> Span {
        self.word.span_of(Span::new(self.start, self.word.len()))
    }

    /// Returns the text before the first `=`.
    pub fn flag_name(self) -> &'a str {
        self.text().split('=').next().unwrap_or_default()
    }
}

impl Verb {
    pub fn flags(self) -> impl Iterator<Item = &'static Flag> {
        (if self == Self::Wait { flags::WAIT } else { flags::ROLLOUT_STATUS }).iter().chain(flags::COMMON)
    }

    pub fn name(self) -> &'static str {
        if self == Self::Wait { "kubectl wait" } else { "kubectl rollout status" }
    }
}

impl<'a> Invocation<'a> {
    pub fn of(item: &'a Item) -> Option<Self> {
        let Item::Command(words) = item else { return None };
        [Verb::Wait, Verb::RolloutStatus].into_iter().find_map(|verb| Self::as_verb(words, verb))
    }

    fn as_verb(words: &'a Node, verb: Verb) -> Option<Self> {
        let mut call = Self {
            verb,
            verb_span: Span::default(),
            extent: words.span,
            words: words.entries(),
            flags: Vec::new(),
            unknown_flags: Vec::new(),
            targets: Vec::new(),
            is_partial: false,
            may_have_earlier_target: false,
        };
        let mut verb_words: &[&str] = if verb == Verb::Wait { &["wait"] } else { &["rollout", "status"] };
        let mut rest = words.entries().iter().skip(1).map(|entry| &entry.value);
        while let Some(node) = rest.next() {
            let word = node.as_str().map(|word| Argument { node, word, start: 0 });
            match word.filter(|word| {
                !word.text().trim_start_matches('-').starts_with(UNKNOWN_TEXT)
                    && !word.text().trim().is_empty()
            }) {
                Some(word) if word.text().starts_with('-') => call.add_flag(word, &mut rest),
                Some(word) if verb_words.is_empty() => call.targets.push(word),
                Some(word) if word.text() == verb_words[0] => {
                    (verb_words, call.verb_span) = (&verb_words[1..], node.span)
                }
                Some(_) => return None,
                None => call.note_unknown(verb_words.is_empty()),
            }
        }
        verb_words.is_empty().then_some(call)
    }

    fn note_unknown(&mut self, may_be_target: bool) {
        self.is_partial = true;
        self.may_have_earlier_target |= may_be_target && self.targets.is_empty();
    }

    fn add_flag(&mut self, written: Argument<'a>, rest: &mut impl Iterator<Item = &'a Node>) {
        let text = written.text();
        let is_long = text.starts_with("--");
        let is_written_flag = |flag: &&Flag| {
            if is_long {
                // kubectl reads `_` in a name as `-`.
                flag.name == written.flag_name().replace('_', "-")
            } else {
                flag.short.is_some_and(|short| text[1..].starts_with(short))
            }
        };
        let Some(flag) = self.verb.flags().find(is_written_flag) else {
            self.unknown_flags.push(written);
            return self.note_unknown(true);
        };
        let name_length = if is_long { flag.name.len() } else { 2 };
        let (value, lacks_value) = if text.len() > name_length {
            // Short switches can be written together.
            self.is_partial |= !is_long && !flag.takes_value;
            (
                Some(Argument {
                    start: name_length + usize::from(text[name_length..].starts_with('=')),
                    ..written
                }),
                false,
            )
        } else if flag.takes_value {
            let next = rest.next();
            (next.and_then(|node| Some(Argument { node, word: node.as_str()?, start: 0 })), next.is_none())
        } else {
            (None, false)
        };
        self.flags.push(GivenFlag { flag, written, value, lacks_value });
    }

    pub fn given(&self, name: &str) -> Option<&GivenFlag<'a>> {
        self.flags.iter().rfind(|given| given.flag.name == name)
    }

    pub fn values(&self, name: &str) -> Vec<Argument<'a>> {
        self.flags.iter().filter(|given| given.flag.name == name).filter_map(|given| given.value).collect()
    }

    /// Tells whether a switch is certainly on, or a flag certainly has a value.
    pub fn has(&self, name: &str) -> bool {
        self.given(name).is_some_and(|given| match given.value {
            Some(value) if given.flag.takes_value => !value.text().trim_matches(UNKNOWN_TEXT).is_empty(),
            Some(value) => matches!(value.text(), "1" | "t" | "T" | "true" | "True" | "TRUE"),
            None => !given.flag.takes_value,
        })
    }

    pub fn may_have(&self, name: &str) -> bool {
        self.given(name).is_some_and(|given| given.value.is_none_or(|value| !is_false(value.text())))
    }

    /// Tells whether the program is OpenShift's client, `oc`.
    pub fn is_oc(&self) -> bool {
        self.words
            .first()
            .and_then(|word| word.value.text())
            .is_some_and(|path| path.rsplit('/').next() == Some("oc"))
    }

    /// Returns the spans of the credentials, and of the values that a Secret's data is compared with.
    pub fn secrets(&self) -> Vec<Span> {
        let is_secret = self.targets.iter().any(|target| target.text().to_lowercase().starts_with("secret"));
        let compared = self.values("--for").into_iter().filter(|_| is_secret).filter_map(|wait| {
            let (sign, _) = wait.text().match_indices('=').nth(1)?;
            Some(Argument { start: wait.start + sign + 1, ..wait })
        });
        let credentials = ["--token", "--password"].iter().flat_map(|name| self.values(name));
        credentials.chain(compared).map(Argument::span).collect()
    }
}

fn is_false(value: &str) -> bool {
    matches!(value, "0" | "f" | "F" | "false" | "False" | "FALSE")
}
