"""Runs the examples as their docs say: examples.py RUST_HOST"""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUST_HOST = sys.argv.pop()


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Examples(unittest.TestCase):
    def assert_is_a_live_host(self, *host):
        password = f"{secrets.token_hex(8)}7Q"
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        project = home / "project"
        project.mkdir()
        (project / ".env").write_text(f"HOST=db\nDB_PASSWORD={password}\n")
        environment = {"PATH": os.environ["PATH"], "HOME": str(home)}

        def session(*lines):
            return [
                json.loads(line)
                for line in run(*host, input="\n".join(lines), cwd=project, env=environment).splitlines()
            ]

        def write(path, content):
            return f"write {json.dumps({'path': path, 'content': content})}"

        bare, shown = session('bash {"command": ". ./.env; echo got $DB_PASSWORD"}', 'read {"path": ".env"}')
        self.assertRegex(bare, r"\Agot <SECRET:password:[0-9a-f]{12}>\n\Z")
        self.assertEqual(shown, f"HOST=db\nDB_PASSWORD={bare[4:]}")

        no, once = "0", "1"
        session(write(".env", f"{shown}PORT=8080\n"), write("no.md", shown), no, write("yes.md", shown), once, "/list")
        self.assertEqual((project / ".env").read_text(), f"HOST=db\nDB_PASSWORD={password}\nPORT=8080\n")
        self.assertEqual([path.name for path in project.glob("*.md") if password in path.read_text()], ["yes.md"])

    def test_the_rust_host_hides_and_restores(self):
        self.assert_is_a_live_host(RUST_HOST)

    def test_the_python_host_hides_and_restores(self):
        self.assert_is_a_live_host(sys.executable, ROOT / "examples/python/host.py", ROOT / "dist/context-gateway.wasm")

    def test_the_demo_shows_each_secret_before_and_a_placeholder_after(self):
        with tempfile.TemporaryDirectory() as home:
            shown = run("examples/demo/run", "dist/context-gateway", env={"PATH": os.environ["PATH"], "HOME": home})

        before, after = (re.findall(rf"^  {label} +(.*)", shown, re.M) for label in ("before", "after"))
        self.assertEqual([("<SECRET:" in line) for line in before + after], [False] * 4 + [True] * 4)
        self.assertIn("3 credentials to rotate", shown)


unittest.main()
