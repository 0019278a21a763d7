//! `eval` and `why` read live objects, and take their settings and versions from the current folder.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::analysis::{Context, Language};
use crate::live;
use crate::source::{FileId, disk};
use crate::text::decode;
use crate::workspace::Workspace;

pub fn read_objects(path: &Path) -> Result<Vec<Value>> {
    if path != Path::new("-") {
        return live::read_objects(&disk::read_text(path)?);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    live::read_objects(&decode(&bytes).whole()?)
}

pub fn context_here() -> Result<Context> {
    let (here, workspace) = (FileId::new(&std::env::current_dir()?.join("object")), Workspace::for_one_run());
    if let Some(error) = workspace.config_errors(here.folder()).pop() {
        bail!(error);
    }
    Ok(workspace.context(workspace.sources(), &here, Language::Yaml))
}
