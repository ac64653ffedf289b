"""Times the command as whole processes, against Kingfisher and against itself: command.py COMMAND KINGFISHER

Each figure is the best of several runs, and each target is a ratio of figures from this one run.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import shapes

ROOT = Path(__file__).resolve().parent.parent
MB = 1_000_000
RUNS = 7
# The smaller of the two sizes holds 100,000 secrets.
SHAPE_BYTES = 4_100_000
KIND_BYTES = 50 * MB

Command = Sequence[str | Path]


class Bench:
    def __init__(self, gateway: Path, kingfisher: Path, scratch: Path) -> None:
        self.gateway, self.kingfisher, self.scratch = gateway, kingfisher, scratch
        self.environment = {"HOME": str(scratch), "PATH": os.environ["PATH"]}
        self.missed = 0

    def file(self, name: str, contents: bytes) -> Path:
        (self.scratch / name).write_bytes(contents)
        return self.scratch / name

    def seconds(self, command: Command, stdin: Path = Path(os.devnull), statuses: Sequence[int] = (0,)) -> float:
        def once() -> float:
            with stdin.open("rb") as source:
                started = time.perf_counter()
                quiet = subprocess.DEVNULL
                done = subprocess.run(command, stdin=source, stdout=quiet, stderr=quiet, env=self.environment)
            if done.returncode not in statuses:
                raise SystemExit(f"{command} exited with {done.returncode}")
            return time.perf_counter() - started

        return min(once() for _ in range(RUNS))

    def redact(self, path: Path) -> float:
        return self.seconds([self.gateway, "redact"], path)

    def peak_megabytes(self, script: str) -> float:
        """Measured from a small process, since a child inherits the peak of the one that forked it."""
        probe = (
            "import resource, subprocess, sys; subprocess.run(['sh', '-c', *sys.argv[1:]], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command: Command = [sys.executable, "-c", probe, f"{script} >/dev/null", self.gateway]
        peak = int(subprocess.check_output(command, env=self.environment, cwd=self.scratch))
        return peak * (1 if sys.platform == "darwin" else 1024) / MB

    def show(self, label: str, figures: str, is_met: bool) -> None:
        self.missed += not is_met
        print(f"  {label:<32}{figures}{'' if is_met else '   MISSED'}", flush=True)

    def scan_by_kingfisher(self, path: Path) -> float:
        options = "--no-update-check scan --no-validate --git-history none -j 1".split()
        # 200 means that it found something.
        return self.seconds([self.kingfisher, *options, path], statuses=(0, 200))

    def against_kingfisher(self, samples: dict[str, tuple[Path, float]]) -> None:
        print("redact against Kingfisher, each on one thread")
        for label, (path, target) in samples.items():
            ours, theirs = self.redact(path), self.scan_by_kingfisher(path)
            figures = f"{ours * 1e3:7.1f} ms against {theirs * 1e3:5.0f} ms: {theirs / ours:5.1f}x (target {target}x)"
            self.show(label, figures, theirs / ours >= target)

    def per_byte(self, ordinary: bytes) -> None:
        print("The same per byte, start-up taken off")
        empty = self.file("empty.txt", b"")
        our_start_up, their_start_up = self.redact(empty), self.scan_by_kingfisher(empty)
        for label, kind in shapes.text_kinds(ordinary).items():
            path = self.file("kind.txt", kind(KIND_BYTES))
            ours, theirs = self.redact(path) - our_start_up, self.scan_by_kingfisher(path) - their_start_up
            size, target = path.stat().st_size, 2.5 if label == "source" else 1
            times = f"{ours / size * 1e9:7.2f} ns against {theirs / size * 1e9:5.2f} ns"
            self.show(label, f"{times}: {theirs / ours:5.1f}x (target {target}x)", theirs / ours >= target)

    def circumstances(self, ordinary: Path) -> None:
        print("What ordinary circumstances cost, as whole processes")

        def show(label: str, cost: float, target: float) -> None:
            self.show(label, f"{cost:7.2f}x (target {target}x)", cost <= target)

        session = shapes.session(ordinary.read_bytes())(10 * MB).replace(b"<SECRET:", b"<secret:")
        recalling = session.replace(b"DB_PASSWORD=", b"<SECRET:password:0123456789ab> DB_PASSWORD=", 1)
        plain, recalled = (self.seconds([self.gateway, "replay", self.file("s", text)]) for text in (session, recalling))
        show("a placeholder in the history", recalled / plain, 1.5)

        prefixes = (f"{word}{number}_" for word in ("acme", "corp", "zeta", "int-") for number in range(8))
        rules = [{"kind": "in-house", "pattern": f"{prefix}[a-z0-9]{{24}}"} for prefix in prefixes]
        config = self.file("rules.jsonc", json.dumps({"firewall": {"rules": rules}}).encode())
        with_rules = self.seconds([self.gateway, "redact", "--config", config], ordinary)
        show("32 rules with prefixes", with_rules / self.redact(ordinary), 2)

    def scaling(self, ordinary: bytes) -> None:
        print(
            "Ten times the input (target 12x), and time per byte against ordinary text (target 20x); start-up taken off"
        )
        start_up = self.redact(self.file("empty", b""))
        baseline = 0.0
        for label, shape in {**shapes.text_shapes(ordinary), "session (replay)": shapes.session(ordinary)}.items():
            times = []
            for size in SHAPE_BYTES, 10 * SHAPE_BYTES:
                path = self.file("shape", shape(size))
                whole = self.seconds([self.gateway, "replay", path]) if "replay" in label else self.redact(path)
                times.append(whole - start_up)
            per_byte = times[1] / path.stat().st_size
            baseline = baseline or per_byte
            growth, slowdown = times[1] / times[0], per_byte / baseline
            figures = f"{1 / per_byte / MB:7.0f} MB/s   ten times: {growth:4.1f}x   per byte: {slowdown:4.1f}x"
            self.show(label, figures, growth <= 12 and slowdown <= 20)

    def memory(self, ordinary: Path) -> None:
        print("Peak memory")
        streamed = self.peak_megabytes(f'for _ in 0 1 2 3 4 5 6 7 8 9; do cat "{ordinary}"; done | "$0" redact')
        self.show("redact, 1 GB through a pipe", f"{streamed:7.0f} MB (target 150 MB)", streamed < 150)

        session = self.file("session", shapes.session(ordinary.read_bytes())(2 * MB))
        peaks = []
        for copies in 20, 200:
            folder = self.scratch / f"sessions-{copies}"
            folder.mkdir()
            for copy in range(copies):
                shutil.copy(session, folder / f"{copy}.jsonl")
            peaks.append(self.peak_megabytes(f'"$0" report {folder.name}'))
        figures = f"{peaks[1]:7.0f} MB, against {peaks[0]:.0f} MB for 20 (target 1.5x)"
        self.show("report, 200 sessions of 2 MB", figures, peaks[1] <= 1.5 * peaks[0])


def ordinary_text(megabytes: int, path: Path) -> Path:
    crates = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/src")
    folders: Command = [sysconfig.get_path("stdlib"), crates, ROOT / "node_modules"]
    sampler: Command = [sys.executable, ROOT / "tests/accuracy/clean_text.py", *folders]
    subprocess.run([*sampler, "--mb", str(megabytes), "--write", path], check=True)
    return path


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        gateway, kingfisher = (Path(argument).resolve() for argument in sys.argv[1:])
        bench = Bench(gateway, kingfisher, Path(folder))
        small, large = (ordinary_text(size, bench.scratch / f"{size}.txt") for size in (20, 100))
        empty = bench.file("empty.txt", b"")
        bench.against_kingfisher({"empty input": (empty, 20), "20 MB": (small, 10), "100 MB": (large, 5)})
        bench.per_byte(large.read_bytes())
        bench.circumstances(small)
        bench.scaling(large.read_bytes())
        bench.memory(large)
    print(f"{bench.missed} targets missed")
    return int(bench.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
