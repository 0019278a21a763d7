"""Starts throwaway servers on loopback, for the providers that can be applied without a cloud."""

import base64
import json
import os
import runpy
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from folders import DATA
from kubernetes import api_server, free_port, running


@dataclass(frozen=True)
class Server:
    # The settings are the arguments of the provider's block.
    settings: str
    # The address is the server's own host and port.
    address: str
    # This returns a text that holds every value that has reached the server.
    received: Callable[[], str]
    # Terraform needs these variables in order to find the server.
    environment: dict[str, str] = field(default_factory=dict)


def wait_for_port(port: int, log: Path) -> None:
    for _ in range(120):
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return
        except OSError:
            time.sleep(1)
    raise SystemExit(f"the server did not start:\n{log.read_text()[-2000:]}")


@contextmanager
def cluster(work: Path) -> Iterator[Server]:
    with api_server(work) as get:

        def received() -> str:
            found = json.loads(get("/api/v1/secrets"))["items"]
            values = (value for secret in found for value in secret.get("data", {}).values())
            return "\n".join(base64.b64decode(value).decode() for value in values)

        address, token = (work / "address").read_text(), (work / "tokens.csv").read_text().partition(",")[0]
        settings = f'host = "{address}"\ntoken = "{token}"\ncluster_ca_certificate = file("{work / "apiserver.crt"}")'
        yield Server(settings, address.removeprefix("https://"), received)


@contextmanager
def cluster_for_helm(work: Path) -> Iterator[Server]:
    with cluster(work) as server:
        yield Server(f"kubernetes = {{\n{server.settings}\n}}", server.address, server.received)


@contextmanager
def vault(work: Path) -> Iterator[Server]:
    port, token, log, audit = free_port(), secrets.token_hex(), work / "vault.log", work / "audit.log"
    address = f"127.0.0.1:{port}"
    options = ["-dev", "-dev-no-store-token", f"-dev-listen-address={address}", f"-dev-root-token-id={token}"]
    with running(["vault", "server", *options], log):
        wait_for_port(port, log)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(work),
            "VAULT_ADDR": f"http://{address}",
            "VAULT_TOKEN": token,
        }
        # The port opens before Vault is unsealed.
        enable = ["vault", "audit", "enable", "file", f"file_path={audit}", "log_raw=true"]
        for _ in range(60):
            if subprocess.run(enable, env=environment, capture_output=True, check=False).returncode == 0:
                break
            time.sleep(1)
        yield Server(f'address = "http://{address}"\ntoken = "{token}"', address, audit.read_text)


@contextmanager
def postgres(work: Path) -> Iterator[Server]:
    port, data, log = free_port(), work / "data", work / "postgres.log"
    # PostgreSQL refuses to run as root.
    as_user = []
    if os.geteuid() == 0:
        shutil.chown(work, "nobody")
        as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    initdb = [*as_user, "initdb", "--username=postgres", "--auth=trust", str(data)]
    subprocess.run(initdb, cwd=work, check=True, capture_output=True)
    options = ["-D", str(data), "-h", "127.0.0.1", "-p", str(port), "-k", str(work), "-c", "log_statement=all"]
    with running([*as_user, "postgres", *options], log):
        wait_for_port(port, log)
        settings = f'host = "127.0.0.1"\nport = {port}\nusername = "postgres"\nsslmode = "disable"'
        yield Server(settings, f"127.0.0.1:{port}", log.read_text)


@contextmanager
def aws(_work: Path) -> Iterator[Server]:
    mock = runpy.run_path(str(DATA.parent.parent / "tests/scenarios/aws_mock.py"))
    account = mock["Account"]()
    checks = ["credentials_validation", "metadata_api_check", "requesting_account_id"]
    with mock["serve"](account) as url:
        environment = {
            "AWS_ACCESS_KEY_ID": "mock",
            "AWS_SECRET_ACCESS_KEY": "mock",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": url,
        }
        settings = "\n".join(f"skip_{check} = true" for check in checks)
        yield Server(settings, url.removeprefix("http://"), lambda: "\n".join(account.values().values()), environment)


SERVERS: dict[str, Callable[[Path], AbstractContextManager[Server]]] = {
    "aws": aws,
    "helm": cluster_for_helm,
    "kubernetes": cluster,
    "postgresql": postgres,
    "vault": vault,
}
