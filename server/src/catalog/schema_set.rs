use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::{Schema, Type, built_in};
use crate::model::jsonpath;
use crate::text::code;

/// A `SchemaSet` holds the schema of every node that a path can have reached. It is empty if the path can reach none.
#[derive(Clone, Debug)]
pub struct SchemaSet {
    /// References are not followed here, so that a field keeps its own description.
    declared: Vec<Arc<Schema>>,
    pub known_as: KnownField,
    /// This is the path from the root, for a message. Any index or filter stands as `[*]`.
    pub path: String,
}

/// A `KnownField` is a field about which more is known than its schema says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KnownField {
    Root,
    Status,
    /// The field is directly under `status`.
    StatusField(String),
    Condition,
    ConditionType,
    ConditionStatus,
    Other,
}

impl SchemaSet {
    pub fn root(declared: Vec<Arc<Schema>>) -> Self {
        Self { declared, known_as: KnownField::Root, path: String::new() }
    }

    fn schemas(&self) -> impl Iterator<Item = Arc<Schema>> {
        self.declared.iter().map(built_in::resolved)
    }

    fn after_step(
        &self,
        known_as: KnownField,
        step: &str,
        next: impl Fn(&Schema) -> Vec<Arc<Schema>>,
    ) -> Self {
        let mut seen = HashSet::new();
        let all = self
            .schemas()
            .flat_map(|schema| if schema.is_any() { vec![Schema::any()] } else { next(&schema) });
        Self {
            declared: all.filter(|schema| seen.insert(Arc::as_ptr(schema))).collect(),
            known_as,
            path: format!("{}{step}", self.path),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty()
    }

    pub fn field(&self, name: &str) -> Self {
        let known_as = match (&self.known_as, name) {
            (KnownField::Root, "status") => KnownField::Status,
            (KnownField::Status, _) => KnownField::StatusField(name.to_owned()),
            (KnownField::Condition, "type") => KnownField::ConditionType,
            (KnownField::Condition, "status") => KnownField::ConditionStatus,
            _ => KnownField::Other,
        };
        self.after_step(known_as, &jsonpath::member(name), |schema| schema.field(name).into_iter().collect())
    }

    pub fn items(&self) -> Self {
        self.after_step(self.items_known_as(), "[*]", |schema| schema.items.iter().cloned().collect())
    }

    /// Returns what a wildcard or a filter looks at: the items of a list, or the values of an object.
    pub fn children(&self) -> Self {
        let known_as = if self.is_only(Type::List) || self.types().is_none() {
            self.items_known_as()
        } else {
            KnownField::Other
        };
        self.after_step(known_as, "[*]", |schema| {
            let newer = (schema.is_open && schema.types.contains(&Type::Object)).then(Schema::any);
            schema.fields.values().chain(&schema.others).chain(&schema.items).cloned().chain(newer).collect()
        })
    }

    fn items_known_as(&self) -> KnownField {
        if matches!(&self.known_as, KnownField::StatusField(name) if name == "conditions") {
            KnownField::Condition
        } else {
            KnownField::Other
        }
    }

    /// Returns these nodes and every node below them.
    pub fn descendants(&self) -> Self {
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        let mut level = self.clone();
        while !level.is_empty() {
            level.declared.retain(|schema| seen.insert(Arc::as_ptr(schema)));
            all.extend(level.declared.iter().cloned());
            level = level.children();
        }
        Self { declared: all, known_as: KnownField::Other, path: self.path.clone() }
    }

    pub fn joined(mut self, other: Self) -> Self {
        let known: HashSet<_> = self.declared.iter().map(Arc::as_ptr).collect();
        self.declared
            .extend(other.declared.into_iter().filter(|schema| !known.contains(&Arc::as_ptr(schema))));
        Self {
            known_as: if self.known_as == other.known_as { other.known_as } else { KnownField::Other },
            ..self
        }
    }

    /// Returns the declared fields, by name.
    pub fn fields(&self) -> BTreeMap<String, SchemaSet> {
        let names: BTreeSet<_> =
            self.schemas().flat_map(|schema| schema.fields.keys().cloned().collect::<Vec<_>>()).collect();
        let declared =
            |name: &str| self.schemas().filter_map(|schema| schema.fields.get(name).cloned()).collect();
        names
            .into_iter()
            .map(|name| {
                (
                    name.clone(),
                    Self {
                        declared: declared(&name),
                        known_as: KnownField::Other,
                        path: format!("{}{}", self.path, jsonpath::member(&name)),
                    },
                )
            })
            .collect()
    }

    /// Returns the types that the node may have, or `None` if it may have any type.
    pub fn types(&self) -> Option<BTreeSet<Type>> {
        let each: Option<Vec<_>> =
            self.schemas().map(|schema| (!schema.is_any()).then(|| schema.types.clone())).collect();
        Some(each?.into_iter().flatten().collect())
    }

    pub fn is_only(&self, kind: Type) -> bool {
        self.types().is_some_and(|types| types.into_iter().eq([kind]))
    }

    pub fn is_never_scalar(&self) -> bool {
        !self.is_empty() && self.types().is_some_and(|types| types.iter().all(|kind| !kind.is_scalar()))
    }

    pub fn type_name(&self) -> String {
        let names = self.types().map(|types| types.into_iter().map(Type::name).collect::<Vec<_>>());
        names.map_or("any".to_owned(), |names| names.join(" or "))
    }

    /// Returns a clause such as "`.status.phase` is a string".
    pub fn path_and_type(&self) -> String {
        let type_name = self.type_name();
        let article = if type_name.starts_with(['a', 'i', 'o']) { "an" } else { "a" };
        format!("{} is {article} {type_name}", self.quoted_path())
    }

    pub fn quoted_path(&self) -> String {
        code(if self.path.is_empty() { "$" } else { &self.path })
    }

    pub fn description(&self) -> Option<String> {
        self.declared.first().and_then(|schema| {
            schema.description.clone().or_else(|| built_in::resolved(schema).description.clone())
        })
    }

    /// Returns the few values that the node is known to take. The list is empty if it may take many.
    pub fn values(&self) -> Vec<String> {
        let mut values = Vec::new();
        for schema in self.schemas() {
            let fixed: &[&str] = match schema.types[..] {
                _ if !schema.values.is_empty() => &[],
                [Type::String] | [] if self.known_as == KnownField::ConditionStatus => &CONDITION_STATUSES,
                [Type::Boolean] => &["true", "false"],
                _ => &[],
            };
            for value in schema.values.iter().map(String::as_str).chain(fixed.iter().copied()) {
                values.extend((!values.iter().any(|known| known == value)).then(|| value.to_owned()));
            }
        }
        values
    }

    /// Returns whether the node can have a value that Go prints as `text`.
    pub fn admits(&self, text: &str) -> bool {
        if self.known_as == KnownField::ConditionStatus && self.is_only(Type::String) {
            return self.values().iter().any(|status| status == text);
        }
        self.schemas().any(|schema| schema.admits(text))
    }

    /// Returns whether another release may have other fields or values here.
    pub fn is_open(&self) -> bool {
        self.schemas().any(|schema| schema.is_open)
    }
}

pub const CONDITION_STATUSES: [&str; 3] = ["True", "False", "Unknown"];
