//! An answer says whether one object's wait holds, and if not, what keeps it from holding.

use serde::Serialize;

use super::object::LiveObject;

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
    pub commands: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Cause {
    pub object: String,
    pub message: String,
}

/// A trail collects what is found on the way from one object.
pub struct Trail {
    pub state: State,
    pub causes: Vec<Cause>,
    pub commands: Vec<String>,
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

    /// Suggests `kubectl get` with these words. No command is suggested with a word that a shell would read as more.
    pub fn suggest(&mut self, namespace: Option<&str>, words: &[&str]) {
        let is_plain = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || ".,:-".contains(c))
        };
        // A Secret's name shows that it exists, and its data stays in the cluster.
        let format = if words.first() == Some(&"secret") { "name" } else { "yaml" };
        let scope = namespace.map(|namespace| format!(" -n {namespace}")).unwrap_or_default();
        let command = format!("kubectl get {}{scope} -o {format}", words.join(" "));
        if words.iter().copied().chain(namespace).all(is_plain) && !self.commands.contains(&command) {
            self.commands.push(command);
        }
    }
}
