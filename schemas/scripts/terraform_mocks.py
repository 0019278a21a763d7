"""Configures the aws, google and azurerm providers to plan against mocks on loopback. Needs openssl on PATH."""

import base64
import json
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from release_runs import Json

LOOPBACK = "127.0.0.1"
GUID = "00000000-0000-0000-0000-000000000001"


class Handler(BaseHTTPRequestHandler):
    """Lets azurerm sign in. Anything else is refused and logged, and nothing is forwarded."""

    def do_GET(self) -> None:
        if not self.path.startswith("/metadata/endpoints?"):
            return self.refuse()
        url = f"https://{self.headers['Host']}"
        # azurerm takes any other tenant or identity provider for Azure Stack, and stops.
        authentication = {"loginEndpoint": url, "audiences": [url], "tenant": "common", "identityProvider": "AAD"}
        self.reply(
            {
                "name": "mock",
                "authentication": authentication,
                "resourceManager": url,
                "microsoftGraphResourceId": url,
                "suffixes": dict.fromkeys(["keyVaultDns", "storage"], "localhost"),
            }
        )

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != f"/{GUID}/oauth2/v2.0/token":
            return self.refuse()
        claims = json.dumps(dict.fromkeys(["oid", "tid", "appid"], GUID)).encode()
        token = f"e30.{base64.urlsafe_b64encode(claims).decode().rstrip('=')}.mock"
        self.reply({"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def do_CONNECT(self) -> None:
        self.refuse()

    def reply(self, value: Json) -> None:
        self.send_response_only(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def refuse(self) -> None:
        print(f"the mock refused {self.command} {self.path}")
        self.send_response_only(HTTPStatus.FORBIDDEN)
        self.end_headers()


@dataclass(frozen=True)
class Mocks:
    plain_host: str
    tls_host: str
    certificate: Path

    def environment(self) -> dict[str, str]:
        url = f"http://{self.plain_host}"
        return {
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "AWS_ENDPOINT_URL"], url),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_EC2_METADATA_SERVICE_ENDPOINT": url,
            "GCE_METADATA_HOST": self.plain_host,
            "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
            "SSL_CERT_FILE": str(self.certificate),
        }

    def provider_blocks(self, schemas: Json) -> Json:
        """Returns the providers' configuration, in Terraform's JSON syntax."""
        google_settings = schemas["google"]["provider"]["block"]["attributes"]
        google_endpoints = [name for name in google_settings if name.endswith("_custom_endpoint")]
        aws_checks = ["credentials_validation", "metadata_api_check", "region_validation", "requesting_account_id"]
        return {
            "aws": {
                "region": "us-east-1",
                **dict.fromkeys(["access_key", "secret_key"], "mock"),
                **{f"skip_{check}": True for check in aws_checks},
            },
            "google": {
                "project": "mock-project",
                "region": "us-central1",
                "zone": "us-central1-a",
                "access_token": "mock",
                # In the default universe, the provider asks a fixed host who the user is.
                "universe_domain": "localhost",
                **dict.fromkeys(google_endpoints, f"http://{self.plain_host}/v1/"),
            },
            "azurerm": {
                "features": {},
                "metadata_host": self.tls_host,
                "resource_provider_registrations": "none",
                "client_secret": "mock",
                **dict.fromkeys(["subscription_id", "tenant_id", "client_id"], GUID),
                **dict.fromkeys(["use_cli", "use_msi", "use_oidc"], False),
            },
        }


@contextmanager
def serve(tls: ssl.SSLContext | None) -> Iterator[str]:
    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def start_mocks(directory: Path) -> Iterator[Mocks]:
    """azurerm only reads its endpoints over TLS, so one mock gets a certificate, which is kept in the directory."""
    certificate, key = directory / "mock.crt", directory / "mock.key"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:{LOOPBACK}"
    subprocess.run(["openssl", *request.split(), "-out", certificate, "-keyout", key], capture_output=True, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serve(None) as plain_host, serve(tls) as tls_host:
        yield Mocks(plain_host, tls_host, certificate)
