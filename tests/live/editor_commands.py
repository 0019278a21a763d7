"""Sends the editors' requests to the real server, which runs the real kubectl against the control plane."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from client import Client

FIXTURES = Path(__file__).parents[1] / "fixtures/cluster"
STATED_SECONDS = 15


def manifest(kind, name, version="apps/v1", **metadata):
    return json.dumps({"apiVersion": version, "kind": kind, "metadata": {"name": name} | metadata})


@contextmanager
def server(binary, folder, **environment):
    with patch.dict(os.environ, environment), closing(Client(binary, folder)) as client:
        yield client


def params(client, path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    client.open(path.as_uri(), "yaml", text)
    return {"textDocument": {"uri": path.as_uri()}, "position": {"line": 0, "character": 3}}


def why(client, path, text):
    """Returns the answer, or the error."""
    try:
        return "\n".join(client.request("iac-ls/whyWaiting", params(client, path, text))["lines"])
    except SystemExit as error:
        return str(error)


def script(path, text):
    path.parent.mkdir()
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def with_kubeconfig(home, name, change):
    config = json.loads((home / "kubeconfig").read_text())
    change(config["clusters"][0]["cluster"], config["users"][0]["user"])
    (home / name).write_text(json.dumps(config))
    return str(home / name)


def check_answers(binary, home, folder):
    log, ran = home / "arguments", home / "ran"
    script(home / "logging/kubectl", f'echo "$@" >>{log}; exec {shutil.which("kubectl")} "$@"')
    script(folder / "bin/kubectl", f"touch {ran}")
    (folder / "overlay").mkdir()
    (folder / "overlay/kustomization.yaml").write_text(
        "{resources: [a.yaml], namePrefix: no-, patches: [{path: b.yaml}]}"
    )
    # This client reports no new file, so the template must be there when the chart is read.
    (folder / "chart/templates").mkdir(parents=True)
    (folder / "chart/templates/a.yaml").touch()
    (folder / "chart/Chart.yaml").write_text("name: paused")
    claim = 'resource "kubernetes_persistent_volume_claim_v1" "a" {\n  metadata { name = "unknown-class" }\n}\n'
    with server(binary, folder, PATH=f"bin:{folder}/bin:{home}/logging:{os.environ['PATH']}") as client:
        for name, text, words in [
            ("a.yaml", manifest("StatefulSet", "store"), "its class `gone` does not exist"),
            ("b.yaml", manifest("Deployment", "healthy"), "has passed its wait for its rollout"),
            ("c.yaml", manifest("Deployment", "no-key"), "`keys`"),
            ("overlay/a.yaml", manifest("Deployment", "account"), 'serviceaccount "gone" not found'),
            ("overlay/b.yaml", manifest("Deployment", "account"), 'serviceaccount "gone" not found'),
            ("chart/templates/a.yaml", manifest("Deployment", "{{ .Values.a }}"), "shown.\n\nDeployment `paused`"),
            ("d.yaml", manifest("Job", "{{ .Release.Name }}ended", "batch/v1"), "Job `suspended` in `shop` can never"),
            ("e.yaml", manifest("ConfigMap", "last", "v1"), "ConfigMap `last` in `leaving`"),
            ("f.tf", claim, "its class `gone` does not exist"),
            ("g.yaml", manifest("Deployment", "absent"), "the context `test` has no deployment.apps `absent`"),
            ("h.yaml", manifest("Secret", "keys", "v1"), "a Secret is never fetched"),
            ("i.yaml", manifest("Pod,Secret", "keys", "v1"), "a Secret is never fetched"),
            ("j.yaml", manifest("Secret", "keys", "v1./v1"), "a Secret is never fetched"),
            ("k.yaml", manifest("Deployment", "--raw=/version"), "not one that Kubernetes takes"),
            ("l.yaml", manifest("Deployment", "a", namespace="-A"), "not one that Kubernetes takes"),
        ]:
            answer = why(client, folder / name, text)
            assert words in answer and "CANARY" not in answer, f"{name}: {answer}"
    for line in log.read_text().splitlines():
        assert line.startswith(("get --context=test ", "config current-context")) and "secret" not in line, line
    assert not ran.exists()


def check_failures(binary, home, folder):
    stuck = manifest("Deployment", "no-key")
    with socket.create_server(("127.0.0.1", 0)) as silent, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))

        def at(listener):
            address = f"https://127.0.0.1:{listener.getsockname()[1]}"
            return with_kubeconfig(home, str(listener.fileno()), lambda cluster, _: cluster.update(server=address))

        refused = with_kubeconfig(home, "refused", lambda _, user: user.update(token="wrong"))
        for environment, words in [
            ({"PATH": str(home / "empty")}, "kubectl is not on PATH"),
            ({"KUBECONFIG": str(home / "absent")}, "kubectl has no context"),
            ({"KUBECONFIG": at(dead)}, "was refused"),
            ({"KUBECONFIG": refused}, "must be logged in"),
        ]:
            with server(binary, folder, **environment) as client:
                answer = why(client, folder / "a.yaml", stuck)
                assert words in answer, answer
        with server(binary, folder, KUBECONFIG=at(silent)) as client:
            where, started = params(client, folder / "a.yaml", stuck), time.monotonic()
            client.send({"id": "slow", "method": "iac-ls/whyWaiting", "params": where})
            # The hover is answered first, or else this would get the error.
            client.request("textDocument/hover", where)
            while (message := client.receive()).get("id") != "slow":
                pass
            assert f"within {STATED_SECONDS} seconds" in message["error"]["message"], message
            assert time.monotonic() - started >= STATED_SECONDS


def check_definitions(binary, folder):
    def findings():
        return subprocess.run([binary, "check", "widget.yaml"], cwd=folder, capture_output=True, check=False).stdout

    with server(binary, folder) as client:
        where = params(client, folder / "widget.yaml", (FIXTURES / "widget.yaml").read_text())
        files = sorted(folder.rglob("*"))
        assert b"wait-for-path" not in findings()
        for _ in range(2):
            assert "Stored 1 CRD of the context `test`" in client.request("iac-ls/fetchCrds", where)["message"]
        assert b"wait-for-path" in findings() and files == sorted(folder.rglob("*"))


def main(binary, home):
    folder = home / "repository"
    folder.mkdir()
    check_answers(binary, home, folder)
    check_failures(binary, home, folder)
    check_definitions(binary, folder)
    print("live: the editors' requests are answered")
