"""Mocks the few calls to RDS, Secrets Manager and Parameter Store that the Terraform scenarios make."""

import json
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl

Json = dict[str, Any]


class RefusedError(Exception):
    """Holds the code with which AWS refuses a request."""


def arn(service: str, name: str) -> str:
    return f"arn:aws:{service}:us-east-1:123456789012:{name}"


@dataclass
class Account:
    # Each database maps to its master password.
    databases: dict[str, str] = field(default_factory=dict)
    # Each secret maps to all its versions, by id. The last version is the current one.
    secrets: dict[str, dict[str, str]] = field(default_factory=dict)
    # Each parameter maps to every request that has written it.
    parameters: dict[str, list[Json]] = field(default_factory=dict)

    def values(self) -> dict[str, str]:
        """Returns what each database, secret and parameter holds now, under names such as `database/orders`."""
        return (
            {f"database/{name}": password for name, password in self.databases.items()}
            | {f"secret/{name}": list(held.values())[-1] for name, held in self.secrets.items() if held}
            | {f"parameter/{name}": writes[-1]["Value"] for name, writes in self.parameters.items()}
        )

    def rds(self, request: dict[str, str]) -> str:
        action = request["Action"]
        name = request.get("DBInstanceIdentifier") or request.get("Filters.Filter.1.Values.Value.1", "")
        name = name.removeprefix("db-")
        if action == "ListTagsForResource":
            return "<TagList/>"
        if action != "CreateDBInstance" and name not in self.databases:
            raise RefusedError("DBInstanceNotFound")
        if "MasterUserPassword" in request:
            self.databases[name] = request["MasterUserPassword"]
        if action == "DeleteDBInstance":
            del self.databases[name]
        fields = {
            "DBInstanceIdentifier": name,
            "DbiResourceId": f"db-{name}",
            "DBInstanceArn": arn("rds", f"db:{name}"),
            "DBInstanceStatus": "available",
            "DBInstanceClass": "db.t4g.micro",
            "AllocatedStorage": 20,
            "AutoMinorVersionUpgrade": "true",
            "Engine": "postgres",
            "MasterUsername": "app",
        }
        instance = "<DBInstance>" + "".join(f"<{key}>{it}</{key}>" for key, it in fields.items()) + "</DBInstance>"
        return f"<DBInstances>{instance}</DBInstances>" if action == "DescribeDBInstances" else instance

    def secrets_manager(self, action: str, request: Json) -> Json:
        name = (request.get("SecretId") or request["Name"]).rpartition(":")[2]
        if action == "CreateSecret":
            self.secrets[name] = {}
        if action == "PutSecretValue":
            self.secrets.setdefault(name, {})[str(uuid.uuid4())] = request["SecretString"]
        versions, secret = self.secrets.get(name), {"ARN": arn("secretsmanager", f"secret:{name}"), "Name": name}
        if versions == {} and action != "GetSecretValue":
            return secret
        if not versions:
            raise RefusedError("ResourceNotFoundException")
        stages = {it: ["AWSCURRENT"] if it == list(versions)[-1] else ["AWSPREVIOUS"] for it in versions}
        version = request.get("VersionId") or list(versions)[-1]
        return secret | {
            "CreatedDate": 0,
            "SecretString": versions[version],
            "VersionId": version,
            "VersionStages": stages[version],
            "VersionIdsToStages": stages,
            "Versions": [{"VersionId": it, "VersionStages": stages[it]} for it in versions],
        }

    def parameter_store(self, action: str, request: Json) -> Json:
        if action == "ListTagsForResource":
            return {"TagList": []}
        name = (request.get("Name") or request["ParameterFilters"][0]["Values"][0]).rpartition(":parameter/")[2]
        if action == "PutParameter":
            self.parameters.setdefault(name, []).append(request)
        if name not in self.parameters:
            raise RefusedError("ParameterNotFound")
        writes = self.parameters.pop(name) if action == "DeleteParameter" else self.parameters[name]
        parameter = {
            "ARN": arn("ssm", f"parameter/{name}"),
            "Name": name,
            "Type": "SecureString",
            "Tier": "Standard",
            "DataType": "text",
            "Description": writes[-1].get("Description"),
            "Value": writes[-1]["Value"],
            "Version": len(writes),
        }
        return {"Parameter": parameter, "Parameters": [parameter], "Version": len(writes)}

    def answer(self, target: str | None, body: str) -> tuple[HTTPStatus, str]:
        """Answers a request. RDS takes a form and answers in XML; the other services use an action header and JSON."""
        try:
            if target is None:
                request = dict(parse_qsl(body, keep_blank_values=True))
                result = f"{request['Action']}Result"
                return HTTPStatus.OK, f"<Response><{result}>{self.rds(request)}</{result}></Response>"
            service, _, action = target.partition(".")
            handle = self.secrets_manager if service == "secretsmanager" else self.parameter_store
            return HTTPStatus.OK, json.dumps(handle(action, json.loads(body)))
        except RefusedError as code:
            in_xml = f"<ErrorResponse><Error><Code>{code}</Code></Error></ErrorResponse>"
            return HTTPStatus.BAD_REQUEST, json.dumps({"__type": str(code)}) if target else in_xml


@contextmanager
def serve(account: Account) -> Iterator[str]:
    """Serves the account on loopback, and yields its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["Content-Length"])).decode()
            status, body = account.answer(self.headers["X-Amz-Target"], request)
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(body.encode())))
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
