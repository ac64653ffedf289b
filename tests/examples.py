"""Runs the examples as their docs say: examples.py RUST_HOST"""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import unittest

RUST_HOST = sys.argv.pop()


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Examples(unittest.TestCase):
    def assert_hides_and_restores(self, *host):
        password = f"{secrets.token_hex(8)}7Q"
        file = f"HOST=db\nDB_PASSWORD={password}\n"

        shown, written = map(json.loads, run(*host, input=file).splitlines())

        self.assertRegex(shown, r"\AHOST=db\nDB_PASSWORD=<SECRET:password:[0-9a-f]{12}>\n\Z")
        self.assertEqual(written, {"path": ".env", "content": f"{file}PORT=8080\n"})

    def test_the_rust_host_hides_and_restores(self):
        self.assert_hides_and_restores(RUST_HOST)

    def test_the_python_host_hides_and_restores(self):
        self.assert_hides_and_restores(sys.executable, "examples/python/host.py", "dist/context-gateway.wasm")

    def test_the_demo_shows_each_secret_before_and_a_placeholder_after(self):
        with tempfile.TemporaryDirectory() as home:
            shown = run("examples/demo/run", "dist/context-gateway", env={"PATH": os.environ["PATH"], "HOME": home})

        before, after = (re.findall(rf"^  {label} +(.*)", shown, re.M) for label in ("before", "after"))
        self.assertEqual([("<SECRET:" in line) for line in before + after], [False] * 4 + [True] * 4)
        self.assertIn("3 credentials to rotate", shown)


unittest.main()
