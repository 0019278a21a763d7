//! Identifies a Kubernetes kind.

/// A `Gvk` is a group, a version and a kind. The core group is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

/// Kubernetes itself serves these groups. Other `.k8s.io` groups, such as the Gateway API's, are CRDs.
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

/// The built-in kinds whose objects are in no namespace.
const CLUSTER_SCOPED_KINDS: [&str; 26] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ComponentStatus",
    "CustomResourceDefinition",
    "DeviceClass",
    "FlowSchema",
    "IngressClass",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PodSecurityPolicy",
    "PriorityClass",
    "PriorityLevelConfiguration",
    "RuntimeClass",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

impl Gvk {
    pub fn new(api_version: &str, kind: &str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() }
    }

    /// Returns the group and the kind, which stay the same across versions.
    pub fn id(&self) -> (&str, &str) {
        (&self.group, &self.kind)
    }

    pub fn is_built_in(&self) -> bool {
        BUILT_IN_GROUPS.contains(&self.group.as_str())
    }

    /// Returns false for every custom kind, whose scope only its CRD can tell.
    pub fn is_cluster_scoped(&self) -> bool {
        self.is_built_in() && CLUSTER_SCOPED_KINDS.contains(&self.kind.as_str())
    }

    pub fn has_rollout(&self) -> bool {
        matches!(self.id(), ("apps" | "extensions", "Deployment" | "StatefulSet" | "DaemonSet"))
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
}
