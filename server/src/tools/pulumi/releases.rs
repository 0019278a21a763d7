//! Lists the pulumi-kubernetes releases at which behaviour changed, and finds the release in use.

use crate::analysis::{Context, ObjectSubject, Package, ReleaseInUse};
use crate::model::{Node, Version, VersionRange};

pub const REPLACE_UNREADY: Version = Version(3, 2, 0);
/// From this release, a v3 Chart has `ready` in every language.
pub const CHART_READY: Version = Version(3, 9, 0);
pub const INGRESS_WITHOUT_SERVICE_PASSES: Version = Version(3, 12, 2);
/// From this release, an update of an `OnDelete` StatefulSet does not wait for the new revision.
pub const ON_DELETE_PASSES: Version = Version(3, 30, 0);
pub const HEADLESS_PASSES: Version = Version(3, 30, 0);
/// From this release, a claim whose class binds on first use is ready while it is `Pending`.
pub const PENDING_CLAIM_PASSES: Version = Version(4, 16, 0);
/// From this release, a Service that selects no pod is ready.
pub const EMPTY_SERVICE_PASSES: Version = Version(4, 17, 0);
/// From this release, no SDK copies a component's options to its objects.
pub const OPTIONS_STAY_ON_COMPONENTS: Version = Version(4, 7, 0);
/// From this release, a create is a server-side apply, which updates an object that exists.
pub const SERVER_SIDE_APPLY: Version = Version(4, 0, 0);
pub const DELETION_POLICY: Version = Version(4, 12, 0);
/// From this release, a DaemonSet has a built-in wait, and `skipAwait` skips the wait on its delete.
pub const DAEMON_SET_WAIT: Version = Version(4, 12, 0);
/// From this release, a volume, a claim and a token are awaited on update too.
pub const EVERY_UPDATE_AWAITED: Version = Version(4, 17, 0);
/// From this release, a delete gets 10 minutes by default on every kind. Before it, most kinds got 5.
pub const LONGER_DELETE: Version = Version(4, 18, 0);
pub const WAIT_FOR: Version = Version(4, 18, 0);
/// From this release, `waitFor` overrides a kind's built-in wait, and may select an object or a list.
pub const WAIT_FOR_WINS: Version = Version(4, 18, 4);
pub const RFC_9535: Version = Version(4, 24, 0);
/// From this release, a create fails on an object that is being deleted, rather than updating that object.
pub const STRICT_CREATE: Version = Version(4, 29, 0);
pub const BALANCED_BRACES: Version = Version(4, 34, 0);

pub const NEWEST: Version = BALANCED_BRACES;

/// Lists, once each, the versions above that change an object's waits.
pub const CHANGES: [Version; 8] = [
    REPLACE_UNREADY,
    DELETION_POLICY,
    EVERY_UPDATE_AWAITED,
    WAIT_FOR,
    WAIT_FOR_WINS,
    RFC_9535,
    STRICT_CREATE,
    BALANCED_BRACES,
];

/// Returns the releases of pulumi-kubernetes that may deploy an object.
pub fn in_use(subject: ObjectSubject<'_>) -> ReleaseInUse<'_> {
    pinned(Package::PulumiKubernetes, Some(&subject.object.options), subject.context).unwrap_or_else(newest)
}

/// Returns the releases of pulumi-kubernetes that the project may use, ignoring any resource's `version` option.
pub fn in_project(context: &Context) -> ReleaseInUse<'_> {
    pinned(Package::PulumiKubernetes, None, context).unwrap_or_else(newest)
}

/// Returns the pinned releases of `package`, if any. A resource's `version` option overrides the project's files.
pub fn pinned<'a>(
    package: Package,
    options: Option<&'a Node>,
    context: &'a Context,
) -> Option<ReleaseInUse<'a>> {
    if let Some(option) = options.and_then(|options| options.lookup(&["version"]).node()) {
        // A computed version may be any release.
        let range = option.text().and_then(Version::parse).map_or(VersionRange::ANY, VersionRange::exactly);
        return Some(ReleaseInUse {
            package: package.name(),
            range,
            source: Some((option.text().unwrap_or("?"), "the `version` option")),
        });
    }
    let pin = context.versions.get(&package)?;
    Some(ReleaseInUse {
        package: package.name(),
        range: pin.range,
        source: Some((&pin.written, &pin.source)),
    })
}

fn newest<'a>() -> ReleaseInUse<'a> {
    ReleaseInUse {
        package: Package::PulumiKubernetes.name(),
        range: VersionRange::exactly(NEWEST),
        source: None,
    }
}
