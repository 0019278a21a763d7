//! Each module is a group. A root module forms a deployment with the local modules that it calls.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::{is_local, is_module_file, named_folders};
use super::reader::blocks_of;
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::project::{DeploymentKind, Group, IncludeTarget};
use crate::source::{FileId, Sources, disk};
use crate::tools::kubernetes::folders::{include_files, include_if_found};

pub struct ModuleDeployments;

/// This lists the files of one folder, in order. A module has no file of its own, so its first file defines its group.
struct ModuleFiles(Vec<PathBuf>);

impl DeploymentReader for ModuleDeployments {
    fn summarize(&self, document: &mut DocumentSummary) {
        let Some(blocks) = blocks_of(document.view.document) else { return };
        let Context { sources, file, .. } = document.context;
        let files = module_files(sources, file.folder());
        if files.0.first().is_some_and(|first| first == file.path()) {
            let place = document.start();
            let mut group = Group::new(DeploymentKind::TerraformModule, None, place);
            include_files(&mut group.contents, files.0.iter().cloned(), place);
            document.summary.facts.groups.push(group);
        }
        for call in blocks.iter().filter(|block| block.keyword.text == "module") {
            let Some(source) = call.body.field("source") else { continue };
            let place = document.place(source.span);
            let contents = &mut document.summary.facts.contents;
            let Some(written) = source.text().filter(|source| is_local(source)) else {
                contents.leave_unread("the source of a module is not a local path", place);
                continue;
            };
            let called = module_files(sources, &disk::absolute(file.folder(), Path::new(written)));
            let target = called.0.first().map(|first| IncludeTarget::Group(FileId::new(first)));
            include_if_found(contents, target, written, place);
        }
    }

    /// Returns the files of the targets' modules, and of each module that may call one, directly or not.
    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        let targets = search.targets.iter().filter(|(_, language)| language.is_terraform());
        let mut pending: Vec<_> = targets.map(|(file, _)| file.folder()).collect();
        if pending.is_empty() {
            return Vec::new();
        }
        let (callers, mut folders) = (callers_by_folder(search), HashSet::new());
        while let Some(folder) = pending.pop() {
            if folders.insert(folder) {
                pending.extend(callers.get(folder).into_iter().flatten());
            }
        }
        folders.iter().flat_map(|folder| module_files(search.sources, folder).0.clone()).collect()
    }
}

fn module_files(sources: &Sources, folder: &Path) -> Arc<ModuleFiles> {
    sources.derived(folder, |sources| {
        let paths = sources.list(folder).into_iter().map(|name| folder.join(name));
        ModuleFiles(paths.filter(|path| is_module_file(path)).collect())
    })
}

fn callers_by_folder<'a>(search: &DefinitionSearch<'a>) -> HashMap<PathBuf, Vec<&'a Path>> {
    struct NamedFolders(Vec<PathBuf>);
    let mut callers = HashMap::<_, Vec<_>>::new();
    for path in search.others.iter().filter(|path| is_module_file(path)) {
        let folder = path.parent().unwrap_or(path);
        let named = search.sources.derived(path, |sources| {
            NamedFolders(
                sources.look_at(path, |text| named_folders(folder, text).collect()).unwrap_or_default(),
            )
        });
        for called in &named.0 {
            callers.entry(called.clone()).or_default().push(folder);
        }
    }
    callers
}
