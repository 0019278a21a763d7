//! Finds the values that are certainly secrets: write-only values, their ordinary twins, and a Secret's data.

use super::harmless::is_name;
use super::signs::names_a_secret;
use crate::analysis::{Context, Document, compared_secrets};
use crate::model::{Entry, Gvk, Item, Node, Value};
use crate::text::{Span, merged, overlapping};
use crate::tools::TOOLBOX;

/// Returns the places of the secrets. A wait's secret may be in another file.
pub fn secrets(document: &Document, context: &Context) -> Vec<Span> {
    // In broken text there is no telling where a secret starts and ends.
    if !document.errors.is_empty() && names_a_secret(&document.source) {
        return vec![Span::of(&document.source)];
    }
    let mut places: Vec<_> = TOOLBOX.tools.iter().flat_map(|tool| tool.secret_literals(document)).collect();
    for value in document.items.iter().flat_map(|item| secret_values(item, context)) {
        add_places(&value, document, &mut places);
    }
    let (source, literals) = (&*document.source, merged(document.syntax().literals()));
    // In a program, a span inside a string is an interpolated reference.
    let has_bare_strings = context.language.is_yaml() || document.reading.holds_only_commands();
    let spells_a_value = |place: &Span| {
        overlapping(&literals, *place).iter().any(|&literal| {
            let inside = Span::new(literal.start.max(place.start), literal.end.min(place.end));
            (has_bare_strings || inside == literal) && !is_name(source, inside)
        })
    };
    places.retain(spells_a_value);
    for item in &document.items {
        let compared = compared_secrets::in_item(item, &TOOLBOX.waits(item, context));
        places.extend(compared.into_iter().map(|(text, secret)| text.span_of(secret)));
    }
    places
}

fn secret_values(item: &Item, context: &Context) -> Vec<Node> {
    let mut values = Vec::new();
    for slot in TOOLBOX.write_only_slots(item, context) {
        let twin = if slot.has_plain_twin() { None } else { slot.twin() };
        values.extend(slot.value().into_iter().chain(twin).map(|entry| entry.value.clone()));
    }
    let is_secret = match item {
        Item::Object(object) => object.gvk().is_some_and(Gvk::is_secret),
        Item::Resource(resource) => resource.is_secret,
        Item::Read(_) | Item::Configuration(_) | Item::Options(_) | Item::Command(_) => false,
    };
    let root = item.values();
    root.visit_entries(&mut |path, entry| {
        let parent = path.last().map_or(root, |holder| &holder.value);
        if is_secret_data(entry, parent, is_secret && path.is_empty()) {
            values.push(entry.value.clone());
        }
    });
    values
}

fn is_secret_data(entry: &Entry, parent: &Node, is_in_secret: bool) -> bool {
    match &*entry.key {
        "stringData" => true,
        "data" | "binary_data" => is_in_secret || parent.lookup(&["kind"]).text() == Some("Secret"),
        _ => false,
    }
}

/// Adds each place that may spell a part of `node`.
fn add_places(node: &Node, document: &Document, places: &mut Vec<Span>) {
    // A helper's arguments are part of the value, whatever it makes of them.
    places.extend(document.provenance.uses_of(node.span));
    match &node.value {
        Value::Null | Value::Bool(_) => {}
        Value::Map(map) => {
            places.extend(map.open.then_some(node.span));
            for entry in &map.entries {
                add_places(&entry.value, document, places);
            }
        }
        Value::List(nodes) | Value::Either(nodes) => {
            for node in nodes.iter() {
                add_places(node, document, places);
            }
        }
        Value::Str(text) => places.extend(text.offsets.sources().chain([text.span])),
        Value::Computed(_) | Value::Unknown | Value::Number(_) => places.push(node.span),
    }
}
