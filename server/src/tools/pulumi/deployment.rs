//! A Pulumi project is a group of its programs, and of the manifests, kustomizations and charts that they apply.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::project::project_root;
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary, Language};
use crate::model::{Item, Node, ProviderResource, ResourceType};
use crate::project::{DeploymentKind, Group, IncludeTarget, Name};
use crate::source::{FileId, Patterns, Sources, disk};
use crate::tools::kubernetes::folders::{
    chart_in, existing_file, include_files, include_if_found, is_manifest, kustomization_in,
};

const PROJECT_NAME: &str = "Pulumi.yaml";

/// A resource of this type applies files of the repository.
struct Applier {
    /// The type's name has this start and this end, with any version between them.
    module: &'static str,
    class: &'static str,
    /// These inputs hold paths.
    inputs: &'static [&'static str],
    targets: fn(&Sources, &Path) -> Vec<IncludeTarget>,
}

const APPLIERS: [Applier; 5] = [
    Applier { module: "yaml.", class: "ConfigFile", inputs: &["file"], targets: manifests },
    Applier { module: "yaml.", class: "ConfigGroup", inputs: &["files"], targets: manifests },
    Applier { module: "kustomize.", class: "Directory", inputs: &["directory"], targets: kustomization },
    Applier { module: "helm.", class: "Chart", inputs: &["path", "chart"], targets: chart },
    Applier { module: "helm.", class: "Release", inputs: &["chart"], targets: chart },
];

static CLASSES: LazyLock<[&str; 5]> = LazyLock::new(|| APPLIERS.map(|applier| applier.class));

pub struct Projects;

impl DeploymentReader for Projects {
    fn summarize(&self, document: &mut DocumentSummary) {
        if let Some(root) =
            document.root_map().filter(|_| document.context.file.path().ends_with(PROJECT_NAME))
        {
            add_project(root, document);
        }
        for item in &document.view.document.items {
            if let Item::Resource(resource) = item {
                add_applied_files(resource, document);
            }
        }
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
    let mut group = Group::new(DeploymentKind::PulumiProject, root.lookup(&["name"]).text(), place);
    let runtime = root.lookup(&["runtime"]).text().or(root.lookup(&["runtime", "name"]).text());
    let language = runtime.and_then(language_of_runtime);
    let is_wanted =
        |found: Language| language.map_or(is_program_language(found), |language| found.family() == language);
    include_files(&mut group.contents, own_files(sources, file, is_wanted), place);
    if language != Some(Language::PulumiYaml) {
        group.contents.leave_unread("the program is not run, and may declare other objects", place);
    }
    document.summary.facts.groups.push(group);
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
    let Some(applier) = applier_of(&resource.resource_type) else { return };
    let Context { sources, file, .. } = document.context;
    let root = project_root(sources, file).unwrap_or(file.folder());
    let place = document.place(resource.type_span);
    let contents = &mut document.summary.facts.contents;
    let first_include = contents.includes.len();
    let inputs = applier.inputs.iter().flat_map(|input| resource.inputs.all_at(&[input]));
    let paths = inputs
        .flat_map(|input| if input.items().is_empty() { std::slice::from_ref(input) } else { input.items() });
    for path in paths {
        let Some(written) = path.text() else {
            contents.leave_unread("the path of what is applied is computed", place);
            continue;
        };
        let mut targets = (applier.targets)(sources, &disk::absolute(root, Path::new(written))).into_iter();
        include_if_found(contents, targets.next(), written, place);
        for target in targets {
            contents.include(target, place);
        }
    }
    for include in &mut contents.includes[first_include..] {
        include.default_namespace = Name::of(resource.inputs.lookup(&["namespace"]));
    }
}

fn applier_of(resource_type: &ResourceType) -> Option<&'static Applier> {
    let ResourceType::Pulumi { package, name } = resource_type else { return None };
    let is_it = |applier: &&Applier| name.starts_with(applier.module) && name.ends_with(applier.class);
    APPLIERS.iter().find(is_it).filter(|_| package == "kubernetes")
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
