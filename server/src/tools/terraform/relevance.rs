//! Whether a file that names no secret may be given one by its module, or hand one to another. This lets a run leave
//! the other files unparsed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::module::Siblings;
use super::whole_module::MANIFEST;
use crate::source::{FileId, Sources, disk};

/// How many modules deep a call is looked into.
const LEVELS: usize = 4;

struct MentionsSecrets(bool);
struct Children(BTreeSet<PathBuf>);

pub fn may_handle_secrets(file: &FileId, text: &str, sources: &Sources) -> bool {
    // An editor has few files open, and parses them anyway.
    sources.is_watching()
        || mentions_secrets(text)
        || folder_mentions_secrets(file.folder(), sources)
        || (text.contains("module") && calls_may(file.folder(), sources))
        || named_folders(file.folder(), text).any(|child| may_hold_secrets(&child, sources, LEVELS))
}

fn mentions_secrets(text: &str) -> bool {
    ["ephemeral", "_wo ", "_wo=", "_wo\"", "terraform.applying"].iter().any(|word| text.contains(word))
}

fn folder_mentions_secrets(folder: &Path, sources: &Sources) -> bool {
    let scan = |sources: &Sources| {
        MentionsSecrets(Siblings::in_folder(sources, folder, "").texts().any(mentions_secrets))
    };
    sources.derived(folder, scan).0
}

/// The modules that any file of the folder calls.
fn calls_may(folder: &Path, sources: &Sources) -> bool {
    sources.is_file(&folder.join(MANIFEST))
        || children(folder, sources).0.iter().any(|child| may_hold_secrets(child, sources, LEVELS))
}

fn may_hold_secrets(folder: &Path, sources: &Sources, levels: usize) -> bool {
    folder_mentions_secrets(folder, sources)
        || (levels > 1
            && children(folder, sources).0.iter().any(|child| may_hold_secrets(child, sources, levels - 1)))
}

fn children(folder: &Path, sources: &Sources) -> Arc<Children> {
    sources.derived(folder, |sources| {
        Children(
            Siblings::in_folder(sources, folder, "")
                .texts()
                .flat_map(|text| named_folders(folder, text))
                .collect(),
        )
    })
}

/// The local paths on the lines that give a `source`.
fn named_folders(folder: &Path, text: &str) -> impl Iterator<Item = PathBuf> {
    let strings = text.lines().filter(|line| line.contains("source")).flat_map(|line| line.split('"'));
    strings
        .filter(|text| text.starts_with("./") || text.starts_with("../"))
        .map(|path| disk::absolute(folder, Path::new(path)))
}
