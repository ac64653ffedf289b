"""A whole live host on the `wasmtime` package, with nothing but the component: host.py context-gateway.wasm

It is a tiny agent that works in the current folder, with you as its model. Type a call such as `read {"path": ".env"}`,
`write {"path": "a", "content": "b"}` or `bash {"command": "ls"}`, and it prints the result as a provider would get it.
A line such as `/list` is a command of the user's.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from wasmtime import Engine, Store, WasmtimeError
from wasmtime.component import Component, Linker, Record, Variant

NOTHING = Variant("nothing")
SPARE_KEY = os.urandom(32)


def record(**fields: Any) -> Record:
    value = Record()
    vars(value).update({name.replace("_", "-"): field for name, field in fields.items()})
    return value


def field(value: Record, name: str) -> Any:
    return getattr(value, name)


# ---- What a task can need ----


def read(path: Path, max_bytes: int) -> Variant:
    if path.is_dir():
        return Variant("names", [item.name + "/" * item.is_dir(follow_symlinks=False) for item in os.scandir(path)])
    if not path.is_file():
        return Variant("failed", "not a regular file") if path.exists() else NOTHING
    with path.open("rb") as file:
        return Variant("bytes", file.read(max_bytes))


def save(path: Path, contents: bytes, replaces: bool) -> Variant:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(contents)
    if replaces:
        os.chmod(draft.name, path.stat().st_mode if path.exists() else 0o600)
        os.replace(draft.name, path)
    else:
        # Unlike a rename, a link leaves a file that is there.
        with suppress(FileExistsError):
            os.link(draft.name, path)
        os.remove(draft.name)
    return NOTHING


def git(run: Any) -> Variant:
    ended = subprocess.run(
        ["git", *run.arguments],
        cwd=run.folder,
        env=os.environ | dict(run.environment),
        input=run.input.encode(),
        capture_output=True,
        timeout=field(run, "timeout-ms") / 1000,
    )
    output = ended.stdout[: field(run, "max-bytes")]
    return Variant("exit", record(status=ended.returncode % 256, output=output, is_cut=output != ended.stdout))


def ask(question: Any) -> Variant:
    offers = {str(number): offer for number, offer in enumerate(question.choices)}
    labels = [f"  {number}: {offer.label}" for number, offer in offers.items()]
    print(question.title, question.message, *labels, sep="\n", file=sys.stderr)
    chosen = offers.get(sys.stdin.readline().strip())
    return Variant("choice", chosen.choice) if chosen else NOTHING


def meet(need: Variant) -> Variant:
    wanted: Any = need.payload
    try:
        match need.tag:
            case "read":
                return read(Path(wanted.path), field(wanted, "max-bytes"))
            case "locate":
                return Variant("path", os.path.realpath(wanted))
            case "resolve":
                return NOTHING
            case "save":
                return save(Path(wanted.path).resolve(), wanted.contents, wanted.replaces)
            case "remove":
                Path(wanted).unlink(missing_ok=True)
                return NOTHING
            case "git":
                return git(wanted)
            case "ask":
                return ask(wanted)
            case "random":
                return Variant("bytes", os.urandom(wanted))
            case "clock":
                return Variant("time", int(time.time()))
            case _:
                return Variant("failed", "this host cannot do that")
    except (OSError, subprocess.TimeoutExpired) as error:
        return Variant("failed", str(error))


# ---- The plugin ----


class Plugin:
    def __init__(self, path: str) -> None:
        self.engine = Engine()
        self.component = Component.from_file(self.engine, path)
        self.history: list[Any] = []
        self.open(has_failed=False)
        self.wording = self.export("about", "describe").wording

    def open(self, has_failed: bool) -> None:
        self.store = Store(self.engine)
        self.instance = Linker(self.engine).instantiate(self.store, self.component)
        workplace = record(
            agent="example",
            agent_version="",
            directory=os.getcwd(),
            home=str(Path.home()),
            environment=list(os.environ.items()),
            is_live=True,
            spare_key=SPARE_KEY,
        )
        past = record(entries=list(map(json.dumps, self.history)), calls=[], mode=None, has_failed=has_failed)
        self.session, task = self.export("gateway", "[static]session.open", workplace, past)
        self.finish(task)

    def report(self, event: str, *arguments: Any) -> Any:
        """The event's conclusion, or None if the plugin trapped. Then a fresh instance has taken its place."""
        try:
            return self.finish(self.call(event, *arguments))
        except WasmtimeError:
            self.open(has_failed=True)
            return None

    def finish(self, task: Any) -> Any:
        while task.tag == "waiting":
            task = self.call("resume", task.payload.ticket, meet(task.payload.need))
        for notice in task.payload.notices:
            print(notice.text, file=sys.stderr)
        return task.payload

    def call(self, method: str, *arguments: Any) -> Any:
        return self.export("gateway", f"[method]session.{method}", self.session, *arguments)

    def export(self, interface: str, name: str, *arguments: Any) -> Any:
        outer = self.instance.get_export_index(self.store, f"context-gateway:plugin/{interface}@0.2.0")
        index = self.instance.get_export_index(self.store, name, outer)
        function = index and self.instance.get_func(self.store, index)
        if not function:
            raise LookupError(name)
        return function(self.store, *arguments)


