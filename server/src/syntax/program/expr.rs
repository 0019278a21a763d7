//! The few forms of expression that matter here, the same for every language.

use super::strings::Quoting;
use crate::text::Span;

/// An expression. Its spans count from the start of its top-level statement.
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
    /// A string that is not written as a string literal, such as a field's name or a duration.
    Word(String),
    Concat(Vec<Expr>),
    /// A template, and the values for its placeholders.
    Format(Placeholders, Box<Expr>, Vec<Expr>),
    /// A list that is serialized as JSON.
    Json(Box<Expr>),
    /// A number or a boolean, converted to a string.
    Stringified(Box<Expr>),
    /// A name for a number or a boolean, in a call that only gives it another type.
    Wrapped(Box<Expr>),
    List(Vec<Expr>),
    /// A list that is spread among other items or arguments.
    Splat(Box<Expr>),
    Map(Box<MapLiteral>),
    /// A condition, and the values that it chooses from.
    Either(Box<Expr>, Vec<Expr>),
    /// The first value, or the second if the first is unset.
    Fallback(Box<Expr>, Box<Expr>),
    Name,
    /// The receiver of the enclosing method: `this` or `self`.
    This,
    Member(Box<Expr>, Span),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Function(Box<Function>),
    Return(Box<Expr>),
    /// A value that is not known yet, and the callback that is applied to it.
    Applied(Box<Expr>, Box<Expr>),
    Module(ModulePath),
    /// Makes every name in a module visible.
    ImportAll(ModulePath),
    /// Exports a value under a name. Without a value, it exports the file's own declaration of that name.
    Export(String, Option<Box<Expr>>),
    /// Exports every name in a module, or every entry of a map.
    ExportAll(Box<Expr>),
    /// Declares a name. The value is `None` if it is not known, as for a loop variable.
    Declare(String, Option<Box<Expr>>),
    /// A member of a class that only this file sets, here or later.
    Field(String, Option<Box<Expr>>),
    /// Changes a name, or a part of its value. The new value is `None` if it is not followed.
    Assign(Box<Expr>, Option<Box<Expr>>),
    /// Sets a part of a name unless it is set, and stands for that part.
    Default(Box<Expr>, Box<Expr>),
    /// Adds the entries of the second map to the first.
    Extend(Box<Expr>, Box<Expr>),
    /// Bindings declared inside are not visible outside, except as members of the named class.
    Scope(Option<String>, Vec<Expr>),
    /// Code that may not run, in the scope around it.
    Branch(Vec<Expr>),
    /// Any other code, with the expressions inside it.
    Other(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholders {
    /// `%s`
    Percent,
    /// `{}` or `{0}`
    Braces,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    pub body: Vec<Expr>,
    /// The function's last statement is a `return`.
    pub always_returns: bool,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name is empty for a parameter that is a pattern.
    pub name: String,
    pub span: Span,
    pub default: Option<Expr>,
    /// The parameter takes all the arguments that are left.
    pub is_rest: bool,
}

/// The target of an import: the parts of a module's path, and then a chain of members.
#[derive(Clone, Debug, Default)]
pub struct ModulePath {
    pub module: Vec<String>,
    pub members: Vec<String>,
}

impl ModulePath {
    pub fn new(module: &str, separator: char) -> Self {
        Self {
            module: module.split(separator).map(|part| part.trim().to_owned()).collect(),
            members: Vec::new(),
        }
    }

    /// Splits a name in which nothing says where the package ends, as in Java and C#.
    pub fn dotted(name: &str) -> Self {
        Self { members: Self::new(name, '.').module, module: Vec::new() }
    }

    pub fn member(mut self, name: &str) -> Self {
        self.members.push(name.to_owned());
        self
    }

    pub fn parts(&self) -> Vec<String> {
        self.module.iter().chain(self.members.iter().filter(|name| *name != "default")).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub struct MapLiteral {
    pub items: Vec<MapItem>,
    pub style: MapStyle,
    /// The brackets inside which an item can be added. For a builder, this is the `.build()` at its end.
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

/// Says how a map's entries are written.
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

    /// Makes a map of the entries of several maps, as `a | b` does.
    pub fn merged(maps: impl IntoIterator<Item = Expr>) -> Self {
        Self::map(MapStyle::Colons, None, maps.into_iter().map(MapItem::Spread).collect())
    }

    pub fn declare(name: &str, value: Option<Expr>) -> Self {
        Self::Declare(name.to_owned(), value.map(Box::new))
    }

    pub fn assign(target: Expr, value: Option<Expr>) -> Self {
        Self::Assign(Box::new(target), value.map(Box::new))
    }

    pub fn field(name: &str, value: Option<Expr>) -> Self {
        Self::Field(name.to_owned(), value.map(Box::new))
    }

    pub fn extend(target: Expr, source: Expr) -> Self {
        Self::Extend(Box::new(target), Box::new(source))
    }

    /// The first of `arguments` is the template.
    pub fn format(placeholders: Placeholders, arguments: impl IntoIterator<Item = Expr>) -> Option<Self> {
        let mut arguments = arguments.into_iter();
        Some(Self::Format(placeholders, Box::new(arguments.next()?), arguments.collect()))
    }
}
