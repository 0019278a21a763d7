//! The few forms of expression that matter here, the same for every language.

use super::strings::Quoting;
use crate::text::Span;

/// Its spans count from the start of its top-level statement.
#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number,
    /// A string literal, and each interpolation in it with its braces.
    Text(Quoting, Vec<(Span, Expr)>),
    /// A string that is not written as one: a field's name, or a duration.
    Word(String),
    Concat(Vec<Expr>),
    /// A list, serialized.
    Json(Box<Expr>),
    /// A number or a boolean, converted to a string.
    Stringified(Box<Expr>),
    List(Vec<Expr>),
    Map(Box<MapLiteral>),
    Either(Vec<Expr>),
    Name,
    Member(Box<Expr>, Span),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// A module, by the parts of its path.
    Module(Vec<String>),
    /// Makes every name in a module visible.
    UseAll(Vec<String>),
    /// A name and its value, which for a parameter or a loop variable is not known.
    Declare(String, Option<Box<Expr>>),
    /// Changes a name, or a part of one. Without a value, in a way that is not followed.
    Assign(Box<Expr>, Option<Box<Expr>>),
    /// Bindings declared inside are not visible outside, except as members of the named class.
    Scope(Option<String>, Vec<Expr>),
    /// Code that may not run, in the scope around it.
    Branch(Vec<Expr>),
    /// Anything else, with what it contains.
    Other(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct MapLiteral {
    pub items: Vec<MapItem>,
    pub style: MapStyle,
    /// Where an item can be added. For a builder, the `.build()` at its end.
    pub brackets: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum MapItem {
    Entry {
        span: Span,
        key: Expr,
        value: Expr,
    },
    /// Another map's entries, or anything that is not understood.
    Spread(Expr),
    /// A positional argument among named ones.
    Positional(Expr),
}

/// How a map's entries are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapStyle {
    /// `"key": value`
    Colons,
    /// Named arguments, or the fields of a typed value.
    Fields,
    /// `{ "key", value }`, or `Map.entry("key", value)`
    Pairs,
    /// `["key"] = value`
    Indexers,
    /// `"key", value`
    Flat,
    /// `.key(value)`
    Builder,
}

impl MapItem {
    pub fn span(&self) -> Span {
        match self {
            Self::Entry { span, .. } => *span,
            Self::Spread(expr) | Self::Positional(expr) => expr.span,
        }
    }
}

impl ExprKind {
    pub fn map(style: MapStyle, brackets: impl Into<Option<Span>>, items: Vec<MapItem>) -> Self {
        Self::Map(Box::new(MapLiteral { items, style, brackets: brackets.into() }))
    }

    /// The entries of several maps, as `a | b` gives them.
    pub fn merged(maps: impl IntoIterator<Item = Expr>) -> Self {
        Self::map(MapStyle::Colons, None, maps.into_iter().map(MapItem::Spread).collect())
    }

    pub fn declare(name: &str, value: Option<Expr>) -> Self {
        Self::Declare(name.to_owned(), value.map(Box::new))
    }

    pub fn assign(target: Expr, value: Option<Expr>) -> Self {
        Self::Assign(Box::new(target), value.map(Box::new))
    }

    pub fn module(path: &str, separator: char) -> Self {
        Self::Module(path.split(separator).map(|part| part.trim().to_owned()).collect())
    }
}
