//! Stores a cluster's CRDs, for the checks to use.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::Kubectl;
use crate::live::Query;

/// Replaces `folder` with one that has a file for each CRD, and returns how many there are.
pub fn fetch_definitions(kubectl: &Kubectl, folder: &Path) -> Result<usize> {
    let query = Query {
        kinds: "customresourcedefinitions.apiextensions.k8s.io".to_owned(),
        name: None,
        namespace: None,
    };
    let definitions = kubectl.get_all(&query, false)?;
    let store = || -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        let fresh = tempfile::tempdir_in(folder.with_file_name(""))?;
        for (number, definition) in definitions.iter().enumerate() {
            let kept = json!({
                "apiVersion": definition["apiVersion"],
                "kind": definition["kind"],
                "metadata": {"name": definition["metadata"]["name"]},
                "spec": definition["spec"],
            });
            fs::write(fresh.path().join(format!("{number}.json")), format!("{kept:#}\n"))?;
        }
        fs::remove_dir_all(folder)?;
        fs::rename(fresh.keep(), folder)
    };
    store().with_context(|| format!("the CRDs cannot be stored in {}", folder.display()))?;
    Ok(definitions.len())
}
