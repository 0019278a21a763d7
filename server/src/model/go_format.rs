//! Formats values as Go prints them, which is how a wait compares them.

use serde_json::Value;

/// Returns a scalar as Go's `fmt.Sprint` writes it, or `None` for an object or a list.
pub fn as_go_prints(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "<nil>".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::String(text) => text.clone(),
        Value::Number(number) => {
            number.as_i64().map(|whole| whole.to_string()).or_else(|| number.as_f64().map(go_float))?
        }
        Value::Array(_) | Value::Object(_) => return None,
    })
}

fn go_float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_print_as_in_go() {
        for (json, printed) in [
            ("3", "3"),
            ("0.5", "0.5"),
            ("1e21", "1e+21"),
            ("1234567.5", "1.2345675e+06"),
            ("999999.5", "999999.5"),
            ("1234567", "1234567"),
            ("0.0001", "0.0001"),
            ("0.00001", "1e-05"),
            ("null", "<nil>"),
        ] {
            assert_eq!(super::as_go_prints(&serde_json::from_str(json).unwrap()).unwrap(), printed);
        }
    }
}
