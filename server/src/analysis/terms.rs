//! Describes an annotation whose value is one term of a set, or a list of terms with commas between them.

use super::{Choice, ObjectSubject, Severity};
use crate::model::Object;
use crate::text::{Span, intended_flag, nearest};

pub struct Terms {
    /// The choices are in the order of a completion list.
    pub choices: &'static [Choice],
    /// These defaults and old names are valid, but are not suggested.
    pub harmless: &'static [&'static str],
    /// Each pair is a word that people write, and the term that they mean.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// If this is set, the tool splits the value at commas, and trims each item.
    pub is_list: bool,
    pub ignores_case: bool,
    /// Tells whether a key with no value reaches the tool as an empty string.
    pub reads_null: fn(ObjectSubject) -> bool,
    /// Returns what the tool does with an unknown term, or `None` if the term does no harm.
    pub unknown: fn(&UnknownTerm) -> Option<Consequence>,
    /// Returns the reason why a valid term does nothing on this object, and says where the term belongs.
    pub ignored: fn(&Object, &str) -> Option<&'static str>,
}

pub struct UnknownTerm<'a> {
    pub subject: ObjectSubject<'a>,
    /// The term as it is written may be empty.
    pub text: &'a str,
    pub meant: Option<&'a str>,
    /// This is the whole value that holds the term.
    pub list: &'a str,
    /// Another item of the list is valid.
    pub is_beside_known: bool,
}

pub struct Consequence {
    pub severity: Severity,
    /// The effect completes a sentence whose subject is the term.
    pub effect: &'static str,
    pub remedy: Remedy,
}

/// Says what the author should do about an unknown term.
pub enum Remedy {
    /// Write the term that was meant, or else choose a valid one.
    Nearest,
    /// Write this text in place of the term.
    Write(String),
    /// Remove the annotation.
    Remove,
    /// No edit is sure to help, so the finding ends with this sentence, which has no full stop.
    Advice(String),
}

impl Consequence {
    pub fn new(severity: Severity, effect: &'static str) -> Self {
        Self { severity, effect, remedy: Remedy::Nearest }
    }

    pub fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }
}

impl Terms {
    /// These terms take one word, and match it exactly. Other terms override the fields that differ.
    pub const WORD: Self = Self {
        choices: &[],
        harmless: &[],
        synonyms: &[],
        is_list: false,
        ignores_case: false,
        reads_null: |_| false,
        unknown: |_| None,
        ignored: |_, _| None,
    };

    /// Splits a value into items. There is always at least one item, which may be empty.
    pub fn items(&self, text: &str) -> Vec<Span> {
        if !self.is_list {
            return vec![Span::of(text)];
        }
        let (mut items, mut start) = (Vec::new(), 0);
        for part in text.split(',') {
            let indent = part.len() - part.trim_start().len();
            items.push(Span::of(part.trim()).shifted(start + indent));
            start += part.len() + 1;
        }
        items
    }

    /// Returns the list `text` without `item` and its comma, or `None` if nothing would be left.
    pub fn without(text: &str, item: Span) -> Option<String> {
        let (before, after) = (&text[..item.start], &text[item.end..]);
        let rest = match after.split_once(',') {
            Some((_, after)) => format!("{before}{}", after.trim_start()),
            None => before.rsplit_once(',')?.0.to_owned(),
        };
        (!rest.trim().is_empty()).then_some(rest)
    }

    pub fn choice(&self, item: &str) -> Option<&'static Choice> {
        self.choices.iter().find(|choice| self.matches(item, choice.value))
    }

    pub fn knows(&self, item: &str) -> bool {
        self.all().any(|term| self.matches(item, term))
    }

    /// Guesses what an unknown item was meant to be. The guess is several terms if the item only lacks their commas.
    pub fn guess(&self, item: &str) -> Option<String> {
        if let Some(term) = self.term_like(item) {
            return Some(term.to_owned());
        }
        let words: Vec<_> = item.split([' ', '\n', ';']).filter(|word| !word.is_empty()).collect();
        let lacks_commas = self.is_list && words.len() > 1 && words.iter().all(|word| self.knows(word));
        lacks_commas.then(|| words.join(","))
    }

    fn term_like(&self, item: &str) -> Option<&'static str> {
        // `Prune=no` stands for `Prune=false`.
        let with_flag =
            item.split_once('=').and_then(|(key, value)| Some(format!("{key}{}", intended_flag(value)?)));
        let written = letters(with_flag.as_deref().unwrap_or(item));
        let named = self.all().map(|term| (term, term)).chain(self.synonyms.iter().copied());
        let spellings: Vec<_> = named.map(|(spelling, term)| (letters(spelling), term)).collect();
        let best = nearest(&written, spellings.iter().map(|(spelling, _)| spelling.as_str()))?;
        spellings.iter().find(|(spelling, _)| spelling == best).map(|&(_, term)| term)
    }

    fn all(&self) -> impl Iterator<Item = &'static str> {
        self.choices.iter().map(|choice| choice.value).chain(self.harmless.iter().copied())
    }

    fn matches(&self, item: &str, term: &str) -> bool {
        item == term || (self.ignores_case && item.eq_ignore_ascii_case(term))
    }
}

/// Keeps the letters and digits, in lower case, so that `pre-sync` and `PreSync` both give `presync`.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
