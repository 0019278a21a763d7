"""Has one tool judge many programs at once, each in a numbered folder."""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from projects import Files, write

# An error is a file's path from the batch's folder, and a message without a position, since edits move lines.
Error = tuple[str, str]
Errors = Counter[str]

PROGRAMS = "programs"
# This limit is far above a tool's slowest normal run, which is mypy's first.
SECONDS = 900


@dataclass(frozen=True)
class Tool:
    # This function takes the folder of installed tools, and the batch's folder.
    errors: Callable[[Path, Path], Iterable[Error]]
    # The canary is a program with a mistake that only the tool's last phase finds.
    canary: Files


def judge(tool: Tool, installed: Path, programs: Sequence[Files]) -> list[Errors]:
    """Returns each program's errors. If the canary passes, a syntax error stopped the tool, so the rest run again."""
    verdicts = [Errors() for _ in range(len(programs) + 1)]
    pending = dict(enumerate([*programs, tool.canary]))
    while not verdicts[-1]:
        with TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            for number, files in pending.items():
                write(folder / PROGRAMS / f"p{number}", files)
            for path, message in tool.errors(installed, folder):
                place = re.search(rf"{PROGRAMS}/p(\d+)/(.*)", path)
                if not place:
                    raise SystemExit(f"an error outside the programs: {path}: {message}")
                verdicts[int(place[1])][re.sub(rf"{PROGRAMS}[/.]p\d+[/.]?", "", f"{place[2]}: {message}")] += 1
        if not any(verdicts[number] for number in pending):
            raise SystemExit(f"{tool.errors.__name__} accepted a program that is wrong: {tool.canary}")
        pending = {number: files for number, files in pending.items() if not verdicts[number]}
    return verdicts[:-1]


def run(command: Sequence[str | Path], folder: Path, accepted: Sequence[int] = (0,), **variables: str) -> str:
    environment = os.environ | variables
    result = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False, timeout=SECONDS
    )
    if result.returncode not in accepted:
        raise SystemExit(f"{command[0]} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout
