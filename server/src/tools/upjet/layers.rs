//! Finds which layer decides how long an operation gets, and which limit cuts the operation short.

use crate::catalog::managed;
use crate::catalog::timeouts::SlowResource;
use crate::model::duration::HOUR;
use crate::model::{Gvk, Operation};

/// Released upjet gives every asynchronous create, update and delete this long.
pub const DEADLINE: i64 = HOUR;

/// A layer is a length of time, and the name of whatever sets that length.
pub type Layer = (i64, &'static str);

/// Tells whether the kind obeys upjet's deadline, if that is known. A resource that is written against the plugin SDK's
/// oldest interface never sees the deadline.
pub fn obeys_deadline(gvk: &Gvk) -> Option<bool> {
    SlowResource::behind(gvk)?.1.obeys_deadline
}

/// Guesses whether the kind obeys upjet's deadline. Most Google and Azure resources ignore it.
pub fn is_likely_to_obey_deadline(gvk: &Gvk) -> bool {
    obeys_deadline(gvk).unwrap_or(!managed::is_in_provider(gvk, &["gcp.upbound.io", "azure.upbound.io"]))
}

/// Returns the limit that ends a create, an update or a delete, whatever its timeout.
pub fn limit(gvk: &Gvk) -> Option<Layer> {
    let (_, kind) = SlowResource::behind(gvk)?;
    let deadline = (kind.obeys_deadline == Some(true)).then_some((DEADLINE, "upjet's deadline"));
    deadline.or(kind.stops_after().map(|length| (length, "the provider's limit")))
}

/// Returns the provider's own timeout, which applies to an object that sets none.
pub fn provider_timeout(gvk: &Gvk, operation: Operation) -> Option<Layer> {
    let (resource, kind) = SlowResource::behind(gvk)?;
    let authors = kind.author.of(operation).map(|length| (length, "the provider's author"));
    authors.or(resource.default.of(operation).map(|length| (length, "Terraform's default")))
}
