"""Takes a copy of a scenario's project through a run's edits and fixes, with the real iac-ls."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from client import Client, apply, position
from scenario import Run

GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
# The tools leave these files in a project.
GENERATED = [".terraform*", "*.tfstate*", "*.tfplan", "__pycache__"]
LANGUAGES = {".py": "python", ".sh": "shellscript", ".tf": "terraform", ".yaml": "yaml"}


@dataclass(frozen=True)
class Deploy:
    """Describes the project as it stands at a `deploy` step."""

    is_meant_to_fail: bool
    is_fixed: bool
    is_reported: bool
    digest: str


class Project:
    def __init__(self, run: Run, binary: Path, folder: Path) -> None:
        self.run, self.binary, self.folder = run, binary, folder
        shutil.copytree(run.scenario.folder, folder, ignore=shutil.ignore_patterns("*scenario.toml", *GENERATED))
        if run.scenario.tool == "pulumi":
            (folder / "Pulumi.yaml").write_text("name: scenario\nruntime: python\n")
            (folder / "iac-ls.toml").write_text(f'[versions]\npulumi-kubernetes = "{run.release}"\n')
        (folder / ".gitignore").write_text("\n".join(GENERATED))
        self.git("init")
        self.git("commit", "--allow-empty", "--message", "Nothing is deployed yet")

    def deploys(self) -> Iterator[Deploy]:
        """Pauses at each `deploy` step. What was deployed is then committed, as the base of the next edit."""
        is_fixed = False
        for step in self.run.steps:
            match step.split(" ", 1):
                case ["deploy"] | ["deploy", "broken"]:
                    yield Deploy(step != "deploy", is_fixed, bool(self.findings()), self.digest())
                    self.git("add", ".")
                    self.git("commit", "--allow-empty", "--message", "Deploy")
                case ["edit", name]:
                    self.edit(name)
                case ["no", "fix"]:
                    if self.fix():
                        raise SystemExit(f"{self.run}: a fix is offered")
                case ["fix"]:
                    is_fixed = self.fix()
                    if not is_fixed:
                        raise SystemExit(f"{self.run}: no fix is offered")
                case ["action", title]:
                    self.take_action(title)
                    is_fixed = True
                case _:
                    raise SystemExit(f"{self.run}: `{step}` is no step")

    def git(self, *arguments: str) -> str:
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.check_output(
            [*GIT, *arguments], cwd=self.folder, env=environment, text=True, stderr=subprocess.DEVNULL
        )

    def files(self) -> list[str]:
        return sorted(self.git("ls-files", "--cached", "--others", "--exclude-standard").splitlines())

    def digest(self) -> str:
        texts = {name: (self.folder / name).read_text() for name in self.files()}
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:8]

    def check(self, *options: str) -> str:
        selection = ["--select", self.run.scenario.rule, "--min-severity", "hint", "--base", "HEAD"]
        result = subprocess.run(
            [self.binary, "check", *selection, *options], cwd=self.folder, capture_output=True, text=True, check=False
        )
        if result.returncode not in (0, 1):
            raise SystemExit(f"{self.run}: iac-ls failed:\n{result.stderr}")
        return result.stdout

    def findings(self) -> list[object]:
        return list(json.loads(self.check("--format", "json"))["diagnostics"])

    def edit(self, name: str) -> None:
        for file, old, new in self.run.scenario.edits[name]:
            text = (self.folder / file).read_text()
            if old not in text:
                raise SystemExit(f"{self.run}: the edit `{name}` finds no `{old}` in {file}:\n{text}")
            (self.folder / file).write_text(text.replace(old, new))

    def fix(self) -> bool:
        before = self.digest()
        self.check("--fix", "--unsafe-fixes")
        return self.digest() != before

    def take_action(self, title: str) -> None:
        """Applies the first code action whose title starts with `title`, as an editor would."""
        with closing(Client(self.binary, self.folder)) as client:
            for path in (self.folder / name for name in self.files() if Path(name).suffix in LANGUAGES):
                uri, text = path.as_uri(), path.read_text()
                client.open(uri, LANGUAGES[path.suffix], text)
                places = [("quickfix", found["range"]["start"]) for found in client.diagnostics(uri)]
                resources = re.finditer(r"\(|\bkind:", text)
                places += [("refactor.rewrite", position(text, found.end())) for found in resources]
                for action in (action for kind, at in places for action in client.actions(uri, at, kind)):
                    if action["title"].startswith(title):
                        path.write_text(apply(text, action["edit"]["changes"][uri]))
                        return
        raise SystemExit(f"{self.run}: no action starts with `{title}`")
