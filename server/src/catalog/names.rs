//! Lists the names by which a cluster's API serves a kind: singular, plural and short.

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

/// Each line has a `group/Kind`, its plural, and its short names.
static BUNDLED: &str = include_str!("../../../schemas/data/custom-names.tsv");

/// A project outside the catalog also has a kind with each of these names. A name that two bundled projects share needs
/// no entry.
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

/// Returns whether the lower-case `name` is the kind's name or its regular plural.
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

/// Returns the built-in kind with this singular, plural or short name. A short name counts only in lower case.
pub fn built_in_called(name: &str) -> Option<Gvk> {
    let lower = name.to_lowercase();
    match SHORT_NAMES.iter().find(|(short, _)| *short == name) {
        Some((_, kind)) => built_in_named(kind),
        None => built_in_named(&built_in_kinds().find(|gvk| is_called(&gvk.kind, &lower))?.kind),
    }
}

pub struct BundledName {
    /// The kind has no version.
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

    /// Returns the singular, the plural and the short names.
    pub fn all(&self) -> Vec<String> {
        let others = self.short_names.split(',').chain([self.plural]).filter(|name| !name.is_empty());
        others.map(str::to_owned).chain([self.gvk.kind.to_lowercase()]).collect()
    }

    fn has_short_name(&self, name: &str) -> bool {
        self.short_names.split(',').any(|short| !short.is_empty() && short == name)
    }

    /// Returns whether the name, without a group after it, may also mean a kind outside the catalog.
    pub fn is_ambiguous(&self) -> bool {
        SHARED.contains(&self.gvk.kind.as_str())
    }
}
