//! Finds versions from `requirements.txt`, `pyproject.toml`, `Pipfile`, and the uv workspace around them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use toml::Value;

use super::answer::Answer;
use super::files::VersionFiles;
use super::project::{PackageProject, WorkspaceMembers};
use super::python_locks::{self, is_named};
use crate::source::Sources;
use crate::source::disk::absolute;

pub const PYPROJECT: &str = "pyproject.toml";
pub const REQUIREMENTS: &str = "requirements.txt";
pub const PIPFILE: &str = "Pipfile";
/// `setup.py` is not read. It only marks a project, so that the files of a project above it do not count.
pub const SETUP: &str = "setup.py";

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let (files, package) = (project.files, format!("pulumi-{provider}"));
    let declared = requirements(files, &project.folder.join(REQUIREMENTS), &package)
        .or_else(|| pyproject(files, project.folder, &package))
        .or_else(|| pipfile(files, project.folder, &package));
    let workspace = uv_workspace(files, project.folder);
    if workspace.is_some() && declared.is_silent() {
        // The shared lock file may hold the package only for a sibling.
        return Answer::Silent;
    }
    let root = workspace.unwrap_or(project.folder);
    let locks = [
        python_locks::locked(files, &root.join("uv.lock"), &package),
        python_locks::locked(files, &root.join("poetry.lock"), &package),
        python_locks::locked_by_pipenv(files, &root.join("Pipfile.lock"), &package),
    ];
    locks
        .into_iter()
        .map(|locked| locked.unless_stale(&declared))
        .collect::<Answer>()
        .or_else(|| python_locks::installed(project, root, &package).unless_stale(&declared))
        .or_else(|| declared.clone())
}

/// Reads one requirement of PEP 508. Its markers are not evaluated, so every line for the package counts.
fn requirement(text: &str, package: &str, file: &Path) -> Answer {
    let text = text.trim();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    if !is_named(name, package) {
        return Answer::Silent;
    }
    let rest =
        rest.split([';', '#', '\\']).next().and_then(|rest| rest.split("--").next()).unwrap_or_default();
    let after_extras = rest.split_once(']').map_or(rest, |(_, after)| after);
    Answer::constraint(after_extras.trim().trim_matches(['(', ')']), file)
}

fn requirements(files: VersionFiles, first: &Path, package: &str) -> Answer {
    let (mut pending, mut seen, mut answers) = (vec![first.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(file) = pending.pop() {
        if !seen.insert(file.clone()) {
            continue;
        }
        let Some(text) = files.text(&file) else { continue };
        for line in text.replace("\\\n", " ").lines().map(str::trim_start) {
            let included = line.strip_prefix("--requirement").or(line.strip_prefix("-r"));
            match included.and_then(|rest| rest.trim_start_matches('=').split_whitespace().next()) {
                Some(path) => pending.extend(file.parent().map(|folder| absolute(folder, Path::new(path)))),
                None => answers.push(requirement(line, package, &file)),
            }
        }
    }
    answers.into_iter().collect()
}

fn pyproject(files: VersionFiles, folder: &Path, package: &str) -> Answer {
    let Some(root) = read_pyproject(files, folder) else { return Answer::Silent };
    let file = folder.join(PYPROJECT);
    let listed = |path: &[&str]| -> Answer {
        at(&root.0, path)
            .into_iter()
            .filter_map(Value::as_str)
            .map(|text| requirement(text, package, &file))
            .collect()
    };
    let keyed = |path: &[&str]| by_name(&root.0, path, package, &file);
    listed(&["project", "dependencies"]).or_else(|| keyed(&["tool", "poetry", "dependencies"])).or_else(
        || {
            let groups = [
                listed(&["project", "optional-dependencies", "*"]),
                listed(&["dependency-groups", "*"]),
                keyed(&["tool", "poetry", "group", "*", "dependencies"]),
            ];
            groups.into_iter().collect()
        },
    )
}

fn pipfile(files: VersionFiles, folder: &Path, package: &str) -> Answer {
    let file = folder.join(PIPFILE);
    let Some(root) = files.text(&file).and_then(|text| toml::from_str::<Value>(&text).ok()) else {
        return Answer::Silent;
    };
    by_name(&root, &["packages"], package, &file)
        .or_else(|| by_name(&root, &["dev-packages"], package, &file))
}

/// Finds `package` in the tables at `path`, whose keys are packages.
fn by_name(root: &Value, path: &[&str], package: &str, file: &Path) -> Answer {
    let entries = at(root, path).into_iter().filter_map(Value::as_table).flatten();
    let choices = entries.filter(|(name, _)| is_named(name, package)).flat_map(|(_, value)| at(value, &[]));
    choices
        .map(|choice| choice.get("version").unwrap_or(choice).as_str())
        .map(|text| text.map_or(Answer::Unclear, |text| Answer::constraint(text, file)))
        .collect()
}

/// A workspace is read once for all its members.
struct UvWorkspace {
    members: WorkspaceMembers,
    excluded: WorkspaceMembers,
}

/// Returns the root of the uv workspace that lists `folder` as a member.
fn uv_workspace<'a>(files: VersionFiles, folder: &'a Path) -> Option<&'a Path> {
    read_pyproject(files, folder)?;
    files.ancestors(folder).skip(1).find(|root| {
        let found = files.sources.derived(root, |sources| {
            let pyproject = read_pyproject(VersionFiles { sources }, root)?;
            let listed = |key| {
                let globs = at(&pyproject.0, &["tool", "uv", "workspace", key]);
                WorkspaceMembers::new(root, globs.into_iter().filter_map(Value::as_str))
            };
            Some(UvWorkspace { members: listed("members"), excluded: listed("exclude") })
        });
        Option::as_ref(&found)
            .is_some_and(|found| found.members.include(folder) && !found.excluded.include(folder))
    })
}

struct Pyproject(Value);

fn read_pyproject(files: VersionFiles, folder: &Path) -> Option<Arc<Pyproject>> {
    let parse = |sources: &Sources| {
        Some(Arc::new(Pyproject(
            toml::from_str(&VersionFiles { sources }.text(&folder.join(PYPROJECT))?).ok()?,
        )))
    };
    Option::clone(&files.sources.derived(folder, parse))
}

/// Returns the values at `path`, where `*` is any key, and an array stands for its items.
fn at<'a>(value: &'a Value, path: &[&str]) -> Vec<&'a Value> {
    let Some((key, rest)) = path.split_first() else {
        return value.as_array().map_or(vec![value], |items| items.iter().collect());
    };
    let entries = value.as_table().into_iter().flatten().filter(|(name, _)| *key == "*" || name == key);
    entries.flat_map(|(_, value)| at(value, rest)).collect()
}
