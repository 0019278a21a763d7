//! Says what may go wrong when a hook's annotation is corrected. Argo CD's hooks work as Helm's do.

use crate::analysis::{Remedy, Terms, UnknownTerm};
use crate::model::{Entry, Object};

/// Names the hook delete policies of one tool.
pub struct DeletePolicies {
    pub terms: &'static Terms,
    /// This policy is the default, which any list replaces.
    pub before_creation: &'static str,
    pub on_success: &'static str,
}

/// Tells whether the object does its work and ends, so that nothing is lost when it is deleted.
pub fn runs_once(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| gvk.is_job() || gvk.is_pod() || gvk.id() == ("argoproj.io", "Workflow"))
}

/// Returns a warning that a deployed object is deleted when it turns into a hook, unless the object runs only once.
pub fn risk_of_becoming_hook(object: &Object, _: &Entry) -> Option<String> {
    let risk = "If this object is already deployed, making it a hook would delete it. If the object must stay, remove the key instead.";
    (!runs_once(object)).then(|| risk.to_owned())
}

impl DeletePolicies {
    /// Tells whether `list` has `policy`, even if it is misspelt.
    fn means(&self, list: &str, policy: &str) -> bool {
        let guesses = self.terms.items(list).into_iter().filter_map(|item| self.terms.guess(&list[item]));
        guesses.into_iter().any(|guess| guess.split(',').any(|meant| meant == policy))
    }

    /// Says how to correct an unknown policy. The last run's object was never deleted, so the corrected list must
    /// delete that object before the next run.
    pub fn remedy(&self, term: &UnknownTerm) -> Remedy {
        let Some(meant) = term.meant else { return Remedy::Nearest };
        let Self { before_creation, on_success, .. } = self;
        let corrected = if self.means(term.list, before_creation) {
            meant.to_owned()
        } else {
            format!("{before_creation},{meant}")
        };
        if self.means(meant, on_success) && !runs_once(term.subject.object) {
            return Remedy::Advice(format!(
                "Write `{corrected}` if nothing needs this object after the hooks, and otherwise remove the item"
            ));
        }
        Remedy::Write(corrected)
    }

    /// Says what would go wrong if the tool began to read `entry`, which it ignores so far.
    pub fn risk_of_enabling(&self, object: &Object, entry: &Entry) -> Option<String> {
        let Self { before_creation, on_success, .. } = self;
        let list = entry.value.text().unwrap_or_default();
        if !self.means(list, before_creation) {
            return Some(format!(
                "Also add `{before_creation}` to the list, or the object from the last run blocks the next run."
            ));
        }
        (self.means(list, on_success) && !runs_once(object)).then(|| {
            format!("`{on_success}` would then delete this object, so leave that policy out if anything else needs the object.")
        })
    }
}
