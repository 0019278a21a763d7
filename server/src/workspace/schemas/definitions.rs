//! Reading the definitions of one kind from a file that may hold thousands.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::catalog::{KindModel, custom};
use crate::model::{Gvk, Node};
use crate::source::Sources;
use crate::syntax::data;

pub fn read(sources: &Sources, path: &Path, gvk: &Gvk) -> Vec<Result<KindModel>> {
    let text = match sources.read(path) {
        Ok(text) => text,
        Err(error) => return vec![Err(error)],
    };
    let may_define = |text: &&str| {
        text.contains(&gvk.group) && text.contains(&gvk.kind) && text.contains("ResourceDefinition")
    };
    let objects = data::documents(&text).filter(may_define).flat_map(list_items).filter(may_define);
    objects.filter_map(|object| definition(object, gvk).transpose()).collect()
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

fn definition(text: &str, gvk: &Gvk) -> Result<Option<KindModel>> {
    let (root, errors) = data::read(text, true);
    let object = root.items().first().unwrap_or(&root);
    let Some(kind) = object.lookup(&["kind"]).text().filter(|kind| [custom::CRD, custom::XRD].contains(kind))
    else {
        return Ok(None);
    };
    let names_it = ["names", "claimNames"]
        .iter()
        .any(|names| object.lookup(&["spec", names, "kind"]).text() == Some(&gvk.kind));
    // The first version of the API kept unknown fields, so its schemas rule nothing out.
    let is_legacy = object.lookup(&["apiVersion"]).text() == Some("apiextensions.k8s.io/v1beta1");
    if !names_it || is_legacy || object.lookup(&["spec", "group"]).text() != Some(&gvk.group) {
        return Ok(None);
    }
    if let Some(error) = errors.first() {
        bail!("{}", error.reason);
    }
    let field = |name: &str| {
        object.lookup(&["spec", name]).node().map_or(Some(serde_json::Value::Null), Node::to_json)
    };
    let versions = field("versions").context("its schema is templated")?;
    custom::read(kind, &versions, field("preserveUnknownFields") == Some(true.into()), &gvk.version)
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
