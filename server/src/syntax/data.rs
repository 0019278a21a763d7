//! Reads YAML and JSON as plain data, for files that are consulted rather than checked.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser};

use super::ParseError;
use super::yaml::{self, ScalarRules};
use crate::model::Node;

pub fn documents(text: &str) -> impl Iterator<Item = &str> {
    yaml::split(text).into_iter().map(|span| &text[span])
}

/// Reads one document. A file in a repository `may_be_template`; an object from a cluster is not.
pub fn read(document: &str, may_be_template: bool) -> (Node, Vec<ParseError>) {
    let (tree, errors) = yaml::parse(document, false, ScalarRules::Data);
    let is_whole = errors.is_empty() && !tree.root.has_unknown();
    if is_whole || !may_be_template || !yaml::is_template(document) {
        return (tree.root, errors);
    }
    let (tree, errors) = yaml::parse(document, true, ScalarRules::Data);
    (tree.root, errors)
}

/// Reads one document as a manifest, in which a CRD's schemas are unknown values.
pub fn read_without_schemas(document: &str) -> (Node, Vec<ParseError>) {
    let (tree, errors) = yaml::parse(document, yaml::is_template(document), ScalarRules::Manifest);
    (tree.root, errors)
}

/// Calls `visit` with each scalar that is not empty, and the keys that lead to it. A list stands as the key `-`.
/// No tree is built, since that would take many times the size of a large file. Returns `None` if the text is not valid.
pub fn visit_scalars(text: &str, mut visit: impl FnMut(&[Cow<str>], &str)) -> Option<()> {
    // Each open collection says whether it is a list. A map has a key in `path` only while that key's value is read.
    let (mut is_list, mut path) = (Vec::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let expects_key = path.len() < is_list.len();
        match event.ok()?.0 {
            Event::Scalar(key, ..) if expects_key => {
                path.push(key);
                continue;
            }
            Event::MappingStart(..) | Event::SequenceStart(..) | Event::Alias(_) if expects_key => {
                return None;
            }
            Event::MappingStart(..) => {
                is_list.push(false);
                continue;
            }
            Event::SequenceStart(..) => {
                is_list.push(true);
                path.push("-".into());
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                is_list.pop();
                path.truncate(is_list.len());
            }
            Event::Scalar(value, ..) if !["", "~"].contains(&&*value) => visit(&path, &value),
            Event::Scalar(..) | Event::Alias(_) => {}
            _ => continue,
        }
        // A value has ended, so a map goes on with its next key.
        if is_list.last() == Some(&false) {
            path.pop();
        }
    }
    Some(())
}
