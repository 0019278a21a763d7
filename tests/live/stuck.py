"""Gets objects stuck on a real control plane, and holds `iac-ls why` to each cause, and to kubectl's own verdict."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import editor_commands
from cluster import control_plane
from node import stand_in_node

SETTLE_SECONDS = 240
LISTED = "all,ingresses,persistentvolumeclaims,configmaps,secrets,storageclasses,namespaces,events"


def workload(kind, name, spec=None, pod=None, **container):
    pod = {"containers": [{"name": "main", "image": "shop:1"} | container]} | (pod or {})
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    if kind == "Job":
        pod["restartPolicy"] = "Never"
        version, spec = "batch/v1", spec or {}
    else:
        version, spec = "apps/v1", {"selector": {"matchLabels": {"app": name}}} | (spec or {})
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec | {"template": template}}


def using(claim):
    return {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]}


WRONG_KEY = [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "token"}}}]
WORKLOADS = [
    workload("Deployment", "healthy", pod=using("in-use")),
    workload("Deployment", "no-secret", envFrom=[{"secretRef": {"name": "gone"}}]),
    workload("Deployment", "no-key", env=WRONG_KEY),
    workload("Deployment", "no-account", pod={"serviceAccountName": "gone"}),
    workload("Deployment", "over-quota", resources={"limits": {"example.com/card": 2}}),
    workload("Deployment", "crashing", image="crash:1"),
    workload("Deployment", "overdue", {"progressDeadlineSeconds": 1}, image="crash:1"),
    workload("Deployment", "paused", {"paused": True}),
    workload("StatefulSet", "store", pod=using("unknown-class")),
    workload("DaemonSet", "agent", envFrom=[{"configMapRef": {"name": "gone"}}]),
    workload("Job", "done"),
    workload("Job", "failed", {"backoffLimit": 0}, image="crash:1"),
    workload("Job", "suspended", {"suspend": True}),
    workload("Job", "homeless", pod={"serviceAccountName": "gone"}),
]

# Each object has its state, and words of its causes.
EXPECTED = {
    "Deployment/healthy": ("ready", ""),
    "Job/done": ("ready", ""),
    "Service/healthy": ("ready", ""),
    "Deployment/no-secret": ("waiting", "needs the Secret `gone`"),
    "Deployment/no-key": ("stuck", "the key `token`, which the Secret `keys` lacks"),
    "Deployment/no-account": ("stuck", 'serviceaccount "gone" not found'),
    "Deployment/over-quota": ("stuck", "exceeded quota"),
    "Deployment/crashing": ("waiting", "CrashLoopBackOff"),
    "Deployment/overdue": ("stuck", "ProgressDeadlineExceeded"),
    "Deployment/paused": ("stuck", "`paused` is set"),
    "StatefulSet/store": ("stuck", "its class `gone` does not exist"),
    "DaemonSet/agent": ("waiting", "needs the ConfigMap `gone`"),
    "Job/failed": ("stuck", "BackoffLimitExceeded"),
    "Job/suspended": ("stuck", "`suspend` is set"),
    "Job/homeless": ("waiting", 'serviceaccount "gone" not found'),
    "PersistentVolumeClaim/no-class": ("waiting", "it has no class"),
    "PersistentVolumeClaim/in-use": ("stuck", "it still uses the claim"),
    "Ingress/front": ("waiting", "no ingress controller"),
    "Service/crashing": ("waiting", "CrashLoopBackOff"),
    "ConfigMap/held": ("waiting", "`example.com/keep`"),
    "ConfigMap/unfilled": ("waiting", "selects nothing"),
    "ConfigMap/statusless": ("stuck", "never reports the condition `Ready`"),
    "Namespace/leaving": ("waiting", "example.com/last"),
}


def run(*command, stdin=None, check=True):
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=check)


def differences(binary, listing):
    answers = json.loads(run(binary, "why", "--format=json", stdin=listing, check=False).stdout)["objects"]
    by_name = {f"{answer['kind']}/{answer['name']}": answer for answer in answers}
    for name, (state, words) in EXPECTED.items():
        answer = by_name.get(name, {"state": "absent", "causes": []})
        if answer["state"] != state or words not in "\n".join(cause["message"] for cause in answer["causes"]):
            yield f"{name} should be {state} with `{words}`: {answer}"


def is_ready_to_kubectl(name):
    verb = ["wait", "--for=condition=Complete"] if name.startswith("Job/") else ["rollout", "status"]
    return run("kubectl", *verb, name, "--timeout=2s", check=False).returncode == 0


def main(binary):
    run("kubectl", "apply", "-f", str(Path(__file__).with_name("objects.yaml")))
    run("kubectl", "apply", "-f", "-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": WORKLOADS}))
    run("kubectl", "rollout", "status", "deployment/healthy", f"--timeout={SETTLE_SECONDS}s")
    run("kubectl", "delete", "--wait=false", "configmap/held", "pvc/in-use", "namespace/leaving")
    # The controllers reach these states in their own time, and then stay in them.
    deadline = time.monotonic() + SETTLE_SECONDS
    while wrong := list(differences(binary, listing := run("kubectl", "get", LISTED, "-o", "yaml").stdout)):
        if time.monotonic() > deadline:
            sys.exit("\n".join(wrong))
        time.sleep(1)
    text = run(binary, "why", stdin=listing, check=False)
    assert text.returncode == 1, text.stderr
    assert "CANARY" not in text.stdout and "Q0FOQVJZ" not in text.stdout
    for each in WORKLOADS:
        name = f"{each['kind']}/{each['metadata']['name']}"
        assert is_ready_to_kubectl(name) == (EXPECTED[name][0] == "ready"), name
    alone = run(binary, "why", stdin=run("kubectl", "get", "deployment/no-key", "-o", "json").stdout, check=False)
    suggested = alone.stdout.partition("To see more: ")[2].splitlines()[0].split()
    assert "Secret `keys`" in run(binary, "why", stdin=run(*suggested).stdout, check=False).stdout
    run(binary, "why", stdin=run("kubectl", "get", "deployment/healthy", "-o", "yaml").stdout)
    print(f"live: {len(EXPECTED)} objects explained")


if __name__ == "__main__":
    with TemporaryDirectory() as home, control_plane() as cluster, stand_in_node(cluster):
        # No command can find the user's own cluster.
        os.environ.update(KUBECONFIG=f"{home}/kubeconfig", KUBECACHEDIR=f"{home}/kubectl")
        os.environ.update(XDG_CACHE_HOME=f"{home}/cache", XDG_STATE_HOME=f"{home}/state")
        cluster.add_namespace("shop")
        cluster.write_kubeconfig(Path(home, "kubeconfig"), "shop")
        main(sys.argv[1])
        editor_commands.main(Path(sys.argv[1]), Path(home))
        if sys.argv[2:]:
            sys.exit(subprocess.run(sys.argv[2:], check=False).returncode)
