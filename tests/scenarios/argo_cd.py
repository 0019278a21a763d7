"""Deploys with Argo CD's application controller and repo server."""

import json
from typing import ClassVar

from cluster import Json, free_port
from gitops import GitOps

API_VERSION = "argoproj.io/v1alpha1"
JSON_LINES = r"""jsonpath='{@}{"\n"}'"""
TERMINATE = json.dumps({"status": {"operationState": {"phase": "Terminating"}}})
DEFAULT_PROJECT = {
    "apiVersion": API_VERSION,
    "kind": "AppProject",
    "metadata": {"name": "default", "namespace": "argocd"},
    "spec": {
        "sourceRepos": ["*"],
        "destinations": [{"server": "*", "namespace": "*"}],
        "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
    },
}


class ArgoCd(GitOps):
    """Syncs each Application once for each deploy, as `argocd app sync` does."""

    # The controller serves its metrics on every interface, and has no flag for that.
    needs_own_network: ClassVar[bool] = True

    def prepare(self) -> None:
        super().prepare()
        self.define(API_VERSION, {"Application": "applications", "AppProject": "appprojects"}, {})
        self.output("""
            kubectl create namespace argocd
            kubectl -n argocd create configmap argocd-cm
            kubectl -n argocd create secret generic argocd-secret --from-literal=server.secretkey=mock
            kubectl -n argocd label configmap/argocd-cm secret/argocd-secret app.kubernetes.io/part-of=argocd
        """)
        self.apply(DEFAULT_PROJECT)
        cache, repository, metrics = free_port(), free_port(), free_port()
        redis = f"--redis=127.0.0.1:{cache}"
        self.start("redis", cache, ["redis-server", "--bind", "127.0.0.1", "--port", str(cache), "--save", ""])
        listeners = ["--address=127.0.0.1", f"--port={repository}", "--metrics-address=127.0.0.1", "--metrics-port=0"]
        self.start_part("argocd-repo-server", repository, [redis, *listeners])
        options = ["--namespace=argocd", f"--repo-server=127.0.0.1:{repository}", f"--metrics-port={metrics}"]
        self.start_part("argocd-application-controller", metrics, [redis, *options])

    def start_part(self, name: str, port: int, options: list[str]) -> None:
        variables = {
            # The path of a socket must be short, so this one is abstract.
            "ARGOCD_ASK_PASS_SOCK": f"@argocd-{port}",
            "ARGOCD_BINARY_NAME": name,
            "ARGOCD_FAKE_IN_CLUSTER": "true",
            "ARGOCD_GPG_ENABLED": "false",
            "TMPDIR": str(self.folder.parent),
        }
        self.start(name, port, ["argocd", *options], **variables)

    def tools(self) -> str:
        return f"argo-cd {self.release_of('argocd version --client --short')}"

    def deploy(self) -> str:
        source = {"repoURL": (self.folder.parent / "source").as_uri(), "targetRevision": self.snapshot()}
        patch = json.dumps({"metadata": {"namespace": "argocd"}, "spec": {"source": source}})
        for line in self.output(f"kubectl patch --local -f . --type merge -p '{patch}' -o {JSON_LINES}").splitlines():
            application = json.loads(line)
            policy = application["spec"].get("syncPolicy", {})
            # An automated sync would race with this one, and retry for minutes before it fails.
            prunes = policy.pop("automated", {}).get("prune", False)
            sync = {"revision": source["targetRevision"], "prune": prunes, "syncOptions": policy.get("syncOptions", [])}
            self.apply(application)
            self.start_sync(application["metadata"]["name"], sync)
        return self.awaited("applications", lambda found: outcome_of(found, source["targetRevision"]))

    def start_sync(self, name: str, sync: Json) -> None:
        kubectl = f"kubectl -n argocd patch application/{name} --type merge -p"
        start = json.dumps({"operation": {"sync": sync}, "status": {"operationState": None}})
        self.output(f"""
            # A sync that hangs must be ended before the next one can start.
            is_syncing() {{ kubectl -n argocd get application/{name} -o jsonpath={{.operation}} | grep -q .; }}
            if is_syncing; then
              {kubectl} '{TERMINATE}'
              while is_syncing; do sleep 1; done
            fi
            {kubectl} '{start}'
        """)


def outcome_of(application: Json, revision: str) -> str:
    status = application.get("status", {})
    state, sync = status.get("operationState") or {}, status.get("sync", {})
    if "operation" in application:
        return "hangs"
    if state["phase"] != "Succeeded":
        return "fails"
    # The health is that of the last deploy until the controller has compared again.
    if sync.get("revision") != revision or status.get("reconciledAt", "") < state["finishedAt"]:
        return "hangs"
    health = status["health"]["status"]
    if health == "Degraded":
        return "fails"
    return "ready" if (sync["status"], health) == ("Synced", "Healthy") else "hangs"
