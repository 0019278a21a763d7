//! A wait: what a tool is told to expect of an object. The rules, completion and hover for waits know only this.

use super::{Fix, WaitContext};
use crate::catalog::{KindModel, SchemaSet, Trace, Type};
use crate::model::jsonpath::Selector;
use crate::model::{Edit, Entry, Expression, Node, PathWait, Str, Verdict, WaitPart};
use crate::text::{Span, TextEdit, code};

pub struct Wait<'a> {
    pub context: WaitContext<'a>,
    /// The value that spells it.
    pub node: &'a Node,
    pub text: &'a Str,
    /// All must hold.
    pub parts: Vec<(WaitPart, Verdict)>,
    /// The value or status, where it has a key of its own. The text of the one part then ends in `=` and it.
    pub expected: Option<&'a Node>,
    /// The entry whose key spells it, if no value does. `node` is then that entry's value.
    pub keyed: Option<&'a Entry>,
}

impl<'a> Wait<'a> {
    /// `None` for what is no string, or is past the limits.
    pub fn read(context: WaitContext<'a>, node: &'a Node) -> Option<Self> {
        let text = node.as_str()?;
        Some(Self { parts: context.grammar.read(text)?, context, node, text, expected: None, keyed: None })
    }

    /// From the key of `entry`.
    pub fn in_key(context: WaitContext<'a>, entry: &'a Entry) -> Option<Self> {
        let (node, text) = (&entry.value, &entry.key);
        Some(Self {
            parts: context.grammar.read(text)?,
            context,
            node,
            text,
            expected: None,
            keyed: Some(entry),
        })
    }

    /// A fix that makes `text` the whole of it.
    pub fn rewritten(&self, title: &str, text: &str) -> Fix {
        let caveat =
            if self.context.grammar.may_hold_while_unset() { ", which may hold at once" } else { "" };
        let edit = self.keyed.map_or_else(|| Edit::set(self.node, text), |entry| Edit::rename(entry, text));
        Fix::new(format!("{title}{caveat}"), [edit])
    }

    /// With a `value` that `node` gives.
    pub fn expecting(mut self, node: &'a Node, value: &str) -> Self {
        if let [(part, Verdict::Sound(expression))] = &mut self.parts[..] {
            let span = Span::of(value).shifted(part.text.len() + 1);
            part.text = format!("{}={value}", part.text);
            match expression {
                Expression::Condition { status, .. } => *status = Some(span),
                Expression::Path(path) => path.value = Some(span),
            }
            self.expected = Some(node);
        }
        self
    }

    /// The name under the cursor in a path, where it is written, and what it selects.
    pub fn field_at(&self, offset: usize) -> Option<(String, Span, SchemaSet)> {
        self.traced().find_map(|traced| {
            traced.trace.as_ref()?.steps.iter().find_map(|step| {
                let Selector::Name(name, span) = step.selector else { return None };
                let span = traced.locate(*span);
                (span.touches(offset) && !step.to.is_empty()).then(|| (name.clone(), span, step.to.clone()))
            })
        })
    }

    /// Every expression that the tool reads as it is written.
    pub fn traced(&self) -> impl Iterator<Item = Traced<'_>> {
        self.parts.iter().filter_map(|(part, verdict)| {
            let Verdict::Sound(expression) = verdict else { return None };
            Some(Traced {
                wait: self,
                part,
                text: &part.text,
                expression,
                trace: self.context.trace(expression),
            })
        })
    }
}

/// One expression of a wait, with what its kind can hold.
pub struct Traced<'a> {
    pub wait: &'a Wait<'a>,
    part: &'a WaitPart,
    pub text: &'a str,
    pub expression: &'a Expression,
    /// For a path.
    pub trace: Option<Trace<'a>>,
}

