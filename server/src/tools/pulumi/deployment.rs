//! A Pulumi project is a group of its programs, and of the manifests, kustomizations and charts that they apply.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::inheritance::TRANSFORMS;
use super::links;
use super::project::project_root;
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary, Language};
use crate::model::{Item, Node, Object, ProviderResource, ResourceType};
use crate::project::{Applier, DeploymentKind, Group, IncludeTarget, Links, Name, PlaceId, Syncer};
use crate::source::{FileId, Patterns, Sources, disk};
use crate::tools::kubernetes::folders::{
    chart_in, existing_file, include_files, include_if_found, is_manifest, kustomization_in,
};

const PROJECT_NAME: &str = "Pulumi.yaml";
const NOT_RUN: &str = "the program is not run, and may declare other objects";

/// A resource of this type applies files of the repository.
struct FileResource {
    /// The type's name has this start and this end, with any version between them.
    module: &'static str,
    class: &'static str,
    /// These inputs hold paths.
    inputs: &'static [&'static str],
    targets: fn(&Sources, &Path) -> Vec<IncludeTarget>,
}

const FILE_RESOURCES: [FileResource; 5] = [
    FileResource { module: "yaml.", class: "ConfigFile", inputs: &["file"], targets: manifests },
    FileResource { module: "yaml.", class: "ConfigGroup", inputs: &["files"], targets: manifests },
    FileResource { module: "kustomize.", class: "Directory", inputs: &["directory"], targets: kustomization },
    FileResource { module: "helm.", class: "Chart", inputs: &["path", "chart"], targets: chart },
    FileResource { module: "helm.", class: "Release", inputs: &["chart"], targets: chart },
];

static CLASSES: LazyLock<[&str; 5]> = LazyLock::new(|| FILE_RESOURCES.map(|known| known.class));

pub struct Projects;

impl DeploymentReader for Projects {
    fn summarize(&self, document: &mut DocumentSummary) {
        if let Some(root) =
            document.root_map().filter(|_| document.context.file.path().ends_with(PROJECT_NAME))
        {
            add_project(root, document);
        }
        for item in document.view.document.items_and_instances() {
            if let Item::Resource(resource) = item {
                add_applied_files(resource, document);
            }
        }
        links::add_steps(document);
        add_lone_program(document);
    }

    fn describe(&self, object: &Object, document: &mut DocumentSummary, links: &mut Links) {
        links::describe(object, document, links);
    }

    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        let projects = search.files_named(&[PROJECT_NAME]);
        let folders: HashSet<_> = projects.iter().filter_map(|path| path.parent()).collect();
        let project_of =
            |path: &Path| Some(path.ancestors().find(|above| folders.contains(above))?.join(PROJECT_NAME));
        let mut found: Vec<_> =
            search.targets.iter().filter_map(|(file, _)| project_of(file.path())).collect();
        if search.has_manifest() {
            let is_program = |path: &Path| Language::of_path(path).is_some_and(is_program_language);
            let programs: Vec<_> =
                search.others.iter().filter(|path| is_program(path) && project_of(path).is_some()).collect();
            for program in search.sources.files_with(&programs, &*CLASSES) {
                found.extend(project_of(&program));
                found.push(program);
            }
        }
        found
    }
}

fn is_program_language(language: Language) -> bool {
    language.is_program() || language == Language::PulumiYaml
}

fn add_project(root: &Node, document: &mut DocumentSummary) {
    let Context { sources, file, .. } = document.context;
    let place = document.start();
    let runtime = root.lookup(&["runtime"]).text().or(root.lookup(&["runtime", "name"]).text());
    let language = runtime.and_then(language_of_runtime);
    let is_wanted =
        |found: Language| language.map_or(is_program_language(found), |language| found.family() == language);
    let mut group =
        group_of_programs(root.lookup(&["name"]).text(), own_files(sources, file, is_wanted), place);
    if language != Some(Language::PulumiYaml) {
        group.contents.leave_unread(NOT_RUN, place);
    }
    document.summary.facts.groups.push(group);
}

/// A program outside every project, such as a library or an inline program, is a deployment by itself.
fn add_lone_program(document: &mut DocumentSummary) {
    let Context { sources, file, language, .. } = document.context;
    let declares_objects = document.view.document.objects().any(|object| object.identity.is_some());
    if language.is_program() && declares_objects && project_root(sources, file).is_none() {
        let place = document.start();
        let mut group = group_of_programs(None, [file.path().to_owned()].into(), place);
        group.contents.leave_unread(NOT_RUN, place);
        document.summary.facts.groups.push(group);
    }
}

fn group_of_programs(name: Option<&str>, files: BTreeSet<PathBuf>, place: PlaceId) -> Group {
    let mut group = Group::new(DeploymentKind::PulumiProject, name, place);
    group.syncer = Some(Syncer { tool: group.kind, prunes: true, recreates: Some(true) });
    include_files(&mut group.contents, files, place);
    let program = Arc::new(Applier { is_as_written: true, is_awaited: true, ..Applier::default() });
    for include in &mut group.contents.includes {
        include.applier = Some(program.clone());
    }
    group
}

fn language_of_runtime(runtime: &str) -> Option<Language> {
    Some(match runtime {
        "nodejs" | "bun" => Language::TypeScript,
        "python" => Language::Python,
        "go" => Language::Go,
        "dotnet" => Language::CSharp,
        "java" => Language::Java,
        "yaml" => Language::PulumiYaml,
        _ => return None,
    })
}

