"""Lists the projects that are edited: each folder in `fixtures/LANGUAGE`, and each example."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

# Each relative path maps to the file's text.
Files = dict[str, str]

SUFFIXES = {
    "terraform": (".tf", ".tf.json"),
    "typescript": (".ts", ".js", ".mjs"),
    "python": (".py",),
    "go": (".go",),
    "java": (".java",),
    "csharp": (".cs",),
    "yaml": (".yaml",),
}


@dataclass(frozen=True)
class Project:
    name: str
    language: str
    files: Files
    # A fixture is valid for its tool unless its name ends in `-invalid`. An example's validity is not known.
    is_valid: bool | None

    def sources(self) -> list[str]:
        return [name for name in self.files if name.endswith(SUFFIXES[self.language])]


def read(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    # The files are read as bytes, to keep CRLF.
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def projects(language: str) -> Iterator[Project]:
    for folder in sorted((HERE / "fixtures" / language).iterdir()):
        yield Project(str(folder.relative_to(ROOT)), language, read(folder), not folder.name.endswith("-invalid"))
    for folder in sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir()):
        example = Project(str(folder.relative_to(ROOT)), language, read(folder), None)
        if example.sources():
            yield example
