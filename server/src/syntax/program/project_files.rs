//! The files that run together with a program, whether or not it imports them.

use std::path::Path;

use crate::source::{IndexScope, NameScan, Sources, has_extension};

/// The extensions of the files that can import each other, for each family of languages.
const FAMILIES: [&[&str]; 5] = [NODE_EXTENSIONS, &["py"], &["go"], &["cs"], &["java"]];

/// In the order in which an import without an extension tries them.
pub(super) const NODE_EXTENSIONS: &[&str] = &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

/// This is what a tool says about the projects of its programs.
pub struct ProjectLayout {
    /// The name of the file that marks a project's folder.
    pub project_file: &'static str,
    /// Finds the words of a file, or none in a file that does not count.
    pub words: NameScan,
}

impl ProjectLayout {
    /// Returns the nearest folder around `file` that has the project file.
    pub fn root_of<'a>(&self, sources: &Sources, file: &'a Path) -> Option<&'a Path> {
        struct IsRoot(bool);
        let is_root = |folder: &&Path| {
            sources.derived(folder, |sources| IsRoot(sources.is_file(&folder.join(self.project_file)))).0
        };
        file.ancestors().skip(1).find(is_root)
    }
}

/// Returns the scope of the files below `root` that are in the language of `file`. Without a root, the scope is the
/// folder of `file` alone.
pub fn files_in_language_of(file: &Path, root: Option<&Path>) -> IndexScope {
    IndexScope {
        folder: root.or(file.parent()).unwrap_or(file).to_owned(),
        includes_subfolders: root.is_some(),
        extensions: FAMILIES.into_iter().find(|family| has_extension(file, family)).unwrap_or_default(),
    }
}
