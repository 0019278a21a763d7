#!/usr/bin/env python3
"""Rebuilds data/write-only-switches.json, by applying each twin and then its write-only attribute."""

import argparse
import base64
import json
from collections import defaultdict
from pathlib import Path

from folders import DATA
from release_runs import Json, runs
from terraform_applies import RECIPES, RECIPES_FILE, can_apply, configuration, served_module
from terraform_cases import Attribute, write_only_attributes
from terraform_providers import PROVIDERS, Provider, Release, opened, packages, terraform
from terraform_servers import SERVERS

OUTPUT = DATA / "write-only-switches.json"


def holds(state: str, value: str) -> bool:
    return value in state or base64.b64encode(value.encode()).decode() in state


def switch(release: Release, attributes: list[Attribute]) -> Json:
    """Returns by label whether the state keeps the twin's value. An attribute whose switch fails is left out."""
    kept = {}
    with served_module(release) as (module, server):

        def apply(step: str, version: int | None) -> str:
            for index, attribute in enumerate(attributes):
                trial, value = (attribute, version), f"Value-{index}-{step}"
                text = configuration(trial, f"trial{index}", value, server.address, in_twin=version is None)
                (module / f"trial{index}.tf").write_text(text)
            terraform(module, "apply", "-auto-approve", check=False, variables=server.environment)
            return (module / "terraform.tfstate").read_text()

        before = apply("old", None)
        apply("new", 1)
        # The second apply refreshes the state, which gives the provider one more chance to clear the twin.
        after = apply("new", 1)
        for index, attribute in enumerate(attributes):
            old, new = f"Value-{index}-old", f"Value-{index}-new"
            if holds(after, new):
                raise SystemExit(f"{attribute.label} is itself stored in {release.version}")
            if holds(before, old) and new in server.received():
                kept[attribute.label] = holds(after, old)
    return kept


def outcomes(release: Release) -> Json:
    found = write_only_attributes(release)
    attributes = [it for it in found if it.twin and (can_apply(it) or it.resource in RECIPES["mocked"])]
    if not attributes:
        return {}
    kept = dict(release.remembered(f"switch {RECIPES_FILE.read_text()}", lambda: switch(release, attributes)))
    for attribute in attributes:
        if attribute.label not in kept:
            print(f"{attribute.label} could not be switched in {release.version}")
    return kept


def read_releases(provider: Provider, cache: Path) -> Json:
    addresses, seen = packages(provider), defaultdict[str, Json](dict)
    # A provider that is too large to read in every release is tried only in its newest.
    for version in list(addresses)[-1 if provider.interval > 1 else 0 :]:
        with opened(provider, version, addresses[version], cache) as release:
            for label, is_kept in outcomes(release).items():
                seen[label][version] = is_kept
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="where to keep Terraform's answers")
    cache = parser.parse_args().cache.resolve()
    lines = []
    for provider in (it for it in PROVIDERS if it.name in SERVERS):
        for label, kept in sorted(read_releases(provider, cache).items()):
            found = runs({release: {"keeps_twin": is_kept} for release, is_kept in kept.items()}, "facts")
            lines.append(f" {json.dumps(label)}: {json.dumps(found)}")
    OUTPUT.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
