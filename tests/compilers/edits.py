"""Collects every edit that iac-ls offers for a project, from the server and from the command line."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from client import Client, Json, apply, position
from projects import Files, Project, write

# `main.tf.committed` is what git has for `main.tf`, for the rules about the current edit.
COMMITTED = ".committed"
INDEX_SECONDS = 10


@dataclass(frozen=True)
class Edit:
    kind: str
    title: str
    result: Files
    rule: str | None = None


def edits(binary: Path, project: Project) -> list[Edit]:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        check = [str(binary), "check", *stage(project, folder)]
        findings = json.loads(run_check([*check, "--format", "json"], folder))["diagnostics"]
        with closing(Client(binary, folder)) as client:
            found: list[Edit] = []
            for name in project.sources():
                rules = {finding["rule"] for finding in findings if Path(finding["path"]) == Path(name)}
                found += server_edits(client, project, folder, name, rules)
        for flags in (["--fix"], ["--fix", "--unsafe-fixes"]):
            # The default severity leaves out hints and infos, and so may leave out their fixes.
            for options in (flags, [*flags, "--min-severity", "hint"]):
                write(folder, project.files)
                run_check([*check, *options], folder)
                result = {name: (folder / name).read_bytes().decode() for name in project.files}
                found.append(Edit("bulk runs", " ".join(["check", *options]), result))
    return found


def stage(project: Project, folder: Path) -> list[str]:
    """Writes the project as a repository of its own, so that nothing above it counts. Returns options for `check`."""
    old = {name.removesuffix(COMMITTED): text for name, text in project.files.items() if name.endswith(COMMITTED)}
    write(folder, project.files | old)
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        subprocess.run([*git, *command], cwd=folder, env=environment, capture_output=True, check=True)
    write(folder, project.files)
    return ["--base", "HEAD"] if old else []


def run_check(command: list[str], folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def server_edits(client: Client, project: Project, folder: Path, name: str, rules: set[str]) -> Iterator[Edit]:
    uri, text = (folder / name).as_uri(), project.files[name]
    client.open(uri, project.language, text)
    diagnostics = settled_diagnostics(client, uri, rules)
    asked = [("quickfix", diagnostic["range"]["start"]) for diagnostic in diagnostics]
    # Every resource holds one of these places: in a program its arguments, and in a manifest its kind.
    asked += [
        ("refactor.rewrite", position(text, match.end())) for match in re.finditer(r"\(|\b(kind|type)\W*[:,]", text)
    ]
    asked.append(("source.fixAll", position(text, 0)))
    seen = set()
    for kind, at in asked:
        for action in client.actions(uri, at, kind):
            # An action without an edit turns a proposal on, and changes no source.
            if "edit" not in action:
                continue
            changed = {
                Path(other.removeprefix(folder.as_uri() + "/")).as_posix(): changes
                for other, changes in action["edit"]["changes"].items()
            }
            result = {other: apply(project.files[other], changes) for other, changes in changed.items()}
            if (key := (action["title"], *result.items())) not in seen:
                seen.add(key)
                yield describe(action, f"{name}:{at['line'] + 1}", project.files | result)


def settled_diagnostics(client: Client, uri: str, rules: set[str]) -> list[Json]:
    """Waits for the rules that `check` reports, since the server reads CRDs and git in the background."""
    deadline = time.monotonic() + INDEX_SECONDS
    while missing := rules - {found["code"] for found in client.diagnostics(uri)}:
        if time.monotonic() > deadline:
            raise SystemExit(f"check reports {sorted(missing)} in {uri}, and the server does not")
        time.sleep(0.05)
    return client.diagnostics(uri)


def describe(action: Json, place: str, result: Files) -> Edit:
    title = f"{place}: {action['title']}"
    if action["kind"] == "refactor.rewrite":
        return Edit("insertions", title, result)
    if action["kind"] != "quickfix":
        return Edit("bulk runs", title, result)
    if action["title"].startswith("Ignore `"):
        return Edit("ignores", title, result)
    rule = action["diagnostics"][0]["code"]
    return Edit("fixes", f"{title} [{rule}]", result, rule)
