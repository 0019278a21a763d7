//! Reads the fields that every live object has.

use serde_json::Value;

use crate::text::code;

#[derive(Clone, Copy)]
pub struct LiveObject<'a> {
    /// This is the object's position in its snapshot.
    pub index: usize,
    pub value: &'a Value,
}

#[derive(Clone, Copy)]
pub struct Condition<'a>(&'a Value);

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl<'a> LiveObject<'a> {
    /// Returns the value at a path such as `/spec/replicas`, which is null if it is not set.
    pub fn at(self, path: &str) -> &'a Value {
        self.value.pointer(path).unwrap_or(&Value::Null)
    }

    pub fn text(self, path: &str) -> &'a str {
        text(self.at(path))
    }

    /// Kubernetes leaves a counter out while it is zero.
    pub fn count(self, path: &str) -> i64 {
        self.at(path).as_i64().unwrap_or(0)
    }

    pub fn kind(self) -> &'a str {
        self.text("/kind")
    }

    pub fn group(self) -> &'a str {
        self.text("/apiVersion").split_once('/').map_or("", |(group, _)| group)
    }

    pub fn name(self) -> &'a str {
        self.text("/metadata/name")
    }

    pub fn namespace(self) -> Option<&'a str> {
        self.at("/metadata/namespace").as_str()
    }

    pub fn annotation(self, key: &str) -> Option<&'a str> {
        self.at("/metadata/annotations")[key].as_str()
    }

    pub fn title(self) -> String {
        format!("{} {}", self.kind(), code(self.name()))
    }

    pub fn is_deleted(self) -> bool {
        !self.at("/metadata/deletionTimestamp").is_null()
    }

    /// Tells whether the status is about an older generation than the spec.
    pub fn is_behind(self) -> bool {
        self.count("/status/observedGeneration") < self.count("/metadata/generation")
    }

    pub fn conditions(self) -> impl Iterator<Item = Condition<'a>> {
        items(self.at("/status/conditions")).iter().map(Condition)
    }

    pub fn condition(self, name: &str) -> Option<Condition<'a>> {
        self.conditions().find(|condition| condition.name() == name)
    }

    pub fn has(self, condition: &str) -> bool {
        self.condition(condition).is_some_and(Condition::is_true)
    }
}

impl<'a> Condition<'a> {
    pub fn name(self) -> &'a str {
        text(&self.0["type"])
    }

    pub fn reason(self) -> &'a str {
        text(&self.0["reason"])
    }

    pub fn is_true(self) -> bool {
        self.0["status"] == "True"
    }

    pub fn is_false(self) -> bool {
        self.0["status"] == "False"
    }

    pub fn in_words(self) -> String {
        let parts = [self.reason(), text(&self.0["message"])].into_iter().filter(|part| !part.is_empty());
        parts.fold(format!("{} is {}", self.name(), text(&self.0["status"])), |all, part| {
            format!("{all}: {part}")
        })
    }
}
