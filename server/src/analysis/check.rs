use super::{Annotation, Context, DeploymentFinding, Finding, ObjectSubject, Rule, Slot, Vocabulary, Wait};
use crate::analysis::Document;
use crate::model::{Entry, Item, Node, Object, Operation};
use crate::project::Deployment;

/// A function that reports findings, by the kind of input that it needs.
#[derive(Clone, Copy)]
pub enum Check {
    /// For what no one item shows.
    Document(fn(&Document, &Context, &mut Vec<Finding>)),
    /// The same, where it may compare with git.
    DocumentEdit(fn(&Document, &Context, &mut Vec<Finding>)),
    /// A deployment, with the context of the file that defines it.
    Deployment(fn(&Deployment, &Context, &mut Vec<DeploymentFinding>)),
    Item(fn(&Item, &Context, &mut Vec<Finding>)),
    Object(fn(ObjectSubject, &mut Vec<Finding>)),
    /// With the same object as git has it.
    ObjectEdit(fn(ObjectSubject, Option<&Object>, &mut Vec<Finding>)),
    /// An object whose keys may be in any tool's table.
    Keys(fn(ObjectSubject, &Vocabulary, &mut Vec<Finding>)),
    /// Each annotation that has a row, and each label that counts as one.
    Annotation(fn(ObjectSubject, &Annotation, &Entry, &mut Vec<Finding>)),
    Wait(fn(&Wait, &mut Vec<Finding>)),
    Timeout(fn(&Timeout, &mut Vec<Finding>)),
    /// All the slots of one resource.
    WriteOnly(fn(&[Slot], &mut Vec<Finding>)),
    /// The slots as git has them, and as they are now.
    WriteOnlyEdit(fn(&[Slot], &[Slot], &mut Vec<Finding>)),
    /// A slot that an expression reads.
    WriteOnlyRead(fn(&Slot, &mut Vec<Finding>)),
}

/// A rule, and the checks that report it. A tool may add checks for a rule that is shared.
pub type RuleChecks = (&'static Rule, &'static [Check]);

/// A value that a tool reads as a Go duration.
pub struct Timeout<'a> {
    pub value: &'a Node,
    pub empty_is_unset: bool,
    pub zero_is_unset: bool,
    /// A number there is another rule's to report.
    pub is_annotation: bool,
    /// The runtime that would read it, if it is only a proposal that is not turned on.
    pub unread_by: Option<&'static str>,
    /// The only units that a schema's pattern lets through. It takes zero too, but no sign and no bare point.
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

    /// The entries of a map of timeouts by operation.
    pub fn entries(map: &'a Node) -> impl Iterator<Item = &'a Entry> {
        map.entries()
            .iter()
            .filter(|entry| Operation::named(&entry.key).is_some() || *entry.key == *"default")
    }
}
