"""Reads the published Node.js SDKs, to learn Pulumi's names and the releases that have each property."""

import json
import re
import subprocess
import tarfile
from collections.abc import Callable, Iterable
from pathlib import Path

from release_runs import in_order, probe

# Each property's name maps to the name of the nested type that it holds, or to "".
Properties = dict[str, str]

# Each package maps to its last available release from before Terraform had write-only attributes.
BEFORE_WRITE_ONLY = {"aws": "6.68.0", "gcp": "8.19.1", "azure": "6.19.0", "postgresql": "3.14.0", "vault": "5.6.0"}
FIRST_RELEASES = 8
INTERVAL = 5


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def singular(name: str) -> str:
    """Returns a stem that a Terraform name shares with Pulumi's plural of that name."""
    return re.sub("(ies|y|s?es|s+|e)$", "", plain(name))


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def properties(text: str) -> Properties:
    found = re.findall(r"^ +(?:readonly )?(\w+)\??: (?:.*?\binputs\.([\w.]+))?", text, re.MULTILINE)
    return dict(found)


class Sdk:
    """An `Sdk` holds the resources and nested input types of one release."""

    def __init__(self, tarball: Path) -> None:
        self.resources: dict[str, Properties] = {}
        self.inputs: dict[str, Properties] = {}
        with tarfile.open(tarball, "r|gz") as archive:
            for member in archive:
                path = re.fullmatch(r"package/(?:(\w+)/)?(\w+)\.d\.ts", member.name)
                if path and not path[2].startswith("get") and (file := archive.extractfile(member)):
                    if path.groups() == ("types", "input"):
                        self.read_inputs(file.read().decode())
                    else:
                        self.read_resource(path[1] or "index", file.read().decode())

    def read_inputs(self, text: str) -> None:
        for namespace in text.split("\nexport declare namespace ")[1:]:
            module = namespace.partition(" ")[0]
            for interface in namespace.split("\n    interface ")[1:]:
                self.inputs[f"{module}.{interface.partition(' ')[0]}"] = properties(interface)

    def read_resource(self, module: str, text: str) -> None:
        # The state type has outputs such as `hasValueWo` as well as the arguments.
        if state := re.search(r"\nexport interface (\w+)State \{\n", text):
            self.resources[f"{module.lower()}.{state[1]}"] = properties(text[state.end() :])

    def resource_type(self, resource: str, names: Iterable[str]) -> str | None:
        """Returns the like-named class with the most similar fields, since the SDK does not record Terraform's name."""
        wanted = {singular(name) for name in names}

        def similarity(candidate: str) -> float:
            has = {singular(name) for name in self.resources[candidate]}
            return len(wanted & has) / len(wanted | has)

        candidates = [name for name in self.resources if plain(resource).endswith(plain(name.partition(".")[2]))]
        return max((name for name in candidates if similarity(name) > 0.6), key=similarity, default=None)

    def block(self, resource_type: str, blocks: Iterable[str]) -> tuple[list[str], Properties]:
        """Returns Pulumi's names for a path of Terraform blocks, and the properties at its end, if it exists."""
        path, found = [], self.resources.get(resource_type, {})
        for block in blocks:
            path.append(property_name(block, found))
            found = self.inputs.get(found.get(path[-1], ""), {})
        return path, found


def property_name(name: str, found: Properties) -> str:
    """Returns Pulumi's name for a Terraform name, or the bridge's usual spelling if the SDK omits the property."""
    usual = camel_case(name)
    return usual if usual in found else next((other for other in found if singular(other) == singular(name)), usual)


class Package:
    def __init__(self, name: str, cache: Path) -> None:
        self.name, self.cache = name, cache
        published = json.loads(subprocess.check_output(["npm", "view", f"@pulumi/{name}", "versions", "--json"]))
        stable = in_order(release for release in published if "-" not in release)
        self.releases: list[str] = stable[stable.index(BEFORE_WRITE_ONLY[name]) :]

    def sdk(self, release: str) -> Sdk:
        tarball = self.cache / f"pulumi-{self.name}-{release}.tgz"
        if not tarball.exists():
            command = ["npm", "pack", "--loglevel=error", f"@pulumi/{self.name}@{release}"]
            subprocess.run(command, cwd=self.cache, check=True, stdout=subprocess.DEVNULL)
        return Sdk(tarball)

    def probe(self, observe: Callable[[Sdk], set[str]]) -> dict[str, set[str]]:
        seen = probe(self.releases, lambda release: observe(self.sdk(release)), FIRST_RELEASES, INTERVAL)
        print(f"@pulumi/{self.name}: read {len(seen)} releases, {self.releases[0]} to {self.releases[-1]}")
        return seen
