"""Times what `run` adds to a request with a long history, beside a peer: proxy.py COMMAND CODEX LLM_REDACT

Each request goes through a proxy and also straight to a mock provider. The difference is given in `json.dumps` of the
same payload, so that machines compare.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from os import environ
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import shapes
from timing import ordinary_text

RESULT_BYTES = 2_500
RESULTS = 600
UNSEEN_RUNS, SEEN_RUNS = 5, 15
MAX_SEEN, MAX_UNSEEN = 0.5, 2
STREAM_RUNS, MAX_FIRST_TEXT_MS = 101, 5
TOKEN = f"ghp_{shapes.noise(36)}"

# It takes Codex's place once the launcher has asked the real one for its settings, and tells its arguments.
STAND_IN = """#!/bin/sh
case "$*" in --version | *app-server) exec "$CODEX" "$@" ;; esac
echo "$OPENAI_PROJECT $*"
exec cat
"""
PROGRAM = 'echo "$OPENAI_BASE_URL"; exec cat'
FIRST_TEXT = b'data: {"type":"response.output_text.delta","delta":"Hello"}\n\n'
# What Codex would send. Only its proxy reads the second.
HEADERS = {"content-type": "application/json", "openai-project": ""}


class Provider(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    last_body = b""

    def do_POST(self) -> None:
        Provider.last_body = self.rfile.read(int(self.headers["content-length"]))
        if Provider.last_body.startswith(b'{"stream"'):
            # With no length, the reply goes on until the client hangs up.
            self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n" + FIRST_TEXT)
        else:
            self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: 2\r\n\r\n{}")


@contextmanager
def running(command: list[str | Path], home: Path, **variables: str) -> Iterator[subprocess.Popen[str]]:
    environment = {"HOME": str(home), "PATH": environ["PATH"], **variables}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=environment, cwd=home, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def ours(gateway: Path, codex: Path, provider: str, home: Path) -> Iterator[str]:
    stand_in = home / "codex"
    stand_in.write_text(STAND_IN)
    stand_in.chmod(0o755)
    settings = [f'openai_base_url="{provider}/v1"', "analytics.enabled=false", "features.plugins=false"]
    flags = [f"--config={setting}" for setting in settings]
    with running([gateway, "run", stand_in, "exec", *flags], home, CODEX=str(codex)) as launcher:
        assert launcher.stdout
        HEADERS["openai-project"], arguments = launcher.stdout.readline().split(" ", 1)
        yield re.findall(r'openai_base_url="(.*?)"', arguments)[-1]


@contextmanager
def ours_for_any_program(gateway: Path, provider: str, home: Path) -> Iterator[str]:
    with running([gateway, "run", "--", "sh", "-c", PROGRAM], home, OPENAI_BASE_URL=f"{provider}/v1") as launcher:
        assert launcher.stdout
        yield launcher.stdout.readline().strip()


@contextmanager
def peer(llm_redact: Path, provider: str, home: Path) -> Iterator[str]:
    config = home / "peer.toml"
    config.write_text(f'[providers.openai]\nupstream_base_url = "{provider}"\n')
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = unused.getsockname()
    with running([llm_redact, "serve", "--config", config, "--port", str(address[1])], home) as server:
        while server.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(address):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{address[1]}/v1"


def seconds(base_url: str, body: bytes) -> float:
    url = urlsplit(base_url)
    connection = HTTPConnection(url.netloc)
    started = time.perf_counter()
    connection.request("POST", f"{url.path}/responses", body, HEADERS)
    reply = connection.getresponse()
    text = reply.read(reply.length or len(FIRST_TEXT))
    if reply.status != 200:
        raise SystemExit(f"{base_url} answered {reply.status}: {text!r}")
    return time.perf_counter() - started


def tool_use(output: str) -> list[object]:
    call_id = uuid.uuid4().hex
    call = {"type": "function_call", "call_id": call_id, "name": "exec_command", "arguments": '{"cmd":"make"}'}
    return [call, {"type": "function_call_output", "call_id": call_id, "output": output}]


def costs(proxy: str, provider: str, text: str) -> tuple[float, float]:
    """What it adds to a history that it has seen, and to one that it has not."""
    history: list[object] = []

    def next_turn() -> float:
        history.extend(tool_use(f"logged in with {TOKEN}"))
        started = time.perf_counter()
        body = json.dumps({"model": "mock", "input": history}).encode()
        unit = time.perf_counter() - started
        through = seconds(proxy, body)
        if TOKEN.encode() in Provider.last_body or len(Provider.last_body) < len(body) * 0.8:
            raise SystemExit(f"{proxy} did not pass the request on with the token hidden")
        return (through - seconds(provider, body)) / unit

    unseen = []
    for run in range(UNSEEN_RUNS):
        starts = range(run * RESULTS * RESULT_BYTES, (run + 1) * RESULTS * RESULT_BYTES, RESULT_BYTES)
        history[:] = [item for start in starts for item in tool_use(text[start : start + RESULT_BYTES])]
        unseen.append(next_turn())
    return median(next_turn() for _ in range(SEEN_RUNS)), median(unseen)


def first_text_ms(proxy: str, provider: str) -> float:
    """How much later the first text of a stream arrives, for a short request."""
    body = json.dumps({"stream": True, "model": "mock", "input": tool_use("ok")}).encode()
    return 1000 * median(seconds(proxy, body) - seconds(provider, body) for _ in range(STREAM_RUNS))


def main() -> int:
    gateway, codex, llm_redact = (Path(argument).absolute() for argument in sys.argv[1:])
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    provider = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        text = ordinary_text(10, home / "text").read_text(errors="ignore")
        with ours(gateway, codex, provider, home) as proxy:
            seen, unseen = costs(proxy, provider, text)
        with ours_for_any_program(gateway, provider, home) as proxy:
            relay_seen, relay_unseen = costs(proxy, provider, text)
            delay = first_text_ms(proxy, provider)
        with peer(llm_redact, provider, home) as proxy:
            peer_seen, peer_unseen = costs(proxy, provider, text)

    print("Added to a request with 1.7 MB of history, in json.dumps of it: run against llm-redact-proxy")
    rows = [
        ("run codex, seen before", seen, peer_seen, MAX_SEEN),
        ("run codex, not seen before", unseen, peer_unseen, MAX_UNSEEN),
        ("run --, seen before", relay_seen, peer_seen, MAX_SEEN),
        ("run --, not seen before", relay_unseen, peer_unseen, MAX_UNSEEN),
    ]
    for label, cost, theirs, target in rows:
        verdict = "" if cost <= target else "   MISSED"
        print(f"  {label:<32}{cost:7.2f} against {theirs:6.1f}: {theirs / cost:5.0f}x (target {target}){verdict}")
    print(f"Added to the first streamed text by run --: {delay:.2f} ms (target {MAX_FIRST_TEXT_MS})")
    return int(delay > MAX_FIRST_TEXT_MS or any(cost > target for _, cost, _, target in rows))


if __name__ == "__main__":
    raise SystemExit(main())
