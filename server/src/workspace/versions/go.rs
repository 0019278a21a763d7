//! Finds versions from a `go.mod`, and from the `go.work` that uses it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answer::Answer;
use super::project::PackageProject;
use crate::model::Version;
use crate::source::disk::absolute;

pub const MODULE: &str = "go.mod";

type GoFile = (PathBuf, Arc<str>);

struct Directive<'a> {
    words: Vec<&'a str>,
    is_indirect: bool,
    file: &'a Path,
}

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let path = project.folder.join(MODULE);
    let Some(own) = project.files.text(&path).map(|text| (path, text)) else { return Answer::Silent };
    let mut required = directives(&own, "require");
    required.retain(|found| is_sdk(found.words[0], provider));
    if required.is_empty() {
        return Answer::Silent;
    }
    // Each major version is a module of its own, and the program imports the modules that it requires directly.
    if required.iter().any(|found| !found.is_indirect) {
        required.retain(|found| !found.is_indirect);
    }
    let build = workspace(project).unwrap_or_else(|| vec![own.clone()]);
    required
        .iter()
        .map(|found| selected(&build, found.words[0], provider).unwrap_or(Answer::Unclear))
        .collect()
}

/// Go builds with the highest version that any module of the workspace requires, unless that is replaced.
fn selected(build: &[GoFile], module: &str, provider: &str) -> Option<Answer> {
    let all = |verb| {
        build.iter().flat_map(move |file| directives(file, verb)).filter(|found| found.words[0] == module)
    };
    let required = all("require").filter_map(|found| Some((*found.words.get(1)?, found.file)));
    let (version, file) = required.max_by_key(|(version, _)| Version::parse(version))?;
    let replacement =
        all("replace").find(|found| found.words.get(1).is_some_and(|word| [version, "=>"].contains(word)));
    match replacement {
        None => release(version, file),
        Some(found) => match found.words[..] {
            [.., "=>", module, version] if is_sdk(module, provider) => release(version, found.file),
            _ => None,
        },
    }
}

/// Returns `version` as an answer, or `None` for a pseudo-version, which names a commit.
fn release(version: &str, file: &Path) -> Option<Answer> {
    let is_timestamp = |part: &str| part.len() == 14 && part.bytes().all(|byte| byte.is_ascii_digit());
    (!version.split(['-', '.']).any(is_timestamp)).then(|| Answer::exact(version, file))
}

fn is_sdk(module: &str, provider: &str) -> bool {
    let rest = module.strip_prefix(&format!("github.com/pulumi/pulumi-{provider}/sdk"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("/v"))
}

/// Returns the `go.work` that uses the project, followed by each `go.mod` of that workspace.
fn workspace(project: &PackageProject) -> Option<Vec<GoFile>> {
    let work = project.files.nearest(project.folder, "go.work")?;
    let root = work.0.parent()?;
    let folders: Vec<_> =
        directives(&work, "use").iter().map(|found| absolute(root, Path::new(found.words[0]))).collect();
    let paths = folders.iter().map(|folder| folder.join(MODULE));
    let modules = paths.filter_map(|path| project.files.text(&path).map(|text| (path, text)));
    folders
        .iter()
        .any(|folder| folder == project.folder)
        .then(|| [work.clone()].into_iter().chain(modules).collect())
}

/// Returns each use of `verb`, on its own line or in a block. Every directive has at least one word.
fn directives<'a>((file, text): &'a GoFile, verb: &str) -> Vec<Directive<'a>> {
    let mut found = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let mut words: Vec<_> =
            code.split([' ', '\t', '"', '(', ')']).filter(|word| !word.is_empty()).collect();
        let own_verb = block.or_else(|| (!words.is_empty()).then(|| words.remove(0)));
        if own_verb == Some(verb) && !words.is_empty() {
            found.push(Directive { words, is_indirect: comment.trim().starts_with("indirect"), file });
        }
        let stays_open = (block.is_some() || code.contains('(')) && !code.contains(')');
        block = if stays_open { own_verb } else { None };
    }
    found
}
