use std::path::PathBuf;
use std::sync::Arc;

use super::disk::Disk;
use crate::rules::ProjectFiles;

/// The Pulumi project around a folder. A program's relative paths start from it.
pub struct ProjectFolder {
    pub disk: Arc<Disk>,
    pub inside: PathBuf,
}

impl ProjectFiles for ProjectFolder {
    fn read(&self, relative_path: &str) -> Option<String> {
        let project = self.inside.ancestors().find(|folder| self.disk.is_file(&folder.join("Pulumi.yaml")));
        let path = project.unwrap_or(&self.inside).join(relative_path);
        self.disk.is_file(&path).then(|| self.disk.read(&path).ok())?
    }
}
