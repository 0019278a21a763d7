//! Reads what the configuration of a project's stacks says about the default provider, and about names.

use std::path::Path;

use super::inheritance::RENDER_TO_DIRECTORY;
use super::project::project_root;
use crate::analysis::{Context, Language};
use crate::source::{FileId, Sources};

/// Tells whether, in every stack of the project around `file`, the default provider writes files instead of applying
/// objects.
pub fn always_renders(sources: &Sources, file: &FileId) -> bool {
    let Some(root) = project_root(sources, file) else { return false };
    let renders = |name: &str| {
        let path = root.join(name);
        path != file.path() && sources.read(&path).is_ok_and(|text| sets_render_directory(&text))
    };
    let is_stack = |name: &String| name.strip_prefix("Pulumi.").is_some_and(|rest| rest.ends_with(".yaml"));
    let stacks: Vec<_> = sources.list(root).into_iter().filter(is_stack).collect();
    renders("Pulumi.yaml") || (!stacks.is_empty() && stacks.iter().all(|name| renders(name)))
}

pub fn sets_render_directory(configuration: &str) -> bool {
    let mut keys = configuration
        .lines()
        .filter_map(|line| line.trim_start_matches([' ', '"', '\'']).strip_prefix("kubernetes:"));
    keys.any(|key| key.starts_with(RENDER_TO_DIRECTORY))
}

/// Tells whether the project or one of its stacks may change how objects are named, directly or through an environment.
pub fn may_set_auto_naming(sources: &Sources, root: &Path) -> bool {
    let files = sources.list(root).into_iter().filter(|name| name.starts_with("Pulumi."));
    let mut texts = files.filter_map(|name| sources.read(&root.join(name)).ok());
    // The stacks of a library cannot be seen.
    !sources.is_file(&root.join("Pulumi.yaml"))
        || texts.any(|text| {
            text.contains("autonaming") || text.lines().any(|line| line.starts_with("environment:"))
        })
}

/// Tells whether a stack or a provider of the project may have a setting, given in each language's spelling.
pub fn may_have_setting(context: &Context, spellings: &'static [&'static str]) -> bool {
    let root = project_root(&context.sources, &context.file).unwrap_or(context.file.folder());
    let files = context.sources.files_under(root, |path| Language::of_path(path).is_some());
    !context.sources.files_with(&Vec::from_iter(&files), spellings).is_empty()
}
