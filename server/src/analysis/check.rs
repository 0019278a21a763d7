use super::{
    Annotation, Context, DeploymentFinding, Document, Finding, ObjectSubject, Rule, Slot, Vocabulary, Wait,
};
use crate::model::{Entry, Item, Node, Object, Operation};
use crate::project::{Change, Deployment, Relations};

/// A check is a function that reports findings. Each variant takes another kind of input.
#[derive(Clone, Copy)]
pub enum Check {
    /// The check takes a whole document, for mistakes that no single item shows.
    Document(fn(&Document, &Context, &mut Vec<Finding>)),
    /// The check takes a whole document, and may compare it with git.
    DocumentEdit(fn(&Document, &Context, &mut Vec<Finding>)),
    /// The check takes a deployment, with the context of the file that defines the deployment.
    Deployment(fn(&Deployment, &Context, &mut Vec<DeploymentFinding>)),
    /// The check takes a deployment as git has it, and as it is now.
    DeploymentEdit(fn([&Deployment; 2], &mut Vec<DeploymentFinding>)),
    /// The check takes each way to see the objects of a deployment, with what their names lead to.
    Relations(fn(&Relations, &Context, &mut Vec<DeploymentFinding>)),
    Item(fn(&Item, &Context, &mut Vec<Finding>)),
    Object(fn(ObjectSubject, &mut Vec<Finding>)),
    /// The check takes an object, and the same object as git has it.
    ObjectEdit(fn(ObjectSubject, Option<&Object>, &mut Vec<Finding>)),
    /// The check takes an item that the current edit has changed, moved or renamed within its deployment.
    ItemEdit(fn(&ItemEdit, &mut Vec<Finding>)),
    /// The check takes an object whose keys may be in any tool's table.
    Keys(fn(ObjectSubject, &Vocabulary, &mut Vec<Finding>)),
    /// The check takes each annotation that has a row in a table, and each label that counts as such an annotation.
    Annotation(fn(ObjectSubject, &Annotation, &Entry, &mut Vec<Finding>)),
    Wait(fn(&Wait, &mut Vec<Finding>)),
    Timeout(fn(&Timeout, &mut Vec<Finding>)),
    /// The check takes all the slots of one resource.
    WriteOnly(fn(&[Slot], &mut Vec<Finding>)),
    /// The check takes a resource's slots as git has them, and as they are now.
    WriteOnlyEdit(fn(&[Slot], &[Slot], &mut Vec<Finding>)),
    /// The check takes a slot that an expression reads.
    WriteOnlyRead(fn(&Slot, &mut Vec<Finding>)),
}

/// An `ItemEdit` pairs an item with the one that it takes the place of.
pub struct ItemEdit<'a> {
    pub before: &'a Item,
    pub after: &'a Item,
    pub change: &'a Change,
    /// This document holds the item as it is now.
    pub document: &'a Document,
    pub context: &'a Context,
}

impl<'a> ItemEdit<'a> {
    pub fn objects(&self) -> Option<(&'a Object, &'a Object)> {
        self.before.as_object().zip(self.after.as_object())
    }
}

/// `RuleChecks` pairs a rule with the checks that report it. A tool may add checks for a shared rule.
pub type RuleChecks = (&'static Rule, &'static [Check]);

/// A timeout is a value that a tool reads as a Go duration.
pub struct Timeout<'a> {
    pub value: &'a Node,
    pub empty_is_unset: bool,
    pub zero_is_unset: bool,
    /// The value is an annotation, where another rule reports an unquoted number.
    pub is_annotation: bool,
    /// This names the runtime that ignores the value, if the timeout is a proposal that is not turned on.
    pub unread_by: Option<&'static str>,
    /// A schema's pattern allows only these units. The pattern allows zero too, but no sign and no bare decimal point.
    pub schema_units: Option<&'static [&'static str]>,
}

impl<'a> Timeout<'a> {
    pub fn new(value: &'a Node) -> Self {
        Self {
            value,
            empty_is_unset: false,
            zero_is_unset: false,
            is_annotation: false,
            unread_by: None,
            schema_units: None,
        }
    }

    /// Returns the entries of `map` whose key is an operation or `default`.
    pub fn entries(map: &'a Node) -> impl Iterator<Item = &'a Entry> {
        map.entries()
            .iter()
            .filter(|entry| Operation::named(&entry.key).is_some() || *entry.key == *"default")
    }
}
