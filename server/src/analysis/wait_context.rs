//! Gathers what is known about the object that a wait is on.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Context, ObjectSubject, WaitForm, WaitGrammar};
use crate::catalog::{KindModel, SchemaSet, Trace, UserSchemas, managed};
use crate::model::jsonpath::Query;
use crate::model::{CONDITION, Expression, Gvk, Node, Verdict};

/// A Service shows the addresses of its load balancer at this path.
pub const ADDRESSES: &str = ".status.loadBalancer.ingress";

/// Describes the kind that a wait is on, and the tool that waits.
pub struct WaitContext<'a> {
    pub grammar: Box<dyn WaitGrammar + 'a>,
    pub gvk: Option<Gvk>,
    /// The object is given only if all of it is written here.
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

    /// Makes the context for an object that others may change before it is applied. The caller has looked up its
    /// `kind`.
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

    /// Looks up the kind. That may start a search of the workspace, so call this only with an expression to check.
    pub fn kind(&self) -> Option<&KindModel> {
        self.kind
            .get_or_init(|| KindModel::of(self.gvk.as_ref()?, self.is_managed, self.user_schemas))
            .as_deref()
    }

    /// Returns the kind's name for use in a message, or "object".
    pub fn kind_name(&self) -> &str {
        self.gvk.as_ref().map_or("object", |gvk| &gvk.kind)
    }

    pub fn is_built_in(&self) -> bool {
        self.gvk.as_ref().is_some_and(Gvk::is_built_in)
    }

    /// Tells whether the kind is a custom kind whose definition was not found.
    pub fn lacks_schema(&self) -> bool {
        self.gvk.as_ref().is_some_and(|gvk| {
            !gvk.is_built_in() && self.user_schemas.and_then(|schemas| schemas.find(gvk)).is_none()
        })
    }

    /// Returns the schemas of the whole object. For an unknown kind, only the metadata is known.
    pub fn root(&self) -> SchemaSet {
        self.kind().map_or_else(|| KindModel::unknown().root(), KindModel::root)
    }

    /// Traces a path through the kind's schema. Returns `None` for a condition.
    pub fn trace<'e>(&self, expression: &'e Expression) -> Option<Trace<'e>> {
        match expression {
            Expression::Cel(wait) => Some(Trace::of_test(&wait.test, &self.root())),
            _ => Some(Trace::new(expression.query()?, &self.root())),
        }
    }

    pub fn is_present_from_start(&self, query: &Query) -> bool {
        query
            .plain_path()
            .zip(self.kind())
            .is_some_and(|(path, kind)| kind.facts.present_from_start.contains(&path))
    }

    /// Returns the Service's type, if that type never gets a load balancer's address. A Service with an empty spec is
    /// still being written, so its type is unknown.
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

    /// Returns `expression` with the string in its filter put in the tool's own quotes.
    fn requoted(&self, expression: &str) -> String {
        let compared =
            expression.split_once("=='").and_then(|(before, rest)| Some((before, rest.split_once('\'')?)));
        compared.map_or(expression.to_owned(), |(before, (text, after))| {
            format!("{before}=={}{after}", self.grammar.quoted(text))
        })
    }

    /// Spells a ready-made `expression` as this tool takes it. Returns `None` if the tool cannot take it, or if it can
    /// never hold, as when a CRD's printer column names a field that was removed.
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
            WaitForm::Cel(dialect) => {
                let condition = expression.strip_prefix(CONDITION).filter(|name| !name.contains('='))?;
                let is_rollout = condition == "Available" && self.gvk.as_ref().is_some_and(Gvk::has_rollout);
                return Some(if is_rollout { dialect.rolled_out() } else { dialect.condition(condition) });
            }
        }
        let expression = &self.requoted(expression);
        match &self.grammar.read(expression)?.first()?.1 {
            Verdict::Sound(_) if self.grammar.is_too_old_for(expression) => None,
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
