//! What upstream does, as pure functions. Knows nothing of files; spans point into the string given.

pub mod annotation;
pub mod duration;

pub mod jsonpath;
pub mod kind;
pub mod near_miss;
pub mod releases;
pub mod replacement;
pub mod secrets;
pub mod skip_await;
pub mod upjet;
pub mod version;
pub mod wait_for;
pub mod waits;
pub mod write_only;

#[cfg(test)]
fn verdicts(file: &str) -> Vec<serde_json::Value> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/verdicts").join(file);
    let rows = std::fs::read_to_string(path).unwrap();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}
