//! Summarizes what an object needs from other objects, and what it gives them.

use super::pods::{self, CLAIM, CONFIG_MAP, SECRET};
use crate::analysis::DocumentSummary;
use crate::model::{Entry, Item, Lookup, Node, Object, Origin, Value};
use crate::project::{Data, Label, Labels, Name, Need, Role, Word, Workload};
use crate::text::camel_case;

/// A value under a key with one of these words may be the name of an object.
const NAMING_WORDS: [&str; 6] = ["name", "chart", "secret", "claim", "configmap", "account"];

pub fn role(object: &Object, document: &mut DocumentSummary) -> Option<Role> {
    let spec = |field| object.body.lookup(&["spec", field]);
    Some(match object.gvk()?.id() {
        ("", SECRET | CONFIG_MAP) => Role::Data(data(object, document)),
        ("", "Service") => Role::Service(labels(spec("selector"), object, document)),
        ("", CLAIM) if spec("volumeName").is_unset() => Role::Claim(Name::of(spec("storageClassName"))),
        ("storage.k8s.io", "StorageClass") => {
            let mode = object.body.lookup(&["volumeBindingMode"]).text()?;
            (mode == "WaitForFirstConsumer").then_some(Role::FirstUseClass)?
        }
        _ if pods::has_pods(object) => Role::Workload(workload(object, document)),
        _ => return None,
    })
}

fn workload(object: &Object, document: &mut DocumentSummary) -> Workload {
    let mut needs = Vec::new();
    for reference in pods::references(object) {
        let name = Name::of(Lookup::Found(reference.name.entry));
        // Under another condition, the same text may name an object that is not declared here.
        let is_by_output = matches!(name, Name::TakenFrom(_) | Name::IdOf(_));
        needs.push(Need {
            kind: reference.kind,
            name,
            place: document.place_of_value(reference.name.entry, object.extent),
            keys: reference.keys.iter().filter_map(|key| word(key.entry, object, document)).collect(),
            is_optional: reference.is_optional || (reference.is_conditional && !is_by_output),
            is_unmounted: reference.is_unmounted,
        });
    }
    let ports = pods::containers(object).flat_map(|container| pods::port_names(container).0);
    let pod_labels =
        pods::template(object).map_or(Lookup::Unknown, |pod| pod.lookup(&["metadata", "labels"]));
    let replicas = object.body.lookup(&["spec", "replicas"]).entry();
    Workload {
        needs,
        port_names: ports.filter_map(|name| word(name, object, document)).collect(),
        labels: labels(pod_labels, object, document),
        scaled_to_zero: replicas
            .filter(|entry| entry.value.as_whole_number() == Some(0))
            .map(|entry| document.place_of_value(entry, object.extent)),
    }
}

fn word(entry: &Entry, object: &Object, document: &mut DocumentSummary) -> Option<Word> {
    Some(Word { text: entry.value.text()?.to_owned(), place: document.place_of_value(entry, object.extent) })
}

/// Returns the key of a map of the user's own. A reader takes a Python key with underscores for the name of a field.
fn written_key(entry: &Entry, document: &DocumentSummary) -> String {
    let written = document.text_at(entry.key.span).unwrap_or_default();
    let word = written.trim_matches(['"', '\'']);
    if camel_case(word) == *entry.key { word } else { &entry.key }.to_owned()
}

fn data(object: &Object, document: &mut DocumentSummary) -> Data {
    let fields = ["data", "stringData", "binaryData"];
    let is_seen =
        |found: Lookup| found.is_unset() || found.node().and_then(Node::as_map).is_some_and(|map| !map.open);
    let entries = fields.iter().flat_map(|field| object.body.entries_at(&[field]));
    let key = |entry: &Entry| Word {
        text: written_key(entry, document),
        place: document.place_within(&[entry.key.span], object.extent),
    };
    let keys: Vec<_> = entries.map(key).collect();
    let secret_type = object.body.lookup(&["type"]);
    let is_token = !secret_type.is_unset()
        && secret_type.text().is_none_or(|name| name.ends_with("service-account-token"));
    let has_foreign_annotation = !is_seen(object.body.lookup(&["metadata", "annotations"]))
        || object.annotations().any(|entry| !entry.key.starts_with("pulumi.com/"));
    Data {
        has_unknown_keys: is_token || !fields.iter().all(|field| is_seen(object.body.lookup(&[field]))),
        may_be_filled: keys.is_empty()
            || has_foreign_annotation
            || !object.options.all_at(&["ignoreChanges"]).is_empty(),
        keys,
    }
}

