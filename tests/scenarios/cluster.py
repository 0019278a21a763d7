"""Starts a Kubernetes control plane on loopback."""

import json
import secrets
import socket
import ssl
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]

START_SECONDS = 180


@dataclass(frozen=True)
class Cluster:
    address: str
    token: str
    certificate: Path

    def request(self, method: str, path: str, body: Json | None = None) -> Any:
        content = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, headers, method=method)
        secure = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.certificate))
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), secure).open(request) as response:
            return json.load(response)

    def write_kubeconfig(self, path: Path, namespace: str) -> None:
        server = {"server": self.address, "certificate-authority": str(self.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": namespace}}],
            "current-context": "test",
        }
        path.write_text(json.dumps(config))
        path.chmod(0o600)

    def add_namespace(self, name: str) -> None:
        self.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        # A pod is refused until the controller manager has made this account.
        wait_for(lambda: self.request("GET", f"/api/v1/namespaces/{name}/serviceaccounts/default"))


def wait_for(answer: Callable[[], object]) -> None:
    """Waits until a server that is starting answers."""
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            answer()
            return
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def running(command: list[str], log: Path, environment: dict[str, str] | None = None) -> Iterator[None]:
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=environment) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def control_plane() -> Iterator[Cluster]:
    with TemporaryDirectory() as temporary, ExitStack() as servers:
        folder = Path(temporary)
        port, store, peer = free_port(), f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}"
        cluster = Cluster(f"https://127.0.0.1:{port}", secrets.token_hex(16), folder / "apiserver.crt")
        key, tokens, kubeconfig = folder / "accounts.key", folder / "tokens.csv", folder / "kubeconfig"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        tokens.write_text(f"{cluster.token},admin,admin,system:masters\n")
        cluster.write_kubeconfig(kubeconfig, "default")
        etcd = [
            "etcd",
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peer}",
        ]
        api_server = [
            "kube-apiserver",
            f"--etcd-servers={store}",
            f"--cert-dir={folder}",
            f"--secure-port={port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--token-auth-file={tokens}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--disable-admission-plugins=TaintNodesByCondition",
        ]
        controllers = [
            "kube-controller-manager",
            f"--kubeconfig={kubeconfig}",
            f"--service-account-private-key-file={key}",
            "--secure-port=0",
            "--leader-elect=false",
            # The stand-in node sends no heartbeats.
            "--controllers=*,-node-lifecycle-controller",
        ]
        servers.enter_context(running(etcd, folder / "etcd.log"))
        servers.enter_context(running(api_server, folder / "api-server.log"))
        wait_for(lambda: cluster.request("GET", "/api/v1/namespaces/default"))
        servers.enter_context(running(controllers, folder / "controllers.log"))
        yield cluster
