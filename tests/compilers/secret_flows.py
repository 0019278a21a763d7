"""Has Terraform judge the recorded flows of ephemeral values, and plan each migrated module against a mock of AWS."""

import json
import re
import shutil
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from edits import run_check
from projects import ROOT, projects, write
from terraform import terraform

SECRET = "a-mock-secret"
PROVIDER = """provider "aws" {
  region                      = "us-east-1"
  access_key                  = "mock"
  secret_key                  = "mock"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints {
    rds            = "ADDRESS"
    secretsmanager = "ADDRESS"
    ssm            = "ADDRESS"
    sts            = "ADDRESS"
  }
}
"""


class SecretsManager(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        secret = {"ARN": "arn:aws:secretsmanager:us-east-1:1:secret:db", "VersionId": "1", "CreatedDate": 0}
        body = json.dumps(secret | {"SecretString": json.dumps({"password": SECRET})}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def initialize(installed: Path, folder: Path) -> None:
    plugins = [f"-plugin-dir={path.resolve()}" for path in installed.glob("provider-*")]
    terraform(installed, folder, "init", *plugins, accepted=(0,))


def flows(installed: Path, folder: Path) -> Iterator[str]:
    shutil.copytree(ROOT / "tests/fixtures/flows", folder, dirs_exist_ok=True)
    initialize(installed, folder)
    found = json.loads(terraform(installed, folder, "validate", "-json", accepted=(1,)))["diagnostics"]
    errors = [error["range"]["start"]["line"] for error in found if error["severity"] == "error"]
    start, *cases = re.split(r"^(?=# (?:valid|refused|unseen))", (folder / "main.tf").read_text(), flags=re.MULTILINE)
    line = start.count("\n")
    for case in cases:
        end = line + case.count("\n")
        needs_plan = case.startswith("# refused by a plan")
        is_refused = any(line < error <= end for error in errors)
        if is_refused == (needs_plan or case.startswith("# valid")):
            yield f"terraform validate disagrees with\n{case}"
        if needs_plan:
            (folder / "main.tf").write_text(start + case)
            values = ["-var=secret=a", "-var=secrets={}", "-var=plain=a", "-var=flag=true"]
            if "ephemeral" not in terraform(installed, folder, "plan", "-json", *values, accepted=(1,)):
                yield f"terraform plan disagrees with\n{case}"
        line = end
    print(f"{len(cases)} flows were judged by Terraform")


def plans(binary: Path, installed: Path, folder: Path, address: str) -> Iterator[str]:
    """The plan must show the secret before the migration, or its absence afterwards would prove nothing."""
    modules = [project for project in projects("terraform") if Path(project.name).name.startswith("migrate-")]
    for project in modules:
        module = folder / Path(project.name).name
        write(module, project.files | {"provider.tf": PROVIDER.replace("ADDRESS", address)})
        initialize(installed, module)
        text = "".join(project.files.values())
        values = [f"-var={name}={SECRET}" for name in re.findall(r'^variable "(\w+)"', text, re.MULTILINE)]
        for is_migrated in (False, True):
            if is_migrated:
                run_check([str(binary), "check", "--fix", "--unsafe-fixes", "--min-severity", "hint"], module)
            terraform(installed, module, "plan", "-input=false", "-out=plan", *values, accepted=(0,))
            plan = json.loads(terraform(installed, module, "show", "-json", "plan", accepted=(0,)))
            kept = json.dumps([plan.get("variables"), plan.get("prior_state"), plan["resource_changes"]])
            if (SECRET in kept or "random_password" in kept) == is_migrated:
                yield f"{project.name}: the plan {'keeps' if is_migrated else 'never had'} the secret"
    print(f"{len(modules)} migrated modules were planned")


def check(binary: Path, installed: Path) -> list[str]:
    with TemporaryDirectory() as temporary, HTTPServer(("127.0.0.1", 0), SecretsManager) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder, address = Path(temporary), f"http://127.0.0.1:{server.server_port}"
        failures = [*flows(installed, folder / "flows"), *plans(binary, installed, folder, address)]
        server.shutdown()
    return failures
