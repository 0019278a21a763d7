use crate::analysis::Document;
use std::rc::Rc;

use super::{
    Annotation, AnnotationTable, Choice, Context, DeploymentReader, Fix, Include, ObjectSubject, Reader,
    Rule, RuleChecks, Slot, Timeout, Vocabulary, Wait, Words,
};
use crate::model::{Item, Node, Object, Operation};
use crate::text::Span;

/// All that the rest of the program asks of a tool. It implements only the parts that it has.
pub trait Tool: Sync {
    fn words(&self) -> Words {
        Words::NONE
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        None
    }

    /// Its own rules, and its checks for shared ones.
    fn rules(&self) -> &'static [RuleChecks] {
        &[]
    }

    /// `None` for a file that is another tool's.
    fn reader(
        &self,
        _context: &Context,
        _text: &str,
        _vocabulary: &'static Vocabulary,
    ) -> Option<Rc<dyn Reader>> {
        None
    }

    /// Returns the part of the tool that knows what it deploys together.
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        None
    }

    /// The objects in a file that one of its documents applies.
    fn included_objects(&self, _include: &Include, _context: &Context) -> Vec<Object> {
        Vec::new()
    }

    /// The waits that it will really parse.
    fn waits<'a>(&self, _item: &'a Item, _context: &'a Context) -> Vec<Wait<'a>> {
        Vec::new()
    }

    fn timeouts<'a>(&self, _item: &'a Item, _context: &Context) -> Vec<Timeout<'a>> {
        Vec::new()
    }

    fn write_only_slots<'a>(&self, _item: &'a Item, _context: &'a Context) -> Vec<Slot<'a>> {
        Vec::new()
    }

    /// The maps, besides the annotations, in which a cursor at `offset` may get help. Innermost first.
    fn sections<'a>(&self, _item: &'a Item, _offset: usize) -> Vec<Section<'a>> {
        Vec::new()
    }

    /// The rules that cannot run here for want of something that another machine may have.
    fn rules_not_run(&self, _item: &Item, _context: &Context) -> RulesNotRun {
        RulesNotRun::These(Vec::new())
    }

    /// Whether it may be the tool that deploys an object in the file with this text.
    fn may_deploy(&self, _subject: ObjectSubject, _text: &str) -> bool {
        true
    }

    /// The annotations that an action could add.
    fn offers(&self, _subject: ObjectSubject) -> Vec<Offer> {
        Vec::new()
    }

    /// The inputs that an action could add to a resource.
    fn input_offers(&self, _item: &Item) -> Vec<Fix> {
        Vec::new()
    }

    /// What it waits for on create, update and delete.
    fn operation_waits(&self, _item: &Item, _context: &Context) -> Option<[OperationWait; 3]> {
        None
    }

    /// The same for a controller that acts on the item once it is applied, with that controller's name.
    fn controller_waits(
        &self,
        _item: &Item,
        _context: &Context,
    ) -> Option<(&'static str, [OperationWait; 3])> {
        None
    }

    fn usual_timeout(&self, _item: &Item, _operation: Operation) -> Option<UsualTimeout> {
        None
    }

    /// Markdown on how it deploys the item.
    fn summary(&self, _item: &Item, _context: &Context, _has_wrong_wait: bool) -> Option<String> {
        None
    }

    /// Markdown on where the value of the write-only attribute whose key is at `key` comes from, and is kept.
    fn route(&self, _document: &Document, _key: Span) -> Option<String> {
        None
    }

    /// The literals that it knows to be secrets, besides those in the document's own write-only attributes.
    fn secret_literals(&self, _document: &Document) -> Vec<Span> {
        Vec::new()
    }

    /// The parts of the item's text that it knows to hold no secret, where the item's values do not show that.
    fn harmless_parts(&self, _item: &Item) -> Vec<Span> {
        Vec::new()
    }

    /// The keys of the item's own settings, on which a hover shows that summary.
    fn summarized_keys(&self, _item: &Item) -> Vec<Span> {
        Vec::new()
    }

    /// The same in a few words, where the item has a setting of this tool.
    fn hints(&self, _item: &Item, _context: &Context) -> Vec<String> {
        Vec::new()
    }
}

/// A map whose entries mean something to a tool.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub map: &'a Node,
    pub kind: SectionKind,
}

#[derive(Clone, Copy)]
pub enum SectionKind {
    Annotations,
    /// Only the annotations that are read there too count.
    Labels,
    /// Fields that stand for annotations, under other names.
    Fields {
        title: &'static str,
        rows: &'static [Annotation],
        field_name: fn(&Annotation) -> &'static str,
    },
    /// Go durations, by operation.
    Timeouts,
    /// A resource's inputs, or a block in them.
    Attributes,
    /// A tool's own keys, which may hold the parts of a wait.
    Settings(&'static [Setting]),
    /// A command's words, with what could stand in one that is no wait.
    Words(fn(&Item, &Node) -> Vec<WordChoice>),
}

pub struct WordChoice {
    /// Where in the word its text goes, up to the word's end.
    pub start: usize,
    pub text: String,
    pub detail: String,
}

pub struct Setting {
    pub key: &'static str,
    /// A sentence of Markdown.
    pub help: &'static str,
    /// Empty for any value.
    pub choices: &'static [Choice],
}

/// What an operation gets when nothing is set, and the most that it can get.
pub struct UsualTimeout {
    pub length: i64,
    pub most: Option<i64>,
}

pub enum RulesNotRun {
    These(Vec<&'static Rule>),
    Any,
}

pub struct Offer {
    pub title: String,
    pub key: &'static str,
    pub value: String,
}

impl Offer {
    pub fn new(title: impl Into<String>, key: &'static str, value: &str) -> Self {
        Self { title: title.into(), key, value: value.to_owned() }
    }
}

pub struct OperationWait {
    pub operation: Operation,
    pub waits_for: String,
    pub decided_by: &'static str,
    /// If the wait is not known, this says why. Text shows the reason in place of `decided_by`.
    pub unknown_because: Option<String>,
    /// The length and the setting that gives it. `None` where nothing is awaited, or the length is not known.
    pub timeout: Option<(i64, &'static str)>,
    /// The options that would change this, and that code which cannot be seen may set.
    pub may_be_overridden_by: Vec<&'static str>,
}
