//! A slot is where a resource could hold a write-only attribute, in the spelling of the tool that deploys the resource.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Context, Migration};
use crate::catalog::UserSchemas;
use crate::catalog::write_only::{Attribute, AttributeNames, CATALOG, Pairing, VersionType};
use crate::model::{Entry, Literal, Node};
use crate::source::FileSpan;

const PARAMETER: &str = "aws_ssm_parameter";

/// This trait says what one tool does with the write-only attributes of one resource.
pub trait WriteOnlyHandling {
    /// Returns a name as the author's language spells it.
    fn spelled(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Returns whether the provider in use has this property of `attribute`, or `None` if that is not certain.
    fn has(&self, _attribute: &Attribute, _property: &str) -> Option<bool> {
        Some(true)
    }

    /// Returns what the provider in use is known to demand of the attribute and its version, under the names that the
    /// slot has.
    fn pairing(&self, _attribute: &Attribute) -> Option<Pairing> {
        None
    }

    /// Returns whether switching to the attribute certainly works, and keeps the value out of the state.
    fn can_adopt(&self, _attribute: &Attribute) -> bool {
        false
    }

    /// Says when the version must be raised, as the end of the sentence "Raise it with".
    fn version_rises_with(&self, _attribute: &Attribute) -> &'static str {
        "each new value"
    }

    /// Says what an update that keeps the version does to the value, as the end of a sentence about the update. Returns
    /// `None` unless it certainly does harm.
    fn loss_on_update(&self, _attribute: &Attribute) -> Option<&'static str> {
        None
    }

    /// Returns an argument whose change since `before` certainly makes such an update.
    fn updated_argument(&self, _attribute: &Attribute, _before: &Node) -> Option<String> {
        None
    }

    /// Returns whether a part of the value is made anew on each run, so that sending it again changes the secret.
    fn is_generated(&self, _value: &Entry) -> bool {
        false
    }

    /// Returns whether the state certainly keeps the twin's last value after a switch to the attribute.
    fn keeps_twin(&self, _attribute: &Attribute) -> bool {
        false
    }

    /// Returns where a version's value is written, if the version only refers to it. `next` is the raised value.
    fn version_definition(&self, _version: &Entry, _next: Option<i64>) -> Option<VersionDefinition> {
        None
    }

    /// Returns the message for an attribute, spelled `name`, whose value the tool stores after all.
    fn stored_anyway(&self, _attribute: &Attribute, _name: &str) -> Option<String> {
        None
    }

    /// Describes an attribute that the provider lacks.
    fn omission(&self, _attribute: &Attribute) -> Option<Omission> {
        None
    }

    /// Says in a sentence of Markdown where the value ends up. For an attribute that does not exist, returns the end of
    /// "It is write-only, and".
    fn fate(&self, _attribute: &Attribute, _exists: bool) -> Option<String> {
        None
    }

    /// Says in a sentence of Markdown where the value of the ordinary twin ends up.
    fn twins_fate(&self) -> Option<&'static str> {
        None
    }
}

/// The named value that a version refers to.
pub struct VersionDefinition {
    pub place: FileSpan,
    /// This edit raises the value. There is one only if the value is in another file and raising it does no harm.
    pub raise: Option<Migration>,
}

pub struct Omission {
    pub provider: String,
    /// This says what to use instead, if that is not the twin as a secret.
    pub instead: Option<&'static str>,
}

pub struct Slot<'a> {
    pub attribute: Cow<'static, Attribute>,
    pub names: AttributeNames,
    /// This block holds the attribute, its version and its twin.
    pub holder: &'a Node,
    pub handling: Rc<dyn WriteOnlyHandling + 'a>,
}

impl<'a> Slot<'a> {
    /// Returns a slot for each block under `root` that could hold the attribute.
    pub fn all_under(
        root: &'a Node,
        attribute: Cow<'static, Attribute>,
        names: AttributeNames,
        handling: Rc<dyn WriteOnlyHandling + 'a>,
    ) -> Vec<Self> {
        let slot = |holder| Self {
            attribute: attribute.clone(),
            names: names.clone(),
            holder,
            handling: handling.clone(),
        };
        blocks_at(root, &names.blocks).into_iter().map(slot).collect()
    }

