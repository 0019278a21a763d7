//! Turns a file's bytes into text, and its fixed text back into bytes.

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;

use anyhow::{Result, bail, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::with_line_feeds;

/// An `Encoding` says how a file's bytes spell its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
    /// Some bytes are not valid in `charset`. The text has U+FFFD in their place.
    has_stray_bytes: bool,
    lone_returns: LoneReturns,
}

/// `LoneReturns` says which of a file's lines end in `\r` alone. The decoded text has `\n` there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LoneReturns {
    NoLine,
    SomeLines,
    EveryLine,
}

pub struct FileText<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
}

/// Decodes `bytes` as their byte order mark says, or else as UTF-8.
pub fn decode(bytes: &[u8]) -> FileText<'_> {
    let (text, charset, has_stray_bytes) = UTF_8.decode(bytes);
    let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    let (text, lone_returns) = match with_line_feeds(&text) {
        None => (text, LoneReturns::NoLine),
        Some(changed) if text.contains('\n') => (changed.into(), LoneReturns::SomeLines),
        Some(changed) => (changed.into(), LoneReturns::EveryLine),
    };
    FileText { text, encoding: Encoding { charset, has_bom, has_stray_bytes, lone_returns } }
}

impl FileText<'_> {
    /// Returns the text, or fails for broken UTF-16, where one lost byte garbles all that follows it.
    pub fn whole(&self) -> Result<String> {
        ensure!(
            !(self.encoding.is_utf16() && self.encoding.has_stray_bytes),
            "it is marked as UTF-16, but has an odd number of bytes or half of a character"
        );
        Ok(self.text.to_string())
    }
}

impl Encoding {
    pub fn is_utf16(self) -> bool {
        self.charset == UTF_16LE || self.charset == UTF_16BE
    }

    pub fn has_lone_returns(self) -> bool {
        self.lone_returns != LoneReturns::NoLine
    }

    /// Encodes `new`, an edit of the text `old` that was decoded from `old_bytes`. Stray bytes are kept, and an edit
    /// that would change, copy or remove a word with such a byte fails.
    pub fn rewrite(self, old_bytes: &[u8], old: &str, new: &str) -> Result<Vec<u8>> {
        let new = match self.lone_returns {
            LoneReturns::NoLine => Cow::Borrowed(new),
            LoneReturns::EveryLine => Cow::Owned(new.replace('\n', "\r")),
            LoneReturns::SomeLines => {
                bail!(
                    "only some of its lines end in a lone carriage return; give them all the same line end first"
                )
            }
        };
        let marked = [if self.has_bom { "\u{FEFF}" } else { "" }, &new].concat();
        // encoding_rs reads UTF-16, but does not write it.
        if self.is_utf16() {
            let to_bytes = if self.charset == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(marked.encode_utf16().flat_map(to_bytes).collect());
        }
        if !self.has_stray_bytes {
            return Ok(marked.into_bytes());
        }
        ensure!(
            words_with_replacements(old).eq(words_with_replacements(&new)),
            "the change touches text that is not valid UTF-8; save the file as UTF-8 first"
        );
        let mut originals = replaced_bytes(old_bytes);
        let mut bytes = Vec::new();
        for unchanged in marked.split(REPLACEMENT_CHARACTER) {
            bytes.extend_from_slice(unchanged.as_bytes());
            bytes.extend_from_slice(originals.next().unwrap_or_default());
        }
        Ok(bytes)
    }
}

fn words_with_replacements(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    words.filter(|word| word.contains(REPLACEMENT_CHARACTER))
}

/// Returns the bytes behind each U+FFFD of the decoded text, in order. The file may also hold that character itself.
fn replaced_bytes(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let written = chunk.valid().matches(REPLACEMENT_CHARACTER).map(str::as_bytes);
        written.chain(Some(chunk.invalid()).filter(|stray| !stray.is_empty()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(bytes: &[u8], from: &str, to: &str) -> Result<Vec<u8>> {
        let decoded = decode(bytes);
        decoded.encoding.rewrite(bytes, &decoded.whole()?, &decoded.text.replace(from, to))
    }

    #[test]
    fn every_encoding_round_trips() {
        let saved = |text: &str| -> [Vec<u8>; 4] {
            let marked = format!("\u{FEFF}{text}");
            let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
            [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        };
        for (before, after) in saved("a: é\r\n").into_iter().zip(saved("b: é\r\n")) {
            assert_eq!(decode(&before).text, "a: é\r\n");
            assert_eq!(edited(&before, "a", "b").unwrap(), after);
        }
    }

    #[test]
    fn a_stray_byte_costs_only_itself() {
        assert_eq!(decode(b"\xC3\xA9 \xE9 \xC3\xA9").whole().unwrap(), "é \u{FFFD} é");
    }

    #[test]
    fn truncated_utf16_names_the_cause() {
        let error = decode(&[0xFF, 0xFE, b'a']).whole().unwrap_err();
        assert!(error.to_string().contains("odd number of bytes"));
    }

    #[test]
    fn an_edit_of_a_word_with_a_stray_byte_is_refused() {
        for to in ["", "caf\u{FFFD} caf\u{FFFD}", "th\u{FFFD}"] {
            let error = edited(b"a: caf\xE9 # \xE8\n", "caf\u{FFFD}", to).unwrap_err();
            assert!(error.to_string().contains("save the file as UTF-8"));
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn a_fix_keeps_any_stray_bytes(
            strays in proptest::array::uniform2(proptest::collection::vec(0x80u8.., 1..12)),
            bom in proptest::sample::select(vec!["", "\u{FEFF}"]),
        ) {
            let file = |value: &str| {
                let line = format!("\u{FFFD}\nkey: {value} # ");
                [bom.as_bytes(), b"# ", &strays[0], line.as_bytes(), &strays[1]].concat()
            };
            assert_eq!(edited(&file("true"), "true", "'true'").unwrap(), file("'true'"));
        }
    }
}
