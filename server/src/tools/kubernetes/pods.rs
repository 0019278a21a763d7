//! Finds what the pods of a workload refer to.

use std::collections::HashSet;

use crate::model::{Entry, Lookup, Node, Object};

pub const SECRET: &str = "Secret";
pub const CONFIG_MAP: &str = "ConfigMap";
pub const CLAIM: &str = "PersistentVolumeClaim";
pub const SERVICE_ACCOUNT: &str = "ServiceAccount";
pub const NEEDED_KINDS: [&str; 4] = [SECRET, CONFIG_MAP, CLAIM, SERVICE_ACCOUNT];

/// Each row has the field that holds a reference, the kind that it refers to, and the key of the name.
const SOURCES: [(&str, &str, &str); 8] = [
    ("secretKeyRef", SECRET, "name"),
    ("secretRef", SECRET, "name"),
    ("secret", SECRET, "secretName"),
    ("secret", SECRET, "name"),
    ("configMapKeyRef", CONFIG_MAP, "name"),
    ("configMapRef", CONFIG_MAP, "name"),
    ("configMap", CONFIG_MAP, "name"),
    ("persistentVolumeClaim", CLAIM, "claimName"),
];

/// A field is an entry, with the map that holds it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub map: &'a Node,
    pub entry: &'a Entry,
}

pub struct Reference<'a> {
    pub kind: &'static str,
    pub name: Field<'a>,
    pub keys: Vec<Field<'a>>,
    pub is_optional: bool,
    pub is_unmounted: bool,
    /// The pod has the reference only under some condition.
    pub is_conditional: bool,
}

pub struct Probe<'a> {
    /// The name is the probe's own key, such as `readinessProbe`.
    pub name: &'static str,
    pub port: Field<'a>,
    pub container: &'a Node,
}

pub fn field<'a>(map: &'a Node, key: &str) -> Option<Field<'a>> {
    Some(Field { map, entry: map.lookup(&[key]).entry()? })
}

/// Returns the items of a list. C# and Java take one item in the place of a list.
fn each(list: Lookup<'_>) -> &[Node] {
    list.node()
        .map_or(&[], |node| if node.as_map().is_some() { std::slice::from_ref(node) } else { node.items() })
}

/// Returns each item that a list may have, and whether a condition decides that.
fn possible_items(list: Lookup<'_>) -> Vec<(&Node, bool)> {
    let mut found = Vec::new();
    for arm in list.node().map_or(&[][..], Node::alternatives) {
        let items = if arm.as_map().is_some() { std::slice::from_ref(arm) } else { arm.items() };
        let is_chosen = |node: &Node| node.alternatives().len() > 1;
        for item in items {
            found.extend(
                item.alternatives()
                    .iter()
                    .map(|one| (one, is_chosen(item) || list.node().is_some_and(is_chosen))),
            );
        }
    }
    found
}

pub fn has_pods(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| {
        let is_other_workload =
            matches!(gvk.id(), ("apps", "ReplicaSet") | ("", "ReplicationController") | ("batch", "CronJob"));
        gvk.has_rollout() || gvk.is_job() || gvk.is_pod() || is_other_workload
    })
}

/// Returns the map that holds the `metadata` and the `spec` of the object's pods.
pub fn template(object: &Object) -> Option<&Node> {
    match object.kind_name() {
        _ if !has_pods(object) => None,
        "Pod" => Some(&object.body),
        "CronJob" => object.body.lookup(&["spec", "jobTemplate", "spec", "template"]).node(),
        _ => object.body.lookup(&["spec", "template"]).node(),
    }
}

fn spec(object: &Object) -> Option<&Node> {
    template(object)?.lookup(&["spec"]).node()
}

pub fn containers(object: &Object) -> impl Iterator<Item = &Node> {
    spec(object)
        .into_iter()
        .flat_map(|spec| ["initContainers", "containers"].map(|key| each(spec.lookup(&[key]))))
        .flatten()
}

/// Returns the kind and the name that an entry requires wherever in a pod's spec it stands. A volume's Secret or
/// ConfigMap is left out, since it counts only if it is mounted.
pub fn required_by_itself(entry: &Entry) -> Option<(&'static str, &Node)> {
    if *entry.key == *"serviceAccountName" {
        return Some((SERVICE_ACCOUNT, &entry.value));
    }
    let (_, kind, key) = SOURCES
        .into_iter()
        .find(|(field, kind, _)| *entry.key == **field && (field.ends_with("Ref") || *kind == CLAIM))?;
    let is_required = entry.value.all_at(&["optional"]).is_empty() && !entry.value.as_map()?.open;
    match entry.value.all_at(&[key])[..] {
        [name] if is_required => Some((kind, name)),
        _ => None,
    }
}

