//! Which layer decides how long an operation gets, and what cuts it short.

use crate::catalog::managed;
use crate::catalog::timeouts::SlowResource;
use crate::model::duration::HOUR;
use crate::model::{Gvk, Operation};

/// Released upjet gives every asynchronous create, update and delete this long.
pub const DEADLINE: i64 = HOUR;

/// A length, and the layer that gives it.
pub type Layer = (i64, &'static str);

/// A resource that is written against the plugin SDK's oldest interface never sees the deadline. `None` where it is
/// not known whether this one is.
pub fn obeys_deadline(gvk: &Gvk) -> Option<bool> {
    SlowResource::behind(gvk)?.1.obeys_deadline
}

/// Most of Google's and Azure's resources ignore it.
pub fn is_likely_to_obey_deadline(gvk: &Gvk) -> bool {
    obeys_deadline(gvk).unwrap_or(!managed::is_in_provider(gvk, &["gcp.upbound.io", "azure.upbound.io"]))
}

/// What ends a create, an update or a delete, whatever its timeout.
pub fn limit(gvk: &Gvk) -> Option<Layer> {
    let (_, kind) = SlowResource::behind(gvk)?;
    let deadline = (kind.obeys_deadline == Some(true)).then_some((DEADLINE, "upjet's deadline"));
    deadline.or(kind.stops_after().map(|length| (length, "the provider's limit")))
}

/// The timeout of an object that sets none.
pub fn providers_own(gvk: &Gvk, operation: Operation) -> Option<Layer> {
    let (resource, kind) = SlowResource::behind(gvk)?;
    let authors = kind.author.of(operation).map(|length| (length, "the provider's author"));
    authors.or(resource.default.of(operation).map(|length| (length, "Terraform's default")))
}
