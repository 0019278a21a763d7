//! Each Flux Kustomization is a group. A Kustomization that applies others forms a cluster with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::expressions::is_reconciled;
use super::references;
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::model::{Node, Object, Origin};
use crate::project::{
    Concealment, Contents, DeploymentKind, Group, IncludeTarget, Links, PlaceId, Renaming, Role, Syncer,
};
use crate::source::{FileId, disk};
use crate::tools::kubernetes::folders::{KUSTOMIZATION_NAMES, ignored_by, kustomization_in};
use crate::tools::kubernetes::kustomize_tree::{add_components, note_renaming_patches};
use crate::tools::kubernetes::overlay;

/// `flux bootstrap` gives this name to the repository that it writes to.
const BOOTSTRAP_SOURCE: &str = "flux-system";

/// Flux leaves these folders and files out of every source.
const NEVER_IN_SOURCE: [&str; 7] =
    [".github", ".circleci", ".travis.yml", ".gitlab-ci.yml", ".drone.yml", ".goreleaser.yml", ".sops.yaml"];

pub struct Clusters;

impl DeploymentReader for Clusters {
    fn summarize(&self, document: &mut DocumentSummary) {
        for kustomization in document.whole_objects("kustomize.toolkit.fluxcd.io", "Kustomization") {
            let group = group_of(kustomization, document);
            document.summary.facts.groups.push(group);
        }
        for source in document.whole_objects("source.toolkit.fluxcd.io", "GitRepository") {
            let url = source.body.lookup(&["spec", "url"]).text();
            let is_foreign = url.and_then(|url| document.context.is_own_repository(url)) == Some(false);
            let name = source.fixed_name().filter(|name| is_foreign && *name != BOOTSTRAP_SOURCE);
            document.summary.facts.foreign_sources.extend(name.map(str::to_owned));
        }
        for release in document.whole_objects("helm.toolkit.fluxcd.io", "HelmRelease") {
            let place = document.place(release.kind_span);
            // A chart that is kept in git is often one that makes more of Flux's objects.
            let is_in_git = release.body.lookup(&["spec", "chart", "spec", "sourceRef", "kind"]).text()
                == Some("GitRepository");
            let conceals = if is_in_git { Concealment::Objects } else { Concealment::Workloads };
            document.summary.facts.contents.leave_concealed(
                "the chart of a HelmRelease is not read",
                conceals,
                place,
            );
        }
        for set in document.whole_objects("fluxcd.controlplane.io", "ResourceSet") {
            let place = document.place(set.kind_span);
            document.summary.facts.contents.leave_unread("a ResourceSet is not expanded", place);
        }
    }

    fn describe(&self, object: &Object, document: &mut DocumentSummary, links: &mut Links) {
        if is_reconciled(object) && object.origin == Origin::Manifest {
            links.role = Role::Reconciled(references::prerequisites(object, document));
        }
    }

    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        search.manifests_with(&[".toolkit.fluxcd.io/v"])
    }
}

fn group_of(kustomization: &Object, document: &mut DocumentSummary) -> Group {
    let place = document.place(kustomization.kind_span);
    let mut group = Group::new(DeploymentKind::FluxCluster, kustomization.fixed_name(), place);
    let spec = kustomization.body.lookup(&["spec"]).node();
    let Some((spec, folder)) = spec.and_then(|spec| Some((spec, local_folder(spec, document)?))) else {
        let conceals = if installs_flux(kustomization, document) {
            Concealment::Workloads
        } else {
            Concealment::Objects
        };
        group.contents.leave_concealed(
            "the source is not known to be a folder of this repository",
            conceals,
            place,
        );
        return group;
    };
    group.source = spec.lookup(&["sourceRef", "name"]).text().map(str::to_owned);
    group.renaming = Renaming::read(spec, "targetNamespace");
    group.overlay = overlay::read(spec, &group.renaming, document);
    let switch = |key| {
        spec.lookup(&[key]).node().and_then(Node::as_bool).or(spec.lookup(&[key]).is_unset().then_some(false))
    };
    group.syncer =
        Some(Syncer { tool: group.kind, prunes: switch("prune") == Some(true), recreates: switch("force") });
    let place = spec.lookup(&["path"]).node().map_or(place, |path| document.place(path.span));
    add_folder(&folder, document.context, place, &mut group.contents);
    add_components(spec, &folder, document, &mut group.contents);
    note_renaming_patches(spec, document, &mut group.contents);
    group
}

/// Flux publishes its own controllers and CRDs as an artifact, which holds no Kustomization and no HelmRelease.
fn installs_flux(kustomization: &Object, document: &DocumentSummary) -> bool {
    let source = |key| kustomization.body.lookup(&["spec", "sourceRef", key]).text();
    (source("kind"), source("name")) == (Some("OCIRepository"), Some("flux-manifests"))
        && document.text.contains("/fluxcd/flux-manifests")
}

fn local_folder(spec: &Node, document: &DocumentSummary) -> Option<PathBuf> {
    spec.lookup(&["sourceRef", "kind"]).text().filter(|kind| *kind == "GitRepository")?;
    let path = spec.lookup(&["path"]);
    let path = if path.is_unset() { "" } else { path.text()? };
    let root = document.context.repository_root()?;
    let folder = disk::absolute(root, Path::new(path.trim_start_matches('/')));
    // Every repository has a root, so a root proves nothing about which repository is meant.
    let is_here = folder != root || spec.lookup(&["sourceRef", "name"]).text() == Some(BOOTSTRAP_SOURCE);
    (is_here && !document.context.sources.list(&folder).is_empty()).then_some(folder)
}

/// Without a kustomization, Flux takes every YAML file below the folder, and each inner kustomization in place of
/// the files around it.
fn add_folder(folder: &Path, context: &Context, place: PlaceId, contents: &mut Contents) {
    let sources = &context.sources;
    if let Some(kustomization) = kustomization_in(sources, folder) {
        return contents.include(IncludeTarget::Overridden(kustomization), place);
    }
    let is_kustomization = |path: &Path| KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name));
    let is_yaml = |path: &Path| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    let root = context.repository_root().unwrap_or(folder);
    let is_ignored = ignored_by(sources, root, ".sourceignore");
    let is_in_source = |path: &Path| {
        let mut names = path.strip_prefix(root).unwrap_or(path).iter();
        !is_ignored(path) && !names.any(|name| NEVER_IN_SOURCE.iter().any(|left_out| name == *left_out))
    };
    let files =
        sources.files_under(folder, |path| (is_yaml(path) || is_kustomization(path)) && is_in_source(path));
    let kustomizations: BTreeMap<_, _> = files
        .iter()
        .filter(|path| is_kustomization(path))
        .filter_map(|path| Some((path.parent()?, path)))
        .collect();
    for path in &files {
        match path.ancestors().filter_map(|above| kustomizations.get(above)).last() {
            None => contents.include(IncludeTarget::File(FileId::new(path)), place),
            Some(&outermost) if outermost == path => {
                contents.include(IncludeTarget::Group(FileId::new(path)), place)
            }
            Some(_) => {}
        }
    }
}
