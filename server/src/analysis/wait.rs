//! A wait: what a tool is told to expect of an object. The rules, completion and hover for waits know only this.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Fix, ObjectSubject};
use crate::catalog::{KindModel, ReadyMade, SchemaSet, Trace, Type, UserSchemas, managed};
use crate::model::jsonpath::{Query, Selector};
use crate::model::{CONDITION, Edit, Expression, Gvk, Node, PathWait, Str, Verdict, WaitPart};
use crate::text::{Span, TextEdit, code};

/// Where a Service shows the addresses of its load balancer.
pub const ADDRESSES: &str = ".status.loadBalancer.ingress";

/// How one tool reads a wait, and what it does with a wrong one.
pub trait WaitGrammar {
    /// Each expression of a value. `None` past the limits.
    fn read(&self, value: &str) -> Option<Vec<(WaitPart, Verdict)>>;

    /// The expression that holds `cursor` in a half-typed value, and the cursor's offset in it.
    fn part_at(&self, value: &str, cursor: usize) -> Option<(WaitPart, usize)>;

    /// Whether any release that may be in use parses `expression`.
    fn may_accept(&self, expression: &str) -> bool;

    /// Whether every release that may be in use has `&&`, `||` and `$` in filters.
    fn has_logical_filters(&self) -> bool;

    /// The step to a field.
    fn member(&self, name: &str) -> String;

    /// What happens when a wait never holds.
    fn when_unmet(&self) -> &'static str;

    /// What happens when a wait is rejected.
    fn when_rejected(&self) -> &'static str;

    /// The release in use, if another would read `expression` differently.
    fn deciding_release(&self, expression: &str) -> Option<String>;
}

/// The kind that a wait is on, and the tool that waits.
pub struct WaitContext<'a> {
    pub grammar: Box<dyn WaitGrammar + 'a>,
    pub gvk: Option<&'a Gvk>,
    /// The object, where all of it is written.
    whole_object: Option<&'a Node>,
    is_managed: bool,
    user_schemas: Option<&'a dyn UserSchemas>,
    kind: OnceCell<Option<Arc<KindModel>>>,
}

impl<'a> WaitContext<'a> {
    pub fn on_object(subject: ObjectSubject<'a>, grammar: impl WaitGrammar + 'a) -> Self {
        Self {
            grammar: Box::new(grammar),
            gvk: subject.object.gvk(),
            whole_object: subject.object.is_whole().then_some(&subject.object.body),
            is_managed: managed::is_managed(subject.object),
            user_schemas: subject.context.user_schemas(),
            kind: OnceCell::new(),
        }
    }

    /// Asking may start a search of the workspace, so ask only with an expression to check.
    pub fn kind(&self) -> Option<&KindModel> {
        self.kind.get_or_init(|| KindModel::of(self.gvk?, self.is_managed, self.user_schemas)).as_deref()
    }

    /// For a sentence.
    pub fn kind_name(&self) -> &str {
        self.gvk.map_or("object", |gvk| &gvk.kind)
    }

    /// Whether it is a custom kind whose definition is not at hand.
    pub fn lacks_schema(&self) -> bool {
        self.gvk.is_some_and(|gvk| {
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
            .filter(|_| self.gvk.is_some_and(|gvk| gvk.id() == ("", "Service")))?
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
        let is_custom = !self.gvk.is_some_and(Gvk::is_built_in);
        let may_report_ready =
            self.kind().is_none_or(|kind| kind.facts.open && !kind.conditions().is_empty());
        if is_custom && may_report_ready && !waits.iter().any(|wait| wait.expression.starts_with(CONDITION)) {
            waits.push(ReadyMade {
                means: "if its controller reports it".to_owned(),
                ..ReadyMade::condition("Ready")
            });
        }
        waits.retain(|wait| !wait.expression.contains(ADDRESSES) || self.type_without_address().is_none());
        waits.sort_by_key(|wait| wait.expression != "condition=Ready");
        waits
            .into_iter()
            .filter_map(|wait| Some(ReadyMade { expression: self.respelled(&wait.expression)?, ..wait }))
            .collect()
    }

    /// `None` if the tool cannot take it, or if it can never hold: a printer column may outlive its field.
    fn respelled(&self, expression: &str) -> Option<String> {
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
}

impl<'a> Wait<'a> {
    /// `None` for what is no string, or is past the limits.
    pub fn read(context: WaitContext<'a>, node: &'a Node) -> Option<Self> {
        let text = node.as_str()?;
        Some(Self { parts: context.grammar.read(text)?, context, node, text })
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
        self.wait.text.span_of(self.part.span_in_value(span))
    }

    /// `None` if the tool would not read the result as written, or if it may hold at once.
    pub fn fix(&self, span: Span, text: &str) -> Option<Fix> {
        let edit = TextEdit::replace(span, text);
        let changed = edit.applied_to(self.text);
        let [(_, Verdict::Sound(expression))] = &self.wait.context.grammar.read(&changed)?[..] else {
            return None;
        };
        if self.may_hold_at_once(expression) {
            return None;
        }
        let value = self.part.edit_in_value(&edit).applied_to(self.wait.text);
        let holds_at_once = matches!(expression, Expression::Path(PathWait { query: Some(query), value: None, .. }) if self.wait.context.is_present_from_start(query));
        let caveat = if holds_at_once { ", which holds at once" } else { "" };
        Some(Fix::new(format!("Change to {}{caveat}", code(&changed)), [Edit::set(self.wait.node, &*value)]))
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
