use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::files;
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

    /// Go and Java share names within a folder. Python shares them with whatever imports the module.
    fn is_used_elsewhere(&self, own_name: &str, name: &str) -> bool {
        let own = self.inside.join(own_name);
        let module = own_name.strip_suffix(".py").map(|stem| match stem {
            "__init__" => self.inside.file_name().and_then(OsStr::to_str).unwrap_or(stem),
            _ => stem,
        });
        let mut walker = files::walker(module.and(self.root()).unwrap_or(&self.inside));
        walker.max_depth(module.is_none().then_some(1));
        let mut others = walker
            .build()
            .flatten()
            .filter(|entry| entry.path().extension() == own.extension() && entry.path() != own);
        others.any(|entry| {
            let text = files::read_text(entry.path()).unwrap_or_default();
            let imports =
                |module| text.lines().any(|line| has_word(line, "import") && has_word(line, module));
            has_word(&text, name) && module.is_none_or(imports)
        })
    }

    fn has_pulumi_project(&self) -> Option<bool> {
        if self.root().is_some() { Some(true) } else { self.schemas.has_pulumi_project() }
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|found| found == word)
}
