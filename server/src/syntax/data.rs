//! YAML and JSON as plain data, for files that are consulted rather than checked.

use super::ParseError;
use super::yaml::{self, ScalarRules};
use crate::model::Node;

pub fn documents(text: &str) -> impl Iterator<Item = &str> {
    yaml::split(text).into_iter().map(|span| &text[span])
}

/// One document. A file in a repository `may_be_template`; an object from a cluster is not.
pub fn read(document: &str, may_be_template: bool) -> (Node, Vec<ParseError>) {
    let (tree, errors) = yaml::parse(document, false, ScalarRules::Data);
    let is_whole = errors.is_empty() && !tree.root.has_unknown();
    if is_whole || !may_be_template || !yaml::is_template(document) {
        return (tree.root, errors);
    }
    let (tree, errors) = yaml::parse(document, true, ScalarRules::Data);
    (tree.root, errors)
}
