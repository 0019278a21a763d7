#!/usr/bin/env python3
"""Compares iac-ls with `terraform validate` on every attribute in data/write-only.json. Needs terraform on PATH."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from terraform_cases import Attribute, Module, build_cases
from write_only import OUTPUT

RULES = ("write-only-version", "write-only-conflict")


def files_with_errors(binary: Path, directory: Path, expected: int) -> set[str]:
    result = subprocess.run(
        [binary, "check", "--format", "json", directory], capture_output=True, text=True, check=False
    )
    if result.returncode not in (0, 1):
        raise SystemExit(f"{binary} could not run:\n{result.stderr}")
    report = json.loads(result.stdout)
    if report["files_checked"] < expected:
        raise SystemExit(f"{binary} checked {report['files_checked']} of {expected} files")
    errors = (found for found in report["diagnostics"] if found["severity"] == "error" and found["rule"] in RULES)
    return {Path(found["path"]).name for found in errors}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", type=Path, help="a directory for `terraform init -plugin-dir`")
    parser.add_argument("binary", type=Path, help="the iac-ls to check")
    arguments = parser.parse_args()
    entries = json.loads(OUTPUT.read_text())["attributes"]
    attributes = [
        Attribute(it["resource"], tuple(it["blocks"]), it["name"], it["twin"], it["version"]) for it in entries
    ]
    cases = build_cases(attributes)
    with tempfile.TemporaryDirectory() as work:
        rejected = Module(Path(work), arguments.plugins).rejected(cases)
        reported = files_with_errors(arguments.binary, Path(work), len(cases))
    disagreements = [case for case in cases if (case in rejected) != (case.file in reported)]
    for case in disagreements:
        print(f"{case.label}: only {'terraform' if case in rejected else 'iac-ls'} rejects it")
    print(f"{len(cases)} cases, {len(rejected)} rejected by terraform, {len(disagreements)} disagreements")
    raise SystemExit(1 if disagreements else 0)


if __name__ == "__main__":
    main()
