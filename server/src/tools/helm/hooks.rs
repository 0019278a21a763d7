//! What may go wrong when a hook's annotation is corrected. Argo CD's hooks work as Helm's do.

use crate::analysis::{Remedy, Terms, UnknownTerm};
use crate::model::{Entry, Object};

/// The delete policies of one tool.
pub struct DeletePolicies {
    pub terms: &'static Terms,
    /// The default, which any list replaces.
    pub before_creation: &'static str,
    pub on_success: &'static str,
}

/// Whether the object does its work and ends, so that nothing is lost when it is deleted.
pub fn runs_once(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| gvk.is_job() || gvk.is_pod() || gvk.id() == ("argoproj.io", "Workflow"))
}

/// An object that is deployed already is deleted when it turns into a hook.
pub fn risk_of_becoming_hook(object: &Object, _: &Entry) -> Option<String> {
    let risk =
        "As a hook, an object that is deployed already would be deleted, so remove the key if it must stay.";
    (!runs_once(object)).then(|| risk.to_owned())
}

impl DeletePolicies {
    /// Whether the list has `policy`, however it is spelt.
    fn means(&self, list: &str, policy: &str) -> bool {
        let guesses = self.terms.items(list).into_iter().filter_map(|item| self.terms.guess(&list[item]));
        guesses.into_iter().any(|guess| guess.split(',').any(|meant| meant == policy))
    }

    /// The last run's object was never deleted, so the mended list must delete it before the next run.
    pub fn remedy(&self, term: &UnknownTerm) -> Remedy {
        let Some(meant) = term.meant else { return Remedy::Nearest };
        let Self { before_creation, on_success, .. } = self;
        let mended = if self.means(term.list, before_creation) {
            meant.to_owned()
        } else {
            format!("{before_creation},{meant}")
        };
        if self.means(meant, on_success) && !runs_once(term.subject.object) {
            return Remedy::Advice(format!(
                "Write `{mended}` if nothing needs this object after the hooks, and otherwise remove the item"
            ));
        }
        Remedy::Write(mended)
    }

    /// What goes wrong if `entry`, which is ignored so far, starts to count.
    pub fn risk_of_enabling(&self, object: &Object, entry: &Entry) -> Option<String> {
        let Self { before_creation, on_success, .. } = self;
        let list = entry.value.text().unwrap_or_default();
        if !self.means(list, before_creation) {
            return Some(format!(
                "Have `{before_creation}` in the list, or the last run's object stays in the way."
            ));
        }
        (self.means(list, on_success) && !runs_once(object)).then(|| {
            format!("`{on_success}` then deletes this object, so leave it out if anything else needs that.")
        })
    }
}
