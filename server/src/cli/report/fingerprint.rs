//! Names for findings that stay the same when lines move, so that a service can follow them across commits.

use std::collections::HashMap;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::Report;

/// Returns a different fingerprint for each finding. A signature holds no secret, so no secret can be guessed from a
/// hash.
pub fn all(report: &Report) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::new();
    let mut fingerprints = Vec::new();
    for entry in &report.diagnostics {
        let about = entry.signature.as_ref().map(|about| [&about.owner, &about.field, &about.text]);
        let identity = json!([entry.path.from_root, entry.rule, about]).to_string();
        let count = counts.entry(identity.clone()).or_default();
        *count += 1;
        let hash = Sha256::digest(format!("{identity}{count}"));
        fingerprints.push(hash[..16].iter().map(|byte| format!("{byte:02x}")).collect());
    }
    fingerprints
}
