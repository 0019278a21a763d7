"""Finds the providers' write-only attributes, and asks `terraform validate` which uses of them it rejects."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Attribute:
    resource: str
    blocks: tuple[str, ...]
    name: str
    twin: str | None
    version: str | None


@dataclass(frozen=True)
class Case:
    attribute: Attribute
    kind: str
    arguments: tuple[str, ...]

    @property
    def label(self) -> str:
        return "-".join([self.attribute.resource, *self.attribute.blocks, self.attribute.name, self.kind])

    @property
    def file(self) -> str:
        return f"{self.label}.tf"


class Module:
    """An empty directory, initialised with every provider in a local plugin directory."""

    def __init__(self, directory: Path, plugins: Path) -> None:
        self.directory = directory
        names = sorted(path.name for path in plugins.glob("registry.terraform.io/hashicorp/*"))
        if not names:
            raise SystemExit(f"no providers under {plugins}")
        required = "".join(f'    {name} = {{ source = "hashicorp/{name}" }}\n' for name in names)
        (directory / "main.tf").write_text(f"terraform {{\n  required_providers {{\n{required}  }}\n}}\n")
        self.run("init", f"-plugin-dir={plugins.resolve()}")
        selected = json.loads(self.run("version", "-json"))["provider_selections"]
        self.versions = {source.rpartition("/")[2]: version for source, version in selected.items()}
        schemas = json.loads(self.run("providers", "schema", "-json"))["provider_schemas"]
        self.providers: Json = {source.rpartition("/")[2]: schema for source, schema in schemas.items()}

    def run(self, *arguments: str, accepted: tuple[int, ...] = (0,)) -> str:
        environment = os.environ | {"CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}
        command = ["terraform", *arguments]
        result = subprocess.run(
            command, cwd=self.directory, env=environment, capture_output=True, text=True, check=False
        )
        if result.returncode not in accepted:
            raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
        return result.stdout

    def block(self, resource: str, blocks: tuple[str, ...] = ()) -> Json:
        block: Json = self.providers[resource.partition("_")[0]]["resource_schemas"][resource]["block"]
        for name in blocks:
            block = block["block_types"][name]["block"]
        return block

    def rejected(self, cases: list[Case]) -> set[Case]:
        """Writes one file for each case and validates them together, since starting the providers is slow."""
        for case in cases:
            resource = case.attribute.resource
            lines = body(self.block(resource), case.attribute.blocks, case.arguments)
            text = "\n".join([f'resource "{resource}" "{case.label}" {{', *lines, "}\n"])
            (self.directory / case.file).write_text(text)
        errors: dict[str, list[str]] = {case.file: [] for case in cases}
        for found in json.loads(self.run("validate", "-json", accepted=(0, 1)))["diagnostics"]:
            if found["severity"] == "error":
                message, file = f"{found['summary']}: {found['detail']}", found.get("range", {}).get("filename")
                # Terraform's own errors stop it from asking the provider, which would pass for acceptance.
                if file not in errors or re.search("is required, but no definition|Insufficient|Incorrect", message):
                    raise SystemExit(f"{file} did not reach the provider: {message}")
                errors[file].append(message)
        return {case for case in cases if any(is_about_pairing(error, case) for error in errors[case.file])}


def is_about_pairing(error: str, case: Case) -> bool:
    words, attribute = set(re.findall(r"\w+", error)), case.attribute
    # "One of these must be specified" also names both twins, when neither is set.
    conflict = {attribute.name, attribute.twin} <= words and attribute.twin in case.arguments
    return conflict or attribute.version in words


def body(block: Json, path: tuple[str, ...], arguments: tuple[str, ...] = ()) -> Iterator[str]:
    """Sets the arguments in the block at the end of the path, and whatever else is required."""
    for name, schema in block.get("attributes", {}).items():
        # Always a literal: a provider does not validate a nested block that holds any unknown value.
        if schema.get("required") or (not path and name in arguments):
            yield f"  {name} = {literal(schema['type'])}"
    for name, nested in block.get("block_types", {}).items():
        on_path = path[:1] == (name,)
        for _ in range(max(nested.get("min_items", 0), on_path)):
            lines = body(nested["block"], path[1:], arguments) if on_path else body(nested["block"], ())
            yield from (f"  {line}" for line in [f"{name} {{", *lines, "}"])


def literal(kind: str | list[str]) -> str:
    if isinstance(kind, list):
        return f"[{literal(kind[1])}]" if kind[0] in ("list", "set") else "{}"
    # Long and varied, to pass the providers' checks on passwords.
    return {"number": "1", "bool": "true"}.get(kind, '"Example-0123456789"')


def write_only_attributes(resource: str, block: Json, path: tuple[str, ...] = ()) -> Iterator[Attribute]:
    """Names only say which siblings are the companions; how they depend on each other is left to the cases."""
    siblings = block.get("attributes", {})
    names = [name for name, schema in siblings.items() if schema.get("write_only")]
    shared = [name for name in siblings if name.endswith("_wo_version") and name.removesuffix("_version") not in names]
    for name in names:
        twin = next((twin for twin in [name.removesuffix("_wo")] if twin != name and twin in siblings), None)
        version = next((version for version in [f"{name}_version", *shared] if version in siblings), None)
        yield Attribute(resource, path, name, twin, version)
    for name, nested in block.get("block_types", {}).items():
        yield from write_only_attributes(resource, nested["block"], (*path, name))


def build_cases(attributes: list[Attribute]) -> list[Case]:
    cases = []
    for attribute in attributes:
        correct: tuple[str, ...] = (attribute.name,)
        cases.append(Case(attribute, "value_alone", correct))
        if attribute.version:
            cases.append(Case(attribute, "version_alone", (attribute.version,)))
            # Attributes that share a version are only valid together.
            place = (attribute.resource, attribute.blocks, attribute.version)
            sharing = (other.name for other in attributes if (other.resource, other.blocks, other.version) == place)
            correct = (*sharing, attribute.version)
        if attribute.twin:
            cases.append(Case(attribute, "both_twins", (*correct, attribute.twin)))
        cases.append(Case(attribute, "correct", correct))
    return cases
