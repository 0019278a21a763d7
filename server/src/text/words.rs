//! Finds and compares words, and quotes them for messages.

/// Returns the candidate that `word` most likely misspells, ignoring case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 2)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= allowed_typos(candidate))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Returns whether `word` is so near to `known` that nobody would give both names to things side by side.
pub fn is_obvious_typo(word: &str, known: &str) -> bool {
    let (word, known) = (word.to_lowercase(), known.to_lowercase());
    // `podIPs` joined `podIP`, and `v1beta2` joined `v1beta1`.
    let is_plural = !known.ends_with('s') && word.strip_suffix('s') == Some(&known);
    let is_numbered = word.contains(|c: char| c.is_ascii_digit());
    word == known
        || (known.len() >= 5 && !is_plural && !is_numbered && strsim::osa_distance(&word, &known) == 1)
}

fn allowed_typos(word: &str) -> usize {
    match word.len() {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    }
}

/// Puts the user's text in backticks for a one-line message. Long text is cut, and control characters are escaped.
pub fn code(text: &str) -> String {
    const LONGEST: usize = 120;
    let mut quoted = String::from("`");
    for c in text.chars().take(LONGEST) {
        if c.is_control() { quoted.extend(c.escape_default()) } else { quoted.push(c) }
    }
    quoted.push_str(if text.chars().nth(LONGEST).is_some() { "…`" } else { "`" });
    quoted
}

/// Quotes a string as [`code`] does, and adds `"` around one that would read as a number or a boolean.
pub fn string_value(text: &str) -> String {
    let is_other_type = text.parse::<bool>().is_ok() || text.parse::<f64>().is_ok();
    if is_other_type { code(&format!("\"{text}\"")) } else { code(text) }
}

/// Lists the words as "`a`, `b` or `c`".
pub fn either<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(code).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// Returns the `"true"` or `"false"` that an ignored value was probably meant to be.
pub fn intended_flag(text: &str) -> Option<&'static str> {
    match text.trim().trim_matches(['"', '\'']).to_lowercase().as_str() {
        "yes" | "y" | "on" | "1" | "enabled" => Some("true"),
        "no" | "n" | "off" | "0" | "disabled" => Some("false"),
        word => nearest(word, ["true", "false"]),
    }
}

/// Returns whether a later step may fill in part of `text`, as in `${A}`, `$(A)`, `{{a}}`, `<a>`, `%s`, `@A@` or
/// `__A__`.
pub fn is_placeholder(text: &str) -> bool {
    text.contains(['$', '{', '<', '%', '@']) || ["__", "[[", "(("].iter().any(|mark| text.contains(mark))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Returns the name that starts at `offset`.
pub fn word_at(text: &str, offset: usize) -> &str {
    text[offset..].split(|c| !is_in_name(c)).next().unwrap_or_default()
}

/// Returns the names in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty())
}

/// Returns whether `name` stands in `text` as a whole word.
pub fn has_word(text: &str, name: &str) -> bool {
    let mut places = memchr::memmem::find_iter(text.as_bytes(), name);
    places.any(|at| !text[..at].ends_with(is_in_name) && word_at(text, at) == name)
}
