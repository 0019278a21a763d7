"""Implements as much of an LSP client as it takes to get code actions and apply them."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Client:
    def __init__(self, binary: Path, workspace: Path) -> None:
        self.process = subprocess.Popen([binary, "serve"], cwd=workspace, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        kinds = {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}}
        capabilities = {
            "textDocument": {"diagnostic": {}, "codeAction": {"codeActionLiteralSupport": kinds}},
            "workspace": {"diagnostics": {"refreshSupport": True}},
        }
        folders = [{"uri": workspace.as_uri(), "name": workspace.name}]
        self.request("initialize", {"processId": None, "capabilities": capabilities, "workspaceFolders": folders})
        self.send({"method": "initialized", "params": {}})

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        assert self.process.stdout
        length = 0
        while header := self.process.stdout.readline().strip():
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        if not length:
            raise SystemExit("iac-ls serve stopped")
        message: Json = json.loads(self.process.stdout.read(length))
        return message

    def request(self, method: str, params: Json) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while "method" in (message := self.receive()):
            if "id" in message:
                self.send({"id": message["id"], "result": None})
        if "error" in message:
            raise SystemExit(f"{method} failed for {params}: {message['error']}")
        return message["result"]

    def open(self, uri: str, language: str, text: str) -> None:
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def diagnostics(self, uri: str) -> list[Json]:
        return list(self.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"])

    def actions(self, uri: str, at: Json, kind: str) -> list[Json]:
        context = {"diagnostics": [], "only": [kind]}
        params = {"textDocument": {"uri": uri}, "range": {"start": at, "end": at}, "context": context}
        return self.request("textDocument/codeAction", params) or []


def position(text: str, offset: int) -> Json:
    *above, line = text[:offset].split("\n")
    return {"line": len(above), "character": len(line.encode("utf-16-le")) // 2}


def apply(text: str, edits: list[Json]) -> str:
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]

    def offset(at: Json) -> int:
        start = starts[at["line"]]
        return start + len(text[start:].encode("utf-16-le")[: 2 * at["character"]].decode("utf-16-le"))

    result, done = "", 0
    # The sort is stable, so edits at one place keep their order, as the protocol asks.
    for edit in sorted(edits, key=lambda edit: offset(edit["range"]["start"])):
        start = offset(edit["range"]["start"])
        if start < done:
            raise SystemExit(f"edits overlap: {edits}")
        result += text[done:start] + edit["newText"]
        done = offset(edit["range"]["end"])
    return result + text[done:]
