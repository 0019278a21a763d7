//! Suggests fields and values inside the braces of a `jsonpath=` expression, and after them.
//!
//! The text before the cursor is finished with a dummy word and the missing closing brackets, and is then traced
//! through the schema. The schema at the dummy's step says what could stand there.

use super::CompletionKind;
use super::suggestion::{CURSOR, Suggestion};
use crate::analysis::WaitContext;
use crate::catalog::{KindModel, KnownField, SchemaSet, Trace, Type};
use crate::ide::hover::fields::describe;
use crate::model::Verdict;
use crate::model::jsonpath::{self, Query};
use crate::text::Span;

/// Lists the brackets and the quote that are still open at the end of the typed part of a path.
pub(super) struct OpenBrackets {
    /// This is the offset of the open quote.
    pub quote: Option<usize>,
    pub closers: String,
    /// This is the offset of the closing brace, once the path has ended.
    pub end: Option<usize>,
}

pub(super) fn scan(typed: &str, start: usize) -> OpenBrackets {
    let mut open = OpenBrackets { quote: None, closers: String::new(), end: None };
    let mut bytes = typed.bytes().enumerate().skip(start);
    while let Some((at, byte)) = bytes.next() {
        match (open.quote, byte) {
            (Some(_), b'\\') => {
                bytes.next();
            }
            (Some(quote), _) => open.quote = (byte != typed.as_bytes()[quote]).then_some(quote),
            (None, b'\'' | b'"') => open.quote = Some(at),
            (None, b'[') => open.closers.insert(0, ']'),
            (None, b'(') => open.closers.insert(0, ')'),
            (None, b']' | b')') if !open.closers.is_empty() => {
                open.closers.remove(0);
            }
            (None, b'}') => return OpenBrackets { end: Some(at), ..open },
            _ => {}
        }
    }
    open
}

struct PathCursor<'a> {
    wait: &'a WaitContext<'a>,
    kind: &'a KindModel,
    text: &'a str,
    /// The path starts at this offset, just after the opening brace.
    start: usize,
    closers: &'a str,
}

pub(super) fn suggest(wait: &WaitContext, text: &str, cursor: usize) -> Vec<Suggestion> {
    let Some(brace) = text.find('{') else { return Vec::new() };
    let unknown = KindModel::unknown();
    let kind = wait.kind().unwrap_or(&unknown);
    let open = scan(&text[..cursor], brace + 1);
    let site = PathCursor { wait, kind, text, start: brace + 1, closers: &open.closers };
    let found = match open {
        OpenBrackets { end: Some(end), .. } => site.after_path(end, cursor),
        OpenBrackets { quote: Some(quote), .. } => site.in_quotes(quote, cursor),
        _ => site.at_word(cursor),
    };
    found.unwrap_or_default()
}

/// Suggests fields in a path that has only names and indexes, and no braces.
pub(super) fn suggest_plain(wait: &WaitContext, text: &str, cursor: usize) -> Vec<Suggestion> {
    let word @ Span { start, .. } = word_at(text, cursor);
    if start == 0 {
        return fields(wait, text, &wait.root(), word, Span::at(0));
    }
    let before = text[..start].strip_suffix('.').and_then(|before| wait.grammar.read(before));
    let Some([(_, Verdict::Sound(expression))]) = before.as_deref() else { return Vec::new() };
    let from = wait.trace(expression).map(|trace| trace.end);
    from.map(|from| fields(wait, text, &from, word, Span::new(start - 1, start))).unwrap_or_default()
}

pub(super) fn word_at(text: &str, cursor: usize) -> Span {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    Span::new(
        text[..cursor].trim_end_matches(is_word).len(),
        text.len() - text[cursor..].trim_start_matches(is_word).len(),
    )
}

