//! The rules that tools share, one file each. They know no tool, language or I/O.

pub mod annotation_misplaced;
pub mod annotation_no_effect;
pub mod annotation_not_string;
pub mod annotation_unknown;
pub mod annotation_value;
pub mod broken_reference;
pub mod coverage;
pub mod needs_newer_version;
pub mod never_ready;
pub mod setting_no_effect;
pub mod timeout_ceiling;
pub mod timeout_duration;
pub mod unreadable_file;
pub mod unreleased_feature;
pub mod unused_ignore;
pub mod wait_deadlock;
pub mod wait_for_condition;
pub mod wait_for_first_match;
pub mod wait_for_immediate;
pub mod wait_for_impossible;
pub mod wait_for_misread;
pub mod wait_for_path;
pub mod wait_for_syntax;
pub mod wait_for_value;
pub mod write_only_conflict;
pub mod write_only_dropped;
pub mod write_only_in_state;
pub mod write_only_omitted;
mod write_only_raise;
pub mod write_only_read;
pub mod write_only_stale;
pub mod write_only_version;

use crate::analysis::{Check, RuleChecks, Severity, Wait};

/// Within a topic, the rules are in the order of the documentation. A rule with no checks here gets them from tools, or
/// from `ide`.
pub static SHARED_RULES: &[RuleChecks] = &[
    (&annotation_not_string::RULE, annotation_not_string::CHECKS),
    (&annotation_unknown::RULE, annotation_unknown::CHECKS),
    (&annotation_misplaced::RULE, annotation_misplaced::CHECKS),
    (&annotation_value::RULE, annotation_value::CHECKS),
    (&annotation_no_effect::RULE, annotation_no_effect::CHECKS),
    (&unreleased_feature::RULE, unreleased_feature::CHECKS),
    (&needs_newer_version::RULE, needs_newer_version::CHECKS),
    (&wait_for_syntax::RULE, wait_for_syntax::CHECKS),
    (&wait_for_misread::RULE, wait_for_misread::CHECKS),
    (&wait_for_path::RULE, wait_for_path::CHECKS),
    (&wait_for_value::RULE, wait_for_value::CHECKS),
    (&wait_for_condition::RULE, wait_for_condition::CHECKS),
    (&wait_for_first_match::RULE, wait_for_first_match::CHECKS),
    (&wait_for_impossible::RULE, wait_for_impossible::CHECKS),
    (&wait_for_immediate::RULE, wait_for_immediate::CHECKS),
    (&never_ready::RULE, &[]),
    (&wait_deadlock::RULE, wait_deadlock::CHECKS),
    (&broken_reference::RULE, broken_reference::CHECKS),
    (&timeout_duration::RULE, timeout_duration::CHECKS),
    (&timeout_ceiling::RULE, &[]),
    (&write_only_omitted::RULE, write_only_omitted::CHECKS),
    (&write_only_in_state::RULE, write_only_in_state::CHECKS),
    (&write_only_version::RULE, write_only_version::CHECKS),
    (&write_only_conflict::RULE, write_only_conflict::CHECKS),
    (&write_only_read::RULE, write_only_read::CHECKS),
    (&write_only_stale::RULE, write_only_stale::CHECKS),
    (&write_only_dropped::RULE, write_only_dropped::CHECKS),
    (&unused_ignore::RULE, &[]),
    (&unreadable_file::RULE, unreadable_file::CHECKS),
];

/// Tells whether the shared rules would warn about `wait`, which need not be written in any file yet.
pub fn finds_a_mistake(wait: &Wait) -> bool {
    let mut findings = Vec::new();
    for check in SHARED_RULES.iter().flat_map(|(_, checks)| *checks) {
        if let Check::Wait(check) = check {
            check(wait, &mut findings);
        }
    }
    findings.iter().any(|finding| finding.severity >= Severity::Warning)
}
