use anyhow::{Context, Result, bail};

/// How a file's bytes spell its text, kept so that a fixed file is written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
    /// Not valid UTF-8. kubectl accepts such files, and a character per byte round-trips them exactly.
    SingleByte,
}

impl Encoding {
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding)> {
        match bytes.as_slice() {
            [0xFF, 0xFE, rest @ ..] => Ok((utf16(rest, u16::from_le_bytes)?, Self::Utf16Le)),
            [0xFE, 0xFF, rest @ ..] => Ok((utf16(rest, u16::from_be_bytes)?, Self::Utf16Be)),
            _ => match String::from_utf8(bytes) {
                Ok(text) => Ok(match text.strip_prefix('\u{FEFF}') {
                    Some(rest) => (rest.to_owned(), Self::Utf8WithBom),
                    None => (text, Self::Utf8),
                }),
                Err(error) if error.as_bytes().starts_with("\u{FEFF}".as_bytes()) => {
                    bail!("it has a UTF-8 byte order mark but is not valid UTF-8")
                }
                Err(error) => {
                    Ok((error.as_bytes().iter().map(|&b| char::from(b)).collect(), Self::SingleByte))
                }
            },
        }
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        Ok(match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => format!("\u{FEFF}{text}").into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Self::SingleByte => text
                .chars()
                .map(u8::try_from)
                .collect::<Result<_, _>>()
                .context("the fix needs a character that the file's encoding lacks")?,
        })
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        bail!("it has a UTF-16 byte order mark but an odd number of bytes");
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .context("it has a UTF-16 byte order mark but is not valid UTF-16")
}

#[cfg(test)]
mod tests {
    use super::Encoding::{self, *};

    #[test]
    fn every_encoding_round_trips() {
        for encoding in [Utf8, Utf8WithBom, Utf16Le, Utf16Be, SingleByte] {
            let bytes = encoding.encode("a: é\r\n").unwrap();
            assert_eq!(Encoding::decode(bytes).unwrap(), ("a: é\r\n".to_owned(), encoding));
        }
    }

    #[test]
    fn truncated_utf16_names_the_cause() {
        let error = Encoding::decode(vec![0xFF, 0xFE, b'a']).unwrap_err();
        assert!(error.to_string().contains("odd number of bytes"));
    }
}
