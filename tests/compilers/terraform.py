"""Runs `terraform validate` and `terraform fmt -check`."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from batch import PROGRAMS, Error, Tool, run


def terraform(installed: Path, folder: Path, *arguments: str, accepted: tuple[int, ...]) -> str:
    command: list[str | Path] = [installed / "terraform", *arguments]
    return run(command, folder, accepted, CHECKPOINT_DISABLE="1", TF_CLI_CONFIG_FILE=os.devnull)


def call(module: Path) -> str:
    """Returns a call of the module in which every variable is unknown, as when the module is validated alone."""
    text = "".join(path.read_text() for path in module.glob("*.tf"))
    arguments = "".join(f"  {name} = var.unknown\n" for name in re.findall(r'^variable "(\w+)"', text, re.MULTILINE))
    return f'module "{module.name}" {{\n  source = "./{PROGRAMS}/{module.name}"\n{arguments}}}\n'


def validate(installed: Path, folder: Path) -> Iterator[Error]:
    """Validates the programs as modules of one root, since starting the providers is slow."""
    modules = sorted((folder / PROGRAMS).iterdir())
    (folder / "main.tf").write_text('variable "unknown" {}\n' + "".join(map(call, modules)))
    plugins = [f"-plugin-dir={path.resolve()}" for path in installed.glob("provider-*")]
    output = terraform(installed, folder, "init", "-json", *plugins, accepted=(0, 1))
    messages = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    diagnostics = [
        message["diagnostic"] for message in messages if message["@level"] == "error" and "diagnostic" in message
    ]
    if not diagnostics:
        diagnostics = json.loads(terraform(installed, folder, "validate", "-json", accepted=(0, 1)))["diagnostics"]
    for found in diagnostics:
        if found["severity"] == "error":
            block = found.get("snippet", {}).get("context")
            message = re.sub(r":\d+,\d+-[\d,]*\d|module\.p\d+\.", "", f"{block}: {found['summary']}: {found['detail']}")
            yield found.get("range", {}).get("filename", ""), message


def fmt(installed: Path, folder: Path) -> Iterator[Error]:
    """Runs `fmt` on each program alone, since it stops at a file that does not parse. `validate` reports that file."""
    for program in (folder / PROGRAMS).iterdir():
        for name in terraform(installed, program, "fmt", "-check", accepted=(0, 2, 3)).splitlines():
            yield str(program / name), "terraform fmt would change this file"


VALIDATE = Tool(validate, {"main.tf": 'resource "random_password" "a" {\n  length = 0\n}\n'})
FMT = Tool(fmt, {"main.tf": "locals {\n  a  = 1\n}\n"})
