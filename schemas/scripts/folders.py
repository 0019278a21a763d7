"""Names the folders that the scripts read from and write to."""

from pathlib import Path

INPUTS = Path(__file__).resolve().parent.parent / "inputs"
DATA = INPUTS.with_name("data")
