//! The parts of a kustomization that end up in an object's metadata.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folders::KUSTOMIZATION_NAMES;
use crate::model::{ANNOTATIONS, Entry, Gvk, Map, Node, Object, Origin, Presence, Str, Value};
use crate::source::{Sources, disk};
use crate::text::{Decoded, Span};

/// The key that every operation of a JSON patch has.
pub const OPERATION: &str = "op";

/// A patch's `target`. It overrides the kind that the patch itself names, which may be a dummy.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchTarget {
    group: Option<String>,
    version: Option<String>,
    kind: Option<String>,
}

impl PatchTarget {
    fn read(node: &Node) -> Self {
        // Each field is a regular expression, and only a plain word selects one thing.
        let is_plain = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        let field = |key| node.lookup(&[key]).text().filter(is_plain).map(str::to_owned);
        Self { group: field("group"), version: field("version"), kind: field("kind") }
    }

    /// Returns the kind of the patched objects, if the target selects only one kind.
    pub fn gvk(&self, in_patch: Option<&Gvk>) -> Option<Gvk> {
        match (self, in_patch) {
            (Self { group: Some(group), version: Some(version), kind: Some(kind) }, _) => {
                Some(Gvk { group: group.clone(), version: version.clone(), kind: kind.clone() })
            }
            (Self { kind: Some(kind), .. }, Some(gvk)) if gvk.kind == *kind => Some(gvk.clone()),
            _ => None,
        }
    }
}

/// Returns the maps of labels that one field of a kustomization gives to every object.
pub fn labels(field: &Entry) -> Vec<&Node> {
    match &*field.key {
        "commonLabels" => vec![&field.value],
        "labels" => field.value.items().iter().flat_map(|item| item.all_at(&["pairs"])).collect(),
        _ => Vec::new(),
    }
}

/// Returns the patches that are written out in one field of a kustomization.
pub fn patches(field: &Entry) -> impl Iterator<Item = (&Str, Option<PatchTarget>)> {
    let holds_patches = matches!(&*field.key, "patches" | "patchesJson6902" | "patchesStrategicMerge");
    let items = if holds_patches { field.value.items() } else { &[] };
    items.iter().filter_map(|item| {
        let text = item.lookup(&["patch"]).node().unwrap_or(item).as_str()?;
        // A string without a key in it is the name of a file.
        text.contains(':').then(|| (text, item.lookup(&["target"]).node().map(PatchTarget::read)))
    })
}

/// Returns the part of an object that one `add` or `replace` of an RFC 6902 patch writes.
pub fn json_patch(operation: &Node, target: Option<&PatchTarget>) -> Option<Object> {
    operation.lookup(&[OPERATION]).text().filter(|op| matches!(*op, "add" | "replace"))?;
    let pointer = operation.lookup(&["path"]).node()?.as_str()?;
    let (parents, last) = pointer.strip_prefix('/')?.rsplit_once('/').unwrap_or(("", &pointer[1..]));
    let value = operation.lookup(&["value"]).node()?.clone();
    let key = unescaped(pointer, Span::new(pointer.len() - last.len(), pointer.len()));
    let entry = Entry { span: Span::at(key.span.start), key, value, presence: Presence::Certain };
    let body =
        Node::implied_around(entry).implied_at(&parents.split_terminator('/').take(16).collect::<Vec<_>>());
    let gvk = target.and_then(|target| target.gvk(None));
    Some(Object::new(gvk, Span::at(operation.span.start), Origin::Overlay, body))
}

/// Decodes the `~0` and `~1` in one part of a JSON pointer.
fn unescaped(pointer: &Str, part: Span) -> Str {
    let span = pointer.offsets.to_source(part);
    let mut decoded = Decoded::starting_at(span.start);
    let mut at = part.start;
    while let Some(c) = pointer[at..].chars().next() {
        let (c, length) = match pointer.get(at..at + 2) {
            Some("~1") => ('/', 2),
            Some("~0") => ('~', 2),
            _ => (c, c.len_utf8()),
        };
        decoded.push_char(c, pointer.offsets.to_source(Span::new(at, at + length)));
        at += length;
    }
    Str::decoded(decoded, span)
}

/// Returns whether a kustomization names `file`. A kustomization can name only files in and below its own folder.
pub fn is_listed(sources: &Sources, file: &Path) -> bool {
    struct ListedFiles(HashSet<PathBuf>);
    let lists = |folder: &Path| {
        sources.derived(folder, |sources| ListedFiles(named_files(sources, folder))).0.contains(file)
    };
    !KUSTOMIZATION_NAMES.iter().any(|name| file.ends_with(name)) && file.ancestors().skip(1).any(lists)
}

fn named_files(sources: &Sources, folder: &Path) -> HashSet<PathBuf> {
    let mut files = HashSet::new();
    for text in KUSTOMIZATION_NAMES.iter().filter_map(|name| sources.read(&folder.join(name)).ok()) {
        let code = text.lines().filter_map(|line| line.split('#').next());
        let words = code.flat_map(|line| line.split([' ', ',', '[', ']', '{', '}', '"', '\'']));
        files.extend(
            words.filter(|word| word.contains('.')).map(|word| disk::absolute(folder, Path::new(word))),
        );
    }
    files
}

/// Makes a string of each number and boolean in the object's own annotations, as Kustomize does.
pub fn quote_annotations(object: &mut Object, source: &str) {
    // A JSON patch passes through JSON, which has one spelling for each value.
    let keeps_spelling = object.origin == Origin::Manifest;
    object.body = with_values_at(&object.body, &ANNOTATIONS, &|node| {
        let written = source
            .get(node.span.start..node.span.end)
            .filter(|text| keeps_spelling && !text.contains([' ', '*']));
        let text = match &node.value {
            Value::Bool(flag) => written.map_or(flag.to_string(), str::to_owned),
            Value::Number(number) => written.unwrap_or(number).to_owned(),
            _ => return node.clone(),
        };
        Node::new(node.span, Value::Str(Str::standing_at(&text, node.span)))
    });
}

/// Returns `node` with `change` applied to each value of the map at `path`.
fn with_values_at(node: &Node, path: &[&str], change: &dyn Fn(&Node) -> Node) -> Node {
    let Some(map) = node.as_map() else { return node.clone() };
    let entries = map.entries.iter().map(|entry| match path.split_first() {
        None => Entry { value: change(&entry.value), ..entry.clone() },
        Some((key, rest)) if *entry.key == **key => {
            Entry { value: with_values_at(&entry.value, rest, change), ..entry.clone() }
        }
        Some(_) => entry.clone(),
    });
    Node::map(node.span, Map { entries: entries.collect(), open: map.open })
}
