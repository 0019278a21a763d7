//! Tells whether a new wait for a resource could hang, because the resource needs something that comes after it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::dependencies;
use crate::analysis::Document;
use crate::model::{Item, ResourceType, ValueId};

/// A resource that more than this many others come after is taken to need one of them.
const MOST_FOLLOWERS: usize = 200;

pub struct Followers<'a> {
    document: &'a Document,
    direct: OnceCell<HashMap<ValueId, Vec<&'a Item>>>,
}

impl<'a> Followers<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { document, direct: OnceCell::new() }
    }

    fn right_after(&self, item: &Item) -> &[&'a Item] {
        let direct = self.direct.get_or_init(|| {
            let mut direct = HashMap::<_, Vec<_>>::new();
            for later in self.document.items_and_instances() {
                for dependency in dependencies::of(later) {
                    direct.entry(dependency.on).or_default().push(later);
                }
            }
            direct
        });
        item.identity().and_then(|identity| direct.get(&identity.id)).map_or(&[], Vec::as_slice)
    }

    pub fn may_be_needed_by(&self, item: &Item) -> bool {
        let named = names_in_spec(item);
        // A later chart may install the controller that gives a Service or an Ingress its address.
        let needs_controller =
            item.as_object().and_then(|object| object.gvk()).is_some_and(|gvk| gvk.is_built_in());
        let (mut seen, mut pending) = (HashSet::new(), self.right_after(item).to_vec());
        while let Some(later) = pending.pop() {
            let is_chart = matches!(later.as_inputs(), Some((ResourceType::Pulumi { package, .. }, _)) if package == "kubernetes");
            let paths: [&[&str]; 2] = [&["metadata", "name"], &["spec", "secretName"]];
            let mut made = paths.iter().filter_map(|path| later.values().lookup(path).node()?.spelling());
            if seen.len() > MOST_FOLLOWERS
                || (needs_controller && is_chart)
                || (!needs_controller && made.any(|name| named.contains(&name)))
            {
                return true;
            }
            if seen.insert(later.identity().map(|identity| identity.id)) {
                pending.extend(self.right_after(later));
            }
        }
        false
    }
}

fn names_in_spec(item: &Item) -> HashSet<String> {
    let mut names = HashSet::new();
    for spec in item.values().all_at(&["spec"]) {
        spec.visit_entries(&mut |_, entry| {
            if entry.value.as_map().is_none() && entry.value.items().is_empty() {
                names.extend(entry.value.spelling());
            }
        });
    }
    names
}
