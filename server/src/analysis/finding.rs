use std::rc::Rc;

use super::{Migration, Proposal, Severity};
use crate::model::{Edit, Entry, Node, Object};
use crate::project::FileUse;
use crate::source::FileSpan;
use crate::text::{Span, string_value};

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    /// The message says what will happen at deploy time, and what to write instead.
    pub message: String,
    pub fixes: Vec<Fix>,
    /// The finding rests on these other places. They are in the order in which to read them.
    pub related: Vec<Label>,
    /// The finding is about something that this span still lacks, so an editor holds it back while the user types
    /// there.
    pub held_within: Option<Span>,
    pub proviso: Option<Proviso>,
    /// A check of a whole document may report in the embedded document with this index, where the spans then lie.
    pub embedded: Option<usize>,
    /// The code would be right if this proposal were turned on.
    pub needs_proposal: Option<Proposal>,
}

/// A finding with a proviso holds only if its file is deployed in a certain way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proviso {
    /// Kustomize corrects the mistake.
    UnlessKustomized,
    IfAwaited,
}

impl Proviso {
    pub fn holds(self, file: FileUse) -> bool {
        match self {
            Self::UnlessKustomized => !file.is_kustomized,
            Self::IfAwaited => file.is_awaited,
        }
    }
}

/// A place that a finding rests on, with a sentence that says what happens there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub place: LabelPlace,
    /// Every output prints this sentence, so it must quote no value that could be a secret.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LabelPlace {
    /// The span is in the document that is being checked, as the finding's own span is.
    InDocument(Span),
    /// The span counts from the start of a file, which may be the file that is being checked.
    InFile(FileSpan),
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// A safe fix keeps what the author plainly meant, and so may be applied in bulk.
    pub is_safe: bool,
    pub edits: Vec<Edit>,
    /// A fix that changes several files has a migration in place of `edits`.
    pub migration: Option<Rc<Migration>>,
}

/// Advice says what to do instead, with the fix that does so if a fix can be written.
#[derive(Clone)]
pub struct Advice {
    /// The sentence has no full stop.
    pub sentence: String,
    pub fix: Option<Fix>,
}

impl From<Fix> for Advice {
    fn from(fix: Fix) -> Self {
        Self { sentence: fix.title.clone(), fix: Some(fix) }
    }
}

/// Rules are listed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Annotations,
    Releases,
    Waits,
    Order,
    Timing,
    Edits,
    WriteOnly,
    Files,
}

pub struct Rule {
    pub id: &'static str,
    pub topic: Topic,
    /// Most of the rule's findings have this severity.
    pub severity: Severity,
    /// The rule's findings are mistakes in a value, whichever resource uses the value.
    pub is_about_value: bool,
    pub summary: &'static str,
    /// The explanation is Markdown. A test checks that its first code block draws the finding.
    pub explanation: &'static str,
}

impl Rule {
    pub fn finding(&'static self, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            span,
            message: message.into(),
            fixes: Vec::new(),
            related: Vec::new(),
            held_within: None,
            proviso: None,
            embedded: None,
            needs_proposal: None,
        }
    }
}

impl Finding {
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Adds a label in the document that is being checked.
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Label { place: LabelPlace::InDocument(span), message: message.into() });
        self
    }

    /// Adds a label in any file.
    pub fn related_in(mut self, place: FileSpan, message: impl Into<String>) -> Self {
        self.related.push(Label { place: LabelPlace::InFile(place), message: message.into() });
        self
    }

    /// Ends the message with the advice, and adds its fix.
    pub fn advise(self, advice: impl Into<Option<Advice>>) -> Self {
        let Some(Advice { sentence, fix }) = advice.into() else { return self };
        Self { message: format!("{} {sentence}.", self.message), ..self }.fix(fix)
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title: title.into(), is_safe: false, edits: edits.into_iter().collect(), migration: None }
    }

    pub fn migrate(title: impl Into<String>, migration: Migration) -> Self {
        Self { migration: Some(Rc::new(migration)), ..Self::new(title, []) }
    }

    pub fn change_to(node: &Node, value: &str) -> Self {
        Self::new(format!("Change to {}", string_value(value)), [Edit::set(node, value)])
    }

    /// Removes an annotation or a label, with the maps that it leaves empty.
    pub fn removal(object: &Object, entry: &Entry) -> Option<Self> {
        Some(Self::new(format!("Remove `{}`", &*entry.key), [Edit::remove(&object.body, entry)?]))
    }

    pub fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }

    pub fn safe(self) -> Self {
        self.safe_if(true)
    }
}
