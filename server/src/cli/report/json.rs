//! The JSON text of every format that has one.

use serde_json::Value;

/// JSON may leave the control characters from U+007F on as they are, and a terminal obeys some.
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
