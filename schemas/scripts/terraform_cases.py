"""Finds a provider's write-only attributes, and asks `terraform validate` which uses of them it rejects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from release_runs import Json
from terraform_providers import Release

COMPANION_ENDINGS = ("_version", "_revision")
# These values are tried for a companion that is otherwise used correctly.
ODD_VERSIONS = {"text": '"v1"', "digits": '"1"', "zero": "0", "fraction": "1.5", "bool": "true", "list": "[1]"}


@dataclass(frozen=True)
class Attribute:
    resource: str
    blocks: tuple[str, ...]
    name: str
    twin: str | None
    version: str | None
    # The partners are the other attributes that share this attribute's version.
    partners: tuple[str, ...]
    # These are the schemas of the resource, and of the block that holds the attribute.
    root: Json = field(compare=False, repr=False)
    holder: Json = field(compare=False, repr=False)

    @property
    def label(self) -> str:
        return "-".join([self.resource, *self.blocks, self.name])


@dataclass(frozen=True)
class Case:
    attribute: Attribute
    kind: str
    # Each argument is a name and a value. An argument without a value gets one that fits its type.
    arguments: tuple[tuple[str, str | None], ...]
    # The sibling is the argument or block that is tried beside the attribute.
    sibling: str | None = None

    @property
    def label(self) -> str:
        return "-".join(filter(None, [self.attribute.label, self.kind, self.sibling]))

    def lines(self) -> list[str]:
        inner = body(self.attribute.root, self.attribute.blocks, dict(self.arguments))
        return [f'resource "{self.attribute.resource}" "{self.label}" {{', *inner, "}"]


@dataclass(frozen=True)
class Error:
    message: str
    # The names are the words of the message, and the name on the line that it points at.
    names: frozenset[str]


def write_only_attributes(release: Release) -> list[Attribute]:
    return [found for name, root in release.schema["resources"].items() for found in attributes_in(name, root, root)]


def attributes_in(resource: str, root: Json, block: Json, path: tuple[str, ...] = ()) -> Iterator[Attribute]:
    """Names only say which siblings are the companions; how they depend on each other is left to the cases."""
    siblings = block.get("attributes", {})
    names = [name for name, schema in siblings.items() if schema.get("write_only")]
    shared = [name for name in siblings if name.endswith("_wo_version") and name.removesuffix("_version") not in names]

    def version_of(name: str) -> str | None:
        candidates = [*(name + ending for ending in COMPANION_ENDINGS), *shared]
        return next((candidate for candidate in candidates if candidate in siblings), None)

    for name in names:
        stem, version = name.removesuffix("_wo"), version_of(name)
        # Helm has both `set` and `set_sensitive`, and only the second is for secrets.
        twin = next((twin for twin in [f"{stem}_sensitive", stem] if twin != name and twin in siblings), None)
        partners = tuple(other for other in names if version and other != name and version_of(other) == version)
        yield Attribute(resource, path, name, twin, version, partners, root, block)
    for name, nested in block.get("block_types", {}).items():
        yield from attributes_in(resource, root, nested["block"], (*path, name))


def body(block: Json, path: tuple[str, ...], arguments: dict[str, str | None]) -> Iterator[str]:
    """Sets the arguments in the block at the end of the path, and whatever else is required."""
    here = {} if path else arguments
    for name, schema in block.get("attributes", {}).items():
        # The value is always a literal: a provider does not validate a nested block that holds any unknown value.
        if name in here or (schema.get("required") and not is_under_test(name, here)):
            yield f"  {name} = {here.get(name) or example(schema)}"
    for name, nested in block.get("block_types", {}).items():
        on_path = path[:1] == (name,)
        for _ in range(max(nested.get("min_items", 0), on_path, name in here)):
            lines = body(nested["block"], path[1:], arguments) if on_path else body(nested["block"], (), {})
            yield from (f"  {line}" for line in [f"{name} {{", *lines, "}"])


def is_under_test(name: str, arguments: dict[str, str | None]) -> bool:
    """Returns whether `name` is the value or the companion that a case leaves out on purpose."""
    return "_wo" in name and any(
        name == given + ending or given == name + ending for given in arguments for ending in COMPANION_ENDINGS
    )


def example(schema: Json) -> str:
    if "type" in schema:
        return literal(schema["type"])
    nested = schema["nested_type"]
    required = (f"{name} = {example(it)}" for name, it in nested["attributes"].items() if it.get("required"))
    one = f"{{ {', '.join(required)} }}"
    return {"single": one, "map": f"{{ a = {one} }}"}.get(nested["nesting_mode"], f"[{one}]")


def literal(kind: str | list[Any]) -> str:
    if isinstance(kind, str):
        # The string is long and varied, to pass the providers' checks on passwords.
        return {"number": "1", "bool": "true"}.get(kind, '"Example-0123456789"')
    if kind[0] == "object":
        return f"{{ {', '.join(f'{name} = {literal(inner)}' for name, inner in kind[1].items())} }}"
    return f"{{ a = {literal(kind[1])} }}" if kind[0] == "map" else f"[{literal(kind[1])}]"


def cases_for(attribute: Attribute) -> Iterator[Case]:
    def case(kind: str, *names: str, sibling: str | None = None, **values: str) -> Case:
        return Case(attribute, kind, tuple((dict.fromkeys(names) | values).items()), sibling)

    name, version = attribute.name, attribute.version
    correct = [name, *attribute.partners, *([version] if version else [])]
    yield case("correct", *correct)
    if version:
        yield case("value_alone", name, *attribute.partners)
        yield case("version_alone", version)
        if attribute.twin:
            yield case("version_with_twin", version, attribute.twin)
        for kind, value in ODD_VERSIONS.items():
            yield Case(attribute, f"version_{kind}", tuple((dict.fromkeys(correct) | {version: value}).items()))
        if attribute.partners:
            yield case("no_partner", name, version)
    attributes, blocks = attribute.holder["attributes"], attribute.holder.get("block_types", {})
    optional = [other for other, schema in attributes.items() if schema.get("optional")]
    for other in [*optional, *blocks]:
        # A companion is tried with its own attribute.
        if other in correct or other.endswith(("_wo_version", "_wo_revision")):
            continue
        companions = [other + ending for ending in COMPANION_ENDINGS if other.endswith("_wo")]
        yield case("beside", *correct, other, *(it for it in companions if it in attributes), sibling=other)
        if attributes.get(other, {}).get("type") == "bool":
            yield case("beside_false", *correct, sibling=other, **{other: "false"})


class Layout:
    """Puts cases into files, one for each attribute, since Terraform parses a file again for each error in it."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self.cases = list(cases)
        self.lines: dict[str, list[tuple[Case, str]]] = defaultdict(list)
        for case in self.cases:
            self.lines[f"{case.attribute.label}.tf"] += [(case, line) for line in case.lines()]

    def files(self) -> dict[str, str]:
        return {name: "".join(f"{line}\n" for _, line in lines) for name, lines in self.lines.items()}

    def at(self, file: str, line: int) -> tuple[Case, str]:
        return self.lines[file][line - 1]


def validate(release: Release, cases: Iterable[Case]) -> dict[Case, list[Error]]:
    """Validates the cases together, since starting a provider is slow."""
    layout = Layout(cases)
    errors: dict[Case, list[Error]] = {case: [] for case in layout.cases}
    for found in release.errors(layout.files()):
        case, line = layout.at(found["file"], found["line"])
        names = re.findall(r"\w+", found["message"]) + line.split()[:1]
        errors[case].append(Error(found["message"], frozenset(names)))
    return errors


def all_cases(release: Release) -> list[Case]:
    return [case for attribute in write_only_attributes(release) for case in cases_for(attribute)]


def cases_too_early(release: Release, newest: Release) -> list[Case]:
    """Returns a correct use of each `_wo` attribute that only a later release has."""
    present = {attribute.label for attribute in write_only_attributes(release)}
    missing = (it for it in write_only_attributes(newest) if it.label not in present and it.name.endswith("_wo"))
    return [next(cases_for(attribute)) for attribute in missing]
