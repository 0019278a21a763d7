//! The CRDs that a user fetches from a cluster are kept in the user's cache, in a folder for each repository.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::source::{Sources, repository};

/// Returns `None` if the user has no home folder.
pub fn fetched_folder(searched: &Path, sources: &Sources) -> Option<PathBuf> {
    let root = repository(searched, sources).unwrap_or(searched);
    let hash = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let name: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("iac-ls").join("crds").join(name))
}
