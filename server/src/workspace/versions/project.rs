//! Describes a package manager's project, in the same way for every ecosystem.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::VersionFiles;
use super::pulumi::PulumiProject;

pub struct PackageProject<'a> {
    pub files: VersionFiles<'a>,
    /// This folder holds the project's `package.json`, `go.mod` or the like.
    pub folder: &'a Path,
    pub pulumi: Option<&'a PulumiProject>,
}

/// `WorkspaceMembers` matches the folders that a workspace lists.
pub struct WorkspaceMembers(Gitignore);

impl WorkspaceMembers {
    /// A glob that starts with `!` leaves folders out.
    pub fn new<'a>(root: &Path, globs: impl IntoIterator<Item = &'a str>) -> Self {
        let mut builder = GitignoreBuilder::new(root);
        for glob in globs {
            let (sign, glob) = glob.strip_prefix('!').map_or(("", glob), |glob| ("!", glob));
            // A glob that cannot be read matches nothing.
            builder.add_line(None, &format!("{sign}/{}", glob.trim_start_matches("./"))).ok();
        }
        Self(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    pub fn include(&self, folder: &Path) -> bool {
        self.0.matched(folder, true).is_ignore()
    }
}
