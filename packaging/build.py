#!/usr/bin/env python3
"""Builds the wheel, the npm packages and the release archive for this machine. Needs Rust, maturin and npm."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from notices import notices
from version import CRATE, ROOT, VERSION

PYTHON_PROJECT = ROOT / "packaging/python"
# maturin looks for them beside pyproject.toml, by these names.
LICENCES = [PYTHON_PROJECT / "LICENSE", PYTHON_PROJECT / "LICENSE-THIRD-PARTY"]


@dataclass(frozen=True)
class Platform:
    """A Rust target, with Node's names for its system and processor."""

    target: str
    os: str
    cpu: str

    @property
    def npm_package(self) -> str:
        return f"iac-ls-{self.os}-{self.cpu}"


# action/run and the release workflow name the same platforms.
PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
    Platform("x86_64-apple-darwin", "darwin", "x64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64"),
]


def run(program: str, *arguments: str | Path, cwd: Path = ROOT) -> str:
    # On Windows npm is npm.cmd, which subprocess does not find by itself.
    path = shutil.which(program)
    if path is None:
        sys.exit(f"{program} is not on PATH. docs/install.md says how to get what a build needs.")
    result = subprocess.run([path, *arguments], cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{program} exited with {result.returncode}.")
    return result.stdout.strip()


def this_platform() -> Platform:
    target = run("rustc", "--print", "host-tuple")
    for platform in PLATFORMS:
        if platform.target == target:
            return platform
    sys.exit(f"There are no packages for {target}. Use `cargo install --locked --path .` there.")


def write_licences(platform: Platform) -> None:
    own, others = LICENCES
    shutil.copy(ROOT / "LICENSE", own)
    metadata = run("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", platform.target)
    others.write_text(notices(metadata), "utf-8")


def build_wheel(platform: Platform, debug: bool, work: Path) -> Path:
    arguments: list[str | Path] = ["build", "--locked", "--profile", "dev" if debug else "release", "--out", work]
    if platform.os == "linux":
        # A static binary fits the oldest tag that Rust supports. As an argument, and not in RUSTFLAGS, the flag
        # leaves the dependencies' builds as they are.
        arguments += ["--compatibility", "manylinux2014", "--", "-C", "target-feature=+crt-static"]
    run("maturin", *arguments, cwd=PYTHON_PROJECT)
    [wheel] = work.glob("*.whl")
    return wheel


def binary_of(wheel: Path, platform: Platform, work: Path) -> Path:
    """Taking it from the wheel gives every package the same bytes."""
    binary = work / ("iac-ls.exe" if platform.os == "win32" else "iac-ls")
    with zipfile.ZipFile(wheel) as archive:
        # Python spells a prerelease in its own way, such as 1.2.3rc1.
        [script] = (name for name in archive.namelist() if name.endswith(f".data/scripts/{binary.name}"))
        binary.write_bytes(archive.read(script))
    binary.chmod(0o755)
    return binary


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def build_archive(binary: Path, platform: Platform, out: Path) -> None:
    """The names of the archive and of its folder are among those that cargo-binstall tries by default."""
    name = f"iac-ls-{platform.target}"
    path = out / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for file in [binary, *LICENCES]:
            archive.add(file, f"{name}/{file.name}", filter=without_owner)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    (out / f"{path.name}.sha256").write_text(f"{digest}  {path.name}\n", newline="\n")


def npm_pack(name: str, fields: dict[str, object], files: list[Path], out: Path) -> None:
    manifest: dict[str, object] = {"name": name, "version": VERSION}
    manifest |= {key: CRATE[key] for key in ["description", "license", "repository"] if key in CRATE}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "package.json").write_text(json.dumps(manifest | fields, indent=2) + "\n")
        for file in [*files, *LICENCES]:
            shutil.copy(file, folder)
        run("npm", "pack", "--loglevel=error", "--pack-destination", out, cwd=Path(folder))


def build_npm(binary: Path, platform: Platform, out: Path) -> None:
    """npm installs only the optional dependency that fits the machine, so no install script is needed."""
    # Yarn would otherwise keep the binary in a zip file, where it cannot run.
    native: dict[str, object] = {"os": [platform.os], "cpu": [platform.cpu], "preferUnplugged": True}
    npm_pack(platform.npm_package, native, [binary], out)
    launcher: dict[str, object] = {
        "bin": {"iac-ls": "iac-ls.mjs"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {each.npm_package: VERSION for each in PLATFORMS},
    }
    npm_pack("iac-ls", launcher, [ROOT / "packaging/npm/iac-ls.mjs", ROOT / "README.md"], out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--debug", action="store_true", help="skip optimizing, for tests")
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages", help="default: target/packages")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    platform = this_platform()
    write_licences(platform)
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(platform, arguments.debug, Path(folder))
        binary = binary_of(wheel, platform, Path(folder))
        shutil.copy(wheel, out)
        build_archive(binary, platform, out)
        build_npm(binary, platform, out)
        print(f"Packed {run(str(binary), '--version')} for {platform.target} in {out}")


if __name__ == "__main__":
    main()
