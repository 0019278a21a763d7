//! Lists the changes that make Pulumi replace a Kubernetes object under the same name.

use crate::model::Gvk;
use crate::tools::kubernetes::difference::EACH;

const STATEFUL_SET: [&str; 5] =
    ["selector", "serviceName", "podManagementPolicy", "revisionHistoryLimit", "volumeClaimTemplates"];
const POD: [&str; 28] = [
    "affinity",
    "automountServiceAccountToken",
    "dnsConfig",
    "dnsPolicy",
    "enableServiceLinks",
    "hostAliases",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostname",
    "imagePullSecrets",
    "nodeName",
    "nodeSelector",
    "overhead",
    "preemptionPolicy",
    "priority",
    "priorityClassName",
    "readinessGates",
    "restartPolicy",
    "runtimeClassName",
    "schedulerName",
    "securityContext",
    "serviceAccount",
    "serviceAccountName",
    "shareProcessNamespace",
    "subdomain",
    "terminationGracePeriodSeconds",
    "volumes",
];
const CONTAINER: [&str; 19] = [
    "args",
    "command",
    "env",
    "image",
    "imagePullPolicy",
    "lifecycle",
    "livenessProbe",
    "ports",
    "readinessProbe",
    "resources",
    "securityContext",
    "stdin",
    "stdinOnce",
    "terminationMessagePath",
    "terminationMessagePolicy",
    "tty",
    "volumeDevices",
    "volumeMounts",
    "workingDir",
];

/// Returns the paths at which a change replaces an object of this kind. The data of a ConfigMap or a Secret is left
/// out, since a provider can be set to change that data in place.
pub fn forcing_paths(gvk: &Gvk) -> Vec<Vec<&'static str>> {
    let in_spec =
        |fields: &[&'static str]| fields.iter().map(|field| vec!["spec", field]).collect::<Vec<_>>();
    match (gvk.group.as_str(), gvk.kind.as_str()) {
        ("apps", "Deployment" | "DaemonSet") => in_spec(&["selector"]),
        ("apps", "StatefulSet") => in_spec(&STATEFUL_SET),
        ("batch", "Job") => in_spec(&["template", "selector", "completions", "parallelism"]),
        ("", "Pod") => {
            let containers = ["containers", "initContainers"]
                .into_iter()
                .flat_map(|list| CONTAINER.map(|field| vec!["spec", list, EACH, field]));
            in_spec(&POD).into_iter().chain(containers).collect()
        }
        ("", "Secret") => vec![vec!["type"]],
        ("", "Service") => in_spec(&["clusterIP"]),
        ("", "PersistentVolumeClaim") => {
            in_spec(&["accessModes", "selector", "storageClassName", "volumeName"])
        }
        ("", "PersistentVolume") => in_spec(&["csi", "hostPath", "iscsi", "local", "nfs"]),
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => vec![vec!["roleRef"]],
        ("storage.k8s.io", "StorageClass") => vec![vec!["parameters"], vec!["provisioner"]],
        _ => Vec::new(),
    }
}
