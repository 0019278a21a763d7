//! One file a rule: a resource to findings and abstract fixes. Knows nothing of languages, I/O or LSP.

mod context;
mod coverage;
mod finding;
mod subject;
mod traced;
mod write_only;

pub use context::{Context, Package, Pin, ProjectFiles, Proposal};
pub use coverage::rules_that_cannot_run;
pub use finding::{Finding, Fix, Severity};
pub use subject::Subject;
pub use write_only::{Slot, Tool};

/// Declares each rule's module and lists its `RULE`, in the order of the documentation.
macro_rules! registry {
    ($($module:ident),* $(,)?) => {
        $(pub mod $module;)*
        pub static RULES: &[&Rule] = &[$(&$module::RULE),*];
    };
}

registry![
    annotation_not_string,
    annotation_unknown,
    annotation_misplaced,
    annotation_value,
    annotation_no_effect,
    skip_await_value,
    unreleased_feature,
    needs_newer_version,
    breaks_on_upgrade,
    wait_for_syntax,
    wait_for_misread,
    wait_for_path,
    wait_for_value,
    wait_for_condition,
    wait_for_first_match,
    timeout_duration,
    timeout_ceiling,
    delete_skip_replace,
    write_only_omitted,
    write_only_in_state,
    write_only_version,
    write_only_conflict,
    write_only_read,
    write_only_stale,
    write_only_available,
    unused_ignore,
    unreadable_file,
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

    /// The message for an id that names no rule.
    pub fn unknown(id: &str) -> String {
        let quoted = crate::text::code(id);
        match crate::text::nearest(id, RULES.iter().map(|rule| rule.id)) {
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
