/// A value of more bytes than this is not checked.
pub const LONGEST: usize = 16 * 1024;

/// A value whose brackets nest deeper than this is not checked.
pub const DEEPEST: usize = 32;

/// Tells whether `value` is small enough to parse. Callers must check this first, because the parsers recurse on
/// nesting.
pub fn is_within_limits(value: &str) -> bool {
    let mut depth = 0usize;
    let mut opened = 0;
    let is_shallow = value.bytes().all(|byte| {
        match byte {
            b'[' | b'(' => (depth, opened) = (depth + 1, opened + 1),
            b']' | b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= DEEPEST
    });
    // Closing brackets inside strings, and escapes in a JSON array, can hide depth, so the number of brackets is
    // limited too.
    value.len() <= LONGEST && is_shallow && opened + value.matches("\\u").count() <= 16 * DEEPEST
}
