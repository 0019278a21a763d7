//! One file a rule: a resource to findings and abstract fixes. Knows nothing of languages, I/O or LSP.

pub mod annotation_misplaced;
pub mod annotation_no_effect;
pub mod annotation_not_string;
pub mod annotation_unknown;
pub mod annotation_value;
pub mod breaks_on_upgrade;

mod coverage;
pub mod delete_skip_replace;
mod finding;
pub mod needs_newer_version;
pub mod skip_await_value;
mod subject;
pub mod timeout_ceiling;
pub mod timeout_duration;
mod traced;
pub mod unreadable_file;
pub mod unreleased_feature;
pub mod unused_ignore;
pub mod wait_for_condition;
pub mod wait_for_first_match;
pub mod wait_for_misread;
pub mod wait_for_path;
pub mod wait_for_syntax;
pub mod wait_for_value;
mod write_only;
pub mod write_only_available;
pub mod write_only_conflict;
pub mod write_only_in_state;
pub mod write_only_omitted;
pub mod write_only_read;
pub mod write_only_stale;
pub mod write_only_version;

pub use coverage::rules_that_cannot_run;
pub use finding::{Finding, Fix, Severity};
pub use subject::Subject;
pub use write_only::{Slot, Tool};

/// In the order of the documentation.
pub static RULES: &[&Rule] = &[
    &annotation_not_string::RULE,
    &annotation_unknown::RULE,
    &annotation_misplaced::RULE,
    &annotation_value::RULE,
    &annotation_no_effect::RULE,
    &skip_await_value::RULE,
    &unreleased_feature::RULE,
    &needs_newer_version::RULE,
    &breaks_on_upgrade::RULE,
    &wait_for_syntax::RULE,
    &wait_for_misread::RULE,
    &wait_for_path::RULE,
    &wait_for_value::RULE,
    &wait_for_condition::RULE,
    &wait_for_first_match::RULE,
    &timeout_duration::RULE,
    &timeout_ceiling::RULE,
    &delete_skip_replace::RULE,
    &write_only_omitted::RULE,
    &write_only_in_state::RULE,
    &write_only_version::RULE,
    &write_only_conflict::RULE,
    &write_only_read::RULE,
    &write_only_stale::RULE,
    &write_only_available::RULE,
    &unused_ignore::RULE,
    &unreadable_file::RULE,
];

pub struct Rule {
    pub id: &'static str,
    /// What most of its findings have.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown. A test checks that its first code block draws the finding.
    pub explanation: &'static str,
    /// `None` for a rule about a whole file, which the `ide` layer reports.
    pub check: Option<fn(&Subject, &mut Vec<Finding>)>,
}

impl Rule {
    pub fn named(id: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.id == id)
    }

    pub fn nearest(id: &str) -> Option<&'static str> {
        crate::text::nearest(id, RULES.iter().map(|rule| rule.id))
    }

    /// The message for an id that names no rule.
    pub fn unknown(id: &str) -> String {
        let quoted = crate::text::code(id);
        match Self::nearest(id) {
            Some(meant) => format!("there is no rule {quoted}; did you mean `{meant}`?"),
            None => format!("there is no rule {quoted}; `iac-ls explain` lists them"),
        }
    }
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in RULES.iter().filter_map(|rule| rule.check) {
        check(subject, &mut findings);
    }
    findings
}

#[cfg(test)]
mod tests;
