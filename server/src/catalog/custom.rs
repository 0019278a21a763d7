//! Builds the models of kinds that a CustomResourceDefinition or a Crossplane CompositeResourceDefinition defines.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{KindFacts, KindModel, ReadyMade, Schema, bundled};
use crate::model::Gvk;

pub const CRD: &str = "CustomResourceDefinition";
pub const XRD: &str = "CompositeResourceDefinition";

/// Crossplane adds these fields to the `spec` of a composite or a claim, in any release.
const CROSSPLANE_SPEC: [&str; 13] = [
    "claimRef",
    "compositeDeletePolicy",
    "compositionRef",
    "compositionRevisionRef",
    "compositionRevisionSelector",
    "compositionSelector",
    "compositionUpdatePolicy",
    "crossplane",
    "environmentConfigRefs",
    "publishConnectionDetailsTo",
    "resourceRef",
    "resourceRefs",
    "writeConnectionSecretToRef",
];

/// Returns the model of one version of a definition. Fails if its schema is broken.
pub fn read(
    mut json: Value,
    columns: &Value,
    is_composite: bool,
    keeps_unknown_fields: bool,
) -> Result<KindModel> {
    ensure!(json.is_object(), "its openAPIV3Schema is not an object");
    let mut facts = KindFacts { open: true, ..KindFacts::default() };
    if is_composite {
        add_crossplane_fields(&mut json)?;
        facts = KindFacts::crossplane();
    }
    let root = if keeps_unknown_fields {
        Schema::any_object()
    } else {
        Arc::new(Schema::read(&json).with_metadata())
    };
    for column in columns.as_array().into_iter().flatten() {
        add_column(&mut facts, column);
    }
    let mut model = KindModel::new(root, facts);
    let listed = model.conditions().field("type").values();
    if !listed.is_empty() {
        (model.facts.conditions, model.facts.open) = (listed, false);
    }
    Ok(model)
}

pub(super) fn crossplane_conditions() -> Value {
    let text = json!({"type": "string"});
    let condition = json!({"type": "object", "properties": {
        "type": text, "status": text, "reason": text, "message": text, "lastTransitionTime": text,
        "observedGeneration": {"type": "integer"},
    }});
    json!({"type": "array", "items": condition, "description": "The conditions that Crossplane reports."})
}

fn add_crossplane_fields(root: &mut Value) -> Result<()> {
    let text = json!({"type": "string"});
    let status = [
        ("conditions", crossplane_conditions()),
        ("connectionDetails", json!({"type": "object", "properties": {"lastPublishedTime": text}})),
        ("claimConditionTypes", json!({"type": "array", "items": text})),
        ("crossplane", json!({})),
    ];
    let spec = CROSSPLANE_SPEC.map(|name| (name, json!({"description": "Added by Crossplane."})));
    for (part, added) in [("spec", &spec[..]), ("status", &status)] {
        let fields = properties(properties(root)?.entry(part).or_insert(json!({})))?;
        fields.extend(added.iter().map(|(name, field)| ((*name).to_owned(), field.clone())));
    }
    Ok(())
}

fn properties(schema: &mut Value) -> Result<&mut serde_json::Map<String, Value>> {
    let schema = schema.as_object_mut().context("a schema is not an object")?;
    schema.insert("type".to_owned(), "object".into());
    schema.entry("properties").or_insert(json!({})).as_object_mut().context("`properties` is not an object")
}

/// A printer column shows what the author of the kind thinks is worth watching.
fn add_column(facts: &mut KindFacts, column: &Value) {
    let (Some(path), Some(name)) = (column["jsonPath"].as_str(), column["name"].as_str()) else { return };
    let condition =
        path.strip_prefix(".status.conditions[?(@.type").and_then(|rest| rest.split(['"', '\'']).nth(1));
    let wait = match condition {
        Some(condition) => {
            facts.add_condition(condition);
            ReadyMade::condition(condition)
        }
        None if path == ".metadata.creationTimestamp" => return,
        None if column["type"] == "boolean" => {
            ReadyMade::new(format!("jsonpath={{{path}}}=true"), format!("{name} is true"))
        }
        None => ReadyMade::new(format!("jsonpath={{{path}}}"), format!("{name} has a value")),
    };
    facts.add_wait(wait);
}

/// Joins two models of a kind that is defined several times. The result admits whatever either model does.
pub fn union(mut model: KindModel, other: KindModel) -> KindModel {
    model.roots.extend(other.roots);
    model.facts.open |= other.facts.open;
    model.facts.merge(other.facts);
    model
}

/// Adds what the bundled kind knows and a definition cannot say. The definition still decides the schema.
pub fn with_bundled_facts(mut model: KindModel, gvk: &Gvk) -> KindModel {
    let Some(bundled) = bundled::kind(gvk) else { return model };
    let has_statuses = model.conditions().fields().contains_key("status");
    let own = std::mem::replace(&mut model.facts, bundled.facts.clone());
    let facts = &mut model.facts;
    if !own.open {
        facts.open = false;
        facts.conditions.clear();
    }
    if has_statuses {
        (facts.conditions_at, facts.has_no_conditions) = (None, false);
    }
    facts.traps.retain(|trap| !own.conditions.contains(&trap.condition));
    facts.merge(own);
    model.with_known_values()
}