impl PathCursor<'_> {
    /// Parses the path up to `end`, followed by `dummy` and the missing closing brackets.
    fn finished(&self, end: usize, dummy: &str) -> Option<Query> {
        let text = format!("{}{dummy}{}", &self.text[..end], self.closers);
        jsonpath::parse(&text, Span::new(self.start, text.len()).trimmed(&text)).ok()
    }

    /// Returns the schemas that a step at `end` would select from. Inside a function call, the path needs more text to
    /// parse.
    fn before_step(&self, end: usize, dummy: &str) -> Option<SchemaSet> {
        let in_call = |rest: &str| {
            let site = PathCursor { closers: self.closers.strip_prefix(')')?, ..*self };
            site.finished(end, &format!("{dummy}{rest}"))
        };
        let query = self.finished(end, dummy).or_else(|| in_call(")==1")).or_else(|| in_call(",'')"))?;
        let trace = Trace::new(&query, &self.kind.root());
        trace
            .steps
            .into_iter()
            .rfind(|step| step.segment.span.start <= end && end < step.segment.span.end)
            .map(|step| step.from)
    }

    /// Returns the schemas of the field that a literal at `end` would be compared with.
    fn compared_at(&self, end: usize) -> Option<SchemaSet> {
        let query = self.finished(end, "''")?;
        Trace::new(&query, &self.kind.root())
            .equalities
            .into_iter()
            .find(|found| found.span.start == end + 1)
            .map(|found| found.node)
    }

    fn values(&self, node: &SchemaSet, span: Span, spell: impl Fn(&str) -> String) -> Vec<Suggestion> {
        let values = if node.known_as == KnownField::ConditionType {
            self.kind.facts.conditions.clone()
        } else {
            node.values()
        };
        values
            .iter()
            .map(|value| Suggestion::new(CompletionKind::Value, span, &spell(value), node.type_name()))
            .collect()
    }

    fn after_path(&self, brace: usize, cursor: usize) -> Option<Vec<Suggestion>> {
        if !self.text[brace..cursor].starts_with("}=") {
            return None;
        }
        let query = self.finished(brace, "")?;
        Some(self.values(
            &Trace::new(&query, &self.kind.root()).end,
            Span::new(brace + 2, self.text.len()),
            str::to_owned,
        ))
    }

    fn in_quotes(&self, quote: usize, cursor: usize) -> Option<Vec<Suggestion>> {
        let rest = self.text[cursor..].find(['\'', '"', ']', ')', '}']).unwrap_or(self.text.len() - cursor);
        let span = Span::new(quote + 1, cursor + rest);
        if let Some(node) = self.compared_at(quote) {
            return Some(self.values(&node, span, str::to_owned));
        }
        let fields = self.before_step(quote, "'x'")?.fields();
        Some(fields.iter().map(|(name, field)| field_suggestion(span, name, name, field)).collect())
    }

    fn at_word(&self, cursor: usize) -> Option<Vec<Suggestion>> {
        let word @ Span { start, .. } = word_at(self.text, cursor);
        match self.text[..start].trim_end().bytes().last()? {
            b'.' if self.text[..start].ends_with("..") => {
                Some(fields(self.wait, self.text, &self.before_step(start, "x")?, word, Span::at(start)))
            }
            b'.' => Some(fields(
                self.wait,
                self.text,
                &self.before_step(start, "x")?,
                word,
                Span::new(start - 1, start),
            )),
            b'{' => Some(
                self.kind
                    .root()
                    .fields()
                    .iter()
                    .map(|(name, field)| field_suggestion(word, name, &self.wait.grammar.member(name), field))
                    .collect(),
            ),
            b'[' => {
                self.before_step(start, "0").filter(|from| from.is_only(Type::List)).map(|_| selectors(word))
            }
            _ => {
                let node = self.compared_at(start)?;
                Some(self.values(&node, word, |value| {
                    if node.is_only(Type::String) {
                        self.wait.grammar.quoted(value)
                    } else {
                        value.to_owned()
                    }
                }))
            }
        }
    }
}

/// Suggests the fields of `from`. A field that cannot follow a dot replaces `dot` too.
pub(super) fn fields(
    wait: &WaitContext,
    text: &str,
    from: &SchemaSet,
    word: Span,
    dot: Span,
) -> Vec<Suggestion> {
    let (from, index) = if from.is_only(Type::List) {
        (from.items(), format!("{}[0]", wait.grammar.before_index()))
    } else {
        (from.clone(), String::new())
    };
    let each = from.fields().into_iter().map(|(name, field)| {
        match format!("{index}{}", wait.grammar.member(&name)) {
            plain if plain == format!(".{name}") => field_suggestion(word, &name, &name, &field),
            other => Suggestion {
                filter: Some(format!("{}{name}", &text[dot])),
                ..field_suggestion(Span::new(dot.start, word.end), &name, &other, &field)
            },
        }
    });
    let mut found: Vec<_> = each.collect();
    found.sort_by_key(|suggestion| from.known_as == KnownField::Root && suggestion.label != "status");
    found
}

fn field_suggestion(span: Span, name: &str, text: &str, field: &SchemaSet) -> Suggestion {
    let suggestion =
        Suggestion::new(CompletionKind::Field, span, &format!("{text}{CURSOR}"), field.type_name());
    Suggestion { label: name.to_owned(), documentation: describe(field), ..suggestion }
}

fn selectors(span: Span) -> Vec<Suggestion> {
    vec![
        Suggestion::new(CompletionKind::Value, span, "0", "the first item"),
        Suggestion::new(CompletionKind::Value, span, "*", "every item, of which the first match counts"),
        Suggestion::new(CompletionKind::Form, span, &format!("?(@.{CURSOR})"), "the items that pass a test"),
    ]
}
