"""Deploys with Pulumi's engine and its Kubernetes provider."""

import shutil
from typing import ClassVar

from deployer import Deployer
from scenario import HERE

PROVIDER = "pulumi-resource-kubernetes"


class Pulumi(Deployer):
    programs: ClassVar[list[str]] = [PROVIDER + "-{release}"]

    def prepare(self) -> None:
        plugins, state = self.folder.parent / "plugins", self.folder.parent / "state"
        plugins.mkdir()
        state.mkdir()
        # The engine prefers a provider on PATH to the release that the SDK asks for.
        (plugins / PROVIDER).symlink_to(str(shutil.which(f"{PROVIDER}-{self.run.release}")))
        self.environment |= {
            "PATH": f"{plugins}:{self.environment['PATH']}",
            "PULUMI_BACKEND_URL": state.as_uri(),
            "PULUMI_CONFIG_PASSPHRASE": "mock",
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        }

    def tools(self) -> str:
        return f"pulumi {self.release_of('pulumi version')}, pulumi-kubernetes {self.run.release}"

    def deploy(self) -> str:
        return self.outcome(f'"$SCENARIO_TOOLS/python/bin/python" "{HERE / "drivers/pulumi_up.py"}"')
