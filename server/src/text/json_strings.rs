//! Decodes and writes the escapes of JSON strings.

/// Decodes the escape at the start of `text`. Returns the character and the length of the escape.
pub fn unescape(text: &str) -> Option<(char, usize)> {
    let simple = match text.as_bytes().get(1)? {
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        &c @ (b'/' | b'\\' | b'"') => char::from(c),
        b'u' => {
            let first = code_unit(text)?;
            if let Some(c) = char::from_u32(first.into()) {
                return Some((c, 6));
            }
            return Some((char::decode_utf16([first, code_unit(&text[6..])?]).next()?.ok()?, 12));
        }
        _ => return None,
    };
    Some((simple, 2))
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    digits.bytes().all(|b| b.is_ascii_hexdigit()).then(|| u16::from_str_radix(digits, 16).ok())?
}

pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Returns `text` as it stands between the quotes of a JSON string.
pub fn escape(text: &str) -> String {
    let quoted = quote(text);
    quoted[1..quoted.len() - 1].to_owned()
}

pub fn array<S: AsRef<str>>(items: &[S]) -> String {
    format!("[{}]", items.iter().map(|item| quote(item.as_ref())).collect::<Vec<_>>().join(", "))
}
