//! Reads an expression of HCL's native syntax as a term.

use super::scanner::{Scanner, Stop};
use super::{Derivation, Field, Flow, Term, TermKind, TraversalStep, Word};
use crate::text::Span;

/// These functions return one of their arguments, at most re-encoded.
const CONVERSIONS: [&str; 16] = [
    "try",
    "coalesce",
    "one",
    "sensitive",
    "nonsensitive",
    "tostring",
    "trimspace",
    "chomp",
    "base64encode",
    "base64decode",
    "jsondecode",
    "jsonencode",
    "yamldecode",
    "yamlencode",
    "lookup",
    "element",
];
const DIGESTS: [&str; 9] =
    ["md5", "sha1", "sha256", "sha512", "base64sha256", "bcrypt", "length", "can", "file"];
const NEVER_NULL: [&str; 8] =
    ["coalesce", "jsonencode", "yamlencode", "format", "join", "file", "templatefile", "base64encode"];

pub fn derived(parts: Vec<Term>, flow: Flow, is_never_null: bool) -> TermKind {
    TermKind::Derived { parts, flow, is_never_null, form: Derivation::Other }
}

pub fn combined(parts: Vec<Term>, flow: Flow, is_never_null: bool) -> TermKind {
    TermKind::Derived { parts, flow, is_never_null, form: Derivation::Combined }
}

fn operator_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => Some(2),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>', ..] => Some(1),
        _ => None,
    }
}

