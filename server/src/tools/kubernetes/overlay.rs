//! Reads what a kustomization does to its objects, and applies the part of that which can be followed.

use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Context, DocumentSummary};
use crate::model::{Entry, Map, Node, Object, Str, Value};
use crate::project::{ImageEdit, Overlay, Renaming};
use crate::source::disk;
use crate::syntax::values;
use crate::text::has_word;

/// These fields run plugins, or bring in objects that are not written in the tree.
pub(super) const OPAQUE_FIELDS: [&str; 5] =
    ["generators", "transformers", "helmCharts", "helmChartInflationGenerator", "configurations"];
pub(super) const PATCH_FIELDS: [&str; 4] =
    ["patches", "patchesJson6902", "patchesStrategicMerge", "replacements"];

/// The rules about edits and order ask whether a patch names one of these kinds, and one of the fields and settings below.
const KINDS: [&str; 19] = [
    "kind",
    "ClusterRoleBinding",
    "ConfigMap",
    "CustomResourceDefinition",
    "DaemonSet",
    "Deployment",
    "HelmRelease",
    "Job",
    "Kustomization",
    "Namespace",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Pod",
    "RoleBinding",
    "Secret",
    "Service",
    "ServiceAccount",
    "StatefulSet",
    "StorageClass",
];
/// Of the settings that are not read, only a transformer, or a configuration that names `dependsOn`, changes these.
const ORDER_FIELDS: [&str; 7] =
    ["dependsOn", "disableWait", "healthChecks", "hook", "timeout", "wait", "wave"];
const FIELDS: [&str; 30] = [
    "accessModes",
    "clusterIP",
    "completions",
    "data",
    "dependsOn",
    "disableWait",
    "healthChecks",
    "parameters",
    "podManagementPolicy",
    "provisioner",
    "reclaimPolicy",
    "roleRef",
    "selector",
    "serviceAccountName",
    "serviceName",
    "storageClassName",
    "template",
    "type",
    "volumeBindingMode",
    "volumeClaimTemplates",
    "volumeName",
    "force",
    "Force",
    "hook",
    "prune",
    "Prune",
    "Replace",
    "timeout",
    "wait",
    "wave",
];

/// Reads a kustomization, or the settings for Kustomize that Argo CD and Flux have.
pub fn read(settings: &Node, renaming: &Renaming, document: &DocumentSummary) -> Arc<Overlay> {
    let mut overlay = Overlay { renaming: renaming.clone(), ..Overlay::default() };
    let patches = PATCH_FIELDS
        .iter()
        .flat_map(|field| list(settings, field))
        .map(|patch| text_of_patch(patch, document));
    let annotations = ["commonAnnotations", "commonMetadata"]
        .into_iter()
        .filter_map(|field| settings.lookup(&[field]).node());
    for text in patches.chain(annotations.map(|map| document.view.document.source[map.span].to_owned())) {
        // A patch in a string has its line breaks written as escapes.
        let text = text.replace("\\n", " ");
        overlay.patches.push(KINDS.into_iter().chain(FIELDS).filter(|word| has_word(&text, word)).collect());
    }
    let with_selectors = list(settings, "labels")
        .iter()
        .filter(|set| set.lookup(&["includeSelectors"]).node().and_then(Node::as_bool) == Some(true));
    let labels: Vec<_> = settings
        .entries_at(&["commonLabels"])
        .chain(with_selectors.flat_map(|set| set.entries_at(&["pairs"])))
        .collect();
    overlay.selector_labels = labels
        .iter()
        .filter_map(|label| Some((label.key.to_string(), label.value.text()?.to_owned())))
        .collect();
    overlay.images = list(settings, "images").iter().filter_map(image_edit).collect();
    let is_all_read = overlay.selector_labels.len() == labels.len()
        && overlay.images.len() == list(settings, "images").len()
        && OPAQUE_FIELDS.iter().all(|field| list(settings, field).is_empty())
        && settings.lookup(&["labelWithoutSelector"]).is_unset();
    let may_change_dependencies =
        configures_dependencies(settings, document) || !list(settings, "transformers").is_empty();
    let may_change = |field: &&str| may_change_dependencies || !ORDER_FIELDS.contains(field);
    overlay.patches.extend((!is_all_read).then(|| FIELDS.into_iter().filter(may_change).collect()));
    Arc::new(overlay)
}

