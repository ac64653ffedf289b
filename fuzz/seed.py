"""Fills each target's corpus from the tests' cases and fixtures: seed.py CORPUS_FOLDER"""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILES = {
    ".env": "DB_HOST=a\nDB_PASSWORD='{}'\nURL=postgres://a:{}@b/c\n",
    "compose.yml": 'a:\n  - PASSWORD={}\n  b: |\n    {}\n  password: "{}"\n',
    "web.config": '<add value="Server=a;Password={};"/>',
    "secrets/db": "     1\t{}\n",
    "users.csv": "id,password\n1,{}\n",
    "auth.json": '{"key": "{}"}',
    "a.sh": "diff --git a/a.key b/a.key\n+{}\n==> b <==\nc/d:1:{}\n",
}
CALLS = [
    "cd a && curl -sH 'Authorization: {}' -d 'password={}' https://a:{}@b/?key={} | jq -r .token",
    "PGPASSWORD={} psql -h a 'host=b password={}'; ssh a 'cat secrets/*' | cut -d= -f2",
    "printf 'A=%s\\n' \"{}\" | tee -a .env; cat > a.json <<'E'\n{}\nE\necho &lt;SECRET:a:0123456789ab&gt;",
    "*** Update File: .env\n*** Move to: b\n@@ {}\n {}\n-{}\n+{}\n*** Add File: c\n+{}\n",
    'tools.read({path: "a.key"}); tools.bash({command: "grep -rn {} ."})',
]
PRINT_REPLIES = """
import { STREAMS } from "./tests/agents/support/streams.mjs";
const commands = ["ls", "echo @@ >> .env", "curl -u a:@@ https://b.test"];
const replies = [{ text: "Hi" }, ...commands.map((command) => ({ calls: [{ name: "bash", args: { command } }] }))];
replies.push({ text: "Hi", calls: replies.slice(1).flatMap(({ calls }) => calls) });
console.log(JSON.stringify(Object.values(STREAMS).map((stream) => replies.map((reply) => stream(reply, String)))));
"""


def replies() -> list[str]:
    """Each API's streams, as the tests' mock provider writes them, and a reply of each that is not streamed."""
    streams = json.loads(subprocess.check_output(["node", "--input-type=module", "--eval", PRINT_REPLIES], cwd=ROOT))
    arguments = {"command": "echo @@ >> .env"}
    function = {"name": "bash", "arguments": json.dumps(arguments)}
    documents = [
        {"choices": [{"message": {"tool_calls": [{"id": "a", "type": "function", "function": function}]}}]},
        {"content": [{"type": "tool_use", "id": "a", "name": "bash", "input": arguments}]},
        {"output": [{"type": "function_call", "call_id": "a", **function}]},
        {"candidates": [{"content": {"parts": [{"functionCall": {"name": "bash", "args": arguments}}]}}]},
    ]
    return [f"{api:c}\x07{body}" for api in range(4) for body in (*streams[api], json.dumps(documents[api]))]


def seeds() -> dict[str, list[str]]:
    sys.path.append(str(ROOT / "tests/accuracy"))
    texts = [case.text for case in runpy.run_path(str(ROOT / "tests/accuracy/cases_dev.py"))["cases"](1)]
    header, *entries = (ROOT / "tests/fixtures/pi-1.11.0.jsonl").read_text().splitlines(keepends=True)
    entries = [entry for entry in entries if len(entry) < 4000]
    documents = [
        document
        for text in texts[::10]
        for document in (
            {"path": ".env", "command": text, "edits": [{"oldText": text, "newText": f"'{text}'"}]},
            {"input": [{"type": "function_call", "arguments": json.dumps({text[:40]: text}), "content": []}]},
            {"role": "assistant", "content": [{"type": "thinking", "thinking": text, "thinkingSignature": "{}"}]},
        )
    ]
    transcripts = "".join(path.read_bytes().decode() for path in (ROOT / "guest/test-output").rglob("*.txt"))
    return {
        "scanner": texts,
        "json_walk": entries + [json.dumps(document) for document in documents],
        "restore": [f"{path}\f{text}\f{text}\f{new}" for path, text in FILES.items() for new in (text, *CALLS)],
        "reply": replies(),
        "store": [f"aa\x01{text}" for text in (*FILES.values(), *CALLS)],
        "session_reader": [header + "".join(entries[start : start + 2]) for start in range(len(entries))],
        "test_output": re.split(r"(?m)^@@ \S+ \S+ ", transcripts),
    }


for target, inputs in seeds().items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(text.encode())
