//! A kustomization is a group of what it includes, generates and renames.

use std::path::{Path, PathBuf};

use super::folders::{KUSTOMIZATION_NAMES, existing_file, include_if_found, kustomization_in};
use super::links;
use super::overlay::{self, OPAQUE_FIELDS, PATCH_FIELDS, list, text_of_patch};
use crate::analysis::{Context, DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::model::{Entry, Gvk, Node, Object};
use crate::project::{
    Concealment, Contents, DeploymentKind, Group, IncludeTarget, Links, Name, ObjectFacts, Phase, Renaming,
    Stage, Staging, WrittenName,
};
use crate::source::disk;
use crate::text::code;

pub struct KustomizeTrees;

const READ_FIELDS: [&str; 9] = [
    "resources",
    "bases",
    "components",
    "namespace",
    "namePrefix",
    "nameSuffix",
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
];
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

impl DeploymentReader for KustomizeTrees {
    fn summarize(&self, document: &mut DocumentSummary) {
        for item in document.view.document.items_and_instances() {
            links::note_mentions(item, document);
        }
        let is_kustomization =
            KUSTOMIZATION_NAMES.iter().any(|name| document.context.file.path().ends_with(name));
        let Some(root) = document.root_map().filter(|_| is_kustomization) else { return };
        let mut group = Group::new(DeploymentKind::KustomizeTree, None, document.start());
        group.is_deployable = root.lookup(&["kind"]).text() != Some("Component");
        group.renaming = Renaming::read(root, "namespace");
        group.overlay = overlay::read(root, &group.renaming, document);
        add_resources(root, document, &mut group.contents);
        add_generated(root, "configMapGenerator", "ConfigMap", document, &mut group.contents);
        add_generated(root, "secretGenerator", "Secret", document, &mut group.contents);
        for entry in root.entries() {
            if let Some(reason) = why_unread(entry, &document.view.document.source) {
                let is_harmless =
                    *entry.key == *"configurations" && !overlay::configures_dependencies(root, document);
                let conceals = if is_harmless { Concealment::Workloads } else { Concealment::Objects };
                group.contents.leave_concealed(reason, conceals, document.place(entry.key.span));
            }
        }
        note_renaming_patches(root, document, &mut group.contents);
        document.summary.facts.groups.push(group);
    }

    fn describe(&self, object: &Object, document: &mut DocumentSummary, links: &mut Links) {
        links.role = links::role(object, document).unwrap_or_default();
    }

    fn defining_files(&self, search: &DefinitionSearch) -> Vec<PathBuf> {
        if search.has_manifest() { search.files_named(&KUSTOMIZATION_NAMES) } else { Vec::new() }
    }
}

/// Returns why a field of a kustomization may change its objects in a way that is not followed.
fn why_unread(field: &Entry, source: &str) -> Option<String> {
    let key = &*field.key;
    let mut known = READ_FIELDS.iter().chain(&OPAQUE_FIELDS).chain(&PATCH_FIELDS);
    // Kustomize ignores the case of a field's name.
    let has_other_case = known.any(|name| *name != key && name.eq_ignore_ascii_case(key));
    if has_other_case || (OPAQUE_FIELDS.contains(&key) && !field.value.items().is_empty()) {
        return Some(format!("{} is not read", code(key)));
    }
    source[field.value.span]
        .contains(LOCAL_CONFIG)
        .then(|| format!("`{LOCAL_CONFIG}` may leave an object out"))
}

fn add_resources(root: &Node, document: &mut DocumentSummary, contents: &mut Contents) {
    let Context { sources, file, .. } = document.context;
    for item in list(root, "resources").iter().chain(list(root, "bases")) {
        let place = document.place(item.span);
        let Some(written) = item.text() else {
            contents.leave_unread("a resource's path is computed", place);
            continue;
        };
        let path = disk::absolute(file.folder(), Path::new(written));
        let target = existing_file(sources, &path).map(IncludeTarget::File);
        let target = target.or_else(|| kustomization_in(sources, &path).map(IncludeTarget::Group));
        include_if_found(contents, target, written, place);
    }
    add_components(root, file.folder(), document, contents);
}

/// Includes the `components` of a map, whose paths start from `folder`.
pub fn add_components(map: &Node, folder: &Path, document: &mut DocumentSummary, contents: &mut Contents) {
    for item in list(map, "components") {
        let place = document.place(item.span);
        let Some(written) = item.text() else {
            contents.leave_unread("a component's path is computed", place);
            continue;
        };
        let found = kustomization_in(&document.context.sources, &disk::absolute(folder, Path::new(written)));
        include_if_found(contents, found.map(IncludeTarget::Component), written, place);
    }
}

fn add_generated(
    root: &Node,
    field: &str,
    kind: &str,
    document: &mut DocumentSummary,
    contents: &mut Contents,
) {
    let keeps_name = |map: &Node, options| {
        map.lookup(&[options, "disableNameSuffixHash"]).node().and_then(Node::as_bool) == Some(true)
    };
    for generator in list(root, field) {
        let name = generator.lookup(&["name"]);
        let has_hashed_name = !keeps_name(generator, "options") && !keeps_name(root, "generatorOptions");
        let place = document.place(name.node().unwrap_or(generator).span);
        // These behaviours change an object that a base declares.
        if matches!(generator.lookup(&["behavior"]).text(), Some("merge" | "replace")) {
            if !has_hashed_name {
                contents.leave_unread("a generator may take the hash off the name of a base's object", place);
            }
            continue;
        }
        let is_plain = |map: &Node, options| map.lookup(&[options, "annotations"]).is_unset();
        let stage = Stage { phase: Phase::Main, wave: 0, place };
        let written = |key| WrittenName(generator.lookup(&[key]).text().unwrap_or_default().to_owned());
        let staging = Staging {
            name: written("name"),
            namespace: written("namespace"),
            argo_cd: (is_plain(generator, "options") && is_plain(root, "generatorOptions")).then_some(stage),
            ..Staging::default()
        };
        contents.objects.push(ObjectFacts {
            gvk: Gvk::new("v1", kind),
            name: Name::of(name),
            namespace: Name::of(generator.lookup(&["namespace"])),
            has_hashed_name,
            key: None,
            place,
            links: Links { staging: Some(staging.into()), ..Links::default() }.into(),
        });
    }
}

/// Patches are not applied, so each one that may rename or delete an object leaves a gap.
pub fn note_renaming_patches(map: &Node, document: &mut DocumentSummary, contents: &mut Contents) {
    for patch in PATCH_FIELDS.iter().flat_map(|field| list(map, field)) {
        let text = text_of_patch(patch, document);
        if may_rename(&text) {
            let conceals =
                if spares_flux(patch, &text) { Concealment::Workloads } else { Concealment::Names };
            let place = document.place(patch.span);
            contents.leave_concealed(
                "a patch or a replacement may rename or delete an object",
                conceals,
                place,
            );
        }
    }
}

/// Tells whether a patch names its kind, and that kind is no Kustomization, no HelmRelease, and cannot become one.
fn spares_flux(patch: &Node, text: &str) -> bool {
    let target = patch.lookup(&["target"]);
    let kind = patch.lookup(&["target", "kind"]).text();
    let has_plain_kind = match kind {
        Some(kind) => !kind.is_empty() && kind.chars().all(char::is_alphanumeric),
        None => (target.is_unset() || patch.as_map().is_none()) && text.contains("apiVersion"),
    };
    let is_flux = |word| text.contains(word) || kind == Some(word);
    has_plain_kind && !["Kustomization", "HelmRelease"].into_iter().any(is_flux)
}

fn may_rename(patch: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["/metadata/name", "metadata.name", "allowNameChange", "allowKindChange", "/kind", LOCAL_CONFIG];
    let mut words = patch.split(|c: char| c.is_whitespace() || "\"'\\,}".contains(c));
    SIGNS.iter().any(|sign| patch.contains(sign))
        || words.any(|word| word == "/metadata")
        || (patch.contains("$patch") && patch.contains("delete"))
}
