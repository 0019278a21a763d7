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
    /// The span includes any quotes.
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
    /// The term is a reference such as `a.b[0].c`. Its indexes are left out.
    Reference(Vec<Word>),
    /// The value is one of `arms`, and `tests` decide which.
    Choice {
        arms: Vec<Term>,
        tests: Vec<Term>,
    },
    /// The term is an object or the body of a block. It is `open` if a part of it could not be read.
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

/// This enum says how a value is derived from its parts.
#[derive(Clone, Debug)]
pub enum Derivation {
    Call(String),
    /// The term is a template, or a chain of operators, that uses all of each part.
    Combined,
    /// These steps lead into the first part, or into its root if it is a reference. The other parts are indexes.
    Steps(Vec<TraversalStep>),
    /// The term is a loop over the first part, and binds these names. The last name is the element's.
    Loop(Vec<String>),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TraversalStep {
    Name(String),
    /// A computed index and a splat have no key.
    Index(Option<String>),
}

impl TraversalStep {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Name(key) | Self::Index(Some(key)) => Some(key),
            Self::Index(None) => None,
        }
    }
}

/// This enum says how much of its parts a derived value carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The value is one of its parts, converted or picked from.
    Whole,
    /// The value contains its parts.
    Mixed,
    /// The parts cannot be recovered from the value.
    None,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: Word,
    pub span: Span,
    pub value: Term,
    /// Only a `dynamic` block has a repetition.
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

    /// Returns the address by which an expression names the block.
    pub fn address(&self) -> String {
        let root = match self.keyword.text.as_str() {
            "resource" => None,
            "variable" => Some("var"),
            other => Some(other),
        };
        root.into_iter().chain(self.labels.iter().map(|label| &*label.text)).collect::<Vec<_>>().join(".")
    }

    pub fn sets_flag(&self, flag: &str) -> bool {
        self.body.field(flag).is_some_and(Term::is_true)
    }

    /// Returns whether all of the block's own arguments could be read.
    pub fn is_fully_read(&self) -> bool {
        matches!(self.body.kind, TermKind::Object { open: false, .. })
    }

    /// Returns the block's `count` or `for_each`, or OpenTofu's `enabled`.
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

    /// Calls `visit` with this term and with every term inside it.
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