/// Returns the wanted files below the project's folder, without those of the projects inside it.
fn own_files(sources: &Sources, project: &FileId, is_wanted: impl Fn(Language) -> bool) -> BTreeSet<PathBuf> {
    let is_listed =
        |path: &Path| path.ends_with(PROJECT_NAME) || Language::of_path(path).is_some_and(&is_wanted);
    let mut files = sources.files_under(project.folder(), is_listed);
    let inner_projects = files.iter().filter(|path| path.ends_with(PROJECT_NAME) && *path != project.path());
    let inner_folders: HashSet<_> =
        inner_projects.filter_map(|path| Some(path.parent()?.to_owned())).collect();
    files.retain(|path| !path.ancestors().any(|above| inner_folders.contains(above)));
    files
}

fn add_applied_files(resource: &ProviderResource, document: &mut DocumentSummary) {
    let Some(known) = file_resource_of(&resource.resource_type) else { return };
    let Context { sources, file, .. } = document.context;
    let root = project_root(sources, file).unwrap_or(file.folder());
    let place = document.place(resource.type_span);
    let contents = &mut document.summary.facts.contents;
    if ["repositoryOpts", "fetchOpts", "repo"]
        .iter()
        .any(|input| !resource.inputs.all_at(&[input]).is_empty())
    {
        return contents.leave_unread("the source is remote", place);
    }
    let first_include = contents.includes.len();
    let inputs = known.inputs.iter().flat_map(|input| resource.inputs.all_at(&[input]));
    let paths = inputs
        .flat_map(|input| if input.items().is_empty() { std::slice::from_ref(input) } else { input.items() });
    for path in paths {
        let Some(written) = path.text() else {
            contents.leave_unread("the path of what is applied is computed", place);
            continue;
        };
        let mut targets = (known.targets)(sources, &disk::absolute(root, Path::new(written))).into_iter();
        include_if_found(contents, targets.next(), written, place);
        for target in targets {
            contents.include(target, place);
        }
    }
    let applier = applier(resource, known).map(Arc::new);
    // A transform may set the namespace, even one that is trusted to change no setting.
    let namespace = if has_transform(resource) {
        Name::Unknown
    } else {
        Name::of(resource.inputs.lookup(&["namespace"]))
    };
    for include in &mut contents.includes[first_include..] {
        (include.default_namespace, include.applier) = (namespace.clone(), applier.clone());
    }
}

pub(super) fn has_transform(resource: &ProviderResource) -> bool {
    let is_hidden = resource.inputs.as_map().is_none_or(|inputs| inputs.open);
    is_hidden
        || [&resource.inputs, &resource.options]
            .iter()
            .any(|map| TRANSFORMS.iter().any(|key| !map.all_at(&[key]).is_empty()))
}

fn applier(resource: &ProviderResource, known: &FileResource) -> Option<Applier> {
    let is_off = |input| {
        let found = resource.inputs.lookup(&[input]);
        found.is_unset() || found.node().and_then(Node::as_bool) == Some(false)
    };
    Some(Applier {
        step: Some(resource.identity.as_ref()?.id),
        provider: links::provider(&resource.options),
        is_as_written: known.module == "yaml." && !has_transform(resource),
        is_awaited: is_off("skipAwait"),
        drops_hooks: resource.resource_type.is_pulumi("kubernetes", "helm.v4.Chart")
            && is_off("includeHooks"),
    })
}

/// Tells whether a resource applies manifests, a kustomization or a chart.
pub(super) fn applies_files(resource: &ProviderResource) -> bool {
    file_resource_of(&resource.resource_type).is_some()
}

fn file_resource_of(resource_type: &ResourceType) -> Option<&'static FileResource> {
    let ResourceType::Pulumi { package, name } = resource_type else { return None };
    let is_it = |known: &&FileResource| name.starts_with(known.module) && name.ends_with(known.class);
    FILE_RESOURCES.iter().find(is_it).filter(|_| package == "kubernetes")
}

/// Returns the manifest at `path`, or those that it matches as a glob.
fn manifests(sources: &Sources, path: &Path) -> Vec<IncludeTarget> {
    if let Some(file) = existing_file(sources, path) {
        return vec![IncludeTarget::File(file)];
    }
    let is_plain = |folder: &&Path| !folder.to_string_lossy().contains(['*', '?', '[']);
    let Some(folder) = path.ancestors().find(is_plain).filter(|folder| *folder != path) else {
        return Vec::new();
    };
    let glob = Path::new("/").join(path.strip_prefix(folder).unwrap_or(path));
    let Ok(patterns) = Patterns::new(&[glob.to_string_lossy()], &[folder.to_owned()]) else {
        return Vec::new();
    };
    let matches = sources.files_under(folder, |file| is_manifest(file) && patterns.matches(file));
    matches.iter().map(|file| IncludeTarget::File(FileId::new(file))).collect()
}

fn kustomization(sources: &Sources, folder: &Path) -> Vec<IncludeTarget> {
    kustomization_in(sources, folder).map(IncludeTarget::Group).into_iter().collect()
}

fn chart(sources: &Sources, folder: &Path) -> Vec<IncludeTarget> {
    chart_in(sources, folder).map(IncludeTarget::Group).into_iter().collect()
}
