"""Defines what the deployers of all tools share."""

import re
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from scenario import Run

# Every project sets its own, shorter timeout. This limit only ends a run that is broken.
BACKSTOP_SECONDS = 600
TIMED_OUT = re.compile(r"timed out|deadline exceeded|allocated timeout|timeout (occurred|waiting)", re.IGNORECASE)


@dataclass
class Deployer:
    """Deploys one run's project with one tool."""

    # The runner skips a scenario unless these are on `PATH`. `{release}` stands for the run's release.
    programs: ClassVar[list[str]] = []
    # It also skips one whose tool cannot be kept on loopback, unless there is no other interface.
    needs_own_network: ClassVar[bool] = False

    run: Run
    folder: Path
    environment: dict[str, str]
    # A context that is entered here lasts until the run ends.
    servers: ExitStack

    def tools(self) -> str:
        """Names the releases that deploy the project."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Runs once, before the first deploy."""

    def deploy(self) -> str:
        """Returns `ready`, `hangs` or `fails`, as the tool itself sees it."""
        raise NotImplementedError

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            ["bash", "-euc", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
            timeout=BACKSTOP_SECONDS,
        )
        with (self.folder.parent / "log").open("a") as log:
            log.write(f"$ {script}\n{result.stdout}[exit {result.returncode}]\n")
        return result

    def output(self, script: str) -> str:
        result = self.shell(script)
        if result.returncode:
            raise SystemExit(f"{self.run}: `{script}` failed:\n{result.stdout}")
        return result.stdout

    def release_of(self, script: str) -> str:
        return str(re.findall(r"\d+\.\d+\.\d+", self.output(script))[0])

    def outcome(self, script: str) -> str:
        result = self.shell(script)
        if result.returncode == 0:
            return "ready"
        return "hangs" if TIMED_OUT.search(result.stdout) else "fails"
