"""Installs releases of Terraform providers from conda-forge, and keeps what Terraform says about each."""

import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from release_runs import Json, in_order


@dataclass(frozen=True)
class Provider:
    name: str
    # Reading starts at the last available release without ephemeral resources or write-only attributes, if any.
    oldest: str
    # This Pulumi package bridges the provider's write-only attributes. Pulumi's Kubernetes provider is no bridge.
    pulumi: str | None = None
    # Terraform cannot load these releases.
    broken: tuple[str, ...] = ()
    # One release in this many is read, and then each change is bisected.
    interval: int = 1


PROVIDERS = [
    Provider("aws", "5.75.1", "aws", interval=8),
    Provider("azuread", "3.1.0"),
    Provider("azurerm", "3.62.1", "azure"),
    Provider("google", "6.10.0", "gcp", interval=6),
    Provider("helm", "2.17.0"),
    Provider("kubernetes", "2.33.0", broken=("2.37.0",)),
    Provider("postgresql", "1.26.0", "postgresql"),
    Provider("random", "3.6.3"),
    Provider("tls", "4.0.6"),
    Provider("vault", "3.0.1", "vault"),
]


def terraform(
    directory: Path, *arguments: str, check: bool = True, variables: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    # Nothing is inherited, so that no provider finds the credentials or the servers of whoever runs this.
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(directory),
        "CHECKPOINT_DISABLE": "1",
        "TF_CLI_CONFIG_FILE": os.devnull,
        **(variables or {}),
    }
    command = ["terraform", *arguments]
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)
    if check and result.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result


def packages(provider: Provider) -> dict[str, str]:
    """Returns the address of each release's package, oldest first."""
    command = ["micromamba", "search", "-c", "conda-forge", "--json", f"terraform-provider-{provider.name}"]
    builds = sorted(json.loads(subprocess.check_output(command))["result"]["pkgs"], key=lambda it: it["build_number"])
    addresses = {build["version"]: build["url"] for build in builds}
    releases = in_order(addresses.keys() - provider.broken)
    return {release: addresses[release] for release in releases[releases.index(provider.oldest) :]}


def has_write_only(block: Json) -> bool:
    attributes, blocks = block.get("attributes", {}).values(), block.get("block_types", {}).values()
    return any(it.get("write_only") or has_write_only(it.get("nested_type", {})) for it in attributes) or any(
        has_write_only(it["block"]) for it in blocks
    )


class Release:
    """Answers questions about one release of a provider, which is installed only for an answer that the cache lacks."""

    def __init__(self, provider: Provider, version: str, package: str, cache: Path, work: Path) -> None:
        self.provider, self.version, self.package, self.work = provider, version, package, work
        self.cache = cache / f"{provider.name}-{version}"

    @cached_property
    def plugins(self) -> Path:
        prefix = self.work / "prefix"
        # The release has its own package cache, deleted with it: one release of aws unpacks to over a gigabyte.
        environment = os.environ | {"CONDA_PKGS_DIRS": str(self.work / "packages")}
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix), self.package]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        binary = next(
            path for path in prefix.rglob("terraform-provider-*") if path.is_file() and path.suffix != ".json"
        )
        # Packages differ in where they put the binary.
        platform = json.loads(terraform(self.work, "version", "-json").stdout)["platform"]
        folder = self.work / "plugins/registry.terraform.io/hashicorp" / self.provider.name / self.version / platform
        folder.mkdir(parents=True)
        os.link(binary.resolve(), folder / binary.name)
        return self.work / "plugins"

    def new_module(self) -> Path:
        directory, name = Path(tempfile.mkdtemp(dir=self.work)), self.provider.name
        required = {"terraform": {"required_providers": {name: {"source": f"hashicorp/{name}"}}}}
        (directory / "versions.tf.json").write_text(json.dumps(required))
        terraform(directory, "init", f"-plugin-dir={self.plugins}")
        return directory

    @cached_property
    def module(self) -> Path:
        return self.new_module()

    def remembered(self, question: str, ask: Callable[[], Any]) -> Any:
        file = self.cache / f"{hashlib.sha256(question.encode()).hexdigest()[:16]}.json"
        if not file.exists():
            answer = json.dumps(ask())
            self.cache.mkdir(parents=True, exist_ok=True)
            file.write_text(answer)
        return json.loads(file.read_text())

    @cached_property
    def schema(self) -> Json:
        """Returns the blocks of the `resources` that have a write-only attribute, and of the `ephemeral` ones."""

        def ask() -> Json:
            printed = json.loads(terraform(self.module, "providers", "schema", "-json").stdout)
            (schema,) = printed["provider_schemas"].values()
            resources = {name: it["block"] for name, it in schema["resource_schemas"].items()}
            return {
                "resources": {name: block for name, block in resources.items() if has_write_only(block)},
                "ephemeral": {name: it["block"] for name, it in schema.get("ephemeral_resource_schemas", {}).items()},
            }

        return dict(self.remembered("schema", ask))

    def errors(self, files: dict[str, str]) -> list[Json]:
        """Returns the errors of `terraform validate`, each with its `file`, `line` and `message`."""

        def ask() -> list[Json]:
            for name, text in files.items():
                (self.module / name).write_text(text)
            report = json.loads(terraform(self.module, "validate", "-json", check=False).stdout)
            for name in files:
                (self.module / name).unlink()
            return [placed(found) for found in report["diagnostics"] if found["severity"] == "error"]

        return list(self.remembered(json.dumps(files), ask)) if files else []


def placed(diagnostic: Json) -> Json:
    message = f"{diagnostic['summary']}: {diagnostic['detail']}"
    if "range" not in diagnostic:
        raise SystemExit(f"terraform could not validate: {message}")
    return {"file": diagnostic["range"]["filename"], "line": diagnostic["range"]["start"]["line"], "message": message}


@contextmanager
def opened(provider: Provider, version: str, package: str, cache: Path) -> Iterator[Release]:
    with tempfile.TemporaryDirectory() as work:
        yield Release(provider, version, package, cache, Path(work))
