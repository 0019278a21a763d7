"""Measures `iac-ls check`, and prints Markdown. `tests/benchmarks/run` starts it; Linux only."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import shapes
from deployments import DEPLOYMENTS
from shapes import FLAGS, LARGE_FILES

SHAPES = shapes.SHAPES | DEPLOYMENTS
KEYWORDS = (
    r"(?i:pulumi\.(com|io|k)|pulumi/|upjet|iac-ls|timeouts|skip_?Await|waitFor|timeoutSeconds"
    r"|deletionPropagationPolicy|replaceUnready|patchForce|patchFieldManager|autonamed|-timeout)|[a-z](Wo|_wo)\b"
    r"|kubectl|ephemeral|helm\.sh/|argocd\.argoproj\.io/|toolkit\.fluxcd\.io/|crossplane\.io/"
)
# With Unicode, `\b` makes ripgrep several times slower on some files, which would flatter the ratio.
RIPGREP = ["rg", "--files-with-matches", "--no-unicode", KEYWORDS]
RELATING_CHECKS = (
    "dangling-horizontalpodautoscaler,dangling-ingress,dangling-networkpolicy,dangling-networkpolicypeer-podselector,"
    "dangling-service,invalid-target-ports,mismatching-selector,non-existent-service-account"
)
KUBE_LINTER = ["kube-linter", "lint", "--do-not-auto-add-defaults", "--include", RELATING_CHECKS]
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


def medians(jobs):
    """Returns each job's median cost."""
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in in_turns(jobs, rounds=5)]


def parsed_files(check, folder):
    """Returns the files that `check` parses, one on each line, as its log names them."""
    traced = os.environ | {"IAC_LS_LOG": "trace"}
    log = subprocess.run(check, cwd=folder, env=traced, capture_output=True, text=True, check=False).stderr
    return "\n".join(sorted(set(re.findall(r"parsing (.+) as \w+$", log, re.MULTILINE))))


def on_repositories(check, folders):
    print_head("Repository", "`check`", "`rg -l`", "Ratio", "CPU of `check`", "of only parsing", "Ratio")
    only_parse = check[0].parent / "examples/only-parse"
    for folder in folders:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listed:
            print(parsed_files(check, folder), file=listed, flush=True)
            ours, search, parse = medians([(check, folder), (RIPGREP, folder), ([only_parse, listed.name], folder)])
        cells = [
            cell
            for a, b in [(ours.seconds, search.seconds), (ours.cpu_seconds, parse.cpu_seconds)]
            for cell in (f"{a * 1000:.0f} ms", f"{b * 1000:.0f} ms", f"{a / b:.1f}")
        ]
        print_row(Path(folder).name, *cells)


def against_kube_linter(check, folders):
    """Compares on written manifests, and on those of the first folder."""
    print_head("Manifests", "`check`", "kube-linter", "Times faster", "`check`", "kube-linter", "Share of the memory")

    def compare(name, folder):
        ours, theirs = medians([(check, folder), (KUBE_LINTER, folder)])
        times = [f"{cost.seconds * 1000:.0f} ms" for cost in (ours, theirs)]
        peaks = [f"{cost.peak_bytes / 2**20:.0f} MiB" for cost in (ours, theirs)]
        share = ours.peak_bytes / theirs.peak_bytes
        print_row(name, *times, f"{theirs.seconds / ours.seconds:.1f}", *peaks, f"{share:.2f}")

    with written("many_small_trees", COUNTS[1]) as folder:
        compare("many_small_trees", folder)
    for folder in folders[:1]:
        with tempfile.TemporaryDirectory() as manifests:
            for path in filter(Path.is_file, Path(folder).rglob("*.y*ml")):
                copy = Path(manifests, path.relative_to(folder))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
            compare(Path(folder).name, manifests)


def growth(check, names):
    print_head("Shape", *(f"CPU at {count:,}" for count in COUNTS), "Ratio")
    for name in names:
        with written(name, COUNTS[0]) as few, written(name, COUNTS[1]) as many:
            command = [*check, *FLAGS.get(name, ())]
            small, large = (cost.cpu_seconds * 1000 for cost in medians([(command, few), (command, many)]))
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
    parser.add_argument("folders", nargs="*", help="repositories to compare with ripgrep and with only parsing")
    parser.add_argument("--only", choices=["repositories", "kube-linter", "growth", "memory"])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    arguments = parser.parse_args()
    check = [arguments.binary.resolve(), "check"]
    if arguments.folders and arguments.only in (None, "repositories"):
        on_repositories(check, arguments.folders)
    if shutil.which("kube-linter") and arguments.only in (None, "kube-linter"):
        against_kube_linter(check, arguments.folders)
    if arguments.only in (None, "growth"):
        growth(check, arguments.shapes)
    if arguments.only in (None, "memory"):
        memory(check)


if __name__ == "__main__":
    main()
