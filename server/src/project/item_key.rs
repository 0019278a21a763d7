use super::Name;
use crate::model::{Identity, Item, Object, ValueId};

/// A key finds an item in another version of its file: by its kind and its label, or else by its name as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemKey(ValueId);

impl ItemKey {
    /// `source` is the text of the document that holds the item.
    pub fn of(item: &Item, source: &str) -> Option<Self> {
        match item {
            Item::Object(object) => Self::of_object(object, source),
            Item::Resource(resource) => {
                let is_instance = resource.identity.as_ref().is_some_and(Identity::is_instance);
                Some(Self(ValueId::of((resource.resource_type.full_name(), item.label()?, is_instance))))
            }
            _ => None,
        }
    }

    pub(super) fn of_object(object: &Object, source: &str) -> Option<Self> {
        let kind = object.gvk().filter(|_| object.is_whole())?.id();
        if let Some(identity) = &object.identity {
            return Some(Self(ValueId::of((kind, object.label.as_deref()?, identity.is_instance()))));
        }
        let [namespace, name] = ["namespace", "name"].map(|field| Name::of_metadata(object, field, source));
        (!matches!(name, Name::Unset | Name::Unknown)).then(|| Self(ValueId::of((kind, namespace, name))))
    }
}
