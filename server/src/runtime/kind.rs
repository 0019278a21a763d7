//! What Pulumi and upjet do differently from one Kubernetes kind to the next.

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

    /// Whether a released `skipAwait: "true"` skips the wait on delete too.
    pub fn can_skip_delete_wait(&self) -> bool {
        matches!(
            self.id(),
            ("", "Namespace" | "Pod" | "ReplicationController")
                | ("apps", "DaemonSet" | "Deployment" | "StatefulSet")
                | ("batch", "Job")
        )
    }

    /// Whether the name stays taken for a while even after a background delete.
    pub fn always_lingers(&self) -> bool {
        matches!(self.id(), ("", "Pod" | "Namespace"))
    }

    pub fn is_upjet(&self, has_for_provider: bool) -> bool {
        let provider = self.group.split('.').next().unwrap_or_default();
        let is_native = matches!(provider, "kubernetes" | "helm") && self.group.ends_with(".crossplane.io");
        self.group.ends_with(".upbound.io") || (has_for_provider && !is_native && !self.is_built_in())
    }
}
