"""Inputs that are awkward for a scanner, each of about the size asked for."""

import base64
import json
import random
import string
import uuid
from collections.abc import Callable
from urllib.parse import quote

Shape = Callable[[int], bytes]


def repeated(unit: bytes) -> Shape:
    return lambda size: unit * (size // len(unit))


def noise(size: int) -> str:
    return "".join(random.Random(size).choices(string.ascii_letters + string.digits, k=size))


def distinct_secrets(separator: str) -> Shape:
    def make(size: int) -> bytes:
        bodies = noise(size // 41 * 36)
        return "".join(f"ghp_{bodies[at : at + 36]}{separator}" for at in range(0, len(bodies), 36)).encode()

    return make


def names_inside_value(size: int) -> bytes:
    body = noise(size)
    return "".join(f"password={body[at : at + 291]}" for at in range(0, size, 300)).encode()


def nested_encodings(size: int) -> bytes:
    text = f"password={noise(20)}"
    for _ in range(4):
        text = base64.b64encode(quote(json.dumps({"body": text})).encode()).decode()
    return repeated(f"{text}\n".encode())(size)


def session(ordinary: bytes) -> Shape:
    """Pi's entries for reads, commands and edits of 2 kB of text each, with a secret in every fiftieth."""

    def turn(number: int) -> list[dict[str, object]]:
        text = ordinary[number * 2000 : number * 2000 + 2000].decode(errors="ignore")
        text += f"\nDB_PASSWORD={noise(20)}{number}" if number % 50 == 0 else ""
        path = f"src/file{number}.ts"
        tool, arguments, output = [
            ("read", {"path": path}, text),
            ("bash", {"command": f"grep -rn name{number} src | head -50"}, text),
            ("edit", {"path": path, "oldText": text[:900], "newText": text[900:]}, f"Replaced the text in {path}."),
        ][number % 3]
        call = {"type": "toolCall", "id": f"c{number}", "name": tool, "arguments": arguments}
        counts = {"input": number, "output": 120, "cacheRead": 900 * number, "cacheWrite": 700}
        usage = {**counts, "cost": {name: count * 3e-6 for name, count in counts.items()}}
        content = [{"type": "text", "text": f"Next I will look at {path}."}, call]
        result = {"toolCallId": f"c{number}", "toolName": tool, "content": [{"type": "text", "text": output}]}
        return [
            {"role": "assistant", "content": content, "model": "mock", "usage": usage, "stopReason": "toolUse"},
            {"role": "toolResult", **result, "isError": False},
        ]

    def make(size: int) -> bytes:
        entries: list[object] = [{"type": "session", "version": 3, "id": "bench", "cwd": "/src/shop"}]
        for message in (message for number in range(size // 2900) for message in turn(number)):
            links = {"id": f"{len(entries):08x}", "parentId": f"{len(entries) - 1:08x}"}
            entries.append({"type": "message", **links, "timestamp": "2026-11-02T10:15:00.000Z", "message": message})
        return "".join(
            f"{json.dumps(entry, ensure_ascii=False, separators=(',', ':'))}\n" for entry in entries
        ).encode()

    return make


def json_logs(size: int) -> bytes:
    draw = random.Random(size)

    def line() -> str:
        clock = f"{draw.randint(10, 23)}:{draw.randint(10, 59)}:07.{draw.randint(100, 999)}"
        route = draw.choice(["orders", "users", "auth/session", "keys"])
        entry = {
            "time": f"2026-03-{draw.randint(10, 28)}T{clock}Z",
            "level": draw.choice(["info", "warn", "error"]),
            "request_id": str(uuid.UUID(int=draw.getrandbits(128))),
            "trace_id": draw.randbytes(16).hex(),
            "path": f"/api/v2/{route}/{draw.randint(1, 99999)}?q=a%20b",
            "user": f"u{draw.randint(1, 9999)}@corp.test",
            "msg": draw.choice(['cache miss for key "cart"', "token refreshed", "timed out\nretrying", "done"]),
        }
        return json.dumps(entry) + "\n"

    return "".join(line() for _ in range(size // 250)).encode()


def lock_file(size: int) -> bytes:
    draw = random.Random(size)

    def package() -> str:
        digest = base64.b64encode(draw.randbytes(64)).decode()
        fields = {"version": f"1.{draw.randint(0, 40)}.0", "integrity": f"sha512-{digest}", "dev": True}
        return f'"node_modules/pkg-{draw.randbytes(3).hex()}": {json.dumps(fields, indent=4)},\n'

    return "".join(package() for _ in range(size // 190)).encode()


def text_kinds(ordinary: bytes) -> dict[str, Shape]:
    """What agents read."""
    return {
        "source": lambda size: ordinary[:size],
        "JSON logs": json_logs,
        "sessions": session(ordinary),
        "lock file": lock_file,
        "wrapped base64": lambda size: base64.encodebytes(random.Random(size).randbytes(size * 57 // 77)),
    }


def text_shapes(ordinary: bytes) -> dict[str, Shape]:
    return {
        "ordinary text": lambda size: ordinary[:size],
        "one huge line": lambda size: ordinary[:size].replace(b"\n", b" ").replace(b"\r", b" "),
        "a.a.a.": repeated(b"a."),
        "token.token.": repeated(b"token."),
        "token:token:": repeated(b"token:"),
        "AAAA": repeated(b"A"),
        "password= before a huge value": lambda size: f"password={noise(size)}".encode(),
        "names inside a huge value": names_inside_value,
        "BEGIN lines with no END": repeated(b"-----BEGIN RSA " + b"PRIVATE KEY-----\n"),
        "distinct secrets on one line": distinct_secrets(" "),
        "distinct secrets on many lines": distinct_secrets("\n"),
        "nested encodings": nested_encodings,
    }
