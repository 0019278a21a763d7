#!/usr/bin/env python3
"""Rebuilds data/kubernetes.tsv. Needs Python 3.11, and etcd, kube-apiserver, openssl and cargo on PATH."""

import json
import re
import secrets
import socket
import ssl
import subprocess
import tempfile
import time
import tomllib
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from folders import DATA, INPUTS

Json = dict[str, Any]

OUTPUT = DATA / "kubernetes.tsv"
DESCRIPTIONS = INPUTS / "descriptions.toml"
SHARED_CONDITION = "io.k8s.apimachinery.pkg.apis.meta.v1.Condition"
CRATE_VERSION = "0.29.0"
CRATE_RELEASE = "v1_37"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def running(command: list[str], log: Path) -> Iterator[None]:
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def api_server(work: Path) -> Iterator[Callable[[str], bytes]]:
    """Starts a server with every API turned on, on loopback, and yields a function that GETs a path.

    The server's address is in `work/address`, and its token in `work/tokens.csv`.
    """
    store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, token = free_port(), secrets.token_hex()
    key, tokens = work / "service-accounts.key", work / "tokens.csv"
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    tokens.write_text(f"{token},generator,1,system:masters\n")
    (work / "address").write_text(f"https://127.0.0.1:{port}")
    etcd = [
        "etcd",
        f"--data-dir={work / 'etcd'}",
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peer}",
    ]
    server = [
        "kube-apiserver",
        f"--etcd-servers={store}",
        f"--cert-dir={work}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        f"--token-auth-file={tokens}",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=generator",
        "--runtime-config=api/all=true",
        "--feature-gates=AllAlpha=true,AllBeta=true",
    ]

    def get(path: str) -> bytes:
        trust = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=work / "apiserver.crt"))
        request = urllib.request.Request(f"https://127.0.0.1:{port}{path}")
        request.add_header("Authorization", f"Bearer {token}")
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), trust).open(request) as response:
            return bytes(response.read())

    with ExitStack() as processes:
        processes.enter_context(running(etcd, work / "etcd.log"))
        processes.enter_context(running(server, work / "server.log"))
        for _ in range(120):
            try:
                get("/readyz")
                break
            except OSError:
                time.sleep(1)
        else:
            raise SystemExit(f"the API server did not start:\n{(work / 'server.log').read_text()[-2000:]}")
        yield get


def served_definitions(work: Path) -> Json:
    definitions: Json = {}
    with api_server(work) as get:
        print("API server", json.loads(get("/version"))["gitVersion"])
        for group in json.loads(get("/openapi/v3"))["paths"].values():
            definitions |= json.loads(get(group["serverRelativeURL"])).get("components", {}).get("schemas", {})
    return definitions


def crate_definitions(work: Path) -> Json:
    """Has the k8s-openapi crate print the schema of each of its kinds, which is newer than the server's."""
    (work / "src").mkdir(parents=True)
    (work / "src/main.rs").touch()
    (work / "Cargo.toml").write_text(
        '[package]\nname = "dump"\nedition = "2024"\n[profile.dev]\ndebug = false\n[dependencies]\n'
        f'k8s-openapi = {{ version = "={CRATE_VERSION}", features = ["{CRATE_RELEASE}", "schemars"] }}\n'
    )
    packages = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=work))["packages"]
    crate = next(Path(package["manifest_path"]).parent for package in packages if package["name"] == "k8s-openapi")
    sources = crate / "src" / CRATE_RELEASE
    lines = ["let mut all = k8s_openapi::schemars::SchemaGenerator::default();", "let mut kinds = Vec::new();"]
    for source in sorted(sources.rglob("*.rs")):
        for kind in re.findall(r"^impl crate::Resource for (\w+) ", source.read_text(), re.MULTILINE):
            path = "::".join(["k8s_openapi", *source.parent.relative_to(sources).parts, kind])
            lines.append(f"kinds.push((<{path}>::GROUP, <{path}>::VERSION, {kind!r}, all.subschema_for::<{path}>()));")
    lines.append('println!("{}", k8s_openapi::serde_json::json!([all.definitions(), kinds]));')
    program = "\n".join(lines).replace("'", '"')
    (work / "src/main.rs").write_text(f"use k8s_openapi::Resource;\nfn main() {{\n{program}\n}}\n")
    definitions: Json
    definitions, kinds = json.loads(subprocess.check_output(["cargo", "run", "--quiet"], cwd=work))
    for group, version, kind, schema in kinds:
        definitions[reference(schema)]["x-kubernetes-group-version-kind"] = [
            {"group": group, "version": version, "kind": kind}
        ]
    return definitions


