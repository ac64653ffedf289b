"""Inputs that are awkward for a scanner, each of about the size asked for."""

import base64
import json
import random
import string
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


def nested_encodings(size: int) -> bytes:
    text = f"password={noise(20)}"
    for _ in range(4):
        text = base64.b64encode(quote(json.dumps({"body": text})).encode()).decode()
    return repeated(f"{text}\n".encode())(size)


def session(ordinary: bytes) -> Shape:
    """Calls and results of 2 kB of ordinary text, with a secret in every fiftieth."""

    def make(size: int) -> bytes:
        entries: list[object] = [{"type": "session", "version": 3, "id": "bench"}]
        for turn in range(size // 2500):
            text = ordinary[turn * 2000 : turn * 2000 + 2000].decode(errors="ignore")
            text += f"\nDB_PASSWORD={noise(20)}{turn}" if turn % 50 == 0 else ""
            call = {"type": "toolCall", "id": f"c{turn}", "name": "read", "arguments": {"path": f"file{turn}"}}
            result = {"toolCallId": f"c{turn}", "toolName": "read", "content": [{"type": "text", "text": text}]}
            for message in {"role": "assistant", "content": [call]}, {"role": "toolResult", **result}:
                entries.append({"type": "message", "id": f"e{len(entries)}", "message": message})
        return "".join(f"{json.dumps(entry, separators=(',', ':'))}\n" for entry in entries).encode()

    return make


def text_shapes(ordinary: bytes) -> dict[str, Shape]:
    return {
        "ordinary text": lambda size: ordinary[:size],
        "one huge line": lambda size: ordinary[:size].replace(b"\n", b" ").replace(b"\r", b" "),
        "a.a.a.": repeated(b"a."),
        "token.token.": repeated(b"token."),
        "token:token:": repeated(b"token:"),
        "AAAA": repeated(b"A"),
        "password= before a huge value": lambda size: f"password={noise(size)}".encode(),
        "BEGIN lines with no END": repeated(b"-----BEGIN RSA " + b"PRIVATE KEY-----\n"),
        "distinct secrets on one line": distinct_secrets(" "),
        "distinct secrets on many lines": distinct_secrets("\n"),
        "nested encodings": nested_encodings,
    }
