"""Applies write-only attributes for real, to learn whether a value that passes `validate` reaches the server."""

import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from folders import INPUTS
from release_runs import Json
from terraform_cases import Attribute, write_only_attributes
from terraform_providers import Release, terraform
from terraform_servers import SERVERS, Server

RECIPES_FILE = INPUTS / "terraform-applies.toml"
RECIPES = tomllib.loads(RECIPES_FILE.read_text())

# A trial is an attribute, and the version that it is given, if any.
Trial = tuple[Attribute, int | None]


def can_apply(attribute: Attribute) -> bool:
    in_known_block = all(block in RECIPES["databases"] for block in attribute.blocks)
    return bool(attribute.version) and attribute.resource in RECIPES["resources"] and in_known_block


def configuration(trial: Trial, name: str, value: str, address: str, in_twin: bool = False) -> str:
    attribute, version = trial
    here = f"{attribute.twin if in_twin else attribute.name} = " + RECIPES["values"].get(attribute.name, '"$value"')
    if version is not None:
        here += f"\n{attribute.version} = {version}"
    here += "\n" + RECIPES["beside"].get(attribute.label, "")
    block = "".join(attribute.blocks)
    parts = {"here": here, "block": block, "database": RECIPES["databases"].get(block, "")}
    body = Template((RECIPES["resources"] | RECIPES["mocked"])[attribute.resource]).safe_substitute(parts)
    text = f'resource "{attribute.resource}" "$name" {{\n{body}}}\n'
    if mount := RECIPES["mounts"].get(attribute.resource):
        text += f'resource "{mount[0]}" "$name" {{\npath = "$name"\ntype = "{mount[1]}"\n}}\n'
    return Template(text).substitute(name=name, value=value, address=address)


@contextmanager
def served_module(release: Release) -> Iterator[tuple[Path, Server]]:
    """Yields a module without resources, and the new server that its provider talks to."""
    module, provider = release.new_module(), release.provider.name
    for name, text in RECIPES["files"].items():
        (module / name).parent.mkdir(parents=True, exist_ok=True)
        (module / name).write_text(text)
    with tempfile.TemporaryDirectory() as work, SERVERS[provider](Path(work)) as server:
        (module / "provider.tf").write_text(f'provider "{provider}" {{\n{server.settings}\n}}\n')
        yield module, server


def arrivals(release: Release, trials: list[Trial]) -> list[list[bool]]:
    """Returns for each trial whether a first value arrives, and whether a second does with nothing else changed."""
    result: list[list[bool]] = [[] for _ in trials]
    with served_module(release) as (module, server):
        for step in ("first", "second"):
            values = [f"Value-{index}-{step}" for index in range(len(trials))]
            for index, trial in enumerate(trials):
                text = configuration(trial, f"trial{index}", values[index], server.address)
                (module / f"trial{index}.tf").write_text(text)
            terraform(module, "plan", "-out=plan")
            # A server may refuse a request, which still shows what the provider sent.
            terraform(module, "apply", "plan", check=False)
            received = server.received()
            state = terraform(module, "state", "list", check=False).stdout.split()
            for index, (attribute, _) in enumerate(trials):
                # A resource that was refused is created again, which says nothing of an update.
                was_created = step == "first" or f"{attribute.resource}.trial{index}" in state
                result[index].append(was_created and values[index] in received)
    return result


def dropped_values(release: Release, pairings: dict[str, Json]) -> dict[str, Json]:
    """Returns, by the label of each applied attribute, the versions under which its value is never sent."""
    attributes = list(filter(can_apply, write_only_attributes(release)))
    trials: list[Trial] = []
    for attribute in attributes:
        pairing = pairings[attribute.label]
        is_valid = {1: True, 0: not pairing["version_is_positive"], None: not pairing["value_needs_version"]}
        trials += [(attribute, version) for version in is_valid if is_valid[version]]
    if not trials:
        return {}
    question = RECIPES_FILE.read_text() + repr(trials)
    arrived = dict(zip(trials, release.remembered(question, lambda: arrivals(release, trials)), strict=True))
    for (attribute, version), (first, second) in arrived.items():
        if (version == 1 and not first) or second:
            raise SystemExit(f"{attribute.label} at version {version} in {release.version}: sent {first}, {second}")

    def is_dropped(trial: Trial) -> bool:
        return trial in arrived and not arrived[trial][0]

    return {
        it.label: {"is_dropped_without_version": is_dropped((it, None)), "is_dropped_at_zero": is_dropped((it, 0))}
        for it in attributes
    }
