pub mod ephemeral_misuse;
mod ephemeral_too_early;
pub mod wait_deadlock;
pub mod write_only_available;
mod write_only_diverges;
mod write_only_dropped;
mod write_only_reads;
pub mod write_only_sources;
mod write_only_switch;
mod write_only_version_value;

use super::kubernetes_waits;
use super::write_only::check_required_version;
use crate::analysis::{Check, RuleChecks};
use crate::rules::{
    needs_newer_version, setting_no_effect, wait_for_immediate, wait_for_impossible, wait_for_misread,
    wait_for_path, wait_for_syntax, wait_for_value, write_only_in_state, write_only_read, write_only_version,
};

pub static RULES: &[RuleChecks] = &[
    (&write_only_available::RULE, write_only_available::CHECKS),
    (&write_only_version::RULE, write_only_version_value::CHECKS),
    (&write_only_in_state::RULE, write_only_sources::STATE_CHECKS),
    (&write_only_in_state::RULE, write_only_reads::READ_BACK_CHECKS),
    (&write_only_in_state::RULE, write_only_switch::CHECKS),
    (&crate::rules::write_only_dropped::RULE, write_only_dropped::CHECKS),
    (&write_only_read::RULE, write_only_reads::TWIN_CHECKS),
    (&write_only_sources::IN_PLAN, write_only_sources::PLAN_CHECKS),
    (&write_only_diverges::RULE, write_only_diverges::CHECKS),
    (&ephemeral_misuse::RULE, ephemeral_misuse::CHECKS),
    (&ephemeral_too_early::RULE, ephemeral_too_early::CHECKS),
    (&crate::rules::wait_deadlock::RULE, &[Check::Document(wait_deadlock::check)]),
    (&needs_newer_version::RULE, &[Check::Item(check_required_version)]),
    (&wait_for_syntax::RULE, kubernetes_waits::SYNTAX_CHECKS),
    (&wait_for_misread::RULE, kubernetes_waits::MISREAD_CHECKS),
    (&wait_for_path::RULE, kubernetes_waits::PATH_CHECKS),
    (&wait_for_value::RULE, kubernetes_waits::VALUE_CHECKS),
    (&wait_for_immediate::RULE, kubernetes_waits::IMMEDIATE_CHECKS),
    (&wait_for_impossible::RULE, kubernetes_waits::IMPOSSIBLE_CHECKS),
    (&setting_no_effect::RULE, kubernetes_waits::NO_EFFECT_CHECKS),
];
