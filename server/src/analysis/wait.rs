//! A wait: what a tool is told to expect of an object. The rules, completion and hover for waits know only this.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Context, Fix, ObjectSubject};
use crate::catalog::{KindModel, ReadyMade, SchemaSet, Trace, Type, UserSchemas, bundled, managed};
use crate::model::jsonpath::{Query, Selector, string_literal};
use crate::model::{CONDITION, Edit, Entry, Expression, Gvk, Node, PathWait, Str, Verdict, WaitPart};
use crate::text::{Span, TextEdit, code};

/// Where a Service shows the addresses of its load balancer.
pub const ADDRESSES: &str = ".status.loadBalancer.ingress";

/// How one tool reads a wait, and what it does with a wrong one.
pub trait WaitGrammar {
    /// Each expression of a value. `None` past the limits.
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>>;

    /// The expression that holds `cursor` in a half-typed value, and the cursor's offset in it.
    fn part_at(&self, value: &str, cursor: usize) -> Option<(WaitPart, usize)> {
        Some((WaitPart::whole(value), cursor))
    }

    /// Whether any release that may be in use parses `expression`.
    fn may_accept(&self, expression: &str) -> bool {
        matches!(self.read(expression).as_deref(), Some([(_, Verdict::Sound(_))]))
    }

    /// Whether every release that may be in use has `&&`, `||` and `$` in filters.
    fn has_logical_filters(&self) -> bool {
        false
    }

    /// The step to a field.
    fn member(&self, name: &str) -> String;

    /// What it can wait for besides expressions, each with words that complete "Wait until".
    fn events(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// A string in a filter.
    fn quoted(&self, text: &str) -> String {
        string_literal(text)
    }

    /// What happens when a path that is compared with a value selects several nodes.
    fn when_several(&self) -> &'static str {
        "Only the first match is compared with the value, and the others are ignored"
    }

    /// What stands before the bracket of an index.
    fn before_index(&self) -> &'static str {
        ""
    }

    /// What happens when a wait never holds.
    fn when_unmet(&self) -> &'static str;

    /// What happens when a wait is rejected.
    fn when_rejected(&self) -> &'static str;

    /// The release in use, if another would read `expression` differently.
    fn deciding_release(&self, _expression: &str) -> Option<String> {
        None
    }

    /// What the value that it reads holds.
    fn form(&self) -> WaitForm {
        WaitForm::Expressions
    }

    /// Whether a condition's type and status match in any case.
    fn ignores_case(&self) -> bool;

    /// The only type of node that it can compare, if it does not compare them as text.
    fn compared_type(&self) -> Option<Type> {
        None
    }

    /// Whether a field must equal the value. If not, the tool checks values itself.
    fn compares_exactly(&self) -> bool {
        true
    }

    /// Whether the value may be met by a field that is not set yet.
    fn may_hold_while_unset(&self) -> bool {
        false
    }

    /// Markdown on how the value is compared, where that is not plain.
    fn comparison(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitForm {
    /// Whole expressions, such as `condition=Ready`.
    Expressions,
    /// Only a condition's type. Its status has a key of its own.
    ConditionType,
    /// Only a path with dots. Its value has a key of its own.
    Path,
}

/// The kind that a wait is on, and the tool that waits.
pub struct WaitContext<'a> {
    pub grammar: Box<dyn WaitGrammar + 'a>,
    pub gvk: Option<Gvk>,
    /// The object, where all of it is written.
    pub whole_object: Option<&'a Node>,
    is_managed: bool,
    user_schemas: Option<&'a dyn UserSchemas>,
    kind: OnceCell<Option<Arc<KindModel>>>,
}

impl<'a> WaitContext<'a> {
    pub fn on_object(subject: ObjectSubject<'a>, grammar: impl WaitGrammar + 'a) -> Self {
        Self {
            grammar: Box::new(grammar),
            gvk: subject.object.gvk.clone(),
            whole_object: subject.object.is_whole().then_some(&subject.object.body),
            is_managed: managed::is_managed(subject.object),
            user_schemas: subject.context.user_schemas(),
            kind: OnceCell::new(),
        }
    }

    /// On an object that others may change before it is applied, of a `kind` that is looked up already.
    pub fn on_template(
        gvk: Option<Gvk>,
        kind: Option<Arc<KindModel>>,
        context: &'a Context,
        grammar: impl WaitGrammar + 'a,
    ) -> Self {
        Self {
            grammar: Box::new(grammar),
            gvk,
            whole_object: None,
            is_managed: false,
            user_schemas: context.user_schemas(),
            kind: kind.into(),
        }
    }

