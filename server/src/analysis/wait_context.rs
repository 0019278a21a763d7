//! What is known of the kind that a wait is on.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Context, ObjectSubject, WaitForm, WaitGrammar};
use crate::catalog::{KindModel, SchemaSet, Trace, UserSchemas, managed};
use crate::model::jsonpath::Query;
use crate::model::{CONDITION, Expression, Gvk, Node, Verdict};

/// Where a Service shows the addresses of its load balancer.
pub const ADDRESSES: &str = ".status.loadBalancer.ingress";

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
