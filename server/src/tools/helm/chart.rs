//! A chart is a group of its templates, its CRDs and the charts that it depends on.

use std::path::{Path, PathBuf};

use super::{HOOK_KEY, staging};
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::model::{Node, Object};
use crate::project::{Contents, DeploymentKind, Group, IncludeTarget, Links, Syncer};
use crate::source::{FileId, disk};
use crate::text::{code, has_word};
use crate::tools::kubernetes::folders::{CHART_NAME, chart_in, ignored_by, include_files, is_manifest};

pub struct Charts;

impl DeploymentReader for Charts {
    fn summarize(&self, document: &mut DocumentSummary) {
        match document.root_map() {
            Some(root) if document.context.file.path().ends_with(CHART_NAME) => add_chart(root, document),
            _ => note_rendered_objects(document),
        }
    }

    fn describe(&self, object: &Object, document: &mut DocumentSummary, links: &mut Links) {
        let is_run_by_a_deploy = |hooks: &str| hooks.contains("install") || hooks.contains("upgrade");
        let hook = object
            .annotation(HOOK_KEY)
            .entry()
            .filter(|hook| hook.value.text().is_some_and(is_run_by_a_deploy));
        links.hook = hook.map(|hook| document.place_within(&[hook.key.contents()], object.extent));
        links.staging = staging::of(object, document).map(Box::new);
    }

    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        if search.has_manifest() { search.files_named(&[CHART_NAME]) } else { Vec::new() }
    }
}

fn add_chart(root: &Node, document: &mut DocumentSummary) {
    let Context { sources, file, .. } = document.context;
    let place = document.start();
    let mut group = Group::new(DeploymentKind::Chart, root.lookup(&["name"]).text(), place);
    group.is_deployable = root.lookup(&["type"]).text() != Some("library");
    group.syncer = Some(Syncer { tool: group.kind, prunes: true, recreates: Some(false) });
    let is_ignored = ignored_by(sources, file.folder(), ".helmignore");
    // Helm renders no template whose name starts with an underscore.
    let is_rendered =
        |path: &Path| is_manifest(path) && !FileId::new(path).name().starts_with('_') && !is_ignored(path);
    for folder in ["crds", "templates"] {
        include_files(
            &mut group.contents,
            sources.files_under(&file.folder().join(folder), is_rendered),
            place,
        );
    }
    let vendored = file.folder().join("charts");
    for name in sources.list(&vendored) {
        match chart_in(sources, &vendored.join(&name)) {
            Some(chart) => group.contents.include(IncludeTarget::Group(chart), place),
            None if name.ends_with(".tgz") => {
                group.contents.leave_unread(format!("{} is an archive", code(&name)), place)
            }
            None => {}
        }
    }
    for dependency in root.all_at(&["dependencies"]).into_iter().flat_map(Node::items) {
        add_dependency(dependency, document, &mut group.contents);
    }
    document.summary.facts.groups.push(group);
}

fn add_dependency(dependency: &Node, document: &mut DocumentSummary, contents: &mut Contents) {
    let Context { sources, file, .. } = document.context;
    let name = dependency.lookup(&["name"]).text().unwrap_or_default();
    if chart_in(sources, &file.folder().join("charts").join(name)).is_some() {
        return;
    }
    let local = dependency.lookup(&["repository"]).text().and_then(|url| url.strip_prefix("file://"));
    let place = document.place(dependency.span);
    match local.and_then(|path| chart_in(sources, &disk::absolute(file.folder(), Path::new(path)))) {
        Some(chart) => contents.include(IncludeTarget::Group(chart), place),
        None => contents.leave_unread(format!("the chart {} is not in this repository", code(name)), place),
    }
}

/// A document that only calls other templates may render any objects.
fn note_rendered_objects(document: &mut DocumentSummary) {
    let read = document.view.document;
    let calls_template =
        || ["include", "template", "tpl", "toYaml"].iter().any(|word| has_word(&read.source, word));
    let is_template =
        document.view.index == 0 && document.context.language.is_manifest() && read.source.contains("{{");
    if is_template && !read.objects().any(|object| object.is_whole()) && calls_template() {
        let place = document.start();
        document
            .summary
            .facts
            .contents
            .leave_unread("a template renders objects that are written elsewhere", place);
    }
}
