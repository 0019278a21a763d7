"""Reads the status schemas of custom kinds from the types in registry packages. None of their code is run."""

import ast
import json
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tree_sitter_rust  # type: ignore[import-not-found, unused-ignore]
from tree_sitter import Language, Parser  # type: ignore[import-not-found, unused-ignore]

Json = dict[str, Any]
# Each item pairs a `group/version/Kind` and the schema of its status.
Statuses = Iterator[tuple[str, Json]]

TYPESCRIPT_READER = "ts-json-schema-generator@2.9.0"
STRING: Json = {"type": "string"}
INTEGER: Json = {"type": "integer"}
OPEN: Json = {"type": "object"}
CONDITION: Json = {
    "type": "object",
    "properties": dict.fromkeys(["lastTransitionTime", "message", "reason", "status", "type"], STRING)
    | {"observedGeneration": INTEGER},
}
RUST_TYPES: dict[str, Json] = {
    "String": STRING,
    "bool": {"type": "boolean"},
    "IntOrString": {"x-kubernetes-int-or-string": True},
    "Condition": CONDITION,
    "ObjectReference": {
        "type": "object",
        "properties": dict.fromkeys(
            ["apiVersion", "fieldPath", "kind", "name", "namespace", "resourceVersion", "uid"], STRING
        ),
    },
    "serde_json::Value": {},
    "f64": {"type": "number"},
    **dict.fromkeys(["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"], INTEGER),
}
PYTHON_TYPES: dict[str, Json] = {
    "bool": {"type": "boolean"},
    "int": INTEGER,
    # The last three are structs in Go, and strings in JSON.
    **dict.fromkeys(["str", "datetime", "V1Time", "KnativeURL", "KnativeVolatileTime"], STRING),
}


def attributed(parent: Any) -> Iterator[tuple[Any, dict[str, str]]]:
    """Yields each named item in a Rust syntax node, with the `key = "value"` pairs of the attributes above it."""
    pairs: dict[str, str] = {}
    for node in parent.named_children:
        if node.type == "attribute_item":
            pairs |= dict(re.findall(r'(\w+) = r?#?"([^"]*)"', node.text.decode()))
        elif node.child_by_field_name("name"):
            yield node, pairs
            pairs = {}


def rust_name(node: Any) -> str:
    return str(node.child_by_field_name("name").text.decode().removeprefix("r#"))


def rust_schema(node: Any, items: Json) -> Json:
    if node.type == "generic_type":
        inner = rust_schema(node.child_by_field_name("type_arguments").named_children[-1], items)
        return {
            "Option": inner,
            "Vec": {"type": "array", "items": inner},
            "BTreeMap": {"type": "object", "additionalProperties": inner},
        }[node.child_by_field_name("type").text.decode()]
    name = node.text.decode()
    return rust_item_schema(items[name], items) if name in items else RUST_TYPES[name]


def rust_item_schema(item: Any, items: Json) -> Json:
    members = {
        pairs.get("rename", rust_name(node)): node for node, pairs in attributed(item.child_by_field_name("body"))
    }
    if item.type == "enum_item":
        return {"type": "string", "enum": list(members)}
    fields = {name: rust_schema(node.child_by_field_name("type"), items) for name, node in members.items()}
    return {"type": "object", "properties": fields}


def crate_statuses(crate: str, release: str, work: Path) -> Statuses:
    """A `kcr_*` crate has one file for each version of each kind."""
    subprocess.run(["cargo", "info", "--quiet", f"{crate}@{release}"], cwd=work, check=True, stdout=subprocess.DEVNULL)
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    sources = next(home.glob(f"registry/src/*/{crate}-{release}/src"))
    parser = Parser(Language(tree_sitter_rust.language()))
    for source in sorted(sources.glob("*/*.rs")):
        found = list(attributed(parser.parse(source.read_bytes()).root_node))
        items = {rust_name(node): node for node, _ in found}
        for _, pairs in found:
            if "kind" in pairs:
                status = items.get(pairs.get("status", ""))
                yield "{group}/{version}/{kind}".format(**pairs), rust_item_schema(status, items) if status else {}


def inlined(schema: Json, definitions: Json, within: tuple[str, ...] = ()) -> Json:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        return OPEN if name in within else inlined(definitions[name], definitions, (*within, name))
    if not isinstance(schema.get("type"), str):
        return {}
    result: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = inlined(schema[key], definitions, within)
    if "properties" in schema:
        result["properties"] = {key: inlined(field, definitions, within) for key, field in schema["properties"].items()}
    return result


def npm_statuses(packages: Json, work: Path) -> Statuses:
    """Has TypeScript's compiler resolve one interface, with a member for each kind."""
    releases = [f"{name}@{package['release']}" for name, package in packages.items()]
    (work / "package.json").write_text('{"type": "module"}')
    subprocess.run(
        ["npm", "install", "--silent", "--ignore-scripts", TYPESCRIPT_READER, *releases], cwd=work, check=True
    )
    imports, members = [], []
    for name, package in packages.items():
        for key in package["kinds"]:
            alias, kind = re.sub(r"\W", "_", key), key.rpartition("/")[2]
            module, declared = (package[part].format(key=key, kind=kind) for part in ("module", "status"))
            imports.append(f'import type {{ {declared} as {alias} }} from "{name}/{module}";')
            members.append(f'"{key}": {alias};')
    (work / "all.ts").write_text("\n".join([*imports, "export interface All {", *members, "}"]))
    (work / "tsconfig.json").write_text('{"compilerOptions": {"module": "nodenext", "strict": true, "types": []}}')
    command = "ts-json-schema-generator -p all.ts -f tsconfig.json -t All --expose none --jsDoc none --no-type-check"
    subprocess.run(["npx", "--no", "--", *command.split(), "--out", "all.json"], cwd=work, check=True)
    schema = json.loads((work / "all.json").read_text())
    yield from inlined(schema, schema.get("definitions", {}))["properties"].items()


def python_schema(name: str, models: dict[str, Json]) -> Json:
    if inner := re.fullmatch(r"list\[(.*)\]", name):
        return {"type": "array", "items": python_schema(inner[1], models)}
    if inner := re.fullmatch(r"dict\(str, (.*)\)", name):
        return {"type": "object", "additionalProperties": python_schema(inner[1], models)}
    if name in PYTHON_TYPES or name not in models:
        return PYTHON_TYPES.get(name, OPEN)
    types, keys = models[name]["openapi_types"], models[name]["attribute_map"]
    return {"type": "object", "properties": {keys[field]: python_schema(types[field], models) for field in types}}


def wheel_statuses(name: str, package: Json, work: Path) -> Statuses:
    """Reads the model classes that openapi-generator wrote."""
    download = ["download", "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]
    subprocess.run([sys.executable, "-m", "pip", *download, f"{name}=={package['release']}"], cwd=work, check=True)
    models: dict[str, Json] = {}
    with zipfile.ZipFile(next(work.glob(f"{name}-*.whl"))) as wheel:
        modules = [ast.parse(wheel.read(path)) for path in wheel.namelist() if re.search(r"/models/\w+\.py$", path)]
    for model in (node for module in modules for node in module.body if isinstance(node, ast.ClassDef)):
        tables = (node for node in model.body if isinstance(node, ast.Assign))
        models[model.name] = {ast.unparse(table.targets[0]): ast.literal_eval(table.value) for table in tables}
    for key, status in package["kinds"].items():
        yield key, python_schema(status, models)
