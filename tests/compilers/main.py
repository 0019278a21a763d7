"""Holds every edit to one contract: its result has no error that its input lacked. Start it with `run`."""

import difflib
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import compilers
import secret_flows
import terraform
from batch import Errors, judge
from edits import Edit, edits
from projects import Files, Project, projects

TOOLS = {
    "python": [compilers.MYPY],
    "terraform": [terraform.VALIDATE, terraform.FMT],
    "typescript": [compilers.TSC],
    "go": [compilers.GO],
    "java": [compilers.JAVAC],
    "csharp": [compilers.CSC],
    "yaml": [compilers.YAMLLINT],
}
COLUMNS = ["projects", "rules", "fixes", "ignores", "insertions", "bulk runs", "results", "rejected"]

Key = tuple[tuple[str, str], ...]


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def key(files: Files) -> Key:
    return tuple(sorted(files.items()))


def check_language(language: str, binary: Path, installed: Path) -> Report:
    offered = [(project, edits(binary, project)) for project in projects(language)]
    every = [edit for _, found in offered for edit in found]
    inputs = {key(project.files) for project, _ in offered}
    distinct = sorted(inputs | {key(edit.result) for edit in every})
    by_tool = [judge(tool, installed, [dict(files) for files in distinct]) for tool in TOOLS[language]]
    verdicts = dict(zip(distinct, zip(*by_tool, strict=True), strict=True))

    report = Report(Counter(edit.kind for edit in every))
    report.counts["projects"] = len(offered)
    report.counts["rules"] = len({edit.rule for edit in every if edit.rule})
    report.counts["results"] = len(distinct) - len(inputs)
    # Terraform has no annotation to insert.
    needed = ["fixes"] if language == "terraform" else ["fixes", "insertions"]
    report.failures += [f"{language}: no {kind} were offered" for kind in needed if not report.counts[kind]]

    for project, found in offered:
        before = verdicts[key(project.files)]
        # An error that a fixture has by accident could hide one that an edit causes. Its format may be anything.
        if project.is_valid is not None and project.is_valid == bool(before[0]):
            problem = "must pass before any edit" if project.is_valid else "is named invalid, but passes"
            report.failures.append("\n  ".join([f"{project.name} {problem}", *before[0]]))
        for result in dict.fromkeys(key(edit.result) for edit in found):
            if new := sum(verdicts[result], Errors()) - sum(before, Errors()):
                report.counts["rejected"] += 1
                report.failures.append(rejection(project, [edit for edit in found if key(edit.result) == result], new))
    return report


def rejection(project: Project, alike: list[Edit], errors: Errors) -> str:
    lines = [f"REJECTED in {project.name}", *(f"action: {edit.title}" for edit in alike)]
    lines += [f"error: {error}" for error in errors]
    for name, text in project.files.items():
        lines += list(difflib.unified_diff(text.splitlines(), alike[0].result[name].splitlines(), n=1, lineterm=""))[2:]
    return "\n  ".join(lines)


def main() -> int:
    binary, installed = map(Path, sys.argv[1:])
    # Only two tools run at a time, as mypy and Terraform each take gigabytes.
    with ThreadPoolExecutor(2) as pool:
        reports = dict(zip(TOOLS, pool.map(lambda name: check_language(name, binary, installed), TOOLS), strict=True))
    failures = [failure for report in reports.values() for failure in report.failures]
    failures += secret_flows.check(binary, installed)
    for failure in failures:
        print(failure, end="\n\n")
    rows = {language: report.counts for language, report in reports.items()}
    print(" " * 10, *(f"{column:>10}" for column in COLUMNS))
    for language, counts in rows.items():
        print(f"{language:<10}", *(f"{counts[column]:>10}" for column in COLUMNS))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
