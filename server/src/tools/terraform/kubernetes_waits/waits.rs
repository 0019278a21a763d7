//! The conditions and fields of a resource as waits.

use std::sync::Arc;

use super::blocks::{Provider, WaitingResource, as_string, is_always_there};
use super::grammar::{FieldComparison, ManifestGrammar};
use super::manifest;
use crate::analysis::{Advice, Context, Fix, Wait, WaitContext, WaitForm};
use crate::catalog::{KindModel, managed};
use crate::model::jsonpath::Selector;
use crate::model::{Edit, Gvk, Item, Literal, Node, Object, Origin, Str};

/// The wait for one field.
pub struct FieldWait<'a> {
    pub wait: Wait<'a>,
    pub provider: Provider,
    pub comparison: FieldComparison,
    /// This map or block holds the value.
    pub holder: &'a Node,
    pub value: &'a Node,
}

/// A resource that has a wait, with its kind.
pub struct WaitTarget<'a> {
    pub waiting: WaitingResource<'a>,
    pub gvk: Option<Gvk>,
    pub kind: Option<Arc<KindModel>>,
    context: &'a Context,
}

pub fn waits<'a>(item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
    let Some(target) = WaitTarget::of(item, context) else { return Vec::new() };
    let conditions =
        target.waiting.parts("condition").into_iter().filter_map(|(_, block)| target.condition(block));
    conditions.chain(target.fields().into_iter().map(|field| field.wait)).collect()
}

pub fn fields<'a>(item: &'a Item, context: &'a Context) -> Vec<FieldWait<'a>> {
    WaitTarget::of(item, context).map(|target| target.fields()).unwrap_or_default()
}

/// Returns whether a key is certainly literal. A key without quotes may be computed, and a key from another file does
/// not show its quotes.
fn is_literal(key: &Str) -> bool {
    key.is_empty() || key.contents() != key.span
}

impl<'a> WaitTarget<'a> {
    pub fn of(item: &'a Item, context: &'a Context) -> Option<Self> {
        let waiting = WaitingResource::of(item).filter(|waiting| !waiting.waits().is_empty())?;
        let object = manifest::body(waiting.resource, context)
            .map(|body| Object::new(manifest::gvk(&body), body.span, Origin::Manifest, body));
        let kind = object.as_ref().and_then(|object| {
            KindModel::of(object.gvk()?, managed::is_managed(object), context.user_schemas())
        });
        Some(Self { waiting, gvk: object.and_then(|object| object.gvk), kind, context })
    }

    fn wait_context(&self, form: WaitForm, comparison: FieldComparison) -> WaitContext<'a> {
        let grammar =
            ManifestGrammar { provider: self.waiting.provider, form, comparison, rollout: self.rollout() };
        let mut context =
            WaitContext::on_template(self.gvk.clone(), self.kind.clone(), self.context, grammar);
        context.whole_object = manifest::whole(self.waiting.resource);
        context
    }

    /// Returns the advice to wait for a rollout. Only `kubernetes_manifest` needs it, since `kubectl_manifest` checks a
    /// rollout by default.
    fn rollout(&self) -> Option<Advice> {
        let has_rollout = self.gvk.as_ref().is_some_and(Gvk::has_rollout) && !self.updates_on_delete();
        if self.waiting.provider != Provider::Kubernetes || !has_rollout || self.waiting.has_deprecated_wait()
        {
            return None;
        }
        let edit = match &self.waiting.waits()[..] {
            [(_, wait)] => match wait.entries() {
                [only] if *only.key == *"condition" && is_always_there(only) => {
                    Some(Edit::Replace { entry: only.clone(), with: vec![("rollout", Literal::Bool(true))] })
                }
                _ => None,
            },
            _ => None,
        };
        let sentence = "Wait with `rollout = true` instead";
        Some(Advice { sentence: sentence.to_owned(), fix: edit.map(|edit| Fix::new(sentence, [edit])) })
    }

    pub fn updates_on_delete(&self) -> bool {
        let body = manifest::whole(self.waiting.resource);
        body.and_then(|body| body.lookup(&["spec", "updateStrategy", "type"]).text()) == Some("OnDelete")
    }

    fn condition(&self, block: &'a Node) -> Option<Wait<'a>> {
        let context = self.wait_context(WaitForm::ConditionType, FieldComparison::Unknown);
        let wait = Wait::read(context, block.lookup(&["type"]).node()?)?;
        let status = block.lookup(&["status"]).node();
        Some(match status.zip(status.and_then(as_string)) {
            Some((node, status)) => wait.expecting(node, &status),
            None => wait,
        })
    }

    fn fields(&self) -> Vec<FieldWait<'a>> {
        if self.waiting.provider != Provider::Kubernetes {
            return self
                .waiting
                .parts("field")
                .into_iter()
                .filter_map(|(_, block)| self.field_block(block))
                .collect();
        }
        let mut found = Vec::new();
        for (_, map) in self.waiting.parts("fields") {
            for entry in map.entries().iter().filter(|entry| is_literal(&entry.key)) {
                let comparison =
                    as_string(&entry.value).map_or(FieldComparison::Unknown, FieldComparison::Pattern);
                let wait = Wait::in_key(self.wait_context(WaitForm::Path, comparison.clone()), entry);
                found.extend(wait.map(|wait| self.field(wait, comparison, map, &entry.value)));
            }
        }
        found
    }

    fn field_block(&self, block: &'a Node) -> Option<FieldWait<'a>> {
        let (key, value) = (block.lookup(&["key"]).node()?, block.lookup(&["value"]).node());
        let value_type = block.lookup(&["value_type"]);
        let comparison = match (value.and_then(as_string), value_type.text()) {
            (Some(text), Some("regex")) => FieldComparison::Pattern(text),
            (Some(text), written) if written == Some("eq") || value_type.is_unset() => {
                FieldComparison::Exact(text)
            }
            _ => FieldComparison::Unknown,
        };
        let wait = Wait::read(self.wait_context(WaitForm::Path, comparison.clone()), key)?;
        // Before 3.0, the provider skips an index into a value that is not a list.
        let has_idle_index = wait
            .traced()
            .filter_map(|traced| traced.trace)
            .any(|trace| trace.dead_ends().any(|step| matches!(step.selector, Selector::Index(_))));
        (!has_idle_index).then(|| self.field(wait, comparison, block, value.unwrap_or(key)))
    }

    fn field(
        &self,
        wait: Wait<'a>,
        comparison: FieldComparison,
        holder: &'a Node,
        value: &'a Node,
    ) -> FieldWait<'a> {
        // Even a value that is not known is compared, so the key never stands alone.
        let wait = wait.expecting(value, &as_string(value).unwrap_or_default());
        FieldWait { wait, provider: self.waiting.provider, comparison, holder, value }
    }
}