pub fn references(object: &Object) -> Vec<Reference<'_>> {
    let Some(spec) = spec(object) else { return Vec::new() };
    let account = field(spec, "serviceAccountName").map(|name| Reference {
        kind: SERVICE_ACCOUNT,
        name,
        keys: Vec::new(),
        is_optional: false,
        is_unmounted: false,
        is_conditional: false,
    });
    let mut found = Vec::from_iter(account);
    for container in containers(object) {
        for (item, is_conditional) in
            ["env", "envFrom"].into_iter().flat_map(|key| possible_items(container.lookup(&[key])))
        {
            let source = item.lookup(&["valueFrom"]).node().unwrap_or(item);
            found.extend(reference_in(source).map(|one| Reference { is_conditional, ..one }));
        }
    }
    let name = |map: &Node| map.lookup(&["name"]).node().and_then(Node::spelling);
    let mounts = containers(object).flat_map(|container| possible_items(container.lookup(&["volumeMounts"])));
    let mounted: HashSet<_> = mounts.filter_map(|(mount, _)| name(mount)).collect();
    // A StatefulSet's claim template takes the place of the volume with its name.
    let templates = each(object.body.lookup(&["spec", "volumeClaimTemplates"])).iter();
    let replaced: HashSet<_> = templates.filter_map(|one| name(one.lookup(&["metadata"]).node()?)).collect();
    for (volume, is_conditional) in possible_items(spec.lookup(&["volumes"])) {
        let is_in = |names: &HashSet<_>| name(volume).is_some_and(|name| names.contains(&name));
        let sources = each(volume.lookup(&["projected", "sources"])).iter().chain([volume]);
        for one in sources.filter_map(reference_in).filter(|_| !is_in(&replaced)) {
            // The scheduler waits for every claim, mounted or not.
            found.push(Reference {
                is_unmounted: !is_in(&mounted) && one.kind != CLAIM,
                is_conditional,
                ..one
            });
        }
    }
    found
}

fn reference_in(source: &Node) -> Option<Reference<'_>> {
    SOURCES.iter().find_map(|&(key, kind, name_key)| {
        let map = source.lookup(&[key]).node()?;
        let optional = map.lookup(&["optional"]);
        let keys = each(map.lookup(&["items"])).iter().chain([map]).filter_map(|one| field(one, "key"));
        Some(Reference {
            kind,
            name: field(map, name_key)?,
            keys: keys.collect(),
            is_optional: !optional.is_unset() && optional.node().and_then(Node::as_bool) != Some(false),
            is_unmounted: false,
            is_conditional: false,
        })
    })
}

pub fn probes(object: &Object) -> Vec<Probe<'_>> {
    let mut found = Vec::new();
    for container in containers(object) {
        for name in ["startupProbe", "readinessProbe", "livenessProbe"] {
            let actions = ["httpGet", "tcpSocket"].map(|action| container.lookup(&[name, action]).node());
            let ports = actions.into_iter().flatten().filter_map(|action| field(action, "port"));
            found.extend(ports.map(|port| Probe { name, port, container }));
        }
    }
    found
}

/// Returns the names of a container's ports, and whether it certainly has no other.
pub fn port_names(container: &Node) -> (Vec<&Entry>, bool) {
    let ports = container.lookup(&["ports"]);
    let names: Vec<_> = each(ports).iter().map(|port| port.lookup(&["name"])).collect();
    let is_seen = ports.is_unset()
        || ports.node().is_some_and(|list| !list.items().is_empty() || list.as_map().is_some());
    let has_all = is_seen && names.iter().all(|name| name.is_unset() || name.text().is_some());
    (names.into_iter().filter(|name| name.text().is_some()).filter_map(Lookup::entry).collect(), has_all)
}

pub fn target_ports(service: &Object) -> impl Iterator<Item = Field<'_>> {
    each(service.body.lookup(&["spec", "ports"])).iter().filter_map(|port| field(port, "targetPort"))
}
