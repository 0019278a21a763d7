//! Checks that `--timeout` is a Go duration. Zero and negative timeouts mean something to kubectl, so they are not
//! reported.

use crate::analysis::{Context, Finding};
use crate::model::Item;
use crate::rules::timeout_duration;
use crate::tools::kubectl::invocation::Invocation;

pub fn check(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    for value in Invocation::of(item).iter().flat_map(|call| call.values("--timeout")) {
        findings.extend(timeout_duration::in_flag("kubectl", value.node, value.start));
    }
}
