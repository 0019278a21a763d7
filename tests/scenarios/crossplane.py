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
    """Does Crossplane's part: shows each step what exists, and applies what they ask for, until all is ready."""

    programs: ClassVar[list[str]] = ["function-patch-and-transform-{release}"]
    # A function serves its metrics on every interface.
    needs_own_network: ClassVar[bool] = True

    def prepare(self) -> None:
        self.addresses: dict[str, str] = {}

    def tools(self) -> str:
        return f"function-patch-and-transform {self.run.release}"

    def program_of(self, step: Json) -> str:
        return self.programs[0].format(release=self.run.release)

    def address_of(self, program: str) -> str:
        if program not in self.addresses:
            port = free_port()
            self.addresses[program] = f"127.0.0.1:{port}"
            command = [program, "--insecure", f"--address={self.addresses[program]}"]
            self.servers.enter_context(running(command, self.folder.parent / f"{program}.log", self.environment))
            wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close())
        return self.addresses[program]

    def read(self, file: str) -> Json:
        return dict(json.loads(self.output(f"kubectl patch --local -f {file} --type merge -p {{}} -o json")))

    def deploy(self) -> str:
        steps = self.read("composition.yaml")["spec"]["pipeline"]
        addresses = [self.address_of(self.program_of(step)) for step in steps]
        observed: Json = {}
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            desired: Json = {}
            for step, address in zip(steps, addresses, strict=True):
                request = {"observed": {"composite": COMPOSITE, "resources": observed}, "desired": desired}
                request |= {"input": step["input"]} if "input" in step else {}
                call = f"grpcurl -plaintext -d {shlex.quote(json.dumps(request))} {address} {RUN_FUNCTION}"
                response = json.loads(self.output(call))
                if any(result["severity"] == "SEVERITY_FATAL" for result in response.get("results", [])):
                    return "fails"
                desired = response["desired"]
            # Crossplane applies the resources before it reports the composite ready.
            observed = {name: {"resource": self.apply(each["resource"])} for name, each in desired["resources"].items()}
            if all(resource.get("ready") == "READY_TRUE" for resource in desired["resources"].values()):
                return "ready"
            time.sleep(1)
        return "hangs"

    def apply(self, resource: Json) -> Json:
        return dict(json.loads(self.output(f"kubectl apply -o json -f - <<<{shlex.quote(json.dumps(resource))}")))


class Pipeline(Function):
    """Runs each step with the function that it names. function-auto-ready has the release that `function.yaml` pins."""

    programs: ClassVar[list[str]] = [
        "function-patch-and-transform-0.10.8",
        "function-go-templating-0.12.2",
        "function-auto-ready-0.5.2",
        "function-auto-ready-0.7.0",
    ]

    def tools(self) -> str:
        return ", ".join(" ".join(program.rsplit("-", 1)) for program in self.addresses)

    def program_of(self, step: Json) -> str:
        name = step["functionRef"]["name"]
        if name == "function-auto-ready":
            return f"{name}-{self.read('function.yaml')['spec']['package'].rpartition(':v')[2]}"
        return next(program for program in self.programs if program.startswith(name))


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
