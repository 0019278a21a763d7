//! What every ecosystem needs to look around a project.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::Files;
use super::pulumi::PulumiProject;

pub struct Project<'a> {
    pub files: Files<'a>,
    /// Where its `package.json`, `go.mod` or the like is.
    pub folder: &'a Path,
    pub pulumi: Option<&'a PulumiProject>,
}

/// The folders that a workspace lists.
pub struct Members(Gitignore);

impl Members {
    /// A glob that starts with `!` leaves folders out.
    pub fn new<'a>(root: &Path, globs: impl IntoIterator<Item = &'a str>) -> Self {
        let mut builder = GitignoreBuilder::new(root);
        for glob in globs {
            let (sign, glob) = glob.strip_prefix('!').map_or(("", glob), |glob| ("!", glob));
            // A glob that cannot be read takes in nothing.
            builder.add_line(None, &format!("{sign}/{}", glob.trim_start_matches("./"))).ok();
        }
        Self(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    pub fn include(&self, folder: &Path) -> bool {
        self.0.matched(folder, true).is_ignore()
    }
}
