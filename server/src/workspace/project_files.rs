use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::schemas::Schemas;
use crate::rules::ProjectFiles;

/// The Pulumi project around a folder. A program's relative paths start from it.
pub struct ProjectFolder {
    pub disk: Arc<Disk>,
    pub inside: PathBuf,
    pub schemas: Schemas,
}

impl ProjectFolder {
    fn root(&self) -> Option<&Path> {
        self.inside.ancestors().find(|folder| self.disk.is_file(&folder.join("Pulumi.yaml")))
    }
}

impl ProjectFiles for ProjectFolder {
    fn read(&self, relative_path: &str) -> Option<String> {
        let path = self.root().unwrap_or(&self.inside).join(relative_path);
        self.disk.is_file(&path).then(|| self.disk.read(&path).ok())?
    }

    fn has_pulumi_project(&self) -> Option<bool> {
        if self.root().is_some() { Some(true) } else { self.schemas.has_pulumi_project() }
    }
}
