//! What every ecosystem needs to look around a project.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use super::files::Files;
use super::pulumi::PulumiProject;

pub struct Project<'a> {
    pub files: Files<'a>,
    /// Where its `package.json`, `go.mod` or the like is.
    pub folder: &'a Path,
    pub pulumi: Option<&'a PulumiProject>,
}

/// Whether the globs of the workspace at `root` take in `folder`. One that starts with `!` leaves it out.
pub fn is_member(root: &Path, globs: impl IntoIterator<Item = impl AsRef<str>>, folder: &Path) -> bool {
    let mut builder = GitignoreBuilder::new(root);
    for glob in globs {
        let glob = glob.as_ref();
        let (sign, glob) = glob.strip_prefix('!').map_or(("", glob), |glob| ("!", glob));
        // A glob that cannot be read takes in nothing.
        builder.add_line(None, &format!("{sign}/{}", glob.trim_start_matches("./"))).ok();
    }
    builder.build().is_ok_and(|globs| globs.matched(folder, true).is_ignore())
}
