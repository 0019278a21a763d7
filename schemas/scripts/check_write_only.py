#!/usr/bin/env python3
"""Compares iac-ls with `terraform validate` on every attribute of every release in data/write-only.json."""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from terraform_cases import Case, Error, Layout, all_cases, cases_too_early, validate
from terraform_providers import PROVIDERS, Provider, Release, opened, packages
from write_only import OUTPUT

RULES = ("write-only-version", "write-only-conflict")


def rejected_pairings(verdicts: dict[Case, list[Error]]) -> set[Case]:
    """The made-up values draw errors of their own, so only an error that names the attribute or a companion counts."""
    rejected = set()
    for case, errors in verdicts.items():
        attribute = case.attribute
        names = {attribute.name, attribute.version, *attribute.partners}
        # "One of these must be set" also names the attribute, and has nothing to do with its version.
        if case.kind == "version_alone" and not attribute.holder["attributes"][attribute.name].get("required"):
            names = {attribute.version}
        if any(names & error.names for error in errors):
            rejected.add(case)
    return rejected


def rejected_as_unknown(verdicts: dict[Case, list[Error]]) -> set[Case]:
    unknown = ("Unsupported argument", "Unsupported block type", "Invalid resource type")
    return {case for case, errors in verdicts.items() if any(it.message.startswith(unknown) for it in errors)}


def reported(binary: Path, release: Release, cases: list[Case]) -> set[Case]:
    """Returns the cases that iac-ls says will fail, under a lock file for the release."""
    layout = Layout(cases)
    lock = f'provider "hashicorp/{release.provider.name}" {{\n  version = "{release.version}"\n}}\n'
    with tempfile.TemporaryDirectory() as work:
        for name, text in (layout.files() | {".terraform.lock.hcl": lock}).items():
            Path(work, name).write_text(text)
        command = [str(binary), "check", "--format", "json", work]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{binary} could not run:\n{result.stderr}")
    report = json.loads(result.stdout)
    if report["files_checked"] < len(layout.lines):
        raise SystemExit(f"{binary} checked {report['files_checked']} of {len(layout.lines)} files")
    return {
        layout.at(Path(found["path"]).name, found["line"])[0]
        for found in report["diagnostics"]
        if (found["severity"] == "error" and found["rule"] in RULES) or found["rule"] == "needs-newer-version"
    }


def compare(binary: Path, release: Release, newest: Release) -> Counter[str]:
    counts = Counter(releases=1)
    for cases, rejected_in in [
        (all_cases(release), rejected_pairings),
        (cases_too_early(release, newest), rejected_as_unknown),
    ]:
        if not cases:
            continue
        rejected = rejected_in(validate(release, cases))
        disagreements = rejected ^ reported(binary, release, cases)
        for case in sorted(disagreements, key=lambda case: case.label):
            print(f"{release.version} {case.label}: only {'terraform' if case in rejected else 'iac-ls'} rejects it")
        counts.update(cases=len(cases), rejected=len(rejected), disagreements=len(disagreements))
    return counts


def compare_provider(binary: Path, provider: Provider, versions: list[str], cache: Path) -> Counter[str]:
    addresses = packages(provider)
    counts: Counter[str] = Counter()
    with opened(provider, versions[-1], addresses[versions[-1]], cache) as newest:
        for version in versions:
            with opened(provider, version, addresses[version], cache) as release:
                counts.update(compare(binary, release, newest))
    return counts


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[name]} {name}" for name in ("releases", "cases", "rejected", "disagreements"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="where to keep Terraform's answers")
    parser.add_argument("binary", type=Path, help="the iac-ls to check")
    arguments = parser.parse_args()
    releases = json.loads(OUTPUT.read_text())["providers"]
    total: Counter[str] = Counter()
    for provider in PROVIDERS:
        counts = compare_provider(arguments.binary, provider, releases[provider.name], arguments.cache.resolve())
        print(f"{provider.name}: {summary(counts)}")
        total.update(counts)
    print(f"in all: {summary(total)}")
    raise SystemExit(1 if total["disagreements"] else 0)


if __name__ == "__main__":
    main()
