//! Expressions, reduced to what decides whether a value is set and where it comes from.

use crate::text::Span;

/// A top-level block.
#[derive(Clone, Debug)]
pub struct Block {
    pub keyword: Word,
    pub labels: Vec<Word>,
    pub span: Span,
    pub body: Term,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// With any quotes.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub span: Span,
    pub kind: TermKind,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    /// `a.b[0].c`, without its indexes.
    Reference(Vec<Word>),
    /// One of `arms`, decided by `tests`.
    Choice {
        arms: Vec<Term>,
        tests: Vec<Term>,
    },
    /// An object, or the body of a block. It is `open` where part of it could not be read.
    Object {
        fields: Vec<Field>,
        open: bool,
    },
    List(Vec<Term>),
    Derived {
        parts: Vec<Term>,
        flow: Flow,
        is_never_null: bool,
        form: Derivation,
    },
}

/// How a value is derived from its parts.
#[derive(Clone, Debug)]
pub enum Derivation {
    Call(String),
    /// A template, parentheses or an operator, which use all of each part.
    Combined,
    /// These steps into the first part, or into the root of it if it is a reference. The other parts are indexes.
    Steps(Vec<Step>),
    /// A loop over the first part, with the names that it binds. The last is the value's.
    Loop(Vec<String>),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Name(String),
    /// `None` for one that is computed, or a splat.
    Index(Option<String>),
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Name(key) | Self::Index(Some(key)) => Some(key),
            Self::Index(None) => None,
        }
    }
}

/// How much of its parts a derived value carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It is one of them, converted or picked from.
    Whole,
    /// It contains them.
    Mixed,
    /// They cannot be recovered from it.
    None,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: Word,
    pub span: Span,
    pub value: Term,
    /// For a `dynamic` block.
    pub repeats: Option<Box<Repetition>>,
}

#[derive(Clone, Debug)]
pub struct Repetition {
    pub over: Term,
    pub iterator: String,
}

impl Block {
    pub fn is(&self, keyword: &str) -> bool {
        self.keyword.text == keyword
    }

    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", |label| &label.text)
    }

    /// As an expression names it.
    pub fn address(&self) -> String {
        let root = match self.keyword.text.as_str() {
            "resource" => None,
            "variable" => Some("var"),
            other => Some(other),
        };
        root.into_iter().chain(self.labels.iter().map(|label| &*label.text)).collect::<Vec<_>>().join(".")
    }

    pub fn says(&self, flag: &str) -> bool {
        self.body.field(flag).is_some_and(Term::is_true)
    }

    /// Whether all of its own arguments could be read.
    pub fn is_whole(&self) -> bool {
        matches!(self.body.kind, TermKind::Object { open: false, .. })
    }

    /// Returns its `count` or `for_each`, or OpenTofu's `enabled`.
    pub fn repetition(&self) -> Option<&Term> {
        let enabled = || self.body.field("lifecycle")?.field("enabled");
        self.body.field("count").or(self.body.field("for_each")).or_else(enabled)
    }

    pub fn is_repeated(&self) -> bool {
        self.repetition().is_some()
    }
}

impl Term {
    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            TermKind::Object { fields, .. } => fields,
            _ => &[],
        }
    }

    pub fn field(&self, key: &str) -> Option<&Term> {
        self.fields().iter().find(|field| field.key.text == key).map(|field| &field.value)
    }

    pub fn is_true(&self) -> bool {
        matches!(self.kind, TermKind::Bool(true)) || self.text() == Some("true")
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Calls `visit` with this term and every one inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        match &self.kind {
            TermKind::Choice { arms, tests } => {
                for term in arms.iter().chain(tests) {
                    term.visit(visit);
                }
            }
            TermKind::Object { fields, .. } => {
                for field in fields {
                    field.value.visit(visit);
                    if let Some(repeats) = &field.repeats {
                        repeats.over.visit(visit);
                    }
                }
            }
            TermKind::List(parts) | TermKind::Derived { parts, .. } => {
                for term in parts {
                    term.visit(visit);
                }
            }
            _ => {}
        }
    }
}
