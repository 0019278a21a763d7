//! Bytes to text, and fixed text back to the same kind of bytes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// How a file's bytes spell its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
}

pub struct FileText<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Some bytes were replaced by U+FFFD.
    is_malformed: bool,
}

pub fn decode(bytes: &[u8]) -> FileText<'_> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and learns nothing from ASCII.
    for chunk in bytes.chunks(128).filter(|chunk| !chunk.is_ascii()) {
        detector.feed(chunk, false);
    }
    detector.feed(b"\n", true);
    let (text, charset, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    FileText { text, encoding: Encoding { charset, has_bom }, is_malformed }
}

impl FileText<'_> {
    /// Fails with the reason if any byte was lost.
    pub fn whole(&self) -> Result<String> {
        if !self.is_malformed {
            return Ok(self.text.to_string());
        }
        if self.encoding.is_utf16() {
            bail!("it is marked as UTF-16, but has an odd number of bytes or half of a character");
        }
        bail!("it is not valid {}", self.encoding.charset.name())
    }
}

impl Encoding {
    pub fn is_utf16(self) -> bool {
        self.charset == UTF_16LE || self.charset == UTF_16BE
    }

    /// `new` in this encoding, given the `old` text that `old_bytes` spell.
    pub fn rewrite(self, old_bytes: &[u8], old: &str, new: &str) -> Result<Vec<u8>> {
        if self.has_bom || self.charset == UTF_8 {
            return self.encode(new);
        }
        // Some legacy characters do not encode back to their bytes, so unchanged lines are copied.
        let old_lines: HashMap<_, _> =
            old.split_inclusive('\n').zip(old_bytes.split_inclusive(|&byte| byte == b'\n')).collect();
        let new_lines: HashSet<_> = new.split_inclusive('\n').collect();
        for (line, bytes) in old_lines.iter().filter(|(line, _)| !new_lines.contains(*line)) {
            ensure!(
                self.encode(line)? == *bytes,
                "a line to change cannot be written back in {}",
                self.charset.name()
            );
        }
        let mut bytes = Vec::new();
        for line in new.split_inclusive('\n') {
            match old_lines.get(line) {
                Some(unchanged) => bytes.extend_from_slice(unchanged),
                None => bytes.extend(self.encode(line)?),
            }
        }
        Ok(bytes)
    }

    fn encode(self, text: &str) -> Result<Vec<u8>> {
        let text = if self.has_bom { Cow::Owned(format!("\u{FEFF}{text}")) } else { Cow::Borrowed(text) };
        // encoding_rs reads UTF-16, but does not write it.
        if self.charset == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.charset == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lacks_character) = self.charset.encode(&text);
        ensure!(!lacks_character, "the fix needs a character that the file's encoding lacks");
        Ok(bytes.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let single_byte = encoding_rs::WINDOWS_1252;
        for (charset, has_bom) in
            [(UTF_8, false), (UTF_8, true), (UTF_16LE, true), (UTF_16BE, true), (single_byte, false)]
        {
            let encoding = Encoding { charset, has_bom };
            let bytes = encoding.encode("a: é\r\n").unwrap();
            let decoded = decode(&bytes);
            assert_eq!((decoded.text.into_owned(), decoded.encoding), ("a: é\r\n".to_owned(), encoding));
        }
    }

    #[test]
    fn truncated_utf16_names_the_cause() {
        let error = decode(&[0xFF, 0xFE, b'a']).whole().unwrap_err();
        assert!(error.to_string().contains("odd number of bytes"));
    }

    proptest::proptest! {
           #![proptest_config(crate::testing::seeded(2000))]

           #[test]
           fn a_fix_keeps_any_stray_bytes(stray in proptest::collection::vec(0x80u8.., 1..12), padding in 100usize..140) {
               let with = |value: &str| [b"# ", &b" ".repeat(padding)[..], &stray, b"\nkey: ", value.as_bytes()].concat();
               let before = with("true");
               let decoded = decode(&before);
               let text = decoded.whole().unwrap();
    assert_eq!(decoded.encoding.rewrite(&before, &text, &text.replace("true", "'true'")).unwrap(), with("'true'"));
           }
       }
}
