//! YAML and JSON, read as Kubernetes reads them.
//!
//! The parser never sees the real text. It gets a copy of the same length in which template actions,
//! broken lines and non-ASCII bytes are masked, so its offsets are byte offsets into the source.

mod cursor;
mod flow;
mod repair;
mod scalar;
mod split;
mod template;
mod tree;
mod write;

use std::rc::Rc;

pub use repair::parse;
pub use scalar::Dialect;
pub use split::split;
pub use template::is_template;

use super::manifest::{self, Role};
use super::pulumi::yaml_program;
use super::{Document, Embedded, FaultKind, terraform};
use crate::model::Str;
use crate::text::Span;

/// What surrounds a document, as far as it changes how the document is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Flavor {
    pub templated: bool,
    pub role: Role,
    /// How many strings it is nested in.
    pub depth: usize,
}

impl Flavor {
    pub fn of_file(text: &str, in_chart: bool) -> Self {
        Self { templated: in_chart || template::is_template(text), role: Role::Manifest, depth: 0 }
    }
}

pub fn read(source: &str, flavor: &Flavor) -> Document {
    let source: Rc<str> = source.into();
    let dialect = match flavor.role {
        Role::Program => Dialect::Program,
        Role::Terraform(_) => Dialect::Data,
        _ => Dialect::Manifest,
    };
    let (mut tree, mut faults) = parse(&source, flavor.templated, dialect);
    for fault in faults.iter_mut().filter(|fault| flavor.templated && fault.kind == FaultKind::Syntax) {
        fault.kind = FaultKind::Doubt;
    }
    let (resources, embedded, includes) = match &flavor.role {
        Role::Terraform(siblings) => {
            (terraform::resources_in_json(&tree.root, &source, siblings), Vec::new(), Vec::new())
        }
        Role::Program => {
            let (declared, reused) = yaml_program::read(&tree.root, &source);
            tree.marks.shared.extend(reused.all);
            tree.marks.reused_scalars.extend(reused.pinned);
            declared.into_parts()
        }
        Role::StackConfiguration => {
            (yaml_program::configuration(&tree.root).into_iter().collect(), Vec::new(), Vec::new())
        }
        _ => {
            let found = manifest::find(&tree.root, &flavor.role);
            if found.has_records {
                faults.iter_mut().for_each(|fault| fault.kind = FaultKind::Doubt);
            }
            let embedded = found
                .texts
                .into_iter()
                .flat_map(|(host, inner)| read_embedded(&host, Flavor { depth: flavor.depth + 1, ..inner }));
            (found.resources, embedded.collect(), Vec::new())
        }
    };
    let syntax = Box::new(write::Yaml {
        flavor: flavor.clone(),
        marks: tree.marks,
        prefers_single_quotes: Default::default(),
    });
    Document { source, resources, comments: tree.comments, faults, embedded, includes, syntax }
}

/// Reads the documents in a string.
pub fn read_embedded(host: &Str, flavor: Flavor) -> Vec<Embedded> {
    const DEEPEST: usize = 3;
    let flavor = Flavor { templated: flavor.templated || template::is_template(host), ..flavor };
    let read =
        |span: Span| Embedded { host: host.clone(), start: span.start, document: read(&host[span], &flavor) };
    if flavor.depth > DEEPEST { Vec::new() } else { split(host).into_iter().map(read).collect() }
}

/// Each line of `text`, without its line break.
fn lines(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]).map(move |end| {
        let line = Span::new(start, end);
        start = end + 1;
        line
    })
}

/// Fills `span` with `byte`, keeping its line breaks.
fn mask(text: &mut [u8], span: Span, byte: u8) {
    text[span.start..span.end].iter_mut().filter(|b| !matches!(b, b'\n' | b'\r')).for_each(|b| *b = byte);
}

#[cfg(test)]
mod tests;
