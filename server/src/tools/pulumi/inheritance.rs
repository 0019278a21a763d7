//! Works out what a resource inherits from its parent, its provider and its stack.

use std::collections::{HashMap, HashSet};

use super::keys::{PROTECT, RETAIN_ON_DELETE};
use crate::model::{Entry, Lookup, Node, Value};
use crate::syntax::values;
use crate::text::Span;

/// These options, and these inputs of older components, hold transforms.
pub const TRANSFORMS: [&str; 4] =
    ["transforms", "transformations", "resourceTransforms", "resourceTransformations"];
/// With this input, a Kubernetes provider writes each object to a file, and waits for nothing.
pub const RENDER_TO_DIRECTORY: &str = "renderYamlToDirectory";

/// Describes what the rest of a project may do to the resource that is being read.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// A transform of the whole stack may change a setting.
    pub transforms_all: bool,
    /// A transform that changes a setting may come from a parent, or from options, that cannot be seen.
    pub may_pass_on_transforms: bool,
    /// A parent that cannot be seen may have `retainOnDelete`.
    pub may_pass_on_retention: bool,
    /// A parent that cannot be seen may have aliases or `protect`.
    pub may_pass_on_guards: bool,
    /// A transform of the whole stack may add aliases or `protect`.
    pub guards_all: bool,
    pub has_rendering_provider: bool,
    pub renders_by_default: bool,
}

/// Describes how a resource is deployed, with all that it inherits.
#[derive(Clone)]
pub struct Inherited {
    pub options: Node,
    /// A transform may change the resource's inputs and options.
    pub is_transformed: bool,
    /// The resource's provider may only write it to a file.
    pub is_rendered: bool,
}

/// Remembers the resources that were declared so far. A reference to a resource has the span of its declaration, so
/// each resource is looked up by its extent.
#[derive(Default)]
pub struct Inheritance {
    pub surroundings: Surroundings,
    resources: HashMap<Span, Inherited>,
    applying_providers: HashSet<Span>,
}

impl Inheritance {
    pub fn add_provider(&mut self, extent: Span, inputs: &Node) {
        let directory = inputs.lookup(&[RENDER_TO_DIRECTORY]);
        // A provider that renders only in some stacks applies its objects in the others.
        if directory.is_unset() || directory.node().is_some_and(Node::may_be_null) {
            self.applying_providers.insert(extent);
        }
    }

    pub fn add_resource(&mut self, extent: Span, options: Node, has_transform: bool) -> Inherited {
        let around = self.surroundings;
        let named_parent = options.lookup(&["parent"]);
        let parent = named_parent.node().and_then(|parent| self.resources.get(&parent.span));
        let has_hidden_parent = parent.is_none() && !named_parent.is_unset();
        let has_hidden_options = options.as_map().map_or(!options.is_null(), |map| map.open);
        let is_transformed = has_transform
            || around.transforms_all
            || parent.is_some_and(|parent| parent.is_transformed)
            || (around.may_pass_on_transforms && (has_hidden_parent || has_hidden_options));
        let is_rendered = match (self.has_own_rendering_provider(&options), parent) {
            (Some(is_rendered), _) => is_rendered,
            (None, Some(parent)) => parent.is_rendered,
            (None, None) => around.renders_by_default || (has_hidden_parent && around.has_rendering_provider),
        };
        let options = match parent {
            _ if is_transformed => values::after_hidden_changes(&options),
            Some(parent) => retained_with(&options, &parent.options),
            None if has_hidden_parent && around.may_pass_on_retention => {
                with_default(&options, RETAIN_ON_DELETE, Value::Unknown)
            }
            None => options,
        };
        let options = if around.guards_all || (has_hidden_parent && around.may_pass_on_guards) {
            with_default(&options, PROTECT, Value::Unknown)
        } else {
            options
        };
        let inherited = Inherited { options, is_transformed, is_rendered };
        self.resources.insert(extent, inherited.clone());
        inherited
    }

    /// Tells whether the provider that `options` name may only write files. Returns `None` if they name no provider.
    fn has_own_rendering_provider(&self, options: &Node) -> Option<bool> {
        let found = ["provider", "providers", "providerMap"].map(|key| options.lookup(&[key]));
        let found = found.into_iter().find(|found| !found.is_unset())?;
        let Lookup::Found(entry) = found else {
            return Some(self.surroundings.has_rendering_provider || self.surroundings.renders_by_default);
        };
        let applies = |provider: &Node| self.applying_providers.contains(&provider.span);
        let given = &entry.value;
        let is_applying = given.alternatives().iter().chain(given.items()).any(applies)
            || given.entries().iter().any(|entry| applies(&entry.value));
        Some(self.surroundings.has_rendering_provider && !is_applying)
    }
}

/// Returns `options` with the parent's `retainOnDelete`, unless they set that option themselves.
pub fn retained_with(options: &Node, parent: &Node) -> Node {
    match parent.lookup(&[RETAIN_ON_DELETE]).node() {
        Some(retains) => {
            with_default(options, RETAIN_ON_DELETE, retains.as_bool().map_or(Value::Unknown, Value::Bool))
        }
        None => options.clone(),
    }
}

fn with_default(options: &Node, key: &str, value: Value) -> Node {
    if !options.lookup(&[key]).is_unset() {
        return options.clone();
    }
    let mut map = options.as_map().cloned().unwrap_or_default();
    // The parent may be in another document than the child, so the inherited value gets an empty span.
    values::add(&mut map, Entry::implied(key, Node::new(options.span.at_start(), value)));
    Node::map(options.span, map)
}
