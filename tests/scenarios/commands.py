"""Deploys with kubectl and with Helm."""

from deployer import Deployer


class Kubectl(Deployer):
    def tools(self) -> str:
        return f"kubectl {self.release_of('kubectl version --client')}"

    def deploy(self) -> str:
        return self.outcome("sh -e deploy.sh")


class Helm(Deployer):
    def tools(self) -> str:
        return f"helm {self.release_of('helm version --short')}"

    def deploy(self) -> str:
        return self.outcome("helm upgrade --install scenario . --wait --timeout 30s")
