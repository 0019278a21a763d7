//! Evaluates string literals, and strings that are put together from other values.

use super::ProgramEvaluator;
use crate::model::{Formula, Node, Str, Value, ValueId};
use crate::syntax::program::resolve::ExprInFile;
use crate::syntax::program::strings::Quoting;
use crate::syntax::program::{Expr, Placeholders};
use crate::syntax::values::Concatenation;
use crate::text::{Decoded, Span};

enum StringPart {
    Known(Str),
    Unknown(Span, Formula),
}

impl StringPart {
    /// Every language prints a whole number the same way. A zero often means "off", and is tested before it is used.
    fn of(node: &Node, hole: Span) -> Self {
        match &node.value {
            Value::Str(text) => Self::Known(text.clone()),
            Value::Number(number) if number.parse::<u32>().is_ok_and(|whole| whole > 0) => {
                Self::Known(Str::standing_at(number, node.span))
            }
            _ => Self::Unknown(hole, node.formula()),
        }
    }

    fn part(text: &Str, part: Span) -> Self {
        let mut joined = Concatenation::starting_at(text.span.start);
        joined.push_part(text, part, str::to_owned);
        Self::Known(Str::decoded(joined.decoded, text.span))
    }
}

impl<'a> ProgramEvaluator<'a> {
    pub(super) fn text(
        &mut self,
        at: ExprInFile<'a>,
        quoting: Quoting,
        holes: &'a [(Span, Expr)],
    ) -> Option<Node> {
        let (source, literal) = (at.unit.source, at.placed.span());
        let (contents, margin) = quoting.contents(source, literal);
        let run = |start: usize, end: usize| {
            let mut decoded = Decoded::starting_at(start);
            quoting.decode(source, Span::new(start, end), margin, &mut decoded)?;
            Some(Str::decoded(decoded, literal).in_file(at.unit.file))
        };
        if holes.is_empty() {
            return Some(Node::new(at.span(), Value::Str(run(contents.start, contents.end)?)));
        }
        let (mut pieces, mut start) = (Vec::new(), contents.start);
        for (hole, expr) in holes {
            let hole = hole.shifted(at.placed.base);
            pieces.push(StringPart::Known(run(start, hole.start)?));
            pieces.push(StringPart::of(&self.evaluate(at.with(expr)), hole.in_file(at.unit.file)));
            start = hole.end;
        }
        pieces.push(StringPart::Known(run(start, contents.end)?));
        let node = self.join(at, &pieces)?;
        if node.as_str().is_none() && at.frame.is_none() {
            let template = joined(&pieces, at.span());
            self.templates.insert(at.span(), template);
        }
        Some(node)
    }

    pub(super) fn concatenation(&mut self, at: ExprInFile<'a>, parts: &'a [Expr]) -> Option<Node> {
        let parts = self.values(at, parts);
        // Without a string among the parts, the expression is a sum.
        parts.iter().find_map(Node::as_str)?;
        self.join(at, &parts.iter().map(|part| StringPart::of(part, part.span)).collect::<Vec<_>>())
    }

    /// Fills a template. Returns `None` if a placeholder does more than print its value.
    pub(super) fn format(
        &mut self,
        at: ExprInFile<'a>,
        placeholders: Placeholders,
        template: &'a Expr,
        values: &'a [Expr],
    ) -> Option<Node> {
        let template = self.evaluate(at.with(template));
        let (template, values) = (template.as_str()?, self.values(at, values));
        let openers: &[char] = if placeholders == Placeholders::Percent { &['%'] } else { &['{', '}'] };
        let (mut pieces, mut start, mut next_value) = (Vec::new(), 0, 0);
        while let Some(open) = template[start..].find(openers).map(|found| start + found) {
            let (length, index) = match &template.as_bytes()[open..] {
                [b'%', b'%', ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => (2, None),
                [b'%', b's' | b'd' | b'v', ..] | [b'{', b'}', ..] => (2, Some(next_value)),
                [b'{', digit @ b'0'..=b'9', b'}', ..] => (3, Some(usize::from(digit - b'0'))),
                _ => return None,
            };
            pieces.push(StringPart::part(template, Span::new(start, open + usize::from(index.is_none()))));
            if let Some(index) = index {
                pieces.push(StringPart::of(values.get(index)?, at.span()));
                next_value = next_value.max(index + 1);
            }
            start = open + length;
        }
        pieces.push(StringPart::part(template, Span::new(start, template.len())));
        (next_value == values.len()).then(|| self.join(at, &pieces))?
    }

    pub(super) fn stringified(&mut self, at: ExprInFile<'a>, inner: &'a Expr) -> Option<Str> {
        if at.unit.names.hides_conversions {
            return None;
        }
        match self.evaluate(at.with(inner)).value {
            Value::Number(number) if number.parse::<i64>().is_ok() => {
                Some(Str::standing_at(&number, at.span()))
            }
            Value::Bool(flag) if self.program.grammar.stringified("", true).is_some() => {
                Some(Str::standing_at(&flag.to_string(), at.span()))
            }
            _ => None,
        }
    }

    /// Joins the parts of a string. A string that a helper makes of its arguments stands at the call.
    fn join(&mut self, at: ExprInFile<'a>, pieces: &[StringPart]) -> Option<Node> {
        if let Some(last) = pieces.iter().rposition(|piece| matches!(piece, StringPart::Unknown(..))) {
            let ending = Some(joined(&pieces[last + 1..], at.span())).filter(|ending| !ending.is_empty());
            return Some(self.unknown(at, ending, formula_of(pieces)));
        }
        let call = at.frame.and_then(|frame| self.frames[frame].first_call).map(ExprInFile::span);
        let is_argument = |piece: &StringPart| matches!(piece, StringPart::Known(text) if call.is_some_and(|call| call.covers(text.span)));
        let span = call.filter(|_| pieces.iter().any(is_argument)).unwrap_or(at.span());
        let text = joined(pieces, span);
        self.expand(text.len() / 16)?;
        Some(Node::new(span, Value::Str(text)))
    }
}

/// Two strings are equal if they are joined from equal parts.
fn formula_of(pieces: &[StringPart]) -> Formula {
    let (mut ids, mut parts) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            StringPart::Known(text) if text.is_empty() => {}
            StringPart::Known(text) => ids.push(Some(ValueId::of(&**text))),
            StringPart::Unknown(_, formula) => {
                ids.push(formula.read.as_ref().map(ValueId::of));
                parts.push(formula);
            }
        }
    }
    if let ([only], 1) = (&parts[..], ids.len()) {
        return Formula::clone(only);
    }
    let whole = ids.into_iter().collect::<Option<Vec<_>>>().map(|ids| Formula::of(ValueId::of(ids)));
    parts.into_iter().fold(whole.unwrap_or_default(), Formula::using)
}

/// Joins the parts, and writes each unknown part as a template action.
fn joined(pieces: &[StringPart], span: Span) -> Str {
    let mut joined = Concatenation::starting_at(span.start);
    for piece in pieces {
        match piece {
            StringPart::Known(text) => joined.push(text),
            StringPart::Unknown(hole, _) => joined.decoded.push("{{ . }}", *hole),
        }
    }
    Str::decoded(joined.decoded, span)
}
