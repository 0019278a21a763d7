//! What Pulumi and upjet do differently from one Kubernetes kind to the next.

use super::duration::{MINUTE, SECOND};
use super::releases;
use super::version::Version;

/// A group, version and kind. The core group is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

/// Groups that Kubernetes itself serves. Other `.k8s.io` groups, such as the Gateway API's, are CRDs.
pub const BUILT_IN_GROUPS: [&str; 26] = [
    "",
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "apps",
    "auditregistration.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "autoscaling",
    "batch",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "events.k8s.io",
    "extensions",
    "flowcontrol.apiserver.k8s.io",
    "internal.apiserver.k8s.io",
    "lifecycle.k8s.io",
    "networking.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "resource.k8s.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
    "storagemigration.k8s.io",
];

/// Groups of files that configure a tool, or that record a request. No cluster stores them.
const TOOL_GROUPS: [&str; 18] = [
    "admission.k8s.io",
    "audit.k8s.io",
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "client.authentication.k8s.io",
    "ctlptl.dev",
    "eksctl.io",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kind.sigs.k8s.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "meta.dev.upbound.io",
    "meta.pkg.crossplane.io",
    "skaffold",
];

impl Gvk {
    pub fn new(api_version: &str, kind: &str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() }
    }

    fn id(&self) -> (&str, &str) {
        (&self.group, &self.kind)
    }

    pub fn is_built_in(&self) -> bool {
        BUILT_IN_GROUPS.contains(&self.group.as_str())
    }

    pub fn is_job(&self) -> bool {
        self.id() == ("batch", "Job")
    }

    pub fn is_pod(&self) -> bool {
        self.id() == ("", "Pod")
    }

    pub fn is_secret(&self) -> bool {
        self.id() == ("", "Secret")
    }

    pub fn is_service_account(&self) -> bool {
        self.id() == ("", "ServiceAccount")
    }

    /// A kustomization, a kind cluster, a kubeconfig and the like.
    pub fn is_tool_configuration(&self) -> bool {
        TOOL_GROUPS.contains(&self.group.as_str())
            || self.group.ends_with(".config.k8s.io")
            || (self.group.is_empty() && (self.version == "builtin" || self.kind == "Config"))
    }

    /// Whether the provider has code that waits for this kind in `version`, even if that ends at once.
    pub fn has_built_in_wait_in(&self, version: Version) -> bool {
        self.has_built_in_wait() && (self.kind != "DaemonSet" || version >= releases::DAEMON_SET_WAIT)
    }

    /// How long the built-in wait lasts, where no setting changes that.
    pub fn fixed_limit(&self) -> Option<i64> {
        match self.id() {
            ("", "PersistentVolume" | "PersistentVolumeClaim") => Some(5 * MINUTE),
            ("", "ReplicationController") => Some(10 * MINUTE),
            ("", "ResourceQuota") => Some(MINUTE),
            ("", "Secret") => Some(5 * SECOND),
            _ => None,
        }
    }

    pub fn awaits_update_in(&self, version: Version) -> bool {
        let only_on_create =
            matches!(self.id(), ("", "PersistentVolume" | "PersistentVolumeClaim" | "Secret"));
        !only_on_create || version >= releases::EVERY_UPDATE_AWAITED
    }

    pub fn default_delete_timeout(&self, version: Version) -> i64 {
        let always_had_ten = self.has_built_in_wait_in(version)
            && matches!(&*self.kind, "Deployment" | "StatefulSet" | "ReplicationController" | "DaemonSet");
        if always_had_ten || version >= releases::LONGER_DELETE { 10 * MINUTE } else { 5 * MINUTE }
    }

    pub fn has_built_in_wait(&self) -> bool {
        matches!(
            self.id(),
            ("apps" | "extensions", "Deployment" | "DaemonSet")
                | ("apps", "StatefulSet")
                | ("batch", "Job")
                | ("networking.k8s.io" | "extensions", "Ingress")
                | ("", "Pod" | "ReplicationController" | "Service" | "PersistentVolume")
                | ("", "PersistentVolumeClaim" | "ResourceQuota" | "Secret" | "ServiceAccount")
        )
    }

    /// Whether `skipAwait: "true"` skips the wait on delete too.
    pub fn can_skip_delete_wait(&self, version: Version) -> bool {
        match self.id() {
            ("", "Namespace" | "Pod" | "ReplicationController")
            | ("apps", "Deployment" | "StatefulSet")
            | ("batch", "Job") => true,
            ("apps", "DaemonSet") => version >= releases::DAEMON_SET_WAIT,
            _ => false,
        }
    }

    /// Whether the name stays taken for a while even after a background delete.
    pub fn always_lingers(&self) -> bool {
        matches!(self.id(), ("", "Pod" | "Namespace"))
    }
}