def reference(schema: Json) -> str:
    target = schema.get("$ref") or schema.get("allOf", [{}])[0].get("$ref", "")
    return str(target).rpartition("/")[2]


def merge(older: Json, newer: Json) -> Json:
    """Keeps the fields of both schemas, and the enums that only a running server has."""
    merged = older | newer
    for key in older.keys() & newer.keys():
        if isinstance(older[key], dict) and isinstance(newer[key], dict):
            merged[key] = merge(older[key], newer[key])
    return merged


def slim(schema: Json, is_open: bool) -> Json:
    """Returns the schema with only its names, types and enums."""
    result: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
    if target := reference(schema):
        result = {"$ref": target}
    if "oneOf" in schema or schema.get("x-kubernetes-int-or-string"):
        # For a quantity or an int-or-string, only the server lists every type.
        result = {"anyOf": schema["oneOf"]} if "oneOf" in schema else {"x-kubernetes-int-or-string": True}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = slim(schema[key], is_open)
    if "properties" in schema:
        result["properties"] = {name: slim(field, is_open) for name, field in schema["properties"].items()}
        if is_open:
            result["x-kubernetes-preserve-unknown-fields"] = True
    return result


def references(schema: Json) -> Iterator[str]:
    if "$ref" in schema:
        yield schema["$ref"]
    for child in [schema.get("items"), schema.get("additionalProperties"), *schema.get("properties", {}).values()]:
        yield from references(child) if child else ()


def add_descriptions(rows: dict[str, Json], descriptions: dict[str, dict[str, str]]) -> None:
    # Most kinds have a type of condition of their own, with the same fields as the shared one.
    shared = descriptions[SHARED_CONDITION]
    for name, row in rows.items():
        if name.endswith("Condition") and shared.keys() <= row.get("properties", {}).keys():
            describe_fields(name, row, shared)
    for name, texts in descriptions.items():
        describe_fields(name, rows.get(name, {}), texts)


def describe_fields(name: str, definition: Json, texts: dict[str, str]) -> None:
    fields = definition.get("properties", {})
    for field, text in texts.items():
        if field not in fields:
            raise SystemExit(f"{DESCRIPTIONS.name}: {name}.{field} names no field")
        fields[field]["description"] = text


def main() -> None:
    descriptions = tomllib.loads(DESCRIPTIONS.read_text())
    with tempfile.TemporaryDirectory() as work:
        served, newest = served_definitions(Path(work)), crate_definitions(Path(work) / "dump")
    definitions = merge(served, newest)
    rows: dict[str, Json] = {}
    for name, schema in definitions.items():
        kinds = schema.get("x-kubernetes-group-version-kind", [])
        if len(kinds) == 1 and reference(schema.get("properties", {}).get("metadata", {})).endswith("ObjectMeta"):
            rows["{group}/{version}/{kind}".format(**kinds[0])] = {"$ref": name}
    pending = [row["$ref"] for row in rows.values()]
    while pending:
        if (name := pending.pop()) not in rows:
            # A type that the newest release lacks may have gained fields before it was removed.
            rows[name] = slim(definitions[name], is_open=name not in newest)
            pending += references(rows[name])
    add_descriptions(rows, descriptions)
    compact = (f"{name}\t{json.dumps(rows[name], separators=(',', ':'), sort_keys=True)}\n" for name in sorted(rows))
    OUTPUT.write_text("".join(compact))
    print(f"{sum('/' in name for name in rows)} kinds, {OUTPUT.stat().st_size} bytes")


if __name__ == "__main__":
    main()
