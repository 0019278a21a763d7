"""Writes out our declarations of the C# SDK, and of the classes that the pinned Java SDKs lack.

The SDKs give every kind the same shape. So a file with `__Kind__`, `__group__`, `__Group__` or `__Patch__` in its path
and text is written once for each kind below, and once more for that kind's patch.
"""

import re
from pathlib import Path

from projects import HERE, read, write

KINDS = {"Deployment": "apps", "Job": "batch", "Namespace": "core", "Pod": "core", "Service": "core"}


def fill(template: str, kind: str, patch: str) -> str:
    words = {"Kind": kind, "group": KINDS[kind], "Group": KINDS[kind].title(), "Patch": patch}
    return re.sub(r"__(Kind|group|Group|Patch)__", lambda match: words[match[1]], template)


def write_declarations(language: str, folder: Path) -> None:
    templates = read(HERE / "declarations" / language)
    for kind in KINDS:
        for patch in ("", "Patch"):
            write(folder, {fill(name, kind, patch): fill(text, kind, patch) for name, text in templates.items()})