/// A configuration changes only the fields that it names, and many of Flux's trees have one for `valuesFrom`.
pub(super) fn configures_dependencies(settings: &Node, document: &DocumentSummary) -> bool {
    list(settings, "configurations").iter().any(|file| text_of_patch(file, document).contains("dependsOn"))
}

pub(super) fn list<'a>(map: &'a Node, key: &str) -> &'a [Node] {
    map.lookup(&[key]).node().map_or(&[], Node::items)
}

/// Returns the patch as it is written, followed by the text of the file that it names.
pub(super) fn text_of_patch(patch: &Node, document: &DocumentSummary) -> String {
    let Context { sources, file, .. } = document.context;
    let written = patch
        .to_json()
        .map_or_else(|| document.view.document.source[patch.span].to_owned(), |json| json.to_string());
    let path = patch.lookup(&["path"]).text().or(patch.text()).filter(|path| !path.contains('\n'));
    let named = path.and_then(|path| sources.read(&disk::absolute(file.folder(), Path::new(path))).ok());
    written + named.as_deref().unwrap_or_default()
}

fn image_edit(edit: &Node) -> Option<ImageEdit> {
    let field = |key| edit.lookup(&[key]).text();
    let is_plain = edit.entries().iter().all(|entry| entry.value.text().is_some());
    let versions = [(':', "newTag"), ('@', "digest")]
        .into_iter()
        .filter_map(|(sign, key)| Some(format!("{sign}{}", field(key)?)));
    Some(ImageEdit {
        name: field("name").filter(|_| is_plain)?.to_owned(),
        new_name: field("newName").map(str::to_owned),
        new_version: Some(versions.collect()).filter(|version: &String| !version.is_empty()),
    })
}

/// Returns an object's body with the labels and the images that its overlays give it.
pub fn applied(object: &Object, overlays: &[Arc<Overlay>]) -> Node {
    let mut body = object.body.clone();
    for overlay in overlays {
        body = with_images(&body, &overlay.images);
        for path in [&["spec", "selector", "matchLabels"][..], &["spec", "template", "metadata", "labels"]] {
            for (key, value) in &overlay.selector_labels {
                body = with_text_at(&body, &[path, &[key]].concat(), value);
            }
        }
    }
    body
}

fn with_images(node: &Node, edits: &[ImageEdit]) -> Node {
    let edited = |entry: &Entry| {
        let image = entry.value.text().filter(|_| *entry.key == *"image");
        let image = image.map(|image| {
            edits.iter().fold(image.to_owned(), |image, edit| edit.apply(&image).unwrap_or(image))
        });
        let value =
            image.map_or_else(|| with_images(&entry.value, edits), |image| text_at(&image, &entry.value));
        Entry { value, ..entry.clone() }
    };
    match &node.value {
        _ if edits.is_empty() => node.clone(),
        Value::Map(map) => {
            Node::map(node.span, Map { entries: map.entries.iter().map(edited).collect(), open: map.open })
        }
        Value::List(items) => {
            Node::new(node.span, Value::List(items.iter().map(|item| with_images(item, edits)).collect()))
        }
        _ => node.clone(),
    }
}

/// Sets `path` in a copy of `node`. What is added stands at the key of the map that gets it.
fn with_text_at(node: &Node, path: &[&str], text: &str) -> Node {
    let Some((key, rest)) = path.split_first() else { return text_at(text, node) };
    let Some(mut map) = node.as_map().cloned().or_else(|| node.is_null().then(Map::default)) else {
        return node.clone();
    };
    let entry = node.lookup(&[key]).entry().cloned().unwrap_or_else(|| {
        let span = node.entries().first().map_or(node.span, |first| first.key.span);
        Entry { key: Str::standing_at(key, span), ..Entry::implied(key, Node::new(span, Value::Null)) }
    });
    values::add(&mut map, Entry { value: with_text_at(&entry.value, rest, text), ..entry });
    Node::map(node.span, map)
}

fn text_at(text: &str, node: &Node) -> Node {
    Node::new(node.span, Value::Str(Str::standing_at(text, node.span)))
}