fn labels(found: Lookup, object: &Object, document: &mut DocumentSummary) -> Labels {
    let Some(whole) = found.entry() else {
        return Labels { known: Vec::new(), may_have_more: !found.is_unset() };
    };
    let mut label = |key, entry: &Entry| Label {
        key,
        value: Name::of(Lookup::Found(entry)),
        place: document.place_of_value(entry, object.extent),
    };
    let Some(map) = whole.value.as_map() else {
        let known = Vec::from_iter((!whole.value.is_null()).then(|| label(String::new(), whole)));
        return Labels { known, may_have_more: false };
    };
    let certain = map.entries.iter().filter(|entry| entry.is_certain());
    let keys: Vec<_> = certain.clone().map(|entry| entry.key.to_string()).collect();
    let known: Vec<_> = keys.into_iter().zip(certain).map(|(key, entry)| label(key, entry)).collect();
    Labels { may_have_more: map.open || known.len() < map.entries.len(), known }
}

/// Returns the words of each command that runs kubectl, which may make or change any object that it names.
fn words_of_kubectl(item: &Item) -> Vec<Name> {
    let holders: Vec<_> = match item {
        Item::Object(object) => pods::containers(object).collect(),
        _ => vec![item.values()],
    };
    let mut words = Vec::new();
    for holder in holders {
        let fields = ["image", "command", "args", "create", "update"]
            .into_iter()
            .flat_map(|key| holder.all_at(&[key]));
        let texts: Vec<_> =
            fields.flat_map(|node| node.items().iter().chain([node])).filter_map(Node::text).collect();
        if texts.iter().any(|text| text.contains("kubectl")) {
            let each =
                texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c)));
            words.extend(each.map(|word| Name::Known(word.to_owned())));
        }
    }
    words
}

/// Notes the names in an item that is not understood, and the Secrets and ConfigMaps that a patch changes.
pub fn note_mentions(item: &Item, document: &mut DocumentSummary) {
    let contents = &mut document.summary.facts.contents;
    if item.identity().is_some() || item.as_object().is_some_and(pods::has_pods) {
        contents.mentions.extend(words_of_kubectl(item));
    }
    let values = match item {
        Item::Object(object) if object.is_applied() => {
            match object.gvk().filter(|gvk| gvk.is_built_in()).map(|gvk| &*gvk.kind) {
                Some(SECRET | CONFIG_MAP) if object.origin == Origin::Patch => {
                    return contents.patched.push(Name::of(object.body.lookup(&["metadata", "name"])));
                }
                Some("Role" | "ClusterRole") => object.body.all_at(&["rules"]),
                Some("Ingress") => object.body.all_at(&["spec", "tls"]),
                Some(_) => return,
                None => vec![&object.body],
            }
        }
        Item::Resource(resource) if resource.identity.is_some() => {
            contents.mentions.extend(resource.label.as_deref().map(|label| Name::Known(label.to_owned())));
            vec![&resource.inputs]
        }
        _ => return,
    };
    for value in values {
        value.visit_entries(&mut |_, entry| {
            let key = entry.key.to_ascii_lowercase();
            if NAMING_WORDS.iter().any(|word| key.contains(word)) {
                let each = entry.value.alternatives().iter().chain(entry.value.items());
                let names = each.filter(|node| matches!(node.value, Value::Str(_) | Value::Computed(_)));
                contents.mentions.extend(names.map(Name::of_value));
            }
        });
    }
}