def edited(value: Any, conclusion: Any) -> Any:
    """A copy of the value as it may go on, or None if it may not."""
    # Where each case of a variant has a type of its own, `wasmtime` gives the payload with no tag. So a decision is a
    # list for `proceed`, a string for `refuse`, and a record for `reply`.
    if conclusion is None or not isinstance(conclusion.decision, list):
        return None
    root = json.loads(json.dumps([value]))
    for edit in conclusion.decision:
        path: list[Any] = [0, *edit.path]
        *steps, last = path
        parent = root
        for step in steps:
            parent = parent[step]
        if edit.action.tag == "set":
            parent[last] = json.loads(edit.action.payload)
        elif edit.action.tag == "remove":
            del parent[last]
        else:
            members = [(edit.action.payload if key == last else key, member) for key, member in parent.items()]
            parent.clear()
            parent.update(members)
    return root[0]


# ---- The agent ----


def run_tool(tool: str, arguments: dict[str, str]) -> str:
    if tool == "read":
        return Path(arguments["path"]).read_text()
    if tool == "write":
        Path(arguments["path"]).write_text(arguments["content"])
        return "Written."
    return subprocess.run(
        arguments["command"], shell=True, stdin=subprocess.DEVNULL, capture_output=True
    ).stdout.decode()


def carry_out(plugin: Plugin, call_id: str, tool: str, arguments: str) -> str:
    """What the model is told of its call."""
    call = record(id=call_id, tool_name=tool, input=arguments, caller="model", directory=None)
    review = plugin.report("review-call", call) or plugin.report("review-call", call)
    if review is None:
        return str(field(plugin.wording, "unchecked-call"))
    if isinstance(review.decision, str):
        return review.decision

    try:
        # Only the tool gets the input with the real values. The history keeps the model's own.
        text, outcome = run_tool(tool, edited(json.loads(arguments), review)), "succeeded"
    except OSError as error:
        text, outcome = str(error), "failed"
    content = [Variant("text", text)]
    result = record(
        call_id=call_id, tool_name=tool, content=content, details=None, structured_content=None, outcome=outcome
    )
    conclusion = plugin.report("redact-result", result, False)
    checked = edited({"content": [{"text": text}]}, conclusion)
    if checked is None:
        return str(field(plugin.wording, "withheld-result"))
    return "\n\n".join(filter(None, [checked["content"][0]["text"], field(conclusion, "for-model")]))


def main() -> None:
    plugin = Plugin(sys.argv[1])
    system, messages = field(plugin.call("status"), "placeholder-note"), plugin.history
    while line := sys.stdin.readline().strip():
        if line.startswith("/"):
            print(plugin.report("run-command", line[1:], []).decision.text, file=sys.stderr)
            continue
        call_id, (tool, arguments) = f"call-{len(messages)}", line.split(" ", 1)
        told = carry_out(plugin, call_id, tool, arguments)
        tool_call = {"id": call_id, "function": {"name": tool, "arguments": arguments}}
        messages.append({"role": "assistant", "tool_calls": [tool_call]})
        messages.append({"role": "tool", "tool_call_id": call_id, "content": told})

        request = {"system": system, "messages": messages}
        sent = edited(request, plugin.report("redact-request", json.dumps(request), None))
        if sent is None:
            sys.exit("The request could not be checked, so it was not sent.")
        print(json.dumps(sent["messages"][-1]["content"]), flush=True)


if __name__ == "__main__":
    main()
