"""Runs the type checker or compiler of each language but Terraform."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from batch import PROGRAMS, Error, Tool, run
from declarations import write_declarations
from projects import HERE, read, write


def tsc(installed: Path, folder: Path) -> Iterator[Error]:
    options = {"module": "nodenext", "target": "es2022", "moduleDetection": "force", "types": []}
    switches = dict.fromkeys(["strict", "noEmit", "skipLibCheck", "allowJs", "checkJs"], True)
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options | switches, "include": [PROGRAMS]}))
    (folder / "node_modules").symlink_to(installed / "node_modules")
    output = run([installed / "node_modules/.bin/tsc", "--pretty", "false"], folder, (0, 1, 2))
    for path, code, message in re.findall(
        r"^(.*?)(?:\(\d+,\d+\): )?error (TS\d+): (.*(?:\n .*)*)", output, re.MULTILINE
    ):
        # The last line is the cause. The lines above it spell out whole objects, which any edit changes.
        yield path, f"{code}: {message.splitlines()[-1].strip()}"


def mypy(installed: Path, folder: Path) -> Iterator[Error]:
    options = ["--config-file=", "--check-untyped-defs", "--explicit-package-bases", "--output", "json"]
    # Reading the SDKs takes minutes, so the cache is kept.
    cache = f"--cache-dir={installed / 'python/mypy-cache'}"
    for line in run([installed / "python/bin/mypy", *options, cache, PROGRAMS], folder, (0, 1, 2)).splitlines():
        if line.startswith("{") and (found := json.loads(line))["severity"] == "error":
            yield found["file"], re.sub(r"Dict entry \d+", "Dict entry", found["message"])


def go(installed: Path, folder: Path) -> Iterator[Error]:
    write(folder, read(HERE / "sdks/go"))
    variables = {"GOCACHE": str(installed / "go-cache"), "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    script = f'set -o pipefail; "$0" list -e -deps -json ./{PROGRAMS}/... | "$0" run "$1"'
    command: list[str | Path] = ["bash", "-c", script, installed / "go", HERE / "drivers/check.go"]
    yield from driver_errors(run(command, folder, (0,), **variables))


def javac(installed: Path, folder: Path) -> Iterator[Error]:
    write_declarations("java", folder / "sdk")
    jars = os.pathsep.join(str(jar) for jar in sorted(installed.glob("jars/*.jar")))
    yield from driver_errors(run([installed / "java", HERE / "drivers/Compile.java", jars, "sdk", PROGRAMS], folder))


def csc(installed: Path, folder: Path) -> Iterator[Error]:
    """Calls the compiler directly, since `dotnet build` wants a NuGet feed."""
    write_declarations("csharp", folder / "sdk")
    dotnet = installed / "dotnet/dotnet"
    roslyn = next(installed.glob("dotnet/sdk/*/Roslyn/bincore"))
    framework = next(installed.glob("dotnet/packs/Microsoft.NETCore.App.Ref/*/ref/net*"))
    libraries = [roslyn / "Microsoft.CodeAnalysis.dll", roslyn / "Microsoft.CodeAnalysis.CSharp.dll"]
    for library in libraries:
        (folder / library.name).symlink_to(library)
    (folder / "Compile.runtimeconfig.json").symlink_to(roslyn / "csc.runtimeconfig.json")
    references = [f"-reference:{path}" for path in [*framework.glob("*.dll"), *libraries]]
    compiler: list[str | Path] = [dotnet, roslyn / "csc.dll", "-nologo", "-nullable:enable", *references]
    # Without this, .NET needs the system's ICU.
    variables = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    run([*compiler, "-target:library", "-out:Sdk.dll", *(folder / "sdk").rglob("*.cs")], folder, (0,), **variables)
    run([*compiler, "-out:Compile.dll", HERE / "drivers/Compile.cs"], folder, (0,), **variables)
    yield from driver_errors(run([dotnet, "Compile.dll", framework, "Sdk.dll", PROGRAMS], folder, (0,), **variables))


def driver_errors(output: str) -> Iterator[Error]:
    for line in output.splitlines():
        path, _, message = line.partition("\t")
        yield path, message


def yamllint(installed: Path, folder: Path) -> Iterator[Error]:
    """Finds only broken syntax, repeated keys and aliases without an anchor."""
    rules = "{rules: {key-duplicates: enable, anchors: enable}}"
    output = run([installed / "python/bin/yamllint", "-d", rules, "-f", "parsable", PROGRAMS], folder, (0, 1))
    yield from re.findall(r"^(.*?):\d+:\d+: \[error\] (.*)", output, re.MULTILINE)


TSC = Tool(tsc, {"a.ts": 'import * as k8s from "@pulumi/kubernetes";\nnew k8s.core.v1.Pod(1);\n'})
MYPY = Tool(mypy, {"a.py": "import pulumi_kubernetes as k8s\nk8s.core.v1.Pod(1)\n"})
GO = Tool(go, {"a.go": 'package a\nimport "github.com/pulumi/pulumi/sdk/v3/go/pulumi"\n'})
JAVAC = Tool(javac, {"A.java": "class A { int f() { } }\n"})
CSC = Tool(csc, {"A.cs": "class A { int F() { } }\n"})
YAMLLINT = Tool(yamllint, {"a.yaml": "a: 1\na: 2\n"})