impl Traced<'_> {
    pub fn kind(&self) -> Option<&KindModel> {
        self.wait.context.kind()
    }

    pub fn when_unmet(&self) -> &'static str {
        self.wait.context.grammar.when_unmet()
    }

    /// Where a part of the expression was written.
    pub fn locate(&self, span: Span) -> Span {
        match self.expected_at(span) {
            Some(node) => node.as_str().map_or(node.span, Str::contents),
            None => self.wait.text.span_of(self.part.span_in_value(span)),
        }
    }

    fn expected_at(&self, span: Span) -> Option<&Node> {
        self.wait.expected.filter(|_| span.start > self.wait.text.len())
    }

    /// The expression without a value that has a key of its own.
    fn written(&self) -> &str {
        if self.wait.expected.is_some() { self.wait.text } else { self.text }
    }

    /// Replaces the expression with one in the notation of ready-made waits.
    pub fn replace_with(&self, ready_made: &str) -> Option<Fix> {
        self.fix(Span::of(self.written()), &self.wait.context.respelled(ready_made)?)
    }

    /// `None` if the tool would not read the result as written, or if it may hold at once.
    pub fn fix(&self, span: Span, text: &str) -> Option<Fix> {
        if let Some(node) = self.expected_at(span) {
            let is_written_there = node.text() == Some(&self.text[span]) || node.as_bool().is_some();
            return is_written_there.then(|| Fix::change_to(node, text));
        }
        let edit = TextEdit::replace(span, text);
        let changed = edit.applied_to(self.written());
        let [(_, Verdict::Sound(expression))] = &self.wait.context.grammar.read(&changed)?[..] else {
            return None;
        };
        if self.may_hold_at_once(expression) {
            return None;
        }
        let value = self.part.edit_in_value(&edit).applied_to(self.wait.text);
        let holds_at_once = matches!(expression, Expression::Path(PathWait { query: Some(query), value: None, .. }) if self.wait.context.is_present_from_start(query));
        let caveat = if holds_at_once && self.wait.expected.is_none() { ", which holds at once" } else { "" };
        Some(self.wait.rewritten(&format!("Change to {}{caveat}", code(&changed)), &value))
    }

    /// An object such as `.status.loadBalancer` is there, empty, from the start.
    fn may_hold_at_once(&self, expression: &Expression) -> bool {
        let Expression::Path(PathWait { query: Some(query), value: None, .. }) = expression else {
            return false;
        };
        let ends_in_name =
            query.segments.last().is_some_and(|last| matches!(last.selectors[..], [Selector::Name(..)]));
        ends_in_name
            && self.wait.context.trace(expression).is_some_and(|trace| trace.end.is_only(Type::Object))
    }

    /// The value after the path, and the path's trace, if the whole path is possible.
    pub fn compared_value(&self) -> Option<(Span, &Trace<'_>)> {
        let Expression::Path(wait) = self.expression else { return None };
        if !self.wait.context.grammar.compares_exactly() {
            return None;
        }
        wait.value.zip(self.trace.as_ref().filter(|trace| !trace.end.is_empty()))
    }
}

#[cfg(test)]
mod tests {
    use crate::catalog::{KindModel, built_in_kinds};
    use crate::testing::Fixture;
    use crate::text::json_strings::quote;

    #[test]
    fn every_ready_made_expression_passes_the_rules_for_its_kind() {
        let mut checked = 0;
        for gvk in built_in_kinds() {
            let header = format!(
                "apiVersion: {}\nkind: {}\n",
                format!("{}/{}", gvk.group, gvk.version).trim_start_matches('/'),
                gvk.kind
            );
            let with_value = |value: &str| {
                Fixture::named(
                    "a.yaml",
                    &format!("{header}metadata:\n  annotations:\n    pulumi.com/waitFor: {value}"),
                )
            };
            for wait in &KindModel::of(gvk, false, None).unwrap().facts.waits {
                with_value(&quote(&wait.expression)).is_clean();
                assert!(with_value("‸").labels().contains(&wait.expression));
                checked += 1;
            }
            for provider in ["4.23.0", "4.24.0"] {
                for label in with_value("‸")
                    .provider(provider)
                    .labels()
                    .into_iter()
                    .filter(|label| !label.contains('…'))
                {
                    with_value(&quote(&label)).provider(provider).is_clean();
                }
            }
        }
        assert!(checked >= include_str!("../../../schemas/data/kinds.toml").matches("{ expression").count());
    }
}
