"""The real text that is trained on: packages, agents' sessions, and other scanners' test cases."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from random import Random

MOST_FILE_BYTES = 400_000
MOST_PACKAGE_BYTES = 5_000_000
SKIPPED_SUFFIXES = {".map", ".pem", ".key", ".crt", ".svg", ".gz"}
# Tests and examples are full of made-up credentials, which are neither harmless nor secret.
TEST_NAME = re.compile(r"(^|[^a-z])(test|testing|testdata|spec|fixture|example|sample|demo|mock)s?([^a-z]|$)", re.I)
# The sessions of these projects are never trained on, so that they can be scored.
UNSEEN_PROJECTS = ("cyspbot", "git-sync", "session-bridge")


def package_files(package: Path) -> Iterator[bytes]:
    """A seeded sample of a package's text files."""
    paths = sorted(path for path in package.rglob("*") if path.is_file() and not path.is_symlink())
    Random(package.name).shuffle(paths)
    total = 0
    for path in paths:
        is_wanted = path.suffix not in SKIPPED_SUFFIXES and not TEST_NAME.search(str(path.relative_to(package)))
        if is_wanted and path.stat().st_size <= MOST_FILE_BYTES and b"\0" not in (text := path.read_bytes()):
            yield text
            total += len(text)
        if total > MOST_PACKAGE_BYTES:
            return


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def session_texts(folder: Path) -> list[bytes]:
    """Each distinct string in the logs under `folder`: commands, their output, and what was said."""
    texts: dict[str, None] = {}
    for path in sorted(folder.rglob("*.json*")):
        log = path.read_text(errors="replace")
        if any(project in str(path) or project in log[:20_000] for project in UNSEEN_PROJECTS):
            continue
        for record in log.split("\n") if path.suffix == ".jsonl" else [log]:
            try:
                texts.update(dict.fromkeys(strings(json.loads(record))))
            except ValueError:
                continue  # a torn line
    return [text.encode(errors="replace") for text in texts if " " in text]


def outside_cases(path: Path) -> Iterator[tuple[bytes, list[bytes]]]:
    """Each text and its secrets, from lines of {"text_b64": …, "secrets_b64": […]}."""
    for row in map(json.loads, path.read_text().splitlines()):
        yield b64decode(row["text_b64"]), [b64decode(secret) for secret in row["secrets_b64"]]
