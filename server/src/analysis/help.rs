//! A tool supplies these answers for hovers, hints, completion, inserting actions and `waits`.

use super::{Annotation, Choice, Context, Document, Fix, ObjectSubject, OperationWait};
use crate::model::{Entry, Item, Node, Object, Operation};
use crate::project::{Deployers, Name};
use crate::text::Span;

/// A tool implements only the methods that apply to it.
pub trait Help {
    /// Returns the maps, besides the annotations, in which a cursor at `offset` may get help. The innermost is first.
    fn sections<'a>(&self, _item: &'a Item, _offset: usize) -> Vec<Section<'a>> {
        Vec::new()
    }

    /// Returns what the value at `offset` refers to, if that value is in a section of references.
    fn referent<'a>(&self, _item: &'a Item, _offset: usize) -> Option<Referent<'a>> {
        None
    }

    /// Returns whether this tool may be what deploys an object in the file with this text. A tool that does not is
    /// neither suggested nor described.
    fn may_deploy(&self, _subject: ObjectSubject, _text: &str, _known: &Deployers) -> bool {
        true
    }

    /// Returns the annotations that an action could add to an object.
    fn offers(&self, _subject: ObjectSubject) -> Vec<Offer> {
        Vec::new()
    }

    /// Returns the inputs that an action could add to a resource.
    fn input_offers(&self, _item: &Item) -> Vec<Fix> {
        Vec::new()
    }

    /// Returns the name and the waits of a controller that acts on an item once it is applied.
    fn controller_waits(
        &self,
        _item: &Item,
        _context: &Context,
    ) -> Option<(&'static str, [OperationWait; 3])> {
        None
    }

    /// Returns the Kubernetes object that a provider's resource stands for, as far as kubectl needs it.
    fn applied_object(&self, _item: &Item) -> Option<Object> {
        None
    }

    fn usual_timeout(&self, _item: &Item, _operation: Operation) -> Option<UsualTimeout> {
        None
    }

    /// Returns Markdown on how the tool deploys an item.
    fn summary(&self, _item: &Item, _context: &Context, _has_wrong_wait: bool) -> Option<String> {
        None
    }

    /// Returns the keys of an item's own settings, on which a hover shows [`Self::summary`].
    fn summarized_keys(&self, _item: &Item) -> Vec<Span> {
        Vec::new()
    }

    /// Returns a few words on how an item is deployed, if the item has a setting of this tool.
    fn hints(&self, _item: &Item, _context: &Context) -> Vec<String> {
        Vec::new()
    }

    /// Returns what only a whole document shows about the objects in it, or in its strings.
    fn notes(&self, _document: &Document, _context: &Context) -> Vec<Note> {
        Vec::new()
    }

    /// Returns Markdown on where the value of the write-only attribute at `key` comes from, and where it is kept.
    fn route(&self, _document: &Document, _key: Span) -> Option<String> {
        None
    }
}

/// A note adds to the hint and the hover of the kind that is named at `span`.
pub struct Note {
    pub span: Span,
    /// The hint may be empty.
    pub hint: String,
    pub markdown: String,
}

/// A section is a map whose entries mean something to a tool.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub map: &'a Node,
    pub kind: SectionKind,
}

#[derive(Clone, Copy)]
pub enum SectionKind {
    Annotations,
    /// The map holds labels. Only the annotations that a tool also reads as labels count.
    Labels,
    /// The map's fields stand for annotations, under other names.
    Fields {
        title: &'static str,
        rows: &'static [Annotation],
        field_name: fn(&Annotation) -> &'static str,
    },
    /// The map holds a Go duration for each operation.
    Timeouts,
    /// The map holds a resource's inputs, or a block in them.
    Attributes,
    /// The map holds a tool's own keys, which may hold the parts of a wait.
    Settings(&'static [SettingHelp]),
    /// A value in the map is the name of another object, or of a key or a port.
    References,
    /// The section holds a command's words. The function suggests text for a word that is not a wait.
    Words(fn(&Item, &Node) -> WordChoices),
}

pub enum Referent<'a> {
    Object {
        kind: &'static str,
    },
    InAnyNamespace {
        kind: &'a str,
    },
    Key {
        kind: &'static str,
        of: Name,
    },
    /// The value is one of these names of its own container's ports.
    OwnPort(Vec<&'a Entry>),
    /// The value names a port of the pods that have these labels.
    SelectedPort(&'a [Entry]),
}

#[derive(Default)]
pub struct WordChoices {
    pub choices: Vec<WordChoice>,
    /// These words are as good as the choices, and are not suggested.
    pub also_valid: Vec<String>,
}

pub struct WordChoice {
    /// The text replaces the word from this offset to the word's end.
    pub start: usize,
    pub text: String,
    pub detail: String,
}

pub struct SettingHelp {
    pub key: &'static str,
    /// The help is one sentence of Markdown.
    pub help: &'static str,
    pub value: SettingValue,
}

/// `SettingValue` says what can be suggested for a setting.
#[derive(Clone, Copy)]
pub enum SettingValue {
    /// No list opens after the key, so that Enter starts the next line, where a CEL expression often stands.
    Free,
    Choices(&'static [Choice]),
    /// The value is a list of these choices.
    Items(&'static [Choice]),
    Duration,
    /// The value is a path, a condition, or what one of those is compared with.
    PartOfWait,
    /// The value is a map whose keys are paths.
    Paths,
    /// The key starts a block, which may be repeated.
    Block,
}

impl SettingHelp {
    pub fn choices(&self) -> &'static [Choice] {
        if let SettingValue::Choices(choices) | SettingValue::Items(choices) = self.value {
            choices
        } else {
            &[]
        }
    }
}

/// `UsualTimeout` gives an operation's timeout when nothing is set, and the longest that it can be.
pub struct UsualTimeout {
    pub length: i64,
    pub most: Option<i64>,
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
