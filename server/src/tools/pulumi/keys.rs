//! The annotations that decide what is awaited.

pub const WAIT_FOR: &str = "pulumi.com/waitFor";
pub const SKIP_AWAIT: &str = "pulumi.com/skipAwait";
pub const TIMEOUT_SECONDS: &str = "pulumi.com/timeoutSeconds";
pub const DELETION_POLICY: &str = "pulumi.com/deletionPropagationPolicy";
