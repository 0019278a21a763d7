//! Names the annotations and resource options that decide what is awaited.

pub const WAIT_FOR: &str = "pulumi.com/waitFor";
pub const SKIP_AWAIT: &str = "pulumi.com/skipAwait";
pub const TIMEOUT_SECONDS: &str = "pulumi.com/timeoutSeconds";
pub const PATCH_FORCE: &str = "pulumi.com/patchForce";
pub const DELETION_POLICY: &str = "pulumi.com/deletionPropagationPolicy";

/// Resource options are spelt in camel case here, whatever the language.
pub const CUSTOM_TIMEOUTS: &str = "customTimeouts";
pub const RETAIN_ON_DELETE: &str = "retainOnDelete";
pub const ALIASES: &str = "aliases";
pub const PROTECT: &str = "protect";
