"""Deploys with Flux's kustomize-controller. The runner does source-controller's part."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import ClassVar

from cluster import Json, free_port
from deployer import TIMED_OUT
from gitops import GitOps

API_VERSION = "source.toolkit.fluxcd.io/v1"
# The controller watches all these kinds, and does not start without them.
SOURCES = {
    "Bucket": "buckets",
    "ExternalArtifact": "externalartifacts",
    "GitRepository": "gitrepositories",
    "OCIRepository": "ocirepositories",
}
REPOSITORY = {
    "apiVersion": API_VERSION,
    "kind": "GitRepository",
    "metadata": {"name": "flux-system", "namespace": "flux-system"},
}


class Flux(GitOps):
    """Offers the project as the GitRepository `flux-system`, and waits for every Kustomization."""

    programs: ClassVar[list[str]] = ["kustomize-controller-{release}"]

    def prepare(self) -> None:
        super().prepare()
        program = Path(str(shutil.which(self.programs[0].format(release=self.run.release)))).resolve()
        self.output(f'kubectl create -f "{program.parent / "crds"}"; kubectl create namespace flux-system')
        self.define(API_VERSION, SOURCES, {"status": {}})
        self.apply(REPOSITORY)
        self.artifacts, self.port, health = self.folder.parent / "artifacts", free_port(), free_port()
        self.artifacts.mkdir()
        files = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", f"--directory={self.artifacts}"]
        self.start("artifacts", self.port, [*files, str(self.port)])
        # By default, a Kustomization looks at its dependencies only every 30 seconds.
        options = ["--metrics-addr=0", f"--health-addr=127.0.0.1:{health}", "--requeue-dependency=2s"]
        # A wait for health must hold up neither the other Kustomizations nor the next deploy.
        options += ["--concurrent=32", "--feature-gates=CancelHealthCheckOnNewRevision=true"]
        self.start("kustomize-controller", health, [str(program), *options])

    def tools(self) -> str:
        return f"kustomize-controller {self.run.release}"

    def deploy(self) -> str:
        # These go first, or a Kustomization could pass the new commit on a dependency that is about to go.
        prune = "--prune --all --prune-allowlist=kustomize.toolkit.fluxcd.io/v1/Kustomization"
        if self.shell(f"kubectl apply -f . {prune}").returncode:
            return "fails"
        commit = self.snapshot()
        archive, revision = self.artifacts / f"{commit}.tar.gz", f"main@sha1:{commit}"
        self.output(f'git -C ~/source archive --output="{archive}" {commit}')
        artifact = {
            "url": f"http://127.0.0.1:{self.port}/{archive.name}",
            "revision": revision,
            "digest": f"sha256:{hashlib.sha256(archive.read_bytes()).hexdigest()}",
        }
        patch = json.dumps({"status": {"artifact": artifact}})
        self.output(
            f"kubectl -n flux-system patch gitrepository/flux-system --subresource=status --type=merge -p '{patch}'"
        )
        return self.awaited("kustomizations", lambda found: outcome_of(found, revision))


def outcome_of(kustomization: Json, revision: str) -> str:
    status = kustomization.get("status", {})
    ready: Json = next((each for each in status.get("conditions", []) if each["type"] == "Ready"), {})
    seen = status.get("lastAttemptedRevision"), ready.get("observedGeneration")
    if seen != (revision, kustomization["metadata"]["generation"]):
        return "hangs"
    if ready["status"] == "True":
        return "ready"
    is_waiting = ready["status"] == "Unknown" or ready["reason"] == "DependencyNotReady"
    return "hangs" if is_waiting or TIMED_OUT.search(ready["message"]) else "fails"
