//! An answer says whether one object's wait holds, and if not, what keeps it from holding.

use serde::{Serialize, Serializer};

use super::object::LiveObject;
use crate::text::code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Ready,
    /// The given objects do not show whether the wait holds.
    Unknown,
    Waiting,
    /// The wait cannot pass until someone changes something.
    Stuck,
}

#[derive(Serialize)]
pub struct Answer {
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
    pub state: State,
    /// These words complete "It waits for".
    pub waits_for: String,
    /// The causes lead from the object to the root of the trouble.
    pub causes: Vec<Cause>,
    /// Each of these commands gets objects that may show more.
    pub commands: Vec<Query>,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Cause {
    pub object: String,
    pub message: String,
}

/// A query is what follows `kubectl get`: some kinds, and perhaps a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub kinds: String,
    pub name: Option<String>,
    pub namespace: Option<String>,
}

/// A trail collects what is found on the way from one object.
pub struct Trail {
    pub state: State,
    pub causes: Vec<Cause>,
    pub commands: Vec<Query>,
    /// The objects with these indexes in the snapshot have been followed.
    pub visited: Vec<usize>,
}

impl Trail {
    pub fn note(&mut self, object: LiveObject, message: impl Into<String>) {
        let cause =
            Cause { object: object.title(), message: message.into().trim().trim_end_matches('.').to_owned() };
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
    }

    /// Notes a cause that time does not mend.
    pub fn block(&mut self, object: LiveObject, message: impl Into<String>) {
        self.state = State::Stuck;
        self.note(object, message);
    }

    pub fn suggest(&mut self, namespace: Option<&str>, kinds: &str, name: Option<&str>) {
        let query = Query {
            kinds: kinds.to_owned(),
            name: name.map(str::to_owned),
            namespace: namespace.map(str::to_owned),
        };
        if query.is_plain() && !self.commands.contains(&query) {
            self.commands.push(query);
        }
    }
}

impl Query {
    /// Tells whether a shell and kubectl both take each word as one name, and as no flag.
    pub fn is_plain(&self) -> bool {
        let is_name = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.ends_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || ".:-".contains(c))
        };
        self.kinds.split(',').chain(self.name.as_deref()).chain(self.namespace.as_deref()).all(is_name)
    }

    /// A kind whose group is a domain, such as Key Vault's `Secret`, is not Kubernetes' own.
    pub fn asks_for_secrets(&self) -> bool {
        self.kinds.to_lowercase().split(',').any(|kind| {
            let (name, group) = kind.split_once('.').unwrap_or((kind, ""));
            matches!(name, "secret" | "secrets") && !group.contains('.')
        })
    }
}

impl std::fmt::Display for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let scope = self.namespace.as_ref().map(|namespace| format!(" -n {namespace}")).unwrap_or_default();
        // A Secret's name shows that it exists, and its data is not printed.
        let format = if self.asks_for_secrets() { "name" } else { "yaml" };
        write!(f, "kubectl get {}{name}{scope} -o {format}", self.kinds)
    }
}

impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Answer {
    /// Returns a sentence on the wait, and an indented line for each cause and each command.
    pub fn lines(&self) -> Vec<String> {
        let verb = match self.state {
            State::Ready if self.causes.is_empty() => "has passed its wait for",
            State::Ready => "needs a look, though nothing waits any longer for",
            State::Unknown => "may be waiting for",
            State::Waiting => "is still waiting for",
            State::Stuck => "can never pass its wait for",
        };
        let place =
            self.namespace.as_deref().map(|namespace| format!(" in {}", code(namespace))).unwrap_or_default();
        let mut lines = vec![format!("{} {}{place} {verb} {}.", self.kind, code(&self.name), self.waits_for)];
        lines.extend(self.causes.iter().map(|cause| format!("  {}: {}.", cause.object, cause.message)));
        for command in &self.commands {
            let purpose = if command.asks_for_secrets() { "whether it exists" } else { "more" };
            lines.push(format!("  To see {purpose}: {command}"));
        }
        lines
    }
}
