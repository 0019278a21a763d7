"""Defines what the deployers of Argo CD and Flux share."""

import json
import shlex
import socket
import time
from collections.abc import Callable

from cluster import Json, running, wait_for
from deployer import Deployer

SECONDS = 30


class GitOps(Deployer):
    """Deploys with a controller that pulls the project. Its objects are in the YAML files at the project's top."""

    def prepare(self) -> None:
        if not self.run.scenario.own_cluster:
            raise SystemExit(f"{self.run}: a controller sees the whole cluster, so set `own_cluster`")

    def start(self, name: str, port: int, command: list[str], **variables: str) -> None:
        self.servers.enter_context(running(command, self.folder.parent / f"{name}.log", self.environment | variables))
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close())

    def apply(self, resource: Json) -> None:
        self.output(f"kubectl apply -f - <<<{shlex.quote(json.dumps(resource))}")

    def define(self, api_version: str, plurals: dict[str, str], subresources: Json) -> None:
        """Adds a CRD that accepts anything for each kind, and waits for all CRDs."""
        group, version = api_version.split("/")
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        served = {"name": version, "served": True, "storage": True, "schema": schema, "subresources": subresources}
        for kind, plural in plurals.items():
            names = {"kind": kind, "plural": plural}
            definition = {
                "apiVersion": "apiextensions.k8s.io/v1",
                "kind": "CustomResourceDefinition",
                "metadata": {"name": f"{plural}.{group}"},
                "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [served]},
            }
            self.apply(definition)
        self.output("kubectl wait crd --all --for=condition=Established --timeout=2m")

    def snapshot(self) -> str:
        """Commits the project's files to `~/source`, since its own repository must stay at the last deploy."""
        return self.output("""
            git init --quiet --bare ~/source
            export GIT_DIR=~/source GIT_WORK_TREE=.
            git add --all
            git -c user.name=Test -c user.email=test@example.com commit --quiet --allow-empty --message Deploy
            git rev-parse HEAD
        """).split()[-1]

    def awaited(self, plural: str, outcome_of: Callable[[Json], str]) -> str:
        """Waits until no object of the kind hangs, or time is up, and returns the worst of their outcomes."""
        deadline = time.monotonic() + SECONDS
        while True:
            time.sleep(2)
            is_late = time.monotonic() > deadline
            # The log keeps each answer, and so the controller's messages.
            outcomes = set(map(outcome_of, json.loads(self.output(f"kubectl get {plural} -A -o json"))["items"]))
            if is_late or "hangs" not in outcomes:
                return min(outcomes, key=["fails", "hangs", "ready"].index)
