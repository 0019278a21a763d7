/// The longest value, and the deepest nesting of brackets in it, that is checked.
pub const LONGEST: usize = 16 * 1024;

pub const DEEPEST: usize = 32;

/// Callers check this first: the parsers recurse on nesting.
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
    // Closing brackets inside strings, and escapes in a JSON array, can hide depth; the count bounds it anyway.
    value.len() <= LONGEST && is_shallow && opened + value.matches("\\u").count() <= 16 * DEEPEST
}
