"""The licence texts of the crates in the binary, which most of those licences ask a distributor to pass on."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def linked_crates(metadata: dict[str, Any]) -> list[dict[str, Any]]:
    """Without those that only tests or build scripts use."""
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    linked: set[str] = set()
    pending = [metadata["resolve"]["root"]]
    while pending:
        for dependency in dependencies[pending.pop()]:
            if dependency["pkg"] not in linked and any(use["kind"] is None for use in dependency["dep_kinds"]):
                linked.add(dependency["pkg"])
                pending.append(dependency["pkg"])
    return [crate for crate in metadata["packages"] if crate["id"] in linked]


def licence_texts(crate: dict[str, Any]) -> list[str]:
    # Code that a crate took from elsewhere keeps its licence in a subfolder.
    paths = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    files = [path for path in paths if path.name.upper().startswith(LICENCE_NAMES) and path.is_file()]
    texts = [file.read_text("utf-8", errors="replace").strip() for file in files]
    return texts or [f"This crate holds no licence file. Its text is in {crate['repository']}."]


def notices(cargo_metadata: str) -> str:
    """Each text stands once, under the crates that have it."""
    crates_by_text: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(json.loads(cargo_metadata)):
        for text in licence_texts(crate):
            crates_by_text[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    sections = ["\n".join(["=" * 80, *crates, "", text]) for text, crates in crates_by_text.items()]
    return "\n\n".join(["iac-ls is built from these Rust crates, under their own licences.", *sections]) + "\n"
