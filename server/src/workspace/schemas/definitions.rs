//! Reading what one CRD or XRD says of a kind.

use anyhow::{Context, Result, bail, ensure};

use super::definition_file::DefinitionFile;
use crate::catalog::{KindModel, custom};
use crate::model::jsonpath::{Query, Selector};
use crate::model::{Entry, Gvk, Node};
use crate::syntax::{ParseError, data};
use crate::text::Span;

/// Returns a model for each version of the kind that the CRD or XRD in `text` defines.
pub fn read(text: &str, gvk: &Gvk) -> Vec<Result<KindModel>> {
    match KindVersion::of(text, gvk) {
        Ok(all) => all.into_iter().map(KindVersion::model).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Returns whether the CRD or XRD in `text` gives the kind a schema. The schema itself is not read.
pub fn defines(text: &str, gvk: &Gvk) -> bool {
    let read = data::read_without_schemas(text);
    KindVersion::among(read, gvk).is_ok_and(|all| all.iter().any(|version| version.schema().is_some()))
}

/// Returns the API group that the CRD or XRD in `text` defines a kind in.
pub fn group(text: &str) -> Option<String> {
    let in_text = |text: &str| {
        let (root, _) = data::read(text, true);
        object_in(&root).lookup(&["spec", "group"]).text().map(str::to_owned)
    };
    // Generated CRDs name the group before their versions, which are nearly all of the text.
    let head = text.split_once("\n  versions:").and_then(|(head, _)| in_text(head));
    head.or_else(|| in_text(text))
}

/// Returns where each definition of the kind declares the field at `path`.
pub fn field_spans(contents: &DefinitionFile, gvk: &Gvk, path: &Query) -> Vec<Span> {
    let mut spans = Vec::new();
    for (start, text) in contents.naming(&gvk.kind) {
        for definition in KindVersion::of(text, gvk).unwrap_or_default() {
            spans.extend(definition.field_span(path).map(|span| span.shifted(start)));
        }
    }
    spans
}

/// Returns the object in a parsed text. An item that was cut from a list still has its dash.
fn object_in(root: &Node) -> &Node {
    root.items().first().unwrap_or(root)
}

/// One version of a CRD or an XRD.
struct KindVersion {
    is_composite: bool,
    keeps_unknown_fields: bool,
    version: Node,
}

impl KindVersion {
    /// Returns the versions in `text` that define the kind. If `gvk` names no version, all of them do.
    fn of(text: &str, gvk: &Gvk) -> Result<Vec<Self>> {
        Self::among(data::read(text, true), gvk)
    }

    fn among((root, errors): (Node, Vec<ParseError>), gvk: &Gvk) -> Result<Vec<Self>> {
        let object = object_in(&root);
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
        let columns = columns.unwrap_or_default();
        custom::read(schema, &columns, self.is_composite, self.keeps_unknown_fields)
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

/// Returns the schema as JSON, or `None` if any part is templated. Templated descriptions and defaults are left out.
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
