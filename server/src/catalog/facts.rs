use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::Gvk;

/// `KindFacts` holds what a schema does not say about a kind. `kinds.toml` and `custom-kinds.toml` explain the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KindFacts {
    pub conditions: Vec<String>,
    pub open: bool,
    pub omitted_at_zero: Vec<String>,
    pub present_from_start: Vec<String>,
    pub exclusive_conditions: Vec<String>,
    pub waits: Vec<ReadyMade>,
    pub conditions_at: Option<String>,
    pub has_no_conditions: bool,
    pub values: HashMap<String, Vec<String>>,
    pub traps: Vec<Trap>,
}

/// A `Trap` is a condition that people wait for, and that no release reports.
#[derive(Clone, Debug, Deserialize)]
pub struct Trap {
    pub condition: String,
    /// The reason is a whole sentence.
    pub because: String,
    pub instead: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ReadyMade {
    pub expression: String,
    /// This text completes the sentence "Wait until ...".
    pub means: String,
    /// The wait may hold while the object is not yet ready, or has failed.
    #[serde(default)]
    pub is_partial: bool,
}

static BUILT_IN: LazyLock<HashMap<String, KindFacts>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../schemas/data/kinds.toml"))
        .expect("the embedded kinds.toml is tested")
});

impl ReadyMade {
    pub fn new(expression: String, means: String) -> Self {
        Self { expression, means, is_partial: false }
    }

    pub fn condition(name: &str) -> Self {
        Self::new(format!("condition={name}"), format!("it reports {name}"))
    }

    /// Returns whether the wait reads the status. A field outside the status may be there from the start.
    pub fn is_on_status(&self) -> bool {
        self.expression.starts_with("condition=") || self.expression.contains(".status")
    }
}

impl KindFacts {
    /// Returns the facts of a built-in kind. A kind without an entry may report any condition.
    pub fn built_in(gvk: &Gvk) -> Self {
        let listed = BUILT_IN.get(format!("{}.{}", gvk.kind, gvk.group).trim_end_matches('.'));
        listed.cloned().unwrap_or(Self { open: true, ..Self::default() })
    }

    /// Returns the facts of a managed resource, a composite or a claim.
    pub fn crossplane() -> Self {
        let conditions = ["Ready", "Synced"];
        Self {
            conditions: conditions.map(str::to_owned).into(),
            waits: conditions.map(ReadyMade::condition).into(),
            open: true,
            ..Self::default()
        }
    }

    /// Adds the conditions and waits of `other`.
    pub fn merge(&mut self, other: Self) {
        for condition in &other.conditions {
            self.add_condition(condition);
        }
        for wait in other.waits {
            self.add_wait(wait);
        }
    }

    pub fn add_condition(&mut self, name: &str) {
        if !self.conditions.iter().any(|known| known == name) {
            self.conditions.push(name.to_owned());
        }
    }

    pub fn add_wait(&mut self, wait: ReadyMade) {
        if !self.waits.iter().any(|known| known.expression == wait.expression) {
            self.waits.push(wait);
        }
    }
}
