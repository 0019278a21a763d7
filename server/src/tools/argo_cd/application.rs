//! An Application is a group of the folders of this repository that it syncs.

use std::path::{Path, PathBuf};

use super::annotations::{HOOK, SYNC_WAVE};
use super::stage;
use crate::analysis::{DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::model::{Node, Object};
use crate::project::{DeploymentKind, Group, IncludeTarget, Links, Name, PlaceId, Renaming, Syncer};
use crate::source::{Sources, disk};
use crate::tools::helm::staging::Annotations;
use crate::tools::kubernetes::folders::{chart_in, include_files, is_manifest, kustomization_in};
use crate::tools::kubernetes::kustomize_tree::{add_components, note_renaming_patches};
use crate::tools::kubernetes::overlay;

/// Argo CD leaves a file with this comment out of a plain directory.
const SKIP_FILE: &str = "+argocd:skip-file-rendering";

pub struct Applications;

impl DeploymentReader for Applications {
    fn summarize(&self, document: &mut DocumentSummary) {
        for application in document.whole_objects("argoproj.io", "Application") {
            let group = group_of(application, document);
            document.summary.facts.groups.push(group);
        }
        for set in document.whole_objects("argoproj.io", "ApplicationSet") {
            let place = document.place(set.kind_span);
            let mut group = Group::new(DeploymentKind::ArgoCdApplication, set.fixed_name(), place);
            group.contents.leave_unread("an ApplicationSet is not expanded", place);
            document.summary.facts.groups.push(group);
        }
    }

    fn describe(&self, object: &Object, document: &mut DocumentSummary, links: &mut Links) {
        if let Some(staging) = &mut links.staging {
            let annotations =
                Annotations::of(object, [&document.view.document.source, document.text], document.context);
            staging.argo_cd = stage::of(&annotations, document);
            staging.has_argo_cd_setting = [HOOK, SYNC_WAVE].iter().any(|key| object.may_have_annotation(key));
        }
    }

    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        search.manifests_with(&["argoproj.io/v"])
    }
}

fn group_of(application: &Object, document: &mut DocumentSummary) -> Group {
    let (body, place) = (&application.body, document.place(application.kind_span));
    let mut group = Group::new(DeploymentKind::ArgoCdApplication, application.fixed_name(), place);
    // Argo CD ignores `source` where there are `sources`.
    let listed = body.lookup(&["spec", "sources"]).node().map_or(&[][..], Node::items);
    let single = body.lookup(&["spec", "source"]).node().filter(|_| listed.is_empty());
    let sources: Vec<_> = listed.iter().chain(single).filter(|source| !holds_only_values(source)).collect();
    if sources.is_empty() {
        group.contents.leave_unread("the source cannot be read", place);
    }
    for source in &sources {
        add_source(source, sources.len(), document, &mut group);
    }
    group.renaming.default_namespace = Name::of(body.lookup(&["spec", "destination", "namespace"]));
    group.syncer = Some(syncer(body));
    group
}

fn syncer(application: &Node) -> Syncer {
    let policy = |path: &[&str]| application.lookup(&[&["spec", "syncPolicy"], path].concat());
    let options = policy(&["syncOptions"]);
    let listed: Option<Vec<_>> = options.node().map_or(&[][..], Node::items).iter().map(Node::text).collect();
    let listed = listed.filter(|listed| options.is_unset() || !listed.is_empty());
    let may_have = |start: &str| {
        listed.as_ref().is_none_or(|listed| listed.iter().any(|option| option.starts_with(start)))
    };
    let prunes = policy(&["automated", "prune"]).node().and_then(Node::as_bool) == Some(true);
    Syncer {
        tool: DeploymentKind::ArgoCdApplication,
        prunes: prunes && !may_have("Prune="),
        recreates: (!["Force=true", "Replace=true", "RespectIgnoreDifferences=true"]
            .into_iter()
            .any(may_have))
        .then_some(false),
    }
}

fn holds_only_values(source: &Node) -> bool {
    source.lookup(&["path"]).is_unset()
        && source.lookup(&["chart"]).is_unset()
        && !source.lookup(&["ref"]).is_unset()
}

fn add_source(source: &Node, source_count: usize, document: &mut DocumentSummary, group: &mut Group) {
    let (sources, place) = (&document.context.sources, document.place(source.span));
    let Some(folder) = local_folder(source, document) else {
        return group
            .contents
            .leave_unread("the source is not known to be a folder of this repository", place);
    };
    if !source.lookup(&["plugin"]).is_unset() {
        return group.contents.leave_unread("a plugin renders the source", place);
    }
    let is_plain = !source.lookup(&["directory"]).is_unset();
    let chart = chart_in(sources, &folder).map(IncludeTarget::Group);
    match chart
        .or_else(|| kustomization_in(sources, &folder).map(IncludeTarget::Overridden))
        .filter(|_| !is_plain)
    {
        Some(target) => group.contents.include(target, place),
        None => add_directory(source, &folder, sources, place, group),
    }
    if sources.list(&folder).iter().any(|name| name.starts_with(".argocd-source")) {
        group.contents.leave_unread("the settings in `.argocd-source.yaml` are not read", place);
    }
    if source.lookup(&["helm", "skipCrds"]).node().and_then(Node::as_bool) == Some(true) {
        group.contents.leave_unread("`skipCrds` leaves the chart's CRDs out", place);
    }
    let Some(settings) = source.lookup(&["kustomize"]).node() else { return };
    add_components(settings, &folder, document, &mut group.contents);
    note_renaming_patches(settings, document, &mut group.contents);
    let renaming = Renaming::read(settings, "namespace");
    group.overlay = overlay::read(settings, &renaming, document);
    if source_count == 1 {
        group.renaming = renaming;
    } else if renaming != Renaming::default() {
        group.contents.leave_unread("one of several sources renames its objects", place);
    }
}

fn local_folder(source: &Node, document: &DocumentSummary) -> Option<PathBuf> {
    let (url, path) = (source.lookup(&["repoURL"]).text()?, source.lookup(&["path"]).text()?);
    let root = document.context.repository_root()?;
    let folder = disk::absolute(root, Path::new(path.trim_start_matches('/')));
    // Every repository has a root, so only its address can show that the root is this one's.
    let is_here = document.context.is_own_repository(url).unwrap_or(folder != root);
    (is_here && !document.context.sources.list(&folder).is_empty()).then_some(folder)
}

fn add_directory(source: &Node, folder: &Path, sources: &Sources, place: PlaceId, group: &mut Group) {
    let setting = |key| source.lookup(&["directory", key]);
    if !setting("include").is_unset() || !setting("exclude").is_unset() {
        return group.contents.leave_unread("patterns choose the files of the source", place);
    }
    let recurses = setting("recurse").node().and_then(Node::as_bool) == Some(true);
    let files = sources.files_under(folder, |path| recurses || path.parent() == Some(folder));
    if files.iter().any(|path| path.extension().is_some_and(|extension| extension == "jsonnet")) {
        group.contents.leave_unread("Jsonnet is not read", place);
    }
    let is_skipped = |path: &Path| sources.look_at(path, |text| text.contains(SKIP_FILE)).unwrap_or(false);
    include_files(
        &mut group.contents,
        files.into_iter().filter(|path| is_manifest(path) && !is_skipped(path)),
        place,
    );
}
