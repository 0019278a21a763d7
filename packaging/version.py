#!/usr/bin/env python3
"""Prints the version in Cargo.toml, and fails if a copy of it, or the tag that is given, differs."""

import argparse
import json
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE: dict[str, str] = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]
VERSION = CRATE["version"]

# The other packages read Cargo.toml, and `cargo --locked` checks Cargo.lock.
COPIES = ["editors/vscode/package.json", "editors/vscode/package-lock.json"]

# Cargo, npm and Python all take these, and put them in the same order.
PORTABLE_VERSION = re.compile(r"\d+\.\d+\.\d+(-(alpha|beta|rc)\.\d+)?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tag", nargs="?", help="a release's tag, such as v1.2.3")
    tag = parser.parse_args().tag

    if not PORTABLE_VERSION.fullmatch(VERSION):
        sys.exit(f"Cargo.toml has version {VERSION}. Write 1.2.3, or add -alpha.1, -beta.1 or -rc.1 to that.")
    for path in COPIES:
        copy = json.loads((ROOT / path).read_text("utf-8"))["version"]
        if copy != VERSION:
            sys.exit(f"{path} has version {copy}, but Cargo.toml has {VERSION}.")
    if tag is not None and tag != f"v{VERSION}":
        sys.exit(f"The tag is {tag}, but Cargo.toml calls for v{VERSION}.")
    print(VERSION)


if __name__ == "__main__":
    main()
