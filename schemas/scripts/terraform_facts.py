"""Turns a release's schema, and its verdicts on the cases, into the facts that the catalog keeps."""

import re

from release_runs import Json
from terraform_cases import Attribute, Case, Error, all_cases, validate, write_only_attributes
from terraform_providers import Release

# The two plugin libraries use these words for a conflict, and not for something that is missing.
CONFLICT = re.compile("conflicts with|cannot be specified|cannot be configured together|only one")

Verdicts = dict[Case, list[Error]]


def observe(release: Release) -> Json:
    """Returns the release's `attributes` by label, each with `names` and `pairing`, and its `ephemeral` resources."""
    verdicts = validate(release, all_cases(release))
    attributes = {}
    for attribute in write_only_attributes(release):
        own = {case: errors for case, errors in verdicts.items() if case.attribute == attribute}
        attributes[attribute.label] = {"names": names(attribute), "pairing": pairing(attribute, own)}
    ephemeral = {name: ephemeral_form(block) for name, block in release.schema["ephemeral"].items()}
    return {"attributes": attributes, "ephemeral": ephemeral}


def names(attribute: Attribute) -> Json:
    siblings, flag = attribute.holder["attributes"], f"has_{attribute.name}"
    own, twin = siblings[attribute.name], siblings.get(attribute.twin, {})
    return {
        "resource": attribute.resource,
        "blocks": list(attribute.blocks),
        "name": attribute.name,
        "twin": attribute.twin,
        "version": attribute.version,
        "has_flag": flag if flag in siblings else None,
        "is_required": own.get("required", False),
        "twin_is_sensitive": is_sensitive(twin),
        "twin_has_same_type": "type" in twin and twin["type"] == own.get("type"),
    }


def is_sensitive(schema: Json) -> bool:
    nested = schema.get("nested_type", {}).get("attributes", {})
    return schema.get("sensitive", False) or any(map(is_sensitive, nested.values()))


def pairing(attribute: Attribute, verdicts: Verdicts) -> Json:
    name, version = attribute.name, attribute.version
    siblings = attribute.holder["attributes"]

    def refuses_version(*kinds: str) -> bool:
        tried = [errors for case, errors in verdicts.items() if case.kind in kinds]
        return bool(tried) and all(any(version in error.names for error in errors) for errors in tried)

    def conflicts_with(sibling: str) -> bool:
        tried = [errors for case, errors in verdicts.items() if case.sibling == sibling]
        return all(
            any({name, sibling} <= it.names and CONFLICT.search(it.message) for it in errors) for errors in tried
        )

    if refuses_version("correct") or refuses_version("version_digits"):
        raise SystemExit(f"{attribute.label} has a pairing rule that the catalog cannot express")
    version_type = siblings.get(version, {}).get("type")
    is_required = bool(version) and siblings[name].get("required", False)
    return {
        "version_type": version_type,
        "version_is_whole": refuses_version("version_fraction"),
        "version_is_positive": refuses_version("version_zero"),
        "value_needs_version": refuses_version("value_alone"),
        "version_needs_value": is_required or refuses_version("version_alone", "version_with_twin"),
        "conflicts": sorted(filter(conflicts_with, {case.sibling for case in verdicts if case.sibling})),
    }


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
