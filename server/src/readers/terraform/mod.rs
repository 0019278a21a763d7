//! Terraform and OpenTofu, in HCL and in JSON. Both are lowered to [`term::Block`]s, and evaluated with the
//! locals and variables of the whole module.

mod align;
mod evaluate;
mod hcl;
mod json;
mod module;
mod resources;
mod term;
mod uses;
mod write;

use std::rc::Rc;

pub use module::Siblings;
use term::Block;
use tree_sitter::Tree;
use uses::Uses;

use super::{Document, FaultKind, data, syntax_tree};
use crate::model::{Edit, Node, Resource};

pub struct Hcl {
    siblings: Siblings,
    source: Rc<str>,
    tree: Option<Tree>,
    blocks: Vec<Block>,
}

pub fn read(source: &str, siblings: &Siblings, earlier: Option<&Hcl>) -> Document {
    let source: Rc<str> = source.into();
    let (mut resources, mut comments, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let reusable = earlier.and_then(|earlier| Some((earlier.tree.as_ref()?, &*earlier.source)));
    let tree = syntax_tree::parse_repeatably(&tree_sitter_hcl::LANGUAGE.into(), &source, reusable)
        .map_err(|fault| faults.push(fault))
        .ok();
    let mut blocks = Vec::new();
    if let Some(root) = tree.as_ref().map(Tree::root_node) {
        let limit;
        (blocks, limit) = hcl::lower(root, &source);
        resources = resources::find(&blocks, &source, siblings, true);
        comments = syntax_tree::comments(root, &source);
        faults.extend(syntax_tree::errors(root, &source, FaultKind::Syntax).into_iter().chain(limit));
    }
    let syntax = Box::new(Hcl { siblings: siblings.clone(), source: source.clone(), tree, blocks });
    Document { source, resources, comments, faults, embedded: Vec::new(), includes: Vec::new(), syntax }
}

pub fn resources_in_json(root: &Node, source: &Rc<str>, siblings: &Siblings) -> Vec<Resource> {
    resources::find(&json::lower(root), source, siblings, false)
}

/// Whether the rest of the module uses what `edit` would change in a JSON file.
pub fn disturbs_json(source: &str, siblings: &Siblings, edit: &Edit) -> bool {
    Uses { source, blocks: &json::lower(&data::read(source, false).0), siblings }.is_disturbed_by(edit)
}

#[cfg(test)]
mod tests;
