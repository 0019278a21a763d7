//! Whether a file that names no secret may be given one by its module, or hand one to another. This lets a run leave
//! the other files unparsed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::module::Siblings;
use super::project::named_folders;
use super::whole_module::MANIFEST;
use crate::analysis::{Glance, Language};
use crate::source::{FileId, Sources};
use crate::text::Span;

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
    let glance = Glance::new(Language::Hcl, text);
    // As a block's keyword, an argument or the start of an address, and not in `ephemeral_storage` or a sentence.
    let is_keyword = |span: Span| {
        let (before, after) = (&text[..span.start], text[span.end..].trim_start_matches([' ', '\t']));
        let is_bare_label = after.split_whitespace().next().is_some_and(|label| label.contains('_'));
        !before.ends_with(['_', '.', '/'])
            && (after.starts_with(['"', '=', '.']) || (span.end + after.len() < text.len() && is_bare_label))
    };
    glance.in_code("ephemeral").any(is_keyword)
        || glance.in_code("_wo").any(|span| text[span.end..].starts_with([' ', '\t', '=', '"']))
        || glance.has_in_code("terraform.applying")
}

fn folder_mentions_secrets(folder: &Path, sources: &Sources) -> bool {
    let scan = |sources: &Sources| {
        MentionsSecrets(
            Siblings::in_folder(sources, folder, "").files().any(|file| mentions_secrets(&file.text)),
        )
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
                .files()
                .flat_map(|file| named_folders(folder, &file.text))
                .collect(),
        )
    })
}
