//! Reads and writes durations in the grammar of Go's `time.ParseDuration`. Durations are nanoseconds.

use crate::text::code;

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// Parses a duration as Go does. The error says why Go refuses the text.
pub fn parse(text: &str) -> Result<i64, String> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Ok(0);
    }
    if rest.is_empty() {
        return Err("it is empty".to_owned());
    }
    if text.contains(char::is_whitespace) {
        return Err("spaces are not allowed".to_owned());
    }
    let mut total: i128 = 0;
    while !rest.is_empty() {
        let (integer, after) = split_while(rest, |c| c.is_ascii_digit());
        let (fraction, after) =
            after.strip_prefix('.').map_or(("", after), |after| split_while(after, |c| c.is_ascii_digit()));
        if integer.is_empty() && fraction.is_empty() {
            return Err("each part must start with a number".to_owned());
        }
        let (unit, after) = split_while(after, |c| c != '.' && !c.is_ascii_digit());
        if unit.is_empty() {
            return Err("a number needs a unit".to_owned());
        }
        let scale = unit_length(unit).ok_or_else(|| format!("{} is not a unit", code(unit)))?;
        total += scaled(integer, fraction, scale).ok_or("it is too long")?;
        rest = after;
    }
    i64::try_from(if text.starts_with('-') { -total } else { total }).map_err(|_| "it is too long".to_owned())
}

/// Returns whether `text` is only numbers that each have one of `units`, with no sign, and with digits on both sides of
/// a point.
pub fn is_plain(text: &str, units: &[&str]) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_numeric = |c: char| c == '.' || c.is_ascii_digit();
    let mut rest = text;
    while !rest.is_empty() {
        let (number, after) = split_while(rest, is_numeric);
        let (unit, after) = split_while(after, |c| !is_numeric(c));
        if !number.splitn(2, '.').all(is_digits) || !units.contains(&unit) {
            return false;
        }
        rest = after;
    }
    !text.is_empty()
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

fn unit_length(unit: &str) -> Option<i64> {
    Some(match unit {
        "ns" => 1,
        "us" | "µs" | "μs" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "m" => MINUTE,
        "h" => HOUR,
        _ => return None,
    })
}

fn scaled(integer: &str, fraction: &str, scale: i64) -> Option<i128> {
    let number = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
    // Go drops the digits that do not fit, and scales the fraction in floating point.
    let fraction = &fraction[..fraction.len().min(18)];
    let part = number(fraction)? as f64 * (scale as f64 / 10f64.powi(fraction.len() as i32));
    Some(i128::from(number(integer)?) * i128::from(scale) + part as i128)
}

/// Returns the Go spelling of a duration that people can read and Go cannot, such as `1d` or `90 min`.
pub fn respell(text: &str) -> Option<String> {
    // `1M` may be a month or a minute.
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return None;
    }
    let text = text.trim().to_lowercase();
    // Joining `1 5m` would change the number.
    let splits_number = text.split_whitespace().skip(1).zip(text.split_whitespace()).any(|(next, word)| {
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
        word.ends_with(is_numeric) && next.starts_with(is_numeric)
    });
    if splits_number {
        return None;
    }
    let mut compact: String = text.split_whitespace().collect();
    for (long, short) in LONG_UNITS {
        compact = compact.replace(long, short);
    }
    if parse(&compact).is_ok() {
        return Some(compact);
    }
    let meant = humantime::parse_duration(&text).ok()?;
    Some(spell(i64::try_from(meant.as_nanos()).ok()?))
}

const LONG_UNITS: [(&str, &str); 12] = [
    ("hours", "h"),
    ("hour", "h"),
    ("hrs", "h"),
    ("hr", "h"),
    ("minutes", "m"),
    ("minute", "m"),
    ("mins", "m"),
    ("min", "m"),
    ("seconds", "s"),
    ("second", "s"),
    ("secs", "s"),
    ("sec", "s"),
];

const UNITS: [(i64, &str, &str); 5] = [
    (HOUR, "h", "hour"),
    (MINUTE, "m", "minute"),
    (SECOND, "s", "second"),
    (1_000_000, "ms", "millisecond"),
    (1, "ns", "nanosecond"),
];

fn describe(duration: i64, separator: &str, part: impl Fn(u64, &str, &str) -> String) -> String {
    let mut rest = duration.unsigned_abs();
    let mut parts = Vec::new();
    for (length, symbol, word) in UNITS {
        let count = rest / length.unsigned_abs();
        rest %= length.unsigned_abs();
        if count > 0 || (duration == 0 && length == SECOND) {
            parts.push(part(count, symbol, word));
        }
    }
    format!("{}{}", if duration < 0 { "-" } else { "" }, parts.join(separator))
}

/// Spells a duration as in `1h30m`.
pub fn spell(duration: i64) -> String {
    describe(duration, "", |count, symbol, _| format!("{count}{symbol}"))
}

/// Spells a duration as in `90m`.
pub fn spell_without_hours(duration: i64) -> String {
    let rest = duration % MINUTE;
    format!("{}m{}", duration / MINUTE, if rest == 0 { String::new() } else { spell(rest) })
}

/// Spells a duration as in `1 hour 30 minutes`.
pub fn in_words(duration: i64) -> String {
    describe(duration, " ", |count, _, word| format!("{count} {word}{}", if count == 1 { "" } else { "s" }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_go_on_every_verdict() {
        let rows = crate::testing::verdicts("go-duration.jsonl");
        assert_eq!(rows.len(), 152);
        for row in rows {
            assert_eq!(parse(row["text"].as_str().unwrap()).ok(), row["nanoseconds"].as_i64(), "{row}");
        }
    }

    #[test]
    fn respells_only_what_has_one_meaning() {
        for (text, meant) in
            [("1d", "24h"), ("90 min", "90m"), ("1h 30m", "1h30m"), ("2H", "2h"), ("1w", "168h")]
        {
            assert_eq!(respell(text).as_deref(), Some(meant));
        }
        for text in ["60", "1M", "1 5m", "soon", "", "1,5h"] {
            assert_eq!(respell(text), None, "{text}");
        }
    }

    #[test]
    fn words() {
        assert_eq!(in_words(90 * MINUTE), "1 hour 30 minutes");
        assert_eq!(in_words(0), "0 seconds");
    }
}
