//! Finds the secrets in a live object.

use serde_json::Value;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Tells whether `node`, which is a part of `object`, is a Secret's data, a write-only value, or a copy of either.
pub fn is_secret_in(object: &Value, node: &Value) -> bool {
    let mut secrets = Vec::new();
    let mut copies = Vec::new();
    collect(object, &mut secrets, &mut copies);
    if !secrets.is_empty() {
        secrets.append(&mut copies);
    }
    secrets.into_iter().any(|secret| contains(secret, node))
}

/// Returns each text of a Secret's data or of a write-only field in `object`.
pub fn secret_texts(object: &Value) -> Vec<&str> {
    let mut secrets = Vec::new();
    collect(object, &mut secrets, &mut Vec::new());
    let texts = secrets.into_iter().flat_map(|secret| {
        secret.as_object().into_iter().flat_map(|members| members.values()).chain([secret])
    });
    texts.filter_map(Value::as_str).collect()
}

fn collect<'a>(value: &'a Value, secrets: &mut Vec<&'a Value>, copies: &mut Vec<&'a Value>) {
    let is_secret = value["kind"] == "Secret";
    for (key, member) in value.as_object().into_iter().flatten() {
        match key.as_str() {
            "data" if is_secret => secrets.push(member),
            LAST_APPLIED => copies.push(member),
            _ if key == "stringData" || key.ends_with("Wo") => secrets.push(member),
            _ => collect(member, secrets, copies),
        }
    }
    for item in value.as_array().into_iter().flatten() {
        collect(item, secrets, copies);
    }
}

fn contains(outer: &Value, node: &Value) -> bool {
    let members = outer.as_object().into_iter().flat_map(|members| members.values());
    std::ptr::eq(outer, node)
        || members.chain(outer.as_array().into_iter().flatten()).any(|inner| contains(inner, node))
}
