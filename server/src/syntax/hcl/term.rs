//! Expressions, reduced to what decides whether a value is set and where it comes from.

use crate::text::Span;

/// A top-level block.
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
    },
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