    pub fn spelled(&self, name: &str) -> String {
        self.handling.spelled(name)
    }

    pub fn exists(&self, property: &str) -> Option<bool> {
        self.handling.has(&self.attribute, property)
    }

    pub fn is_usable(&self) -> bool {
        self.exists(&self.names.name) == Some(true)
    }

    pub fn pairing(&self) -> Option<Pairing> {
        if self.is_usable() { self.handling.pairing(&self.attribute) } else { None }
    }

    /// Returns whether two attributes of one block have the same version.
    pub fn shares_version_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.holder, other.holder)
            && self.names.version.is_some()
            && self.names.version == other.names.version
    }

    pub fn is_first_with_its_version(&self, slots: &[Self]) -> bool {
        slots
            .iter()
            .find(|other| self.shares_version_with(other))
            .is_some_and(|first| std::ptr::eq(first, self))
    }

    pub fn can_be_adopted(&self) -> bool {
        self.handling.can_adopt(&self.attribute)
    }

    /// Returns the entry called `name`, unless it is missing or null.
    pub fn given(&self, name: Option<&String>) -> Option<&'a Entry> {
        let name = name?;
        self.holder
            .entries()
            .iter()
            .rfind(|entry| *entry.key == **name)
            .filter(|entry| !entry.value.is_null())
    }

    pub fn value(&self) -> Option<&'a Entry> {
        self.given(Some(&self.names.name))
    }

    pub fn version(&self) -> Option<&'a Entry> {
        self.given(self.names.version.as_ref())
    }

    pub fn twin(&self) -> Option<&'a Entry> {
        self.given(self.names.twin.as_ref())
    }

    pub fn is_unset(&self, name: &str) -> bool {
        self.holder.lookup(&[name]).is_unset()
    }

    /// Returns whether the ordinary attribute certainly holds no secret, as in a parameter that is not a SecureString.
    pub fn has_plain_twin(&self) -> bool {
        self.attribute.resource == PARAMETER
            && matches!(self.holder.lookup(&["type"]).text(), Some("String" | "StringList"))
    }

    /// Returns the twin's name, if a value can move between the twin and the attribute unchanged.
    pub fn interchangeable_twin(&self) -> Option<&str> {
        self.names.twin.as_deref().filter(|_| self.attribute.twin_has_same_type)
    }

    pub fn version_literal(&self, number: i64) -> Literal {
        match self.pairing().and_then(|pairing| pairing.version_type) {
            Some(VersionType::String) => Literal::Str(number.to_string()),
            _ => Literal::Number(number),
        }
    }
}

/// Returns the wanted attributes of the catalog, and those of the user's provider schemas that the catalog lacks.
pub fn write_only_attributes(
    context: &Context,
    is_wanted: impl Fn(&Attribute) -> bool,
) -> Vec<Cow<'static, Attribute>> {
    let mut found: Vec<_> =
        CATALOG.attributes.iter().filter(|known| is_wanted(known)).map(Cow::Borrowed).collect();
    let listed = context.user_schemas().and_then(UserSchemas::provider_schemas).unwrap_or_default();
    for own in listed.write_only.iter().filter(|own| is_wanted(own)) {
        if !CATALOG
            .attributes
            .iter()
            .any(|known| known.resource == own.resource && known.names.name == own.names.name)
        {
            found.push(Cow::Owned(own.clone()));
        }
    }
    found
}

/// Returns the blocks at `path`. A block may be one map or a list of maps.
fn blocks_at<'a>(root: &'a Node, path: &[String]) -> Vec<&'a Node> {
    let maps = |node: &'a Node| {
        node.alternatives()
            .iter()
            .flat_map(|node| node.items().iter().chain([node]))
            .filter(|node| node.as_map().is_some())
    };
    path.iter().fold(maps(root).collect(), |found: Vec<_>, block| {
        found.into_iter().flat_map(|node| node.all_at(&[block])).flat_map(maps).collect()
    })
}
