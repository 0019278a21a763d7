use std::sync::Arc;

use super::{KindFacts, Schema, SchemaSet, Trap};
use crate::text::nearest;

/// A `KindModel` says what an object of one kind and version can hold.
#[derive(Clone, Debug)]
pub struct KindModel {
    /// There are several roots if the workspace defines the kind more than once. A path may fit any of them.
    pub(super) roots: Vec<Arc<Schema>>,
    pub facts: KindFacts,
}

/// `Unreported` says why a wait for a condition cannot be met.
pub enum Unreported<'a> {
    Trap(&'a Trap),
    /// The kind keeps its conditions at this other path.
    Elsewhere(&'a str),
    /// The name is a misspelling of this condition.
    Misspelt(&'a str),
    Never,
}

impl KindModel {
    pub fn new(root: Arc<Schema>, facts: KindFacts) -> Self {
        Self { roots: vec![root], facts }
    }

    /// Returns the model of an unknown kind, which has only the fields that every object has.
    pub fn unknown() -> Self {
        Self::new(Schema::any_object(), KindFacts { open: true, ..KindFacts::default() })
    }

    /// Gives each field that has no enum the values that the facts list for it.
    pub(super) fn with_known_values(mut self) -> Self {
        for root in &mut self.roots {
            for (path, values) in &self.facts.values {
                if let Some(field) = Schema::at_mut(root, path).filter(|field| field.values.is_empty()) {
                    (field.values, field.is_open) = (values.clone(), true);
                }
            }
        }
        self
    }

    /// Returns this model with the schema of an `inner` object at `path`.
    pub fn holding(mut self, path: &str, inner: &Self) -> Self {
        let [inner] = &inner.roots[..] else { return self };
        for root in &mut self.roots {
            if let Some(field) = Schema::at_mut(root, path) {
                *field = Schema::clone(inner);
            }
        }
        self
    }

    pub fn root(&self) -> SchemaSet {
        SchemaSet::root(self.roots.clone())
    }

    /// Returns the items of `status.conditions`. The set is empty if the kind has no such list.
    pub fn conditions(&self) -> SchemaSet {
        self.root().field("status").field("conditions").items()
    }

    /// Returns whether the kind may have conditions with a type and a status, where tools look for them.
    pub fn may_report_conditions(&self) -> bool {
        !self.conditions().is_empty() && !self.facts.has_no_conditions && self.facts.conditions_at.is_none()
    }

    /// Returns why the kind never reports the condition `name`, or `None` if it may. `needs_status` is false for a
    /// filter, which can also select a condition that has no status.
    pub fn unreported(&self, name: &str, ignores_case: bool, needs_status: bool) -> Option<Unreported<'_>> {
        let facts = &self.facts;
        if let Some(trap) = facts.traps.iter().find(|trap| trap.condition.eq_ignore_ascii_case(name)) {
            return Some(Unreported::Trap(trap));
        }
        if let Some(path) = &facts.conditions_at {
            return Some(Unreported::Elsewhere(path));
        }
        if self.conditions().is_empty() || (needs_status && facts.has_no_conditions) {
            return Some(Unreported::Never);
        }
        let known = || facts.conditions.iter().map(String::as_str);
        if known().any(|known| known == name || (ignores_case && known.eq_ignore_ascii_case(name))) {
            return None;
        }
        // `Unavailable` is within two edits of `Available`, and may be real.
        let is_typo = |known: &&str| {
            !facts.open || strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 1
        };
        let meant = nearest(name, known()).filter(is_typo);
        meant.map(Unreported::Misspelt).or((!facts.open).then_some(Unreported::Never))
    }
}
