"""Deploys with a Crossplane function, and with provider-kubernetes. Crossplane's own controller does not run."""

import json
import shlex
import shutil
import socket
import time
from pathlib import Path
from typing import ClassVar

from cluster import Json, free_port, running, wait_for
from deployer import Deployer

SECONDS = 30
RUN_FUNCTION = "apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction"
NO_CONVERSION = json.dumps({"spec": {"conversion": None}})
COMPOSITE = {"resource": {"apiVersion": "example.com/v1", "kind": "XShop", "metadata": {"name": "shop"}}}


class Function(Deployer):
    """Does Crossplane's part: shows the function what exists, and applies what it asks for, until all is ready."""

    programs: ClassVar[list[str]] = ["function-patch-and-transform-{release}"]

    def prepare(self) -> None:
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        command = [self.programs[0].format(release=self.run.release), "--insecure", f"--address={self.address}"]
        self.servers.enter_context(running(command, self.folder.parent / "function.log", self.environment))
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close())

    def tools(self) -> str:
        return f"function-patch-and-transform {self.run.release}"

    def deploy(self) -> str:
        composition = json.loads(self.output("kubectl patch --local -f composition.yaml --type merge -p {} -o json"))
        step = composition["spec"]["pipeline"][0]["input"]
        observed: Json = {}
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            request = {"input": step, "observed": {"composite": COMPOSITE, "resources": observed}}
            call = f"grpcurl -plaintext -d {shlex.quote(json.dumps(request))} {self.address} {RUN_FUNCTION}"
            response = json.loads(self.output(call))
            if any(result["severity"] == "SEVERITY_FATAL" for result in response.get("results", [])):
                return "fails"
            desired = response["desired"]["resources"]
            if all(resource.get("ready") == "READY_TRUE" for resource in desired.values()):
                return "ready"
            time.sleep(1)
            observed = {name: {"resource": self.apply(each["resource"])} for name, each in desired.items()}
        return "hangs"

    def apply(self, resource: Json) -> Json:
        return dict(json.loads(self.output(f"kubectl apply -o json -f - <<<{shlex.quote(json.dumps(resource))}")))


class Object(Deployer):
    """Applies `object.yaml`, and waits until provider-kubernetes reports it ready."""

    programs: ClassVar[list[str]] = ["provider-kubernetes-{release}"]

    def prepare(self) -> None:
        program = Path(str(shutil.which(self.programs[0].format(release=self.run.release)))).resolve()
        home = self.folder.parent
        secret = {"namespace": self.environment["NAMESPACE"], "name": "cluster", "key": "kubeconfig"}
        config = {
            "apiVersion": "kubernetes.crossplane.io/v1alpha1",
            "kind": "ProviderConfig",
            "metadata": {"name": "default"},
            "spec": {"credentials": {"source": "Secret", "secretRef": secret}},
        }
        self.output(f"""
            # Crossplane would point the conversion webhook at the provider. Only one version is used here.
            kubectl patch --local -f "{program.parent / "crds"}" --type merge -p '{NO_CONVERSION}' -o json |
              kubectl create -f -
            kubectl wait crd --all --for=condition=Established --timeout=2m
            kubectl config view --flatten --raw | kubectl create secret generic cluster --from-file=kubeconfig=/dev/stdin
            kubectl create -f - <<<{shlex.quote(json.dumps(config))}
            kubectl create namespace shop
            openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ~/tls.key -out ~/tls.crt
        """)
        port = free_port()
        command = [str(program), "--poll=2s", f"--health-probe-bind-addr=127.0.0.1:{port}"]
        environment = self.environment | {"TLS_SERVER_CERTS_DIR": str(home)}
        self.servers.enter_context(running(command, home / "provider.log", environment))
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close())

    def tools(self) -> str:
        return f"provider-kubernetes {self.run.release}"

    def deploy(self) -> str:
        # An Object is still ready from its last generation until the provider has looked again.
        return self.outcome(f"""
            kubectl apply -f object.yaml
            sleep 10
            kubectl wait -f object.yaml --for=condition=Ready --timeout={SECONDS}s
        """)