    /// Asking may start a search of the workspace, so ask only with an expression to check.
    pub fn kind(&self) -> Option<&KindModel> {
        self.kind
            .get_or_init(|| KindModel::of(self.gvk.as_ref()?, self.is_managed, self.user_schemas))
            .as_deref()
    }

    /// For a sentence.
    pub fn kind_name(&self) -> &str {
        self.gvk.as_ref().map_or("object", |gvk| &gvk.kind)
    }

    pub fn is_built_in(&self) -> bool {
        self.gvk.as_ref().is_some_and(Gvk::is_built_in)
    }

    /// Whether it is a custom kind whose definition is not at hand.
    pub fn lacks_schema(&self) -> bool {
        self.gvk.as_ref().is_some_and(|gvk| {
            !gvk.is_built_in() && self.user_schemas.and_then(|schemas| schemas.find(gvk)).is_none()
        })
    }

    /// On a kind that is not known, only its metadata is.
    pub fn root(&self) -> SchemaSet {
        self.kind().map_or_else(|| KindModel::unknown().root(), KindModel::root)
    }

    /// `None` for a condition.
    pub fn trace<'e>(&self, expression: &'e Expression) -> Option<Trace<'e>> {
        Some(Trace::new(expression.query()?, &self.root()))
    }

    pub fn is_present_from_start(&self, query: &Query) -> bool {
        query
            .plain_path()
            .zip(self.kind())
            .is_some_and(|(path, kind)| kind.facts.present_from_start.contains(&path))
    }

    /// The type of a Service that never gets a load balancer's address. One with no spec is still being written.
    pub fn type_without_address(&self) -> Option<&str> {
        let spec = self
            .whole_object
            .filter(|_| self.gvk.as_ref().is_some_and(|gvk| gvk.id() == ("", "Service")))?
            .lookup(&["spec"])
            .node()?;
        let written = spec.lookup(&["type"]);
        let service_type =
            if written.is_unset() && !spec.entries().is_empty() { "ClusterIP" } else { written.text()? };
        matches!(service_type, "ClusterIP" | "NodePort" | "ExternalName").then_some(service_type)
    }

    /// Whole expressions that suit the kind, best first, as the tool spells them.
    pub fn ready_made(&self) -> Vec<ReadyMade> {
        let mut waits = self.kind().map(|kind| kind.facts.waits.clone()).unwrap_or_default();
        // A definition that declares conditions, and names none.
        let may_report_ready = self.kind().is_some_and(|kind| {
            kind.facts.conditions.is_empty()
                && kind.conditions().is_only(Type::Object)
                && kind.unreported("Ready", false, true).is_none()
        });
        if may_report_ready && !self.is_built_in() {
            waits.push(ReadyMade {
                means: "if its controller reports it".to_owned(),
                ..ReadyMade::condition("Ready")
            });
        }
        waits.retain(|wait| !wait.expression.contains(ADDRESSES) || self.type_without_address().is_none());
        // Bundled waits are in order already.
        if self.gvk.as_ref().and_then(bundled::kind).is_none() {
            waits.sort_by_key(|wait| wait.expression != "condition=Ready");
        }
        waits
            .into_iter()
            .filter_map(|wait| Some(ReadyMade { expression: self.respelled(&wait.expression)?, ..wait }))
            .collect()
    }

    /// With the string that a filter compares with in the tool's own quotes.
    fn requoted(&self, expression: &str) -> String {
        let compared =
            expression.split_once("=='").and_then(|(before, rest)| Some((before, rest.split_once('\'')?)));
        compared.map_or(expression.to_owned(), |(before, (text, after))| {
            format!("{before}=={}{after}", self.grammar.quoted(text))
        })
    }

    /// `None` if the tool cannot take it, or if it can never hold: a printer column may outlive its field.
    pub fn respelled(&self, expression: &str) -> Option<String> {
        match self.grammar.form() {
            WaitForm::Expressions => {}
            WaitForm::ConditionType => {
                return expression
                    .strip_prefix(CONDITION)
                    .filter(|name| !name.contains('='))
                    .map(str::to_owned);
            }
            WaitForm::Path => return None,
        }
        let expression = &self.requoted(expression);
        match &self.grammar.read(expression)?.first()?.1 {
            Verdict::Sound(sound) => self
                .trace(sound)
                .is_none_or(|trace| trace.dead_ends().next().is_none())
                .then(|| expression.to_owned()),
            Verdict::Rejected(error) | Verdict::Misread(error) => {
                self.respelled(&error.corrected.as_ref()?.value)
            }
            Verdict::Uncertain => None,
        }
    }
}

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
            for wait in &KindModel::of(&gvk, false, None).unwrap().facts.waits {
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
