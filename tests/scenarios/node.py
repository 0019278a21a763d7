"""Stands in for the scheduler, the kubelet, a volume provisioner and a load balancer. No container runs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from urllib.error import HTTPError

from cluster import Cluster, Json

NAME = "node"
START_SECONDS = 1
SLOW_SECONDS = 8
STOP_SECONDS = 6
# An object may change or go between the reading of a list and a write to it.
OUTDATED = (404, 409)


class Node:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.first_seen: dict[tuple[str, str], float] = {}
        status = {"conditions": [{"type": "Ready", "status": "True"}]}
        cluster.request("POST", "/api/v1/nodes", {"metadata": {"name": NAME}, "status": status})

    def work(self) -> None:
        tasks = {"pods": self.run_pod, "persistentvolumeclaims": self.provision, "services": self.give_address}
        for plural, task in tasks.items():
            for item in self.cluster.request("GET", f"/api/v1/{plural}")["items"]:
                namespace = f"/api/v1/namespaces/{item['metadata']['namespace']}"
                try:
                    task(item, namespace)
                except HTTPError as error:
                    if error.code not in OUTDATED:
                        raise

    def seconds_in(self, state: str, item: Json) -> float:
        return time.monotonic() - self.first_seen.setdefault((item["metadata"]["uid"], state), time.monotonic())

    def run_pod(self, pod: Json, namespace: str) -> None:
        metadata, spec = pod["metadata"], pod["spec"]
        path = f"{namespace}/pods/{metadata['name']}"
        if "deletionTimestamp" in metadata:
            if self.seconds_in("stopping", pod) > STOP_SECONDS:
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}}
                self.cluster.request("DELETE", path, options)
        elif "nodeName" not in spec:
            binding = {"metadata": {"name": metadata["name"]}, "target": {"name": NAME}}
            self.cluster.request("POST", f"{path}/binding", binding)
        elif pod["status"]["phase"] == "Pending" and self.has_what_it_needs(spec, namespace):
            image = spec["containers"][0]["image"]
            if self.seconds_in("starting", pod) > (SLOW_SECONDS if image.startswith("slow") else START_SECONDS):
                self.cluster.request("PATCH", f"{path}/status", {"status": started(spec, image)})

    def has_what_it_needs(self, spec: Json, namespace: str) -> bool:
        """Tells whether the pod's claims are bound, and its keys exist. An object that is missing raises a 404."""
        for plural, name, key in needs(spec):
            found = self.cluster.request("GET", f"{namespace}/{plural}/{name}")
            if plural == "persistentvolumeclaims" and found["status"]["phase"] != "Bound":
                return False
            if key is not None and key not in found.get("data", {}):
                return False
        return all(has_probed_port(container) for container in spec["containers"])

    def provision(self, claim: Json, namespace: str) -> None:
        metadata, spec = claim["metadata"], claim["spec"]
        if claim["status"]["phase"] != "Pending" or not spec.get("storageClassName"):
            return
        storage = self.cluster.request("GET", f"/apis/storage.k8s.io/v1/storageclasses/{spec['storageClassName']}")
        if storage["volumeBindingMode"] == "WaitForFirstConsumer":
            pods = self.cluster.request("GET", f"{namespace}/pods")["items"]
            if not any(("persistentvolumeclaims", metadata["name"], None) in needs(pod["spec"]) for pod in pods):
                return
        if self.seconds_in("provisioning", claim) > float(storage.get("parameters", {}).get("seconds", 0)):
            volume = {
                "capacity": spec["resources"]["requests"],
                "accessModes": spec["accessModes"],
                "storageClassName": spec["storageClassName"],
                "claimRef": {key: metadata[key] for key in ("name", "namespace", "uid")},
                "hostPath": {"path": "/unused"},
            }
            name = {"name": metadata["uid"]}
            self.cluster.request("POST", "/api/v1/persistentvolumes", {"metadata": name, "spec": volume})

    def give_address(self, service: Json, namespace: str) -> None:
        is_waiting = service["spec"]["type"] == "LoadBalancer" and not service["status"]["loadBalancer"]
        if is_waiting and self.seconds_in("addressing", service) > SLOW_SECONDS:
            status = {"loadBalancer": {"ingress": [{"hostname": "balancer.example"}]}}
            self.cluster.request(
                "PATCH", f"{namespace}/services/{service['metadata']['name']}/status", {"status": status}
            )


def needs(spec: Json) -> Iterator[tuple[str, str, str | None]]:
    """Lists the plural and the name of each object that a pod cannot start without, and the key that it reads."""
    sources = list(spec.get("volumes", []))
    for container in spec["containers"]:
        sources += container.get("envFrom", []) + [entry.get("valueFrom", {}) for entry in container.get("env", [])]
    plurals = {"persistentVolumeClaim": "persistentvolumeclaims"}
    plurals |= dict.fromkeys(["secret", "secretRef", "secretKeyRef"], "secrets")
    plurals |= dict.fromkeys(["configMap", "configMapRef", "configMapKeyRef"], "configmaps")
    for source in sources:
        for key in plurals.keys() & source.keys():
            name = next(source[key][field] for field in ("name", "secretName", "claimName") if field in source[key])
            # No object has a slash in its name, and the API server would take it for a part of the path.
            if not source[key].get("optional"):
                yield plurals[key], name.replace("/", "-slash-"), source[key].get("key")


def has_probed_port(container: Json) -> bool:
    port = container.get("readinessProbe", {}).get("httpGet", {}).get("port", 0)
    return isinstance(port, int) or port in [each.get("name") for each in container.get("ports", [])]


def started(spec: Json, image: str) -> Json:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    crashes = image.startswith("crash")
    state: Json
    if spec["restartPolicy"] != "Always" and not image.startswith("endless"):
        phase, state = "Failed" if crashes else "Succeeded", {"terminated": {"exitCode": int(crashes)}}
    else:
        phase, state = "Running", {"waiting": {"reason": "CrashLoopBackOff"}} if crashes else {"running": {}}
    is_ready = "running" in state
    conditions = {"PodScheduled": True, "Initialized": True, "ContainersReady": is_ready, "Ready": is_ready}
    container = {"image": image, "imageID": image, "ready": is_ready, "restartCount": 0, "state": state}
    return {
        "phase": phase,
        "podIP": "192.0.2.1",
        "conditions": [
            {"type": name, "status": str(holds), "lastTransitionTime": now} for name, holds in conditions.items()
        ],
        "containerStatuses": [container | {"name": each["name"]} for each in spec["containers"]],
    }


@contextmanager
def stand_in_node(cluster: Cluster) -> Iterator[None]:
    node, stop = Node(cluster), threading.Event()

    def loop() -> None:
        while not stop.wait(0.5):
            node.work()

    thread = threading.Thread(target=loop)
    thread.start()
    try:
        yield
        if not thread.is_alive():
            raise SystemExit("the stand-in node failed, so no outcome counts")
    finally:
        stop.set()
        thread.join()
