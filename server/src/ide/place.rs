//! What a cursor is on.

use crate::analysis::Document;
use crate::model::{ANNOTATIONS, Entry, Kind, Node, Origin, Resource, Str};
use crate::runtime::annotation::{Key, Operation};

pub struct Place<'a> {
    pub resource: &'a Resource,
    pub slot: Slot,
    pub entry: &'a Entry,
    /// The map that holds the entry.
    pub parent: &'a Node,
    /// The value under the cursor. `None` on the key.
    pub value: Option<&'a Node>,
}

/// The maps whose entries mean something here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Annotations,
    SpecTimeouts,
    CustomTimeouts,
    /// A Terraform resource's body, or a block in it.
    Attributes,
}

impl<'a> Place<'a> {
    pub fn find(document: &'a Document, offset: usize) -> Option<Self> {
        document.resources.iter().find_map(|resource| {
            let slots = [
                (Slot::Annotations, &resource.body, &ANNOTATIONS[..]),
                (Slot::SpecTimeouts, &resource.body, &["spec", "timeouts"]),
                (Slot::CustomTimeouts, &resource.options, &["customTimeouts"]),
            ];
            let maps = slots
                .into_iter()
                .flat_map(|(slot, root, path)| root.all_at(path).into_iter().map(move |map| (slot, map)));
            let blocks =
                terraform_blocks(resource, offset).into_iter().map(|block| (Slot::Attributes, block));
            maps.filter(|(slot, _)| *slot != Slot::SpecTimeouts || resource.is_upjet())
                .chain(blocks)
                .find_map(|(slot, parent)| {
                    parent.entries().iter().find_map(|entry| {
                        let value = entry
                            .value
                            .alternatives()
                            .iter()
                            .find(|node| !node.span.is_empty() && node.span.touches(offset));
                        let on_key = !entry.key.span.is_empty() && entry.key.span.touches(offset);
                        (on_key || value.is_some()).then_some(Self {
                            resource,
                            slot,
                            entry,
                            parent,
                            value: value.filter(|_| !on_key),
                        })
                    })
                })
        })
    }

    /// The string under the cursor.
    pub fn text(&self) -> Option<&'a Str> {
        self.value.map_or(Some(&self.entry.key), Node::as_str)
    }

    pub fn key(&self) -> Option<Key> {
        match self.slot {
            Slot::Annotations => Key::named(&self.entry.key),
            Slot::SpecTimeouts => Operation::named(&self.entry.key).map(Key::UpjetTimeout),
            Slot::CustomTimeouts | Slot::Attributes => None,
        }
    }

    pub fn has_sibling(&self, key: &str) -> bool {
        self.parent.entries().iter().any(|other| *other.key == *key && other.key.span != self.entry.key.span)
    }
}

/// The blocks of a Terraform resource that hold `offset`, innermost first.
fn terraform_blocks(resource: &Resource, offset: usize) -> Vec<&Node> {
    let is_here = matches!(resource.kind, Kind::Terraform { .. })
        && resource.origin != Origin::Read
        && resource.extent.touches(offset);
    let mut blocks = Vec::new();
    if is_here {
        blocks.push(&resource.inputs);
        resource.inputs.visit_entries(&mut |_, entry| {
            blocks.extend(
                entry.value.items().iter().chain([&entry.value]).filter(|node| node.span.touches(offset)),
            )
        });
    }
    blocks.into_iter().rev().collect()
}
