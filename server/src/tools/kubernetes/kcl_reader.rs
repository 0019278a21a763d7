//! Reading KCL, in a file or in a step of a Composition, as the objects that are written in it.

use std::collections::HashSet;

use super::manifest::ManifestSearch;
use crate::analysis::{Document, Reader, Reading, Vocabulary};
use crate::catalog::managed;
use crate::limits;
use crate::model::{BUILT_IN_GROUPS, Gvk, Item, Node, Value};
use crate::syntax::Syntax;
use crate::syntax::kcl::{self, Kcl, KclValues};
use crate::text::{Span, has_word};

#[derive(Clone, Copy)]
pub struct KclReader {
    /// This is set for a file, which is parsed only if it has one of the words that matter.
    pub vocabulary: Option<&'static Vocabulary>,
}

impl Reader for KclReader {
    fn read(&self, source: &str) -> Document {
        let KclValues { syntax, maps, items, errors } = kcl::read(source, api_version_of_package);
        let mut seen = HashSet::new();
        let mut outermost: Vec<_> = maps.into_iter().rev().filter(|map| visit(map, &mut seen, 0)).collect();
        outermost.reverse();
        let mut found = ManifestSearch::default();
        found.search(&Node::new(Span::default(), Value::List(outermost.into())));
        // A constant gives the same object wherever it is used.
        let mut extents = HashSet::new();
        found.objects.retain(|object| extents.insert((object.extent, object.kind_span)));
        let objects = found.objects.into_iter().map(Item::Object).collect();
        Document { root: items, ..Document::new(KclReading { reader: *self, syntax }, objects, errors) }
    }

    fn may_hold_items(&self, source: &str) -> bool {
        let Some(vocabulary) = self.vocabulary else { return true };
        ["apiVersion", "import"].iter().any(|word| has_word(source, word)) || vocabulary.may_have_keys(source)
    }

    fn plainly_holds_items(&self, source: &str) -> bool {
        has_word(source, "apiVersion")
    }
}

/// Notes the maps that a search of `node` reaches, and returns whether `node` was not noted before.
fn visit(node: &Node, seen: &mut HashSet<Span>, depth: usize) -> bool {
    if depth > limits::SYNTAX_NESTING || (node.as_map().is_some() && !seen.insert(node.span)) {
        return false;
    }
    for inner in node.entries().iter().flat_map(|entry| entry.value.alternatives()).chain(node.items()) {
        visit(inner, seen, depth + 1);
    }
    true
}

/// Returns the `apiVersion` of a package that is generated from Kubernetes' or a known provider's schemas.
fn api_version_of_package(path: &str) -> Option<String> {
    let (package, version) = path.rsplit_once('.').filter(|(_, version)| version.starts_with('v'))?;
    if let Some((_, name)) = package.split_once("k8s.api.") {
        let group = BUILT_IN_GROUPS.iter().find(|group| group.split('.').next() == Some(name));
        return if name == "core" { Some(version.to_owned()) } else { Some(format!("{}/{version}", group?)) };
    }
    // The labels of a group stand in reverse, and `aws.m` is written `awsm`.
    let mut labels: Vec<_> = package.strip_prefix("models.")?.split('.').rev().map(str::to_owned).collect();
    let provider = labels.len().checked_sub(3)?;
    let api_version = |labels: &[String]| {
        Some(format!("{}/{version}", labels.join(".")))
            .filter(|text| managed::is_generated(&Gvk::new(text, "")).is_some())
    };
    api_version(&labels).or_else(|| {
        labels[provider] = format!("{}.m", labels[provider].strip_suffix('m')?);
        api_version(&labels)
    })
}

struct KclReading {
    reader: KclReader,
    syntax: Kcl,
}

impl Reading for KclReading {
    fn syntax(&self) -> &dyn Syntax {
        &self.syntax
    }

    fn reread(&self, source: &str) -> Document {
        self.reader.read(source)
    }
}
