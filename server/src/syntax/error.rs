use crate::text::Span;

#[derive(Clone, Debug)]
pub struct ParseError {
    pub span: Span,
    pub reason: String,
    pub kind: ParseErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    /// The language's own tools reject the text too.
    Syntax,
    /// A syntax error after which nothing more of the document was read.
    SyntaxToEnd,
    /// The text was not understood here, but may be valid, as anything in a template may be.
    MaybeValid,
    /// The text is past a limit on size or depth.
    Limit,
}
