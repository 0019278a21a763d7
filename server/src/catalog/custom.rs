//! Kinds that a CustomResourceDefinition or a Crossplane CompositeResourceDefinition defines.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{KindFacts, KindModel, ReadyMade, Schema};

pub const CRD: &str = "CustomResourceDefinition";
pub const XRD: &str = "CompositeResourceDefinition";

/// What Crossplane adds to the `spec` of a composite or a claim, in any release.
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

/// The model of one of a definition's `versions`, if it has that one. Fails if the definition is broken.
pub fn read(
    definition_kind: &str,
    versions: &Value,
    keeps_unknown_fields: bool,
    name: &str,
) -> Result<Option<KindModel>> {
    let versions = versions.as_array().context("it has no list of versions")?;
    let Some(version) = versions.iter().find(|version| version["name"] == name) else { return Ok(None) };
    let mut json = version["schema"]["openAPIV3Schema"].clone();
    ensure!(json.is_object(), "version {name} has no openAPIV3Schema");
    let mut facts = KindFacts { open: true, ..KindFacts::default() };
    if definition_kind == XRD {
        add_crossplane_fields(&mut json)?;
        facts = KindFacts::crossplane();
    }
    let root = if keeps_unknown_fields {
        Schema::any_object()
    } else {
        Arc::new(Schema::read(&json).with_metadata())
    };
    for column in version["additionalPrinterColumns"].as_array().into_iter().flatten() {
        add_column(&mut facts, column);
    }
    let mut model = KindModel { roots: vec![root], facts };
    let listed = model.conditions().field("type").values();
    if !listed.is_empty() {
        (model.facts.conditions, model.facts.open) = (listed, false);
    }
    Ok(Some(model))
}

fn add_crossplane_fields(root: &mut Value) -> Result<()> {
    let text = json!({"type": "string"});
    let condition = json!({"type": "object", "properties": {
        "type": text, "status": text, "reason": text, "message": text, "lastTransitionTime": text,
        "observedGeneration": {"type": "integer"},
    }});
    let status = [
        (
            "conditions",
            json!({"type": "array", "items": condition, "description": "The conditions that Crossplane reports."}),
        ),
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
            ReadyMade { expression: format!("jsonpath={{{path}}}=true"), means: format!("{name} is true") }
        }
        None => {
            ReadyMade { expression: format!("jsonpath={{{path}}}"), means: format!("{name} has a value") }
        }
    };
    facts.add_wait(wait);
}

/// One model for a kind that is defined several times, which admits whatever any of them does.
pub fn union(mut model: KindModel, other: KindModel) -> KindModel {
    model.roots.extend(other.roots);
    model.facts.open |= other.facts.open;
    for condition in &other.facts.conditions {
        model.facts.add_condition(condition);
    }
    for wait in other.facts.waits {
        model.facts.add_wait(wait);
    }
    model
}
