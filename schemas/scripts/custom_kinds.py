#!/usr/bin/env python3
"""Rebuilds data/custom-kinds.tsv and data/custom-names.tsv. schemas/README.md lists what it needs."""

import json
import re
import tempfile
import tomllib
from pathlib import Path

from custom_packages import OPEN, Json, Statuses, crate_statuses, npm_statuses, wheel_statuses
from folders import DATA, INPUTS

SOURCES = INPUTS / "custom-sources.toml"
FIELDS = INPUTS / "custom-fields.toml"
# An object this many fields below `status` is left open.
DEEPEST = 5
# An object whose schema takes more bytes than this is left open too, unless it is a field of `status` itself.
LARGEST = 6000
ABSENT: Json = {"type": "absent"}
WRITTEN_TYPES: dict[str, Json] = {
    **{name: {"type": name} for name in ("string", "integer", "boolean")},
    "object": OPEN,
    "any": {},
    "absent": ABSENT,
}


def compact(schema: Json) -> str:
    return json.dumps(schema, separators=(",", ":"), sort_keys=True)


def merge(older: Json, newer: Json) -> Json:
    """Keeps the fields and enum values of both schemas. The newer schema decides a type, and can leave an object open."""
    if older.get("type") != newer.get("type") or newer == OPEN:
        return newer
    merged = older | newer
    if "enum" in older and "enum" in newer:
        merged["enum"] = list(dict.fromkeys(newer["enum"] + older["enum"]))
    for key in older.keys() & newer.keys() & {"items", "additionalProperties"}:
        merged[key] = merge(older[key], newer[key])
    if "properties" in older and "properties" in newer:
        old, new = older["properties"], newer["properties"]
        merged["properties"] = old | {name: merge(old.get(name, field), field) for name, field in new.items()}
    return merged


def pruned(schema: Json, depth: int = 0) -> Json:
    result = dict(schema)
    for key in schema.keys() & {"items", "additionalProperties"}:
        result[key] = pruned(schema[key], depth)
    if result.get("additionalProperties") == {}:
        del result["additionalProperties"]
    if "properties" in schema:
        fields = schema["properties"].items()
        result["properties"] = {name: pruned(field, depth + 1) for name, field in fields if field != ABSENT}
        if not result["properties"] or depth >= DEEPEST or (depth > 1 and len(compact(result)) > LARGEST):
            result = dict(OPEN)
    return {} if depth == 0 and result == OPEN else result


def nested(path: str, leaf: Json) -> Json:
    """Returns the schema that has only this path, such as `steps[].name` or `keys.*`."""
    for step in reversed(re.findall(r"\[\]|[^.\[]+", path)):
        if step == "[]":
            leaf = {"type": "array", "items": leaf}
        elif step == "*":
            leaf = {"type": "object", "additionalProperties": leaf}
        else:
            leaf = {"type": "object", "properties": {step: leaf}}
    return leaf


def expanded(path: str) -> list[str]:
    """Expands braces as a shell does: `a.{b,c}` is `a.b` and `a.c`."""
    group = re.search(r"\{([^{}]*)\}", path)
    if not group:
        return [path]
    return [
        each for part in group[1].split(",") for each in expanded(path[: group.start()] + part + path[group.end() :])
    ]


def written_statuses(tables: Json) -> Statuses:
    for keys, table in tables.items():
        paths = [(path, WRITTEN_TYPES[name]) for name, text in table.items() for path in text.split()]
        parts = [nested(each, leaf) for path, leaf in paths for each in expanded(path)]
        yield from ((key, part) for key in expanded(keys) for part in parts)


def all_statuses(sources: Json, written: Json, work: Path) -> Statuses:
    """Yields the packages' statuses, oldest first, and then the statuses of custom-fields.toml."""
    for crate, releases in sources["crates"].items():
        for release in releases:
            yield from crate_statuses(crate, release, work)
    yield from npm_statuses(sources["npm"], work)
    for name, package in sources["pypi"].items():
        yield from wheel_statuses(name, package, work)
    yield from written_statuses(written)


def unversioned(key: str) -> str:
    group, _, kind = key.split("/")
    return f"{group}/{kind}"


def field_at(schema: Json, path: str) -> Json | None:
    for name in path.split("."):
        if (field := schema.get("properties", {}).get(name)) is None:
            return None
        schema = field
    return schema


def add_descriptions(rows: dict[str, Json], descriptions: dict[str, dict[str, str]]) -> None:
    for kinds, texts in descriptions.items():
        for kind in expanded(kinds):
            versions = [row for key, row in rows.items() if unversioned(key) == kind]
            for path, text in texts.items():
                fields = [field for row in versions if (field := field_at(row, path)) is not None]
                if not fields:
                    raise SystemExit(f"{FIELDS.name}: {kind} has no field {path}")
                for field in fields:
                    field["description"] = text


def write_table(name: str, rows: dict[str, str]) -> None:
    size = (DATA / name).write_text("".join(f"{key}\t{rows[key]}\n" for key in sorted(rows)))
    print(f"{name}: {len(rows)} lines, {size} bytes")


def with_references(rows: dict[str, Json]) -> dict[str, str]:
    """A schema that an earlier line has becomes a reference to that line."""
    first: dict[str, str] = {}
    lines = {}
    for key in sorted(rows):
        text = compact(rows[key])
        original = first.setdefault(text, key)
        lines[key] = text if original == key or not rows[key] else compact({"$ref": original})
    return lines


def main() -> None:
    sources, fields = (tomllib.loads(path.read_text()) for path in (SOURCES, FIELDS))
    names = {
        f"{group}/{kind}": text.split() for group, kinds in sources["kinds"].items() for kind, text in kinds.items()
    }
    statuses: dict[str, Json] = {}
    with tempfile.TemporaryDirectory() as work:
        for key, status in all_statuses(sources, fields["fields"], Path(work)):
            if unversioned(key) in names and key.rpartition("/")[0] not in sources["retired"]:
                statuses[key] = merge(statuses.get(key, {}), status)
    if missing := names.keys() - map(unversioned, statuses):
        raise SystemExit(f"{SOURCES.name}: no package has {', '.join(sorted(missing))}")
    rows = {key: pruned(status) for key, status in statuses.items()}
    add_descriptions(rows, fields["descriptions"])
    write_table("custom-kinds.tsv", with_references(rows))
    write_table("custom-names.tsv", {kind: f"{plural}\t{','.join(short)}" for kind, (plural, *short) in names.items()})


if __name__ == "__main__":
    main()
