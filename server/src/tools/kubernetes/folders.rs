//! This module says what a path means to the tools that take a folder of manifests.

use std::path::{Path, PathBuf};

use crate::analysis::Language;
use crate::project::{Contents, IncludeTarget, PlaceId};
use crate::source::{FileId, Patterns, Sources};
use crate::text::code;

pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
pub const CHART_NAME: &str = "Chart.yaml";

pub fn kustomization_in(sources: &Sources, folder: &Path) -> Option<FileId> {
    KUSTOMIZATION_NAMES.iter().find_map(|name| existing_file(sources, &folder.join(name)))
}

pub fn chart_in(sources: &Sources, folder: &Path) -> Option<FileId> {
    existing_file(sources, &folder.join(CHART_NAME))
}

pub fn is_in_chart(sources: &Sources, folder: &Path) -> bool {
    struct InChart(bool);
    let look = |sources: &Sources| {
        InChart(
            sources.is_file(&folder.join(CHART_NAME))
                || folder.parent().is_some_and(|parent| is_in_chart(sources, parent)),
        )
    };
    sources.derived(folder, look).0
}

pub fn existing_file(sources: &Sources, path: &Path) -> Option<FileId> {
    sources.is_file(path).then(|| FileId::new(path))
}

pub fn is_manifest(path: &Path) -> bool {
    Language::of_path(path).is_some_and(Language::is_manifest)
}

/// Returns a test of whether the file `name` in `folder`, which has the form of `.gitignore`, leaves a path out.
pub fn ignored_by(sources: &Sources, folder: &Path, name: &str) -> impl Fn(&Path) -> bool + use<> {
    let text = sources.read(&folder.join(name)).unwrap_or_default();
    let patterns = Patterns::new(&Vec::from_iter(text.lines()), &[folder.to_owned()]).ok();
    move |path| patterns.as_ref().is_some_and(|patterns| patterns.matches(path))
}

pub fn include_files(contents: &mut Contents, paths: impl IntoIterator<Item = PathBuf>, place: PlaceId) {
    for path in paths {
        contents.include(IncludeTarget::File(FileId::new(&path)), place);
    }
}

/// Includes `target`, or notes that the path `written` leads to nothing here. A URL is never shown, as it may hold a
/// token.
pub fn include_if_found(
    contents: &mut Contents,
    target: Option<IncludeTarget>,
    written: &str,
    place: PlaceId,
) {
    match target {
        Some(target) => contents.include(target, place),
        None if written.contains([':', '?', '@']) => contents.leave_unread("the source is remote", place),
        None => contents.leave_unread(format!("the path {} is not in this repository", code(written)), place),
    }
}
