"""Finds the releases at which something changes, and groups releases that agree into runs."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby, pairwise
from typing import Any, TypeVar

Json = dict[str, Any]
Observation = TypeVar("Observation")


def in_order(releases: Iterable[str]) -> list[str]:
    return sorted(set(releases), key=lambda release: [int(part) for part in release.split(".")])


def probe(
    releases: list[str], observe: Callable[[str], Observation], first: int, interval: int
) -> dict[str, Observation]:
    """Observes enough releases, in order, that each change lies between two neighbours.

    Bisection misses what comes and goes, so the first releases are all read, and then some at intervals.
    """
    count = len(releases)
    pending = {*range(min(first, count)), *range(0, count, interval), count - 1}
    seen: dict[int, Observation] = {}
    while pending:
        seen |= {index: observe(releases[index]) for index in sorted(pending, reverse=True)}
        pending = {(a + b) // 2 for a, b in pairwise(sorted(seen)) if b - a > 1 and seen[a] != seen[b]}
    return {releases[index]: seen[index] for index in sorted(seen)}


def runs(facts: Mapping[str, object], key: str) -> list[Json]:
    """Returns each run of releases that agree, with their facts under `key`. A missing feature is `None` or false.

    A run starts and ends at a release that was read, so an unread release at a boundary falls in no run.
    """
    result: list[Json] = []
    for shared, group in groupby(facts, key=facts.__getitem__):
        releases = list(group)
        # A feature that the oldest release lacks is also missing from every release before it.
        result.append({"from": releases[0] if result or shared else "0.0.0", "to": releases[-1], key: shared})
    # A later release keeps what the newest has, but may gain what it lacks.
    if result[-1][key]:
        result[-1]["to"] = None
    return result
