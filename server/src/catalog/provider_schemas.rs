//! Reads the output of `terraform providers schema -json`, which says nothing of twins and versions.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::write_only::{Attribute, AttributeNames};

#[derive(Default)]
pub struct ProviderSchemas {
    pub write_only: Vec<Attribute>,
    /// Each resource type maps to the names of its top-level attributes and blocks.
    arguments: HashMap<String, HashSet<String>>,
}

impl ProviderSchemas {
    pub fn add(&mut self, schemas: &Value) {
        let providers = members(&schemas["provider_schemas"]);
        for (resource, schema) in providers.flat_map(|(_, provider)| members(&provider["resource_schemas"])) {
            let block = &schema["block"];
            let names = members(&block["attributes"]).chain(members(&block["block_types"]));
            self.arguments.entry(resource.clone()).or_default().extend(names.map(|(name, _)| name.clone()));
            self.add_write_only(resource, block);
        }
    }

    fn add_write_only(&mut self, resource: &str, root: &Value) {
        let mut pending = vec![(Vec::new(), root)];
        while let Some((blocks, block)) = pending.pop() {
            for (name, attribute) in
                members(&block["attributes"]).filter(|(_, one)| one["write_only"] == true)
            {
                let names = AttributeNames {
                    blocks: blocks.clone(),
                    name: name.clone(),
                    ..AttributeNames::default()
                };
                self.write_only.push(Attribute {
                    resource: resource.to_owned(),
                    names,
                    is_required: attribute["required"] == true,
                    ..Attribute::default()
                });
            }
            let nested_blocks = members(&block["block_types"]).map(|(name, nested)| (name, &nested["block"]));
            let nested_types =
                members(&block["attributes"]).map(|(name, attribute)| (name, &attribute["nested_type"]));
            for (name, inner) in nested_blocks.chain(nested_types).filter(|(_, inner)| inner.is_object()) {
                pending.push(([&blocks[..], std::slice::from_ref(name)].concat(), inner));
            }
        }
    }

    /// Returns whether all of the argument at `path` is stored, or `None` if no schema has its outermost name.
    pub fn stores(&self, resource: &str, path: &[&str]) -> Option<bool> {
        self.arguments.get(resource)?.get(*path.first()?)?;
        let overlaps = |Attribute { names, .. }: &Attribute| {
            names.blocks.iter().chain([&names.name]).zip(path).all(|(name, step)| name == step)
        };
        Some(!self.write_only.iter().any(|attribute| attribute.resource == resource && overlaps(attribute)))
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
