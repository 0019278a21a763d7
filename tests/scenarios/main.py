"""Deploys the scenarios with the real tools, and compares the outcomes with the table or records them."""

import argparse
import os
import secrets
import shutil
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from pathlib import Path

from argo_cd import ArgoCd
from cluster import Cluster, control_plane
from commands import Helm, Kubectl
from crossplane import Function, Object, Pipeline
from deployer import Deployer
from flux import Flux
from node import stand_in_node
from project import Project
from pulumi_deployer import Pulumi
from scenario import HERE, Run, all_runs
from table import Row, read_table, write_table
from terraform import Terraform

DEPLOYERS: dict[str, type[Deployer]] = {
    "argo-cd": ArgoCd,
    "flux": Flux,
    "function": Function,
    "pipeline": Pipeline,
    "helm": Helm,
    "kubectl": Kubectl,
    "object": Object,
    "pulumi": Pulumi,
    "terraform": Terraform,
}
WORK = HERE.parent.parent / "target/scenarios"


@contextmanager
def started_cluster() -> Iterator[Cluster]:
    with control_plane() as cluster, stand_in_node(cluster):
        yield cluster


def environment_for(cluster: Cluster, home: Path) -> dict[str, str]:
    """Passes on nothing of the user's, so that no tool can find a real cluster or credential."""
    namespace = f"run-{secrets.token_hex(4)}"
    cluster.add_namespace(namespace)
    cluster.write_kubeconfig(home / "kubeconfig", namespace)
    kept = {name: os.environ[name] for name in ("PATH", "SCENARIO_TOOLS")}
    return kept | {"HOME": str(home), "USER": "test", "KUBECONFIG": str(home / "kubeconfig"), "NAMESPACE": namespace}


def judge(deployer: Deployer) -> str:
    """Deploys once. Where the tool reports success, the scenario's own commands look for what it missed."""
    outcome = deployer.deploy()
    if outcome != "ready":
        return outcome
    harms = deployer.run.scenario.harms.items()
    return next((name for name, script in harms if deployer.shell(script).returncode == 0), "ready")


def perform(run: Run, binary: Path, shared: Cluster) -> Row:
    home = WORK / str(run).replace(" ", "_")
    shutil.rmtree(home, ignore_errors=True)
    project = Project(run, binary, home / "project")
    with ExitStack() as servers:
        cluster = servers.enter_context(started_cluster()) if run.scenario.own_cluster else shared
        deployer = DEPLOYERS[run.scenario.tool](run, project.folder, environment_for(cluster, home), servers)
        deployer.prepare()
        deployer.output(run.scenario.setup)
        outcomes, digests = zip(*((judge(deployer), deploy.digest) for deploy in project.deploys()), strict=True)
        tools = f"{deployer.tools()}, kubernetes {cluster.request('GET', '/version')['gitVersion'].lstrip('v')}"
    print(f"{run}: {' '.join(outcomes)}", flush=True)
    return Row(*run.key, " ".join(outcomes), " ".join(digests), tools)


def can_be_deployed(run: Run) -> bool:
    deployer = DEPLOYERS[run.scenario.tool]
    if deployer.needs_own_network and [name for _, name in socket.if_nameindex()] != ["lo"]:
        print(f"{run}: SKIPPED, since it needs a network namespace with only loopback")
        return False
    programs = [name.format(release=run.release) for name in deployer.programs]
    missing = [name for name in programs if not shutil.which(name)]
    if missing:
        print(f"{run}: SKIPPED, since {missing[0]} is not on PATH")
    return not missing


def main() -> None:
    parser = argparse.ArgumentParser("tests/scenarios/run", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=[""], help="the start of `SCENARIO RUN RELEASE`, with wildcards")
    parser.add_argument("--record", action="store_true", help="write the outcomes to the table")
    parser.add_argument("--jobs", type=int, default=4, help="how many runs go on at once")
    parser.add_argument("--binary", type=Path, required=True)
    arguments = parser.parse_args()
    chosen = [run for run in all_runs() if any(fnmatch(str(run), f"{start}*") for start in arguments.patterns)]
    if not chosen:
        parser.error("no scenario matches")
    runs = list(filter(can_be_deployed, chosen))
    with started_cluster() as cluster, ThreadPoolExecutor(arguments.jobs) as pool:
        rows = list(pool.map(lambda run: perform(run, arguments.binary.resolve(), cluster), runs))
    table, differing = read_table(), 0
    for run, row in zip(runs, rows, strict=True):
        if arguments.record:
            table[run.key] = row
        elif run.key not in table or table[run.key].outcomes != row.outcomes:
            print(f"{run}: the table does not have `{row.outcomes}`")
            differing += 1
    if arguments.record:
        write_table([table[run.key] for run in all_runs() if run.key in table])
    print(f"scenarios: {len(runs) - differing} passed, {differing} failed, {len(chosen) - len(runs)} skipped")
    sys.exit(differing > 0)


if __name__ == "__main__":
    main()
