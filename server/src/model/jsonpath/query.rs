use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Query {
    /// A relative query starts at `@`, not at `$`.
    pub relative: bool,
    pub segments: Vec<Segment>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub descendant: bool,
    pub selectors: Vec<Selector>,
    /// The span includes the segment's dots or brackets.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Selector {
    /// The span leaves out any quotes.
    Name(String, Span),
    Wildcard,
    Index(i64),
    Slice {
        start: Option<i64>,
        end: Option<i64>,
        step: Option<i64>,
    },
    Filter(Test, Span),
}

#[derive(Clone, Debug)]
pub enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Group(Box<Test>),
    Compare {
        left: Operand,
        operator: FilterOperator,
        right: Operand,
        span: Span,
    },
    /// The operand is a path that must exist, or a `match` or `search` call.
    Holds(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterOperator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Debug)]
pub enum Operand {
    Literal(serde_json::Value, Span),
    Path(Query),
    Call(FilterFunction, Vec<Operand>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterFunction {
    Length,
    Count,
    Value,
    Match,
    Search,
}

impl Segment {
    pub fn is_singular(&self) -> bool {
        !self.descendant && matches!(self.selectors[..], [Selector::Name(..) | Selector::Index(_)])
    }
}

impl Query {
    /// Returns whether the query selects at most one node.
    pub fn is_singular(&self) -> bool {
        self.segments.iter().all(Segment::is_singular)
    }

    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.segments.iter().flat_map(|segment| &segment.selectors)
    }
}
