//! Finds the secrets that a wait compares with, such as the `x` of `jsonpath={.data.k}=x`, and masks them in messages.

use std::sync::LazyLock;

use regex::Regex;

use super::vocabulary::mentions_write_only;
use super::{Wait, WaitForm};
use crate::model::{Entry, Gvk, Item, Node, Str};
use crate::text::{Span, has_word};

/// This text is printed in place of a secret's value.
pub const MASK: &str = "***";

/// Matches the start of a path into a Secret's data, or the end of a path to a write-only field.
static SECRET_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:^|[{=])[\s"']*\$?\.?(?:\[\\?["'])?(?i:(?:string|binary)?_?data)[.\[}'"\\]|[a-z]Wo\b"#)
});

/// Matches a wait on a part of a Secret other than its data.
static OTHER_WAIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:--for=)?(?i:condition|jsonpath=\{?\$?\.(?:status|type|metadata\.[b-z]))"));

/// Matches a plain path and the operator after it. A wait may have any mistake, so all that follows counts as its
/// value.
static BEFORE_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let step = r#"[\w.$*/\\-]|\[\\?["'][\w./-]*\\?["']\]|\[[\d*]*\]"#;
    pattern(&format!(
        r#"^[\s"'\[]*(?:--for)?=?(?i:json_?path\s*[=:]?)?["'{{\s]*(?:{step})*["'\s]*\}}?[\s=!"']*"#
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns here are tested")
}

/// Returns the part of `wait` that may spell a secret. On a Secret, a path such as `..k` leads to the data too.
pub fn in_wait(wait: &str, is_on_secret: bool) -> Option<Span> {
    let anywhere = || (is_on_secret && !OTHER_WAIT.is_match(wait)).then_some(0);
    let start = SECRET_PATH.find(wait).map(|path| path.start()).or_else(anywhere)?;
    let value = Span::new(start + BEFORE_VALUE.find(&wait[start..])?.end(), wait.len());
    (!wait[value].trim_matches([']', '}', '"', '\'', ' ', '\n']).is_empty()).then_some(value)
}

/// Returns each string of `item` in which a wait compares with a secret, and the secret's span in the decoded text.
pub fn in_item<'a>(item: &'a Item, waits: &[Wait<'a>]) -> Vec<(&'a Str, Span)> {
    let mut found = in_values(item);
    for wait in waits.iter().filter(|wait| wait.context.gvk.as_ref().is_some_and(Gvk::is_secret)) {
        let value = wait.expected.or(wait.keyed.map(|entry| &entry.value)).and_then(Node::as_str);
        found.extend(value.map(|text| (text, Span::of(text))));
    }
    for wait in waits.iter().filter(|wait| matches!(wait.context.grammar.form(), WaitForm::Cel(_))) {
        let is_on_secret =
            wait.context.gvk.as_ref().map_or_else(|| has_word(wait.text, "data"), Gvk::is_secret);
        let first_quote =
            wait.text.find(['\'', '"']).filter(|_| is_on_secret || mentions_write_only(wait.text));
        found.extend(first_quote.map(|quote| (wait.text, Span::new(quote, wait.text.len()))));
    }
    found
}

/// Finds compared secrets by how the values look, since no tool reads a wait that is misplaced or misspelt.
fn in_values(item: &Item) -> Vec<(&Str, Span)> {
    let root = item.values();
    let is_command = matches!(item, Item::Command(_));
    let names_secret =
        |word: &Entry| word.value.text().is_some_and(|word| word.to_lowercase().starts_with("secret"));
    let is_on_secret = item.as_object().and_then(|object| object.gvk()).is_some_and(Gvk::is_secret)
        || (is_command && root.entries().iter().any(names_secret));
    let is_secret_path = |text: &str| SECRET_PATH.is_match(text) && !text.contains([' ', '\n']);
    let mut found = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        // In Terraform and Crossplane, the path and the value each have their own key.
        let has_secret_path = node.entries().iter().any(|entry| {
            matches!(&*entry.key, "key" | "fieldPath") && entry.value.text().is_some_and(is_secret_path)
        });
        for entry in node.entries() {
            let is_value = (entry.key.contains('.') && is_secret_path(&entry.key))
                || (has_secret_path && matches!(&*entry.key, "value" | "matchString"));
            for text in entry.value.alternatives().iter().chain(entry.value.items()).filter_map(Node::as_str)
            {
                if is_value {
                    found.push((text, Span::of(text)));
                } else if is_wait_key(&entry.key)
                    || (is_command
                        && (text.starts_with("--for") || text.contains('{') || text.contains("jsonpath")))
                {
                    found.extend(in_wait(text, is_on_secret).map(|secret| (text, secret)));
                }
            }
            pending.extend(entry.value.alternatives());
        }
        pending.extend(node.items());
    }
    found
}

/// Tells whether `key` names a wait, even if it is misspelt.
fn is_wait_key(key: &str) -> bool {
    key.to_ascii_lowercase().replace("await", "").contains("wait")
}

/// Returns `wait` with its secret replaced by [`MASK`].
pub fn masked_wait(wait: &str, is_on_secret: bool) -> String {
    in_wait(wait, is_on_secret)
        .map_or_else(|| wait.to_owned(), |secret| format!("{}{MASK}", &wait[..secret.start]))
}

/// Masks `secret` in each quotation of `sentence`. A quotation may shorten, escape or correct the secret, so it is cut
/// off at the first word that it shares with the secret.
pub fn masked(sentence: &str, secret: &str) -> String {
    let words: Vec<_> =
        secret.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mask_quotation = |quoted: &str| {
        let starts_word = |at: &usize| !quoted[..*at].ends_with(char::is_alphanumeric);
        let starts_secret = |at: &usize| {
            let rest = &quoted[*at..];
            let (word, after) =
                rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
            let is_shortened = !word.is_empty()
                && after.starts_with('…')
                && words.iter().any(|whole| whole.starts_with(word));
            rest.starts_with(secret.trim()) || words.contains(&word) || is_shortened
        };
        let start = quoted.char_indices().map(|(at, _)| at).filter(starts_word).find(starts_secret);
        start.map_or_else(|| quoted.to_owned(), |start| format!("{}{MASK}", &quoted[..start]))
    };
    // A backtick in the secret ends a quotation early, and the rest then stands outside it.
    let is_quoted = |index: usize| index % 2 == 1 || secret.contains('`');
    let pieces = sentence.split('`').enumerate();
    let pieces =
        pieces.map(|(index, piece)| if is_quoted(index) { mask_quotation(piece) } else { piece.to_owned() });
    if secret.trim().is_empty() { sentence.to_owned() } else { pieces.collect::<Vec<_>>().join("`") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::code;

    #[test]
    fn the_value_is_all_that_follows_a_plain_path() {
        for (wait, is_on_secret, shown) in [
            ("jsonpath={.data.k}=a b", false, "jsonpath={.data.k}=***"),
            ("{.data['tls.key']} != a", false, "{.data['tls.key']} != ***"),
            ("--for=jsonpath=.data.k==a", false, "--for=jsonpath=.data.k==***"),
            ("jsonpath={.data[?(@=='a')]}", false, "jsonpath={.data***"),
            ("jsonpath={.spec.passwordWo}=a", false, "jsonpath={.spec.passwordWo}=***"),
            ("jsonpath={..k}=a", true, "jsonpath={..k}=***"),
            ("jsonpath={..k}=a", false, "jsonpath={..k}=a"),
            ("jsonpath={.data.k}", true, "jsonpath={.data.k}"),
            ("jsonpath={.metadata.name}=a", true, "jsonpath={.metadata.name}=a"),
            ("condition=Ready", true, "condition=Ready"),
        ] {
            assert_eq!(masked_wait(wait, is_on_secret), shown);
        }
    }

    #[test]
    fn a_quotation_ends_where_the_secret_starts() {
        for secret in ["a", "CANARY+/x==", "!@#", "one\ntwo", "CAN`ARY", &"CANARY".repeat(50)] {
            let sentence = format!("Write {}.", code(&format!("k={secret}")));
            let shown = masked(&sentence, secret);
            assert!(shown.starts_with("Write `k=***`") && !shown.contains("ARY"), "{shown}");
        }
        assert_eq!(masked("It is a `b`.", "a"), "It is a `b`.");
    }
}
