"""Reads the scenarios under `cases`."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Scenario:
    """Holds the keys of a `scenario.toml`, which README.md explains."""

    path: Path
    about: str
    tool: str
    rule: str
    runs: dict[str, list[str]]
    releases: list[str] = field(default_factory=lambda: [""])
    edits: dict[str, list[list[str]]] = field(default_factory=dict)
    harms: dict[str, str] = field(default_factory=dict)
    unreported: dict[str, str] = field(default_factory=dict)
    setup: str = ""
    own_cluster: bool = False

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def name(self) -> str:
        return "-".join([self.folder.name, *self.path.name.split(".")[:-2]])


@dataclass(frozen=True)
class Run:
    """Stands for one list of a scenario's steps, from an empty namespace, at one release."""

    scenario: Scenario
    name: str
    release: str

    @property
    def key(self) -> tuple[str, str, str]:
        return self.scenario.name, self.name, self.release

    @property
    def steps(self) -> list[str]:
        return self.scenario.runs[self.name]

    def __str__(self) -> str:
        return " ".join(self.key).strip()


def all_runs() -> Iterator[Run]:
    for path in sorted(HERE.glob("cases/*/*scenario.toml")):
        scenario = Scenario(path, **tomllib.loads(path.read_text()))
        for release in scenario.releases:
            for name in scenario.runs:
                yield Run(scenario, name, release)
