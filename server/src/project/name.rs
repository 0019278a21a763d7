use crate::model::{Lookup, Node, Object, Value, ValueId};

/// This is a name, or a part of a name, as far as it can be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    #[default]
    Unset,
    Unknown,
    Known(String),
    /// The name is unknown, but equals every other with this id. It ends with the text.
    Computed(ValueId, String),
    /// The name is the `metadata.name` of the resource with this id.
    TakenFrom(ValueId),
    /// The name is the `id` output of the resource with this id.
    IdOf(ValueId),
}

impl Name {
    pub fn of(field: Lookup) -> Self {
        match field.node() {
            _ if field.is_unset() => Self::Unset,
            Some(node) => Self::of_value(node),
            None => Self::Unknown,
        }
    }

    /// Reads the name or the namespace of an object. Two templated names are the same if their text is.
    pub fn of_metadata(object: &Object, field: &str, source: &str) -> Self {
        let found = object.body.lookup(&["metadata", field]);
        let unknown =
            found.node().filter(|node| matches!(node.value, Value::Unknown) && object.identity.is_none());
        let written = unknown.and_then(|node| source.get(node.span.start..node.span.end));
        written.and_then(Self::of_template).unwrap_or_else(|| Self::of(found))
    }

    fn of_template(written: &str) -> Option<Self> {
        let text: String = written.trim_matches(['"', '\'']).split_whitespace().collect();
        let (_, ending) = text.rsplit_once("}}")?;
        Some(Self::Computed(ValueId::of(&text), ending.to_owned()))
    }

    pub fn of_value(node: &Node) -> Self {
        if let Some(text) = node.text() {
            return if text.is_empty() { Self::Unset } else { Self::Known(text.to_owned()) };
        }
        let Some(read) = node.formula().read else { return Self::Unknown };
        if read.members == ["metadata", "name"] {
            Self::TakenFrom(read.of)
        } else if read.members == ["id"] {
            Self::IdOf(read.of)
        } else {
            let ending = node.as_computed().and_then(|computed| computed.ending.as_deref());
            Self::Computed(ValueId::of(read), ending.unwrap_or_default().to_owned())
        }
    }

    pub fn known(&self) -> Option<&str> {
        if let Self::Known(text) = self { Some(text) } else { None }
    }

    /// Tells whether the name is set, and its text is not known.
    pub fn is_unknown(&self) -> bool {
        !matches!(self, Self::Unset | Self::Known(_))
    }

    pub fn is_certainly(&self, other: &Self) -> bool {
        self == other && *self != Self::Unknown
    }

    pub fn is_certainly_not(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(one), Self::Known(other)) => one != other,
            (Self::Known(text), Self::Computed(_, ending))
            | (Self::Computed(_, ending), Self::Known(text)) => !text.ends_with(ending),
            (Self::Computed(_, one), Self::Computed(_, other)) => {
                !one.ends_with(other) && !other.ends_with(one)
            }
            _ => false,
        }
    }
}
