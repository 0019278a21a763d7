"""Deploys with Terraform, to the control plane and to a mock of AWS."""

import re
import shutil
from dataclasses import dataclass, field

from aws_mock import Account, serve
from deployer import Deployer


@dataclass
class Terraform(Deployer):
    account: Account = field(default_factory=Account)

    def prepare(self) -> None:
        self.environment |= {
            "AWS_ACCESS_KEY_ID": "mock",
            "AWS_SECRET_ACCESS_KEY": "mock",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": self.servers.enter_context(serve(self.account)),
            "CHECKPOINT_DISABLE": "1",
            "KUBE_CONFIG_PATH": self.environment["KUBECONFIG"],
            "TF_VAR_namespace": self.environment["NAMESPACE"],
        }

    def tools(self) -> str:
        found = re.findall(r"(\w+) v(\d[\d.]+)", self.output("terraform version"))
        return ", ".join(f"{name.lower()} {release}" for name, release in found)

    def deploy(self) -> str:
        # Hashing the aws provider is slow, and no step brings in another provider.
        if not (self.folder / ".terraform").exists():
            self.output('terraform init -no-color $(printf -- "-plugin-dir=%s " "$SCENARIO_TOOLS"/provider-*/)')
        outcome = self.outcome("terraform apply -no-color -auto-approve")
        self.save_account()
        return outcome

    def save_account(self) -> None:
        """Writes each value that the mock holds to a file under `~/aws`, for the scenario's scripts."""
        root = self.folder.parent / "aws"
        shutil.rmtree(root, ignore_errors=True)
        for name, value in self.account.values().items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"{value}\n")
