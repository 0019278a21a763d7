"""Holds the rules and their fixes to the recorded outcomes. It deploys nothing, so it is one of the ordinary tests."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from project import Deploy, Project
from scenario import Run, all_runs
from table import Row, read_table


def is_harm(deploy: Deploy, outcome: str) -> bool:
    return outcome not in (("hangs", "fails") if deploy.is_meant_to_fail else ("ready",))


def disagreements(run: Run, deploys: list[Deploy], row: Row) -> Iterator[str]:
    if [deploy.digest for deploy in deploys] != row.digests.split():
        yield "its files are not those that were deployed, so record it again"
        return
    results = list(zip(deploys, row.outcomes.split(), strict=True))
    if any(is_harm(deploy, outcome) or deploy.is_reported for deploy, outcome in results if deploy.is_fixed):
        yield f"after the fix, the harm or the finding stays: {row.outcomes}"
    does_harm = any(is_harm(deploy, outcome) for deploy, outcome in results if not deploy.is_fixed)
    is_reported = any(deploy.is_reported for deploy in deploys if not deploy.is_fixed)
    if run.name in run.scenario.unreported:
        if is_reported or not does_harm:
            yield "it is listed as unreported, and is reported or does no harm"
    elif does_harm != is_reported:
        yield f"`{run.scenario.rule}` is {'' if is_reported else 'not '}reported, and the outcome is: {row.outcomes}"


def problems(run: Run, binary: Path, table: dict[tuple[str, str, str], Row]) -> Iterator[str]:
    if run.key not in table:
        yield "it has no recorded outcome"
        return
    with TemporaryDirectory() as temporary:
        deploys = list(Project(run, binary, Path(temporary).resolve() / "project").deploys())
    yield from disagreements(run, deploys, table[run.key])
    others = [row for row in table.values() if (row.scenario, row.release) == (run.scenario.name, run.release)]
    if "hangs" in table[run.key].outcomes and not any("ready" in row.outcomes for row in others):
        yield "no control passes, so the hang may be a slow start"


def main() -> None:
    binary, table = Path(sys.argv[1]).resolve(), read_table()
    found = {str(run): list(problems(run, binary, table)) for run in all_runs()}
    for name, messages in found.items():
        for message in messages:
            print(f"{name}: {message}")
    failed = sum(map(bool, found.values()))
    print(f"scenarios: {len(found) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
