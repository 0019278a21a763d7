use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::model::as_go_prints;
use crate::text::is_obvious_typo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    String,
    Integer,
    Number,
    Boolean,
    Object,
    List,
}

impl Type {
    fn named(name: &str) -> Option<Self> {
        [Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Object]
            .into_iter()
            .find(|known| known.name() == name)
            .or((name == "array").then_some(Self::List))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Object => "object",
            Self::List => "list",
        }
    }

    pub fn may_hold(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Number, Self::Integer)
    }

    pub fn is_scalar(self) -> bool {
        self < Self::Object
    }
}

/// A `Schema` holds the parts of an OpenAPI schema that matter to a path. Where it says nothing, anything is possible.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// An empty list allows any type.
    pub types: Vec<Type>,
    pub description: Option<String>,
    /// These are the only possible values, as Go prints them. An empty list allows any value.
    pub values: Vec<String>,
    pub is_nullable: bool,
    /// Another release may have other fields and values, so only a misspelling of a known name is ruled out.
    pub is_open: bool,
    pub fields: BTreeMap<String, Arc<Schema>>,
    /// This is the schema of every field that is not in `fields`. It is `None` if no other field is possible.
    pub others: Option<Arc<Schema>>,
    pub items: Option<Arc<Schema>>,
    /// This names the built-in definition that holds everything but the description. The reference is followed only on
    /// use, so cycles are harmless.
    pub reference: Option<String>,
}

impl Schema {
    pub fn any() -> Arc<Self> {
        static ANY: LazyLock<Arc<Schema>> = LazyLock::new(Arc::default);
        ANY.clone()
    }

    /// Returns the schema of a Kubernetes object that may have any other field.
    pub fn any_object() -> Arc<Self> {
        static OBJECT: LazyLock<Arc<Schema>> = LazyLock::new(|| {
            Arc::new(
                Schema { types: vec![Type::Object], others: Some(Schema::any()), ..Schema::default() }
                    .with_metadata(),
            )
        });
        OBJECT.clone()
    }

    /// Returns the schema of a Kubernetes object of which only the `status` is known, and only from some releases.
    pub fn open_object_with(status: &Value) -> Self {
        let mut root = Self::read(&json!({"type": "object", "properties": {"spec": {}, "status": status}}));
        root.open();
        root.with_metadata()
    }

    fn open(&mut self) {
        self.is_open = true;
        for child in self.fields.values_mut().chain(&mut self.others).chain(&mut self.items) {
            Arc::make_mut(child).open();
        }
    }

    /// Returns the declared field at a path such as `.status.conditions[*].type`.
    pub fn at_mut<'a>(root: &'a mut Arc<Self>, path: &str) -> Option<&'a mut Self> {
        let mut schema = Arc::make_mut(root);
        for step in path.split('.').skip(1) {
            let field = schema.fields.get_mut(step.trim_end_matches("[*]"))?;
            schema = Arc::make_mut(field);
            if step.ends_with("[*]") {
                schema = Arc::make_mut(schema.items.as_mut()?);
            }
        }
        Some(schema)
    }

    /// Returns the schema of the field `name`, or `None` if there can be no such field.
    pub fn field(&self, name: &str) -> Option<Arc<Self>> {
        let may_be_newer = || {
            let is_in_status =
                self.fields.get("status").is_some_and(|status| status.fields.contains_key(name));
            let lacks_status = is_in_status && self.fields.contains_key("metadata");
            self.is_open
                && self.types.contains(&Type::Object)
                && !lacks_status
                && !self.fields.keys().any(|known| is_obvious_typo(name, known))
        };
        self.fields.get(name).or(self.others.as_ref()).cloned().or_else(|| may_be_newer().then(Self::any))
    }

    /// Adds the fields that the API server gives every object.
    pub fn with_metadata(mut self) -> Self {
        let text = Arc::new(Self { types: vec![Type::String], ..Self::default() });
        let metadata = Self {
            reference: Some("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta".to_owned()),
            ..Self::default()
        };
        let fields = [("apiVersion", text.clone()), ("kind", text), ("metadata", Arc::new(metadata))];
        self.fields.extend(fields.map(|(name, field)| (name.to_owned(), field)));
        self
    }

    pub fn is_any(&self) -> bool {
        self.types.is_empty() && self.reference.is_none()
    }

    pub fn read(json: &Value) -> Self {
        let is_set = |key: &str| json[key] == true;
        let child = |json: &Value| Arc::new(Self::read(json));
        let fields = json["properties"].as_object().into_iter().flatten();
        let mut schema = Self {
            types: json["type"].as_str().and_then(Type::named).into_iter().collect(),
            description: json["description"].as_str().map(str::to_owned),
            values: json["enum"].as_array().into_iter().flatten().filter_map(as_go_prints).collect(),
            is_nullable: is_set("nullable"),
            is_open: false,
            fields: fields.map(|(name, field)| (name.clone(), child(field))).collect(),
            others: json.get("additionalProperties").filter(|others| **others != false).map(child),
            items: json.get("items").map(child),
            reference: json["$ref"].as_str().map(str::to_owned),
        };
        for key in ["allOf", "anyOf", "oneOf"] {
            let parts: Vec<_> = json[key].as_array().into_iter().flatten().map(Self::read).collect();
            schema.merge_parts(parts, key == "allOf");
        }
        if is_set("x-kubernetes-int-or-string") {
            schema.types = vec![Type::String, Type::Integer];
        }
        let is_open =
            is_set("x-kubernetes-preserve-unknown-fields") || is_set("x-kubernetes-embedded-resource");
        if schema.types.contains(&Type::Object) && (is_open || schema.fields.is_empty()) {
            schema.others.get_or_insert_with(Self::any);
        }
        if schema.types.contains(&Type::List) {
            schema.items.get_or_insert_with(Self::any);
        }
        schema
    }

    /// Widens this schema by its `allOf`, `anyOf` or `oneOf` parts. In a CRD those only add validation.
    fn merge_parts(&mut self, parts: Vec<Self>, all_apply: bool) {
        let takes_types =
            self.types.is_empty() && (all_apply || parts.iter().all(|part| !part.types.is_empty()));
        let own: Vec<_> = self.fields.keys().cloned().collect();
        for part in parts {
            if takes_types {
                self.types.extend(part.types);
                self.others = self.others.take().or(part.others);
            }
            self.items = self.items.take().or(part.items);
            for (name, field) in part.fields.into_iter().filter(|(name, _)| !own.contains(name)) {
                // Two parts may disagree about a field.
                self.fields.entry(name).and_modify(|clash| *clash = Self::any()).or_insert(field);
            }
        }
    }

    /// Returns whether the schema allows a value that Go prints as `text`.
    pub fn admits(&self, text: &str) -> bool {
        let fits = |kind: &Type| match kind {
            Type::String => true,
            Type::Integer => text.parse::<i64>().is_ok_and(|number| number.to_string() == text),
            Type::Number => text.parse::<f64>().is_ok(),
            Type::Boolean => matches!(text, "true" | "false"),
            Type::Object | Type::List => false,
        };
        let may_be_newer = self.is_open && !self.values.iter().any(|value| is_obvious_typo(text, value));
        let is_listed =
            self.values.is_empty() || may_be_newer || self.values.iter().any(|value| value == text);
        (self.is_nullable && text == "<nil>") || (is_listed && (self.is_any() || self.types.iter().any(fits)))
    }
}
