//! The names by which a cluster's API serves a kind: singular, plural and short.

use super::built_in::{built_in_kinds, built_in_named};
use crate::model::Gvk;

pub const SHORT_NAMES: [(&str, &str); 28] = [
    ("cj", "CronJob"),
    ("cm", "ConfigMap"),
    ("crd", "CustomResourceDefinition"),
    ("crds", "CustomResourceDefinition"),
    ("cs", "ComponentStatus"),
    ("csr", "CertificateSigningRequest"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("ev", "Event"),
    ("hpa", "HorizontalPodAutoscaler"),
    ("ing", "Ingress"),
    ("limits", "LimitRange"),
    ("netpol", "NetworkPolicy"),
    ("no", "Node"),
    ("ns", "Namespace"),
    ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"),
    ("po", "Pod"),
    ("pv", "PersistentVolume"),
    ("pvc", "PersistentVolumeClaim"),
    ("quota", "ResourceQuota"),
    ("rc", "ReplicationController"),
    ("rs", "ReplicaSet"),
    ("sa", "ServiceAccount"),
    ("sc", "StorageClass"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

/// Lines of `group/Kind`, the plural, and the short names.
static BUNDLED: &str = include_str!("../../../schemas/data/custom-names.tsv");

/// Bundled kinds whose name a family outside the catalog has too. Those that two bundled families share need no entry.
const SHARED: [&str; 37] = [
    "APIServer",
    "Application",
    "Backup",
    "Certificate",
    "Challenge",
    "Cluster",
    "Configuration",
    "DBCluster",
    "DBInstance",
    "DBSubnetGroup",
    "Database",
    "Experiment",
    "Function",
    "Gateway",
    "GitRepository",
    "HelmChart",
    "Installation",
    "Kafka",
    "KafkaConnector",
    "KafkaTopic",
    "KafkaUser",
    "Machine",
    "MachineDeployment",
    "MachinePool",
    "MachineSet",
    "NodePool",
    "Object",
    "Order",
    "Policy",
    "Provider",
    "Queue",
    "Revision",
    "Rollout",
    "Subscription",
    "Table",
    "VirtualMachine",
    "Workflow",
];

/// Whether `name`, in lower case, is the kind's own or its regular plural.
pub fn is_called(kind: &str, name: &str) -> bool {
    let kind = kind.to_lowercase();
    let plural = match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{stem}ies"),
        _ if kind.ends_with(['s', 'x']) || kind.ends_with("ch") || kind.ends_with("sh") => {
            format!("{kind}es")
        }
        _ => format!("{kind}s"),
    };
    name == kind || name == plural
}

/// A short name counts only in lower case.
pub fn built_in_called(name: &str) -> Option<Gvk> {
    let lower = name.to_lowercase();
    match SHORT_NAMES.iter().find(|(short, _)| *short == name) {
        Some((_, kind)) => built_in_named(kind),
        None => built_in_named(&built_in_kinds().find(|gvk| is_called(&gvk.kind, &lower))?.kind),
    }
}

pub struct BundledName {
    /// It has no version.
    pub gvk: Gvk,
    pub plural: &'static str,
    short_names: &'static str,
}

pub fn bundled() -> impl Iterator<Item = BundledName> {
    BUNDLED.lines().filter_map(|line| {
        let mut cells = line.split('\t');
        let (group, kind) = cells.next()?.split_once('/')?;
        Some(BundledName {
            gvk: Gvk::new(&format!("{group}/"), kind),
            plural: cells.next()?,
            short_names: cells.next()?,
        })
    })
}

impl BundledName {
    pub fn is(&self, name: &str) -> bool {
        [&*self.gvk.kind, self.plural].iter().any(|own| own.eq_ignore_ascii_case(name))
            || self.has_short_name(name)
    }

    fn has_short_name(&self, name: &str) -> bool {
        self.short_names.split(',').any(|short| !short.is_empty() && short == name)
    }

    /// Whether its name may mean a kind outside the catalog, with no group after it.
    pub fn is_ambiguous(&self) -> bool {
        SHARED.contains(&self.gvk.kind.as_str())
    }
}
