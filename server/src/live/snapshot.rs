//! A snapshot holds the objects that kubectl printed, and finds how they are related.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use serde_json::Value;

use super::object::{LiveObject, items, text};
use crate::analysis::compared_secrets::MASK;
use crate::analysis::live_secrets::secret_texts;
use crate::syntax::data;

pub struct Snapshot<'a> {
    pub objects: Vec<LiveObject<'a>>,
    by_kind: HashMap<&'a str, Vec<LiveObject<'a>>>,
    by_name: HashMap<(&'a str, &'a str), Vec<LiveObject<'a>>>,
    /// Each owner's id leads to the objects that it owns.
    by_owner: HashMap<&'a str, Vec<LiveObject<'a>>>,
    /// Each object's id leads to its warnings.
    warnings: HashMap<&'a str, Vec<LiveObject<'a>>>,
    /// The longest comes first, so that no part of it is left when a shorter one is masked.
    secrets: Vec<String>,
}

/// Reads the objects of YAML or JSON documents, and the items of their lists.
pub fn read_objects(text: &str) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for document in data::documents(text) {
        let (root, errors) = data::read(document, false);
        if let Some(error) = errors.first() {
            bail!("it is not valid YAML or JSON: {}", error.reason);
        }
        match root.to_json().context("it holds a value that is not plain data")? {
            Value::Null => {}
            mut list
                if list["kind"].as_str().is_some_and(|kind| kind.ends_with("List"))
                    && list["items"].is_array() =>
            {
                // The items of a list from the API server have no kind of their own.
                let kind = Value::from(list["kind"].as_str().and_then(|kind| kind.strip_suffix("List")));
                for mut item in list["items"].as_array_mut().map(std::mem::take).unwrap_or_default() {
                    if let Some(fields) = item.as_object_mut() {
                        fields.entry("kind").or_insert(kind.clone());
                        fields.entry("apiVersion").or_insert(list["apiVersion"].clone());
                    }
                    objects.push(item);
                }
            }
            object => objects.push(object),
        }
    }
    Ok(objects)
}

impl<'a> Snapshot<'a> {
    pub fn of(values: &'a [Value]) -> Self {
        let objects: Vec<_> =
            values.iter().enumerate().map(|(index, value)| LiveObject { index, value }).collect();
        let mut snapshot = Self {
            objects: objects.clone(),
            by_kind: HashMap::new(),
            by_name: HashMap::new(),
            by_owner: HashMap::new(),
            warnings: HashMap::new(),
            secrets: Vec::new(),
        };
        for object in objects {
            snapshot.by_kind.entry(object.kind()).or_default().push(object);
            snapshot.by_name.entry((object.kind(), object.name())).or_default().push(object);
            for owner in items(object.at("/metadata/ownerReferences")) {
                snapshot.by_owner.entry(text(&owner["uid"])).or_default().push(object);
            }
            let subject = object.at("/involvedObject/uid").as_str().or(object.at("/regarding/uid").as_str());
            if let Some(subject) = subject
                .filter(|_| object.text("/type") == "Warning" || object.text("/reason") == "FailedBinding")
            {
                snapshot.warnings.entry(subject).or_default().push(object);
            }
            for secret in secret_texts(object.value) {
                let decoded =
                    BASE64_STANDARD.decode(secret).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                snapshot.secrets.extend(
                    decoded.map(|text| text.trim().to_owned()).into_iter().chain([secret.to_owned()]),
                );
            }
        }
        // A value of a few letters is in many sentences by chance, and masking it there would show what it is.
        snapshot.secrets.retain(|secret| secret.len() >= 4);
        snapshot.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        snapshot
    }

    /// Returns the objects of a kind that a user in `namespace` can see.
    pub fn of_kind(
        &self,
        kind: &str,
        namespace: Option<&'a str>,
    ) -> impl Iterator<Item = LiveObject<'a>> + use<'a, '_> {
        self.by_kind
            .get(kind)
            .into_iter()
            .flatten()
            .copied()
            .filter(move |object| is_visible(*object, namespace))
    }

    pub fn has_pods(&self, namespace: Option<&'a str>) -> bool {
        self.of_kind("Pod", namespace).next().is_some()
    }

    pub fn find(&self, kind: &str, namespace: Option<&str>, name: &str) -> Option<LiveObject<'a>> {
        self.by_name.get(&(kind, name))?.iter().copied().find(|object| is_visible(*object, namespace))
    }

    pub fn owned_by(&self, owner: LiveObject) -> &[LiveObject<'a>] {
        self.by_owner.get(owner.text("/metadata/uid")).map_or(&[], Vec::as_slice)
    }

    pub fn has_owner_of(&self, object: LiveObject<'a>) -> bool {
        let owners = items(object.at("/metadata/ownerReferences"));
        owners
            .iter()
            .any(|owner| self.find(text(&owner["kind"]), object.namespace(), text(&owner["name"])).is_some())
    }

    /// Returns the newest warning about an object.
    pub fn last_warning(&self, object: LiveObject) -> Option<String> {
        let time = |event: &&LiveObject<'a>| {
            ["/lastTimestamp", "/eventTime", "/metadata/creationTimestamp"]
                .map(|path| event.text(path))
                .into_iter()
                .max()
        };
        let event = self.warnings.get(object.text("/metadata/uid"))?.iter().max_by_key(time)?;
        Some(format!("{}: {}{}", event.text("/reason"), event.text("/message"), event.text("/note")))
    }

    /// Masks the given secrets and the credentials of any URL, since a controller may quote them in its message.
    pub fn without_secrets(&self, sentence: &str) -> String {
        static CREDENTIALS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"://[^/\s]+@").expect("the pattern is tested"));
        let sentence = CREDENTIALS.replace_all(sentence, format!("://{MASK}@")).into_owned();
        self.secrets.iter().fold(sentence, |sentence, secret| sentence.replace(secret, MASK))
    }
}

fn is_visible(object: LiveObject, namespace: Option<&str>) -> bool {
    object.namespace().zip(namespace).is_none_or(|(own, wanted)| own == wanted)
}
