"""Deploys with Terraform."""

import re

from deployer import Deployer


class Terraform(Deployer):
    def prepare(self) -> None:
        self.environment |= {
            "CHECKPOINT_DISABLE": "1",
            "KUBE_CONFIG_PATH": self.environment["KUBECONFIG"],
            "TF_VAR_namespace": self.environment["NAMESPACE"],
        }

    def tools(self) -> str:
        found = re.findall(r"(\w+) v(\d[\d.]+)", self.output("terraform version"))
        return ", ".join(f"{name.lower()} {release}" for name, release in found)

    def deploy(self) -> str:
        self.output('terraform init -no-color $(printf -- "-plugin-dir=%s " "$SCENARIO_TOOLS"/provider-*/)')
        return self.outcome("terraform apply -no-color -auto-approve")
