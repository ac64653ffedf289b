"""Installs the command outside the checkout, in each form that the manual gives. Needs `make dist`."""

import hashlib
import json
import os
import secrets
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"


def forget_own_builds():
    """The cache saves building Wasmtime again, but Cargo would mistake the checkout's crates for those from git."""
    crates = [f"--package=context-gateway{name}" for name in ("", "-component-builder", "-json-edit", "-session-log")]
    subprocess.run(["cargo", "clean", "--quiet", "--release", *crates], cwd=ROOT, check=True)
    Path(os.environ["CARGO_TARGET_DIR"], "checkout").unlink(missing_ok=True)


class Install(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def unpack(self, pattern):
        [archive] = DIST.glob(pattern)
        with tarfile.open(archive) as files:
            files.extractall(self.folder, filter="data")

    def cargo_install(self, **environment):
        command = ["cargo", "install", "--git", ROOT.as_uri(), "--locked", "context-gateway", "--root", self.folder]
        return subprocess.run(command, cwd=self.folder, env=os.environ | environment, capture_output=True, text=True)

    def assert_cleans_a_session(self, *command):
        password = f"{secrets.token_hex(8)}7Q"
        message = {"role": "user", "content": f"DB_PASSWORD={password}"}
        entries = [{"type": "session", "version": 3, "id": "s"}, {"type": "message", "id": "1", "message": message}]
        session = self.folder / "session.jsonl"
        session.write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))

        clean = subprocess.check_output([*command, "replay", session], cwd=self.folder, env={"HOME": self.folder})

        self.assertRegex(clean.decode(), r'"DB_PASSWORD=<SECRET:password:[0-9a-f]{12}>"')

    def test_the_archive_holds_a_command_that_works(self):
        self.unpack("context-gateway-[0-9]*.tar.gz")
        [command] = self.folder.glob("*/context-gateway")
        self.assert_cleans_a_session(command)

    def test_the_component_works_is_small_and_names_no_folder_of_its_builder(self):
        self.unpack("context-gateway-plugin-*.tar.gz")
        component = self.folder / "context-gateway.wasm"
        self.assert_cleans_a_session(DIST / "context-gateway", "--plugin", component)
        self.assertTrue((self.folder / "wit/world.wit").is_file())
        self.assertLessEqual(component.stat().st_size, 3_000_000)
        for folder in f"{ROOT}/", f"{Path.home()}/", "registry/src":
            self.assertFalse(folder.encode() in component.read_bytes(), folder)

    def test_each_archive_has_its_checksum(self):
        listed = {name: digest for digest, name in map(str.split, (DIST / "SHA256SUMS").read_text().splitlines())}
        self.assertEqual(len([name for name in listed if name.endswith("gz")]), 4)
        self.assertEqual(listed, {name: hashlib.sha256((DIST / name).read_bytes()).hexdigest() for name in listed})

    def test_cargo_installs_the_last_commit_but_without_the_wasm_target_says_what_to_install(self):
        forget_own_builds()
        self.addCleanup(forget_own_builds)
        # A compiler that is the real one, except that it has no library for WebAssembly.
        rustc = self.folder / "rustc"
        rustc.write_text(
            f'#!/bin/sh\ncase "$*" in *target-libdir*) echo /absent ;; *) exec "{shutil.which("rustc")}" "$@" ;; esac\n'
        )
        rustc.chmod(0o755)
        refused = self.cargo_install(RUSTC=str(rustc))
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn("rustup target add wasm32-unknown-unknown", refused.stderr)
        self.assertFalse((self.folder / "bin/context-gateway").exists())

        installed = self.cargo_install()
        self.assertEqual(installed.returncode, 0, installed.stderr)
        self.assert_cleans_a_session(self.folder / "bin/context-gateway")


unittest.main()