fn number_length(text: &[u8]) -> usize {
    let digits_from =
        |start: usize| start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut length = digits_from(0);
    if let [b'.', b'0'..=b'9', ..] = text[length..] {
        length = digits_from(length + 1);
    }
    match text[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(length + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(length + 2),
        _ => length,
    }
}

impl Scanner<'_> {
    pub(super) fn term_from(&self, start: usize, kind: TermKind) -> Term {
        Term { span: self.span_from(start), kind }
    }

    /// Passes to what comes next, and returns its offset.
    fn start(&mut self) -> usize {
        self.skip(self.ignores_lines);
        self.at
    }

    pub(super) fn expression(&mut self) -> Result<Term, Stop> {
        let start = self.start();
        let test = self.operation()?;
        if !self.take("?") {
            return Ok(test);
        }
        let arms = self.nested(self.ignores_lines, |scanner| {
            let yes = scanner.expression()?;
            scanner.expect(":")?;
            Ok(vec![yes, scanner.expression()?])
        })?;
        Ok(self.term_from(start, TermKind::Choice { arms, tests: vec![test] }))
    }

    /// No rule depends on the precedence of operators, so all the operands of a chain stand side by side.
    fn operation(&mut self) -> Result<Term, Stop> {
        let start = self.start();
        let first = self.operand()?;
        let Some(mut may_stop_early) = self.operator() else { return Ok(first) };
        let mut operands = vec![first, self.operand()?];
        while let Some(is_logical) = self.operator() {
            may_stop_early |= is_logical;
            operands.push(self.operand()?);
        }
        let join = if may_stop_early { derived } else { combined };
        Ok(self.term_from(start, join(operands, Flow::None, true)))
    }

    /// Passes an operator, and returns whether it is `&&` or `||`, whose second operand may not count.
    fn operator(&mut self) -> Option<bool> {
        self.take_if(operator_length).then(|| self.source[..self.at].ends_with(['&', '|']))
    }

    fn operand(&mut self) -> Result<Term, Stop> {
        let start = self.start();
        let kind =
            match self.rest() {
                [b'-' | b'!', ..] => {
                    self.at += 1;
                    // Terraform lets an ephemeral value through `!`, so the operand does not count for certain.
                    derived(vec![self.nested(self.ignores_lines, Self::operand)?], Flow::None, true)
                }
                [b'(', ..] => {
                    let inner = self.within(")", Self::expression)?;
                    return self.traversal(start, inner, false);
                }
                [b'[', ..] => self.within("]", |scanner| {
                    if scanner.starts_loop() {
                        scanner.for_loop()
                    } else {
                        scanner.listed(b']').map(TermKind::List)
                    }
                })?,
                [b'{', ..] => self.within("}", |scanner| {
                    if scanner.starts_loop() { scanner.for_loop() } else { scanner.object() }
                })?,
                [b'"', ..] => self.quoted()?,
                [b'<', b'<', ..] => self.heredoc()?,
                digits @ [b'0'..=b'9', ..] => {
                    self.at += number_length(digits);
                    self.notes.literals.push(Span::new(start, self.at));
                    TermKind::Number(self.source[start..self.at].to_owned())
                }
                _ => self.named()?,
            };
        let is_name = matches!(kind, TermKind::Reference(_));
        self.traversal(start, self.term_from(start, kind), is_name)
    }

    /// Passes the bracket at the offset, and reads up to `closer`.
    fn within<T>(
        &mut self,
        closer: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.at += 1;
        self.nested(true, |scanner| {
            let inner = read(scanner)?;
            scanner.expect(closer).map(|()| inner)
        })
    }

    fn is_before(&mut self, sign: u8) -> bool {
        self.take_if(|rest| (rest.first() == Some(&sign)).then_some(0))
    }

    fn listed(&mut self, closer: u8) -> Result<Vec<Term>, Stop> {
        let mut items = Vec::new();
        while !self.is_before(closer) {
            items.push(self.expression()?);
            self.take("...");
            if !self.take(",") {
                break;
            }
        }
        Ok(items)
    }

    fn named(&mut self) -> Result<TermKind, Stop> {
        let name = self.word()?;
        if self.is_before(b'(') {
            return Ok(call(name.text, self.within(")", |scanner| scanner.listed(b')'))?));
        }
        Ok(match &*name.text {
            "null" => TermKind::Null,
            "true" | "false" => TermKind::Bool(name.text == "true"),
            _ => TermKind::Reference(vec![name]),
        })
    }

    fn object(&mut self) -> Result<TermKind, Stop> {
        let mut fields = Vec::new();
        while !self.is_before(b'}') {
            let start = self.start();
            fields.push(self.nested(false, |scanner| {
                scanner.operation()?;
                let key = scanner.written_word(start);
                (scanner.take("=") || scanner.take(":")).then_some(()).ok_or(Stop::Invalid)?;
                scanner.assigned(key, start)
            })?);
            self.take(",");
        }
        Ok(TermKind::Object { fields, open: false })
    }

    /// Reads the value of the argument or the item that starts at `start`.
    pub(super) fn assigned(&mut self, key: Word, start: usize) -> Result<Field, Stop> {
        let value_start = self.start();
        let value = self.expression()?;
        self.notes.assignments.push((key.span, Span::new(value_start, self.at)));
        Ok(Field { key, span: self.span_from(start), value, repeats: None })
    }

    /// An object may also have a key called `for`.
    fn starts_loop(&mut self) -> bool {
        let before = self.at;
        let is_loop = self.take_keyword("for") && self.word().is_ok();
        self.at = before;
        is_loop
    }

    /// Reads `for a, b in collection`, and returns the names and the collection.
    pub(super) fn loop_start(&mut self) -> Result<(Vec<String>, Term), Stop> {
        self.take_keyword("for");
        let mut names = vec![self.word()?.text];
        if self.take(",") {
            names.push(self.word()?.text);
        }
        self.take_keyword("in").then_some(()).ok_or(Stop::Invalid)?;
        Ok((names, self.expression()?))
    }

    fn for_loop(&mut self) -> Result<TermKind, Stop> {
        let (names, collection) = self.loop_start()?;
        self.expect(":")?;
        let mut parts = vec![collection, self.expression()?];
        if self.take("=>") {
            parts.push(self.expression()?);
            self.take("...");
        }
        let start = self.start();
        if self.take_keyword("if") {
            let test = self.expression()?;
            parts.push(self.term_from(start, derived(vec![test], Flow::None, false)));
        }
        Ok(TermKind::Derived {
            parts,
            flow: Flow::Mixed,
            is_never_null: false,
            form: Derivation::Loop(names),
        })
    }

    /// Reads the attributes and the indexes that follow `first`.
    fn traversal(&mut self, start: usize, mut first: Term, is_name: bool) -> Result<Term, Stop> {
        let (mut steps, mut indexes) = (Vec::new(), Vec::new());
        loop {
            if self.is_before(b'[') {
                let index = self.within("]", |scanner| {
                    if scanner.take("*") { Ok(None) } else { scanner.expression().map(Some) }
                })?;
                steps.push(TraversalStep::Index(match index.as_ref().map(|index| &index.kind) {
                    Some(TermKind::Text(key) | TermKind::Number(key)) => Some(key.clone()),
                    _ => None,
                }));
                indexes.extend(index);
            } else if !self.take_if(|rest| (rest.starts_with(b".") && !rest.starts_with(b"..")).then_some(1))
            {
                break;
            } else if self.take("*") || self.take_if(old_index_length) {
                steps.push(TraversalStep::Index(None));
            } else {
                let name = self.word()?;
                steps.push(TraversalStep::Name(name.text.clone()));
                if let (TermKind::Reference(path), true) = (&mut first.kind, is_name) {
                    path.push(name);
                }
            }
        }
        let root = match &first.kind {
            _ if steps.is_empty() => return Ok(first),
            TermKind::Reference(_)
                if is_name && steps.iter().all(|step| matches!(step, TraversalStep::Name(_))) =>
            {
                return Ok(self.term_from(start, first.kind));
            }
            TermKind::Reference(path) if is_name => &*path[0].text,
            _ => "",
        };
        // An index into a local picks only a part of it.
        let flow = if matches!(root, "local" | "var") { Flow::None } else { Flow::Whole };
        let is_never_null = root.starts_with("random_") || root == "ephemeral";
        let parts = std::iter::once(first).chain(indexes).collect();
        Ok(self.term_from(
            start,
            TermKind::Derived { is_never_null, parts, flow, form: Derivation::Steps(steps) },
        ))
    }
}

/// Old modules write an index as `.0`.
fn old_index_length(rest: &[u8]) -> Option<usize> {
    Some(rest.iter().take_while(|byte| byte.is_ascii_digit()).count()).filter(|length| *length > 0)
}

fn call(name: String, parts: Vec<Term>) -> TermKind {
    let flow = match &*name {
        // In a type, this is an attribute that is null unless it is given.
        "optional" if parts.len() == 1 => return TermKind::Null,
        name if CONVERSIONS.contains(&name) => Flow::Whole,
        name if DIGESTS.contains(&name) => Flow::None,
        _ => Flow::Mixed,
    };
    TermKind::Derived {
        parts,
        flow,
        is_never_null: NEVER_NULL.contains(&&*name),
        form: Derivation::Call(name),
    }
}
