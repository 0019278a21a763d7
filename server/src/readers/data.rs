//! YAML and JSON as plain data, for files that are consulted rather than checked.

use super::Fault;
use super::yaml::{self, Dialect};
use crate::model::Node;

pub fn documents(text: &str) -> impl Iterator<Item = &str> {
    yaml::split(text).into_iter().map(|span| &text[span])
}

/// One document. A file in a repository `may_be_template`; an object from a cluster is not.
pub fn read(document: &str, may_be_template: bool) -> (Node, Vec<Fault>) {
    let (tree, faults) = yaml::parse(document, false, Dialect::Data);
    match faults.is_empty() && !tree.root.has_unknown() {
        false if may_be_template && yaml::is_template(document) => {
            let (tree, faults) = yaml::parse(document, true, Dialect::Data);
            (tree.root, faults)
        }
        _ => (tree.root, faults),
    }
}
