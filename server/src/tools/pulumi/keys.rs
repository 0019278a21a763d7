//! The annotations that decide what is awaited.

use crate::analysis::{Glance, Language};

pub const WAIT_FOR: &str = "pulumi.com/waitFor";
pub const SKIP_AWAIT: &str = "pulumi.com/skipAwait";
pub const TIMEOUT_SECONDS: &str = "pulumi.com/timeoutSeconds";
pub const DELETION_POLICY: &str = "pulumi.com/deletionPropagationPolicy";

/// Resource options, in camel case.
pub const CUSTOM_TIMEOUTS: &str = "customTimeouts";
pub const RETAIN_ON_DELETE: &str = "retainOnDelete";

/// Whether an argument or an option that changes a wait may stand in a program, in any language's spelling.
pub fn may_be_in(glance: Glance) -> bool {
    let is_read = glance.language.is_program()
        || matches!(glance.language, Language::PulumiYaml | Language::StackConfiguration);
    is_read && (glance.has_in_code("kipAwait") || glance.has_in_code("skip_await") || sets_timeouts(glance))
}

pub fn sets_timeouts(glance: Glance) -> bool {
    glance.in_code("imeouts").any(|span| {
        let (before, after) = (&glance.text[..span.start], &glance.text[span.end..]);
        // Go's is `pulumi.Timeouts(…)`.
        before.ends_with("ustomT")
            || before.ends_with("ustom_t")
            || (before.ends_with(".T") && after.starts_with('('))
    })
}
