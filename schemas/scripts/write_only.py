#!/usr/bin/env python3
"""Rebuilds data/write-only.json. schemas/README.md lists the programs that it needs on PATH."""

import argparse
import json
import re
from pathlib import Path

from folders import DATA
from pulumi_sdks import Package, Sdk, property_name
from release_runs import Json, probe, runs
from terraform_applies import dropped_values
from terraform_facts import field_names, observe
from terraform_providers import PROVIDERS, Provider, opened, packages

OUTPUT = DATA / "write-only.json"


def read_releases(provider: Provider, cache: Path) -> dict[str, Json]:
    addresses = packages(provider)

    def read(version: str) -> Json:
        with opened(provider, version, addresses[version], cache) as release:
            facts = observe(release)
            pairings = {label: it["pairing"] for label, it in facts["attributes"].items()}
            for label, dropped in dropped_values(release, pairings).items():
                pairings[label] |= dropped
        return facts

    seen = probe(list(addresses), read, 0, provider.interval)
    print(f"{provider.name}: read {len(seen)} of {len(addresses)} releases")
    return seen


def attribute_entries(seen: dict[str, Json]) -> list[Json]:
    # The names are those of the last release that has the attribute.
    names = {label: it["names"] for facts in seen.values() for label, it in facts["attributes"].items()}
    entries = []
    for label in sorted(names):
        pairings = {release: facts["attributes"].get(label, {}).get("pairing") for release, facts in seen.items()}
        entries.append(names[label] | {"releases": runs(pairings, "facts")})
    return entries


def ephemeral_entries(seen: dict[str, Json]) -> Json:
    names = sorted({name for facts in seen.values() for name in facts["ephemeral"]})
    return {name: runs({release: it["ephemeral"].get(name) for release, it in seen.items()}, "facts") for name in names}


def add_pulumi_names(package: Package, entries: list[Json], fields: Json) -> None:
    newest = package.sdk(package.releases[-1])
    for entry in entries:
        resource_type = newest.resource_type(entry["resource"], fields.get(entry["resource"], []))
        blocks, found = newest.block(resource_type or "", entry["blocks"])
        names = {
            key: entry[key] and property_name(entry[key], found) for key in ("name", "twin", "version", "has_flag")
        }
        # An SDK with neither name may just be older than the attribute, so it does not count as omitting it.
        if names["name"] in found or names["version"] in found:
            entry["pulumi"] = {"package": package.name, "type": resource_type, "blocks": blocks, **names}
        else:
            print(f"@pulumi/{package.name} has no {entry['name']} on {entry['resource']}")


def add_pulumi_releases(package: Package, entries: list[Json]) -> None:
    tracked = {
        f"{index}.{name}": (entry, name)
        for index, entry in enumerate(entries)
        for key in ("name", "version", "has_flag")
        if "pulumi" in entry and (name := entry["pulumi"][key])
    }

    def properties(sdk: Sdk) -> set[str]:
        return {key for key, (it, name) in tracked.items() if name in sdk.block(it["pulumi"]["type"], it["blocks"])[1]}

    seen = package.probe(properties)
    for key, (entry, name) in tracked.items():
        presence = {release: key in present for release, present in seen.items()}
        entry["pulumi"].setdefault("releases", {})[name] = runs(presence, "present")


def resource_fields(provider: Provider, cache: Path) -> Json:
    version, address = packages(provider).popitem()
    with opened(provider, version, address, cache) as newest:
        return {name: field_names(block) for name, block in newest.schema["resources"].items()}


def write(catalog: Json) -> None:
    """Writes one line for each run of releases and each list of names, so that diffs are short."""
    text = json.dumps(catalog, indent=1)
    run, names = r'\{\s+"from"[^{}]*(\{[^{}]*\}\s*)?\}', r"\[[^\[\]{}]*\]"
    OUTPUT.write_text(re.sub(f"{run}|{names}", lambda match: json.dumps(json.loads(match[0])), text) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="where to keep Terraform's answers and the npm packages")
    cache = parser.parse_args().cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    catalog: Json = {"providers": {}, "ephemeral": {}, "attributes": []}
    for provider in PROVIDERS:
        seen = read_releases(provider, cache)
        entries = attribute_entries(seen)
        if provider.pulumi:
            package = Package(provider.pulumi, cache)
            add_pulumi_names(package, entries, resource_fields(provider, cache))
            add_pulumi_releases(package, entries)
        catalog["providers"][provider.name] = list(seen)
        catalog["ephemeral"] |= ephemeral_entries(seen)
        catalog["attributes"] += entries
    write(catalog)


if __name__ == "__main__":
    main()
