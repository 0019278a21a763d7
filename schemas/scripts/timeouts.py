#!/usr/bin/env python3
"""Rebuilds data/timeouts.json from inputs/timeouts.toml and a saved plan. Needs terraform and openssl on PATH."""

import argparse
import copy
import json
import re
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from folders import DATA, INPUTS
from release_runs import Json
from terraform_cases import body
from terraform_mocks import start_mocks
from terraform_providers import terraform

INPUT = INPUTS / "timeouts.toml"
OUTPUT = DATA / "timeouts.json"
# The plugin SDK keeps a resource's timeouts, in nanoseconds, under this key of its private data.
TIMEOUTS_KEY = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"
# These are field numbers in Terraform's planfile.proto: one of Plan, and two of ResourceInstanceChange.
RESOURCE_CHANGES, PRIVATE, ADDRESS = 3, 10, 13
# This value has any type and is known only at apply, so a provider's validators pass over it.
UNKNOWN = "jsondecode(timestamp())"


def provider_of(resource: str) -> str:
    return resource.partition("_")[0]


def require(block: Json, path: str) -> None:
    name, _, rest = path.partition(".")
    if name in block.get("attributes", {}):
        block["attributes"][name]["required"] = True
        return
    nested = block["block_types"][name]
    nested.setdefault("min_items", 1)
    if rest:
        require(nested["block"], rest)


def resource_block(schemas: Json, resource: str, entry: Json) -> str:
    """Returns a block with the entry's values, and an unknown value for every other argument that is needed."""
    schema = copy.deepcopy(schemas[provider_of(resource)]["resource_schemas"][resource]["block"])
    values = entry.get("values", {})
    for path in entry.get("needs", []):
        require(schema, path)
    for name in values:
        del schema["attributes"][name]
    known = (f"  {name} = {json.dumps(value)}" for name, value in values.items())
    unknown = (re.sub("= .*", f"= {UNKNOWN}", line) for line in body(schema, (), {}))
    return "\n".join([f'resource "{resource}" "measured" {{', *known, *unknown, "}\n"])


def varint(data: Iterator[int]) -> int | None:
    value = 0
    for index, byte in enumerate(data):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value
    return None


def fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields the length-delimited fields of a protobuf message, each with its number."""
    data = iter(message)
    while tag := varint(data):
        number, wire_type = divmod(tag, 8)
        value = varint(data)
        if value is None or wire_type not in (0, 2):
            raise SystemExit(f"cannot read field {number} of the plan")
        if wire_type == 2:
            yield number, bytes(next(data) for _ in range(value))


def private_data(plan: Path) -> dict[str, bytes]:
    """Returns the private data of each resource type, which `terraform show -json` leaves out."""
    with zipfile.ZipFile(plan) as archive:
        changes = [dict(fields(it)) for number, it in fields(archive.read("tfplan")) if number == RESOURCE_CHANGES]
    return {change[ADDRESS].decode().partition(".")[0]: change.get(PRIVATE, b"") for change in changes}


def defaults(resource: str, private: bytes) -> Json:
    if not private:
        raise SystemExit(f"{resource} has no private data; a plugin-framework resource cannot be measured")
    declared = (json.loads(private) or {}).get(TIMEOUTS_KEY, {})
    if "default" in declared:
        raise SystemExit(f"{resource} has a `default` timeout, which Terraform applies and upjet drops")
    return {it: declared[it] // 10**9 if it in declared else None for it in ("create", "read", "update", "delete")}


def measure(resources: Json, plugins: Path) -> tuple[dict[str, str], Json]:
    """Returns the providers' versions and each resource's defaults, from one plan, since providers start slowly."""
    with tempfile.TemporaryDirectory() as work, start_mocks(Path(work)) as mocks:
        module, names = Path(work), sorted(set(map(provider_of, resources)))

        def run(*arguments: str) -> str:
            return terraform(module, *arguments, variables=mocks.environment()).stdout

        required = {name: {"source": f"hashicorp/{name}"} for name in names}
        (module / "versions.tf.json").write_text(json.dumps({"terraform": {"required_providers": required}}))
        run("init", f"-plugin-dir={plugins.resolve()}")
        selected = json.loads(run("version", "-json"))["provider_selections"]
        printed = json.loads(run("providers", "schema", "-json"))["provider_schemas"]
        schemas = {source.rpartition("/")[2]: schema for source, schema in printed.items()}
        (module / "providers.tf.json").write_text(json.dumps({"provider": mocks.provider_blocks(schemas)}))
        for name, entry in resources.items():
            (module / f"{name}.tf").write_text(resource_block(schemas, name, entry))
        run("plan", "-input=false", "-no-color", "-out=plan")
        private = private_data(module / "plan")
    versions = {source.rpartition("/")[2]: version for source, version in sorted(selected.items())}
    return versions, {name: defaults(name, private[name]) for name in resources}


def kind_entry(entry: Json) -> Json:
    kind, _, group = entry["kind"].partition(".")
    author = {it: entry.get("author", {}).get(it) for it in ("create", "update", "delete")}
    return {
        "group": group,
        "kind": kind,
        "author": author,
        "obeys_deadline": entry.get("obeys_deadline"),
        "stops_after": entry.get("stops_after"),
    }


def write(versions: dict[str, str], entries: list[Json]) -> None:
    """Writes one line for each resource, so that diffs are short."""
    lines = ",\n".join(f"  {json.dumps(entry)}" for entry in entries)
    OUTPUT.write_text(f'{{\n "providers": {json.dumps(versions)},\n "resources": [\n{lines}\n ]\n}}\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", type=Path, help="a directory for `terraform init -plugin-dir`")
    resources = tomllib.loads(INPUT.read_text())
    versions, measured = measure(resources, parser.parse_args().plugins)
    entries = [
        {"terraform": name, "provider": provider_of(name), "default": it, "kinds": [kind_entry(resources[name])]}
        for name, it in sorted(measured.items())
    ]
    write(versions, entries)
    for provider, version in versions.items():
        print(f"{provider} {version}: {sum(entry['provider'] == provider for entry in entries)} resources")


if __name__ == "__main__":
    main()
