#!/usr/bin/env python3
"""Rebuilds data/write-only.json. Needs terraform and npm on PATH."""

import argparse
import json
import re
import tempfile
from pathlib import Path

from pulumi_sdks import Package, Sdk, property_name, runs
from terraform_cases import Attribute, Json, Module, build_cases, write_only_attributes

OUTPUT = Path(__file__).parent / "data" / "write-only.json"
# Other providers in the plugin directory only add their ephemeral resources.
PULUMI_PACKAGES = {"aws": "aws", "google": "gcp", "azurerm": "azure"}


def field_names(block: Json) -> list[str]:
    return sorted([*block.get("attributes", {}), *block.get("block_types", {})])


def ephemeral_form(block: Json) -> Json:
    attributes, blocks = block.get("attributes", {}), block.get("block_types", {})
    required = [name for name, it in attributes.items() if it.get("required")]
    optional = [name for name, it in attributes.items() if it.get("optional")]
    return {
        "attributes": field_names(block),
        "arguments": sorted([*required, *optional, *blocks]),
        "required": sorted([*required, *(name for name, it in blocks.items() if it.get("min_items"))]),
    }


def ephemeral_twins(module: Module) -> Json:
    return {
        name: ephemeral_form(schema["block"])
        for provider in module.providers.values()
        for name, schema in provider.get("ephemeral_resource_schemas", {}).items()
        if name in provider.get("resource_schemas", {}) or name in provider.get("data_source_schemas", {})
    }


def terraform_entries(module: Module) -> list[Json]:
    attributes = [
        attribute
        for provider in PULUMI_PACKAGES
        for resource, schema in module.providers[provider]["resource_schemas"].items()
        for attribute in write_only_attributes(resource, schema["block"])
    ]
    rejected = {(case.attribute, case.kind) for case in module.rejected(build_cases(attributes))}
    return [terraform_entry(module, it, {kind for other, kind in rejected if other == it}) for it in attributes]


def terraform_entry(module: Module, attribute: Attribute, rejected: set[str]) -> Json:
    if "correct" in rejected:
        raise SystemExit(f"{attribute} has a pairing rule that the catalog cannot express")
    siblings, flag = module.block(attribute.resource, attribute.blocks)["attributes"], f"has_{attribute.name}"
    return {
        "resource": attribute.resource,
        "blocks": list(attribute.blocks),
        "name": attribute.name,
        "twin": attribute.twin,
        "conflicts_with_twin": "both_twins" in rejected,
        "twin_is_sensitive": siblings.get(attribute.twin, {}).get("sensitive", False),
        "version": attribute.version,
        "version_type": siblings.get(attribute.version, {}).get("type"),
        "value_needs_version": "value_alone" in rejected,
        "version_needs_value": "version_alone" in rejected,
        "has_flag": flag if flag in siblings else None,
        "pulumi": None,
    }


def add_pulumi_names(module: Module, package: Package, entries: list[Json]) -> None:
    newest = package.sdk(package.releases[-1])
    for entry in entries:
        resource_type = newest.resource_type(entry["resource"], field_names(module.block(entry["resource"])))
        if not resource_type:
            print(f"@pulumi/{package.name} has no {entry['resource']}")
            continue
        blocks, found = newest.block(resource_type, entry["blocks"])
        names = {
            key: entry[key] and property_name(entry[key], found) for key in ("name", "twin", "version", "has_flag")
        }
        entry["pulumi"] = {"package": package.name, "type": resource_type, "blocks": blocks, **names}


def add_pulumi_releases(package: Package, entries: list[Json]) -> None:
    tracked = {
        f"{index}.{name}": (entry, name)
        for index, entry in enumerate(entries)
        for key in ("name", "version", "has_flag")
        if entry["pulumi"] and (name := entry["pulumi"][key])
    }

    def observe(sdk: Sdk) -> set[str]:
        return {key for key, (it, name) in tracked.items() if name in sdk.block(it["pulumi"]["type"], it["blocks"])[1]}

    seen = package.probe(observe)
    for key, (entry, name) in tracked.items():
        presence = {release: key in present for release, present in seen.items()}
        entry["pulumi"].setdefault("releases", {})[name] = runs(presence)


def write(catalog: Json) -> None:
    """One line for each run of releases and each list of names, so that diffs are short."""
    text = json.dumps(catalog, indent=1)
    flat = re.sub(r'\{\s+"from"[^}]*\}|\[[^\[\]{}]*\]', lambda match: json.dumps(json.loads(match[0])), text)
    OUTPUT.write_text(flat + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", type=Path, help="a directory for `terraform init -plugin-dir`")
    parser.add_argument("--cache", type=Path, help="where to keep the npm packages between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        module = Module(Path(work), arguments.plugins)
        entries = terraform_entries(module)
        cache = arguments.cache or Path(work)
        cache.mkdir(parents=True, exist_ok=True)
        for provider, name in PULUMI_PACKAGES.items():
            own = [entry for entry in entries if entry["resource"].startswith(f"{provider}_")]
            print(f"{provider} {module.versions[provider]}: {len(own)} attributes")
            package = Package(name, cache)
            add_pulumi_names(module, package, own)
            add_pulumi_releases(package, own)
    write({"providers": module.versions, "ephemeral": ephemeral_twins(module), "attributes": entries})


if __name__ == "__main__":
    main()
