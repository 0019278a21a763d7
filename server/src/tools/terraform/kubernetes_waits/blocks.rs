//! The resources that can wait, and the blocks that say what they wait for.

use crate::model::{Entry, Item, Node, ProviderResource, ResourceType, Value, Version};

pub const KUBERNETES: &str = "kubernetes_manifest";
pub const KUBECTL: &str = "kubectl_manifest";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Kubernetes,
    /// Release 3.0 of this provider reads more forms of key than earlier releases do.
    Kubectl {
        is_before_3: bool,
    },
}

#[derive(Clone, Copy)]
pub struct WaitingResource<'a> {
    pub provider: Provider,
    pub resource: &'a ProviderResource,
}

impl<'a> WaitingResource<'a> {
    pub fn of(item: &'a Item) -> Option<Self> {
        let Item::Resource(resource) = item else { return None };
        let ResourceType::Terraform { name, requirements } = &resource.resource_type else { return None };
        let input = |key| resource.inputs.all_at(&[key]).into_iter();
        let provider = match name.as_str() {
            // The experimental provider of that name had another syntax for keys.
            KUBERNETES
                if input("provider")
                    .filter_map(Node::spelling)
                    .any(|name| name.contains("kubernetes-alpha")) =>
            {
                return None;
            }
            KUBERNETES => Provider::Kubernetes,
            // Other providers have a resource of this name, with other arguments.
            KUBECTL if input("manifest").next().is_some() => return None,
            KUBECTL => {
                let mut bounds = requirements.providers.iter().filter(|(name, _)| name == "kubectl");
                Provider::Kubectl { is_before_3: bounds.any(|(_, range)| range.before <= Version(3, 0, 0)) }
            }
            _ => return None,
        };
        Some(Self { provider, resource })
    }

    /// Returns whether `kubernetes_manifest` has its deprecated `wait_for`, which replaces any `wait`.
    pub fn has_deprecated_wait(self) -> bool {
        let old = self.resource.inputs.lookup(&["wait_for"]).node();
        self.provider == Provider::Kubernetes && old.is_some_and(|node| node.as_map().is_some())
    }

    /// Returns the body of each wait that the provider may read, with the entry that holds the body.
    pub fn waits(self) -> Vec<(&'a Entry, &'a Node)> {
        let mut found = blocks(&self.resource.inputs, "wait_for");
        if self.provider == Provider::Kubernetes && !self.has_deprecated_wait() {
            found.extend(blocks(&self.resource.inputs, "wait"));
        }
        found
    }

    /// Returns the blocks called `name` in any of the resource's waits.
    pub fn parts(self, name: &str) -> Vec<(&'a Entry, &'a Node)> {
        self.waits().into_iter().flat_map(|(_, wait)| blocks(wait, name)).collect()
    }
}

/// Returns the blocks called `name` in `parent`. JSON writes repeated blocks as a list.
pub fn blocks<'a>(parent: &'a Node, name: &str) -> Vec<(&'a Entry, &'a Node)> {
    let mut found = Vec::new();
    for entry in parent.entries().iter().filter(|entry| *entry.key == *name) {
        let bodies = entry.value.alternatives().iter().chain(entry.value.items());
        found.extend(bodies.filter(|body| body.as_map().is_some()).map(|body| (entry, body)));
    }
    found
}

/// Returns whether a block certainly exists. A `dynamic` block, which has its name in quotes, may be repeated no times.
pub fn is_always_there(entry: &Entry) -> bool {
    entry.is_certain() && entry.key.span.len() == entry.key.len()
}

/// Returns the string that Terraform converts a literal to.
pub fn as_string(node: &Node) -> Option<String> {
    match &node.value {
        Value::Str(text) => Some(text.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => number.parse::<i64>().ok().map(|whole| whole.to_string()),
        _ => None,
    }
}
