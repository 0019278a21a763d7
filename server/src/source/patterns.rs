//! The configuration and the command line choose files by `.gitignore` patterns.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone)]
pub struct Patterns {
    /// The patterns are relative to the first root that contains the file.
    roots: Vec<PathBuf>,
    matcher: Gitignore,
}

impl Patterns {
    pub fn new(patterns: &[impl AsRef<str>], roots: &[PathBuf]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder.add_line(None, pattern.as_ref().trim_start_matches("./"))?;
        }
        Ok(Self { roots: roots.to_vec(), matcher: builder.build()? })
    }

    /// Returns whether a pattern matches the file or a folder above it.
    pub fn matches(&self, file: &Path) -> bool {
        let inside = self.roots.iter().find_map(|root| file.strip_prefix(root).ok());
        inside.is_some_and(|inside| {
            !inside.has_root() && self.matcher.matched_path_or_any_parents(inside, false).is_ignore()
        })
    }
}
