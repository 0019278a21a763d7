//! Reading the definitions of one kind from a file that may hold thousands.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::index::kinds_named;
use crate::catalog::{KindModel, custom};
use crate::model::jsonpath::{Query, Selector};
use crate::model::{Entry, Gvk, Node};
use crate::source::Sources;
use crate::syntax::data;
use crate::text::Span;

pub fn read(sources: &Sources, path: &Path, gvk: &Gvk) -> Vec<Result<KindModel>> {
    match sources.read(path) {
        Ok(text) => definitions(&text, gvk).map(|(_, definition)| definition?.model()).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Where each definition of the kind declares the field at `path`.
pub fn field_spans(text: &str, gvk: &Gvk, path: &Query) -> Vec<Span> {
    let found = definitions(text, gvk)
        .filter_map(|(start, definition)| Some(definition.ok()?.field_span(path)?.shifted(start)));
    found.collect()
}

/// Each with the offset in `text` from which its spans count.
fn definitions(text: &str, gvk: &Gvk) -> impl Iterator<Item = (usize, Result<Definition>)> {
    let may_define = |text: &&str| text.contains(&gvk.group) && kinds_named(text).contains(&*gvk.kind);
    let objects = data::documents(text).filter(may_define).flat_map(list_items).filter(may_define);
    objects.flat_map(move |object| {
        let start = object.as_ptr().addr() - text.as_ptr().addr();
        let each = Definition::of(object, gvk)
            .map_or_else(|error| vec![Err(error)], |all| all.into_iter().map(Ok).collect());
        each.into_iter().map(move |definition| (start, definition))
    })
}

/// The items of the `List` that kubectl writes, cut apart without building any of them. Otherwise the document.
fn list_items(document: &str) -> Vec<&str> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    if let Ok(list) = serde_json::from_str::<List>(document) {
        return list.items.into_iter().map(RawValue::get).collect();
    }
    let Some(start) = document.find("\nitems:").or(document.starts_with("items:").then_some(0)) else {
        return vec![document];
    };
    let items = document[start + 1..].split_once('\n').map_or("", |(_, items)| items);
    let dash = format!("\n{}- ", crate::text::indent_at(items, 0));
    let end = items
        .match_indices('\n')
        .map(|(at, _)| at)
        .find(|at| items[at + 1..].starts_with(char::is_alphabetic));
    let items = &items[..end.unwrap_or(items.len())];
    let starts: Vec<_> =
        std::iter::once(0).chain(items.match_indices(&dash).map(|(at, _)| at)).chain([items.len()]).collect();
    starts.windows(2).map(|pair| &items[pair[0]..pair[1]]).collect()
}

/// One version of a CRD or an XRD.
struct Definition {
    is_composite: bool,
    keeps_unknown_fields: bool,
    version: Node,
}

impl Definition {
    /// Every version, for a kind that names none.
    fn of(text: &str, gvk: &Gvk) -> Result<Vec<Self>> {
        let (root, errors) = data::read(text, true);
        let object = root.items().first().unwrap_or(&root);
        let says = |path: &[&str], text: &str| object.lookup(path).text() == Some(text);
        let is_composite = says(&["kind"], custom::XRD);
        let names_it = ["names", "claimNames"].iter().any(|names| says(&["spec", names, "kind"], &gvk.kind));
        // The first version of the API kept unknown fields, so its schemas rule nothing out.
        let is_legacy = says(&["apiVersion"], "apiextensions.k8s.io/v1beta1");
        let is_definition = is_composite || says(&["kind"], custom::CRD);
        if !(is_definition && names_it && says(&["spec", "group"], &gvk.group)) || is_legacy {
            return Ok(Vec::new());
        }
        if let Some(error) = errors.first() {
            bail!("{}", error.reason);
        }
        // A chart may put a condition around a version.
        let versions: Vec<_> =
            object.all_at(&["spec", "versions"]).into_iter().flat_map(Node::items).collect();
        ensure!(!versions.is_empty(), "it has no list of versions");
        let versions = versions.into_iter().flat_map(Node::alternatives);
        let named = versions.filter(|version| {
            gvk.version.is_empty() || version.lookup(&["name"]).text() == Some(&gvk.version)
        });
        let keeps_unknown_fields =
            object.all_at(&["spec", "preserveUnknownFields"]).iter().any(|flag| flag.as_bool() == Some(true));
        Ok(named
            .map(|version| Self { is_composite, keeps_unknown_fields, version: version.clone() })
            .collect())
    }

    fn schema(&self) -> Option<&Node> {
        self.version.lookup(&["schema", "openAPIV3Schema"]).node()
    }

    fn model(self) -> Result<KindModel> {
        let schema = self.schema().context("its version has no openAPIV3Schema")?;
        let schema = literal_schema(schema).context("its schema is templated")?;
        let columns = self.version.lookup(&["additionalPrinterColumns"]).node().and_then(Node::to_json);
        custom::read(schema, &columns.unwrap_or_default(), self.is_composite, self.keeps_unknown_fields)
    }

    fn field_span(&self, path: &Query) -> Option<Span> {
        let (mut schema, mut span) = (self.schema()?, None);
        for selector in path.selectors() {
            let named = match selector {
                Selector::Name(name, _) => schema.lookup(&["properties", name]).entry(),
                _ => schema.lookup(&["items"]).entry(),
            };
            let entry = named.or_else(|| schema.lookup(&["additionalProperties"]).entry())?;
            (schema, span) = (&entry.value, Some(entry.key.contents()));
        }
        span
    }
}

/// `None` if any part is templated, besides descriptions and defaults, which decide nothing.
fn literal_schema(node: &Node) -> Option<serde_json::Value> {
    if !node.has_unknown() {
        return node.to_json();
    }
    let map = node.as_map().filter(|map| !map.open && map.entries.iter().all(Entry::is_certain))?;
    let decides_nothing = |entry: &&Entry| {
        matches!(&*entry.key, "description" | "default")
            && entry.value.as_map().is_none()
            && entry.value.has_unknown()
    };
    let kept = map.entries.iter().filter(|entry| !decides_nothing(entry));
    kept.map(|entry| Some((&*entry.key, literal_schema(&entry.value)?))).collect()
}

/// Every word that follows a `group:`.
pub fn groups_named(text: &str) -> BTreeSet<String> {
    let values =
        text.split("group").skip(1).filter_map(|rest| rest.trim_start_matches('"').strip_prefix(':'));
    let words = values.filter_map(|value| {
        value.split([' ', '"', '\'', ',', '}', '\r', '\n']).find(|word| !word.is_empty())
    });
    words.map(str::to_owned).collect()
}
