"""Reads and writes `outcomes.tsv`, the record of what the real tools did."""

import csv
from dataclasses import astuple, dataclass, fields

from scenario import HERE

PATH = HERE / "outcomes.tsv"


@dataclass(frozen=True)
class Row:
    scenario: str
    run: str
    release: str
    # `outcomes` and `digests` have one word for each deploy.
    outcomes: str
    digests: str
    tools: str


def read_table() -> dict[tuple[str, str, str], Row]:
    with PATH.open(newline="") as file:
        rows = [Row(**row) for row in csv.DictReader(file, delimiter="\t")]
    return {(row.scenario, row.run, row.release): row for row in rows}


def write_table(rows: list[Row]) -> None:
    with PATH.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([[column.name for column in fields(Row)], *map(astuple, rows)])
