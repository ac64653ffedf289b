"""A host on the `wasmtime` package, with nothing but the component: host.py context-gateway.wasm < .env

It takes standard input as the result of a `read`, prints what the model may see, then has the model write that back
with one more line, and prints what the `write` tool would be given.
"""

import json
import secrets
import sys
from typing import Any

from wasmtime import Engine, Store
from wasmtime.component import Component, Linker, Record, Variant


def record(**fields: Any) -> Record:
    value = Record()
    vars(value).update({name.replace("_", "-"): field for name, field in fields.items()})
    return value


def apply(edits: list[Any], document: Any) -> Any:
    root = [document]
    for edit in edits:
        path: list[Any] = [0, *edit.path]
        *steps, last = path
        parent: Any = root
        for step in steps:
            parent = parent[step]
        if edit.action.tag == "set":
            parent[last] = json.loads(edit.action.payload)
        elif edit.action.tag == "remove":
            del parent[last]
        else:
            members = [(edit.action.payload if key == last else key, value) for key, value in parent.items()]
            parent.clear()
            parent.update(members)
    return root[0]


class Session:
    """A trap raises, so nothing unchecked gets past it. A long-lived host would then open another and retry."""

    def __init__(self, path: str) -> None:
        engine = Engine()
        self.store = Store(engine)
        self.instance = Linker(engine).instantiate(self.store, Component.from_file(engine, path))
        # A real host reads the user's key and config, so that placeholders are the same after a restart.
        settings = record(key=secrets.token_hex(32).encode(), config=[], environment=[])
        self.handle = self._export("[static]session.open", settings)

    def call(self, method: str, *arguments: Any) -> Any:
        return self._export(f"[method]session.{method}", self.handle, *arguments)

    def _export(self, name: str, *arguments: Any) -> Any:
        gateway = self.instance.get_export_index(self.store, "context-gateway:plugin/gateway@0.1.0")
        index = self.instance.get_export_index(self.store, name, gateway)
        function = index and self.instance.get_func(self.store, index)
        if not function:
            raise LookupError(name)
        return function(self.store, *arguments)


def shown_to_model(session: Session, text: str) -> str:
    result = record(
        call_id="1",
        tool_name="read",
        content=[Variant("text", text)],
        details=None,
        structured_content=None,
        outcome="succeeded",
    )
    redaction = session.call("redact-result", result)
    if isinstance(redaction, Variant):
        raise ValueError(f"not checked: {redaction.tag}")
    return str(apply(redaction.edits, {"content": [{"text": text}]})["content"][0]["text"])


def given_to_tool(session: Session, arguments: dict[str, str], file: bytes) -> Any:
    call = record(id="2", tool_name="write", input=json.dumps(arguments))
    evidence: Any = record(file=Variant("none"), answer=None)
    while True:
        decision = session.call("review-call", call, evidence)
        if decision.tag == "run":
            return apply(decision.payload, arguments)
        if decision.tag == "refuse":
            raise PermissionError(decision.payload)
        if decision.tag == "read-file":
            evidence.file = Variant("some", file)
        else:
            evidence.answer = "unanswered"


def main() -> None:
    session, file = Session(sys.argv[1]), sys.stdin.buffer.read()
    shown = shown_to_model(session, file.decode())
    print(json.dumps(shown))
    print(json.dumps(given_to_tool(session, {"path": ".env", "content": f"{shown}PORT=8080\n"}, file)))


if __name__ == "__main__":
    main()
