//! The JSON text of every format that has one.

use serde_json::Value;

/// Prints JSON with all control characters escaped. JSON allows the characters from U+007F on unescaped, and a terminal
/// obeys some of them.
pub fn render(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c.is_control() && c != '\n' {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}
