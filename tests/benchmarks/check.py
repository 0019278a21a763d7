"""Measures `iac-ls check`, and prints Markdown. `tests/benchmarks/run` starts it; Linux only."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from shapes import FLAGS, LARGE_FILES, SHAPES

KEYWORDS = (
    r"(?i:pulumi\.(com|io|k)|pulumi/|upjet|iac-ls|timeouts|skip_?Await|waitFor|timeoutSeconds"
    r"|deletionPropagationPolicy|replaceUnready|patchForce|patchFieldManager|autonamed|-timeout)|[a-z](Wo|_wo)\b"
    r"|kubectl|ephemeral|helm\.sh/|argocd\.argoproj\.io/|toolkit\.fluxcd\.io/|crossplane\.io/"
)
# With Unicode, `\b` makes ripgrep several times slower on some files, which would flatter the ratio.
RIPGREP = ["rg", "--files-with-matches", "--no-unicode", KEYWORDS]
COUNTS = (500, 5000)
MEBIBYTES = (15, 63)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def run(command, folder):
    started = time.perf_counter()
    process = subprocess.Popen([*command, "."], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), f"{command} in {folder} gave {process.returncode}"
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def in_turns(jobs, rounds):
    """Returns each job's costs. The jobs take turns, so that a slow spell of the machine affects all alike."""
    return zip(*([run(*job) for job in jobs] for _ in range(rounds)), strict=True)


def write(name, size, folder):
    for path, text in (SHAPES | LARGE_FILES)[name](size).items():
        Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, path).write_text(text, encoding="utf-8")


@contextmanager
def written(name, size):
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory counts its parent's, so another process makes the texts.
        with ProcessPoolExecutor(1) as other:
            other.submit(write, name, size, folder).result()
        yield folder


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def against_ripgrep(check, folders):
    print_head("Repository", "`check`", "`rg -l`", "Ratio")
    for folder in folders:
        costs = in_turns([(check, folder), (RIPGREP, folder)], rounds=5)
        ours, theirs = (statistics.median(cost.seconds for cost in each) * 1000 for each in costs)
        print_row(Path(folder).name, f"{ours:.0f} ms", f"{theirs:.0f} ms", f"{ours / theirs:.1f}")


def growth(check, names):
    print_head("Shape", *(f"CPU at {count:,}" for count in COUNTS), "Ratio")
    for name in names:
        with written(name, COUNTS[0]) as few, written(name, COUNTS[1]) as many:
            command = [*check, *FLAGS.get(name, ())]
            costs = in_turns([(command, few), (command, many)], rounds=5)
            small, large = (statistics.median(cost.cpu_seconds for cost in each) * 1000 for each in costs)
        print_row(name, f"{small:.0f} ms", f"{large:.0f} ms", f"{large / small:.1f}")


def memory(check):
    print_head("One file", *(f"Peak memory at {size} MiB" for size in MEBIBYTES))
    for name in LARGE_FILES:
        cells = []
        for size in MEBIBYTES:
            with written(name, size) as folder:
                peak = run(check, folder).peak_bytes / 2**20
            cells.append(f"{peak:.0f} MiB, {peak / size:.1f}×")
        print_row(name, *cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folders", nargs="*", help="repositories to compare with ripgrep")
    parser.add_argument("--only", choices=["repositories", "growth", "memory"])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    arguments = parser.parse_args()
    check = [arguments.binary.resolve(), "check"]
    if arguments.folders and arguments.only in (None, "repositories"):
        against_ripgrep(check, arguments.folders)
    if arguments.only in (None, "growth"):
        growth(check, arguments.shapes)
    if arguments.only in (None, "memory"):
        memory(check)


if __name__ == "__main__":
    main()
