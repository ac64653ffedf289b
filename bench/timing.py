"""Times whole processes, and measures their memory."""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MB = 1_000_000
RUNS = 5
NOTHING = Path(os.devnull)

Command = Sequence[str | Path]


def successes(command: Command) -> tuple[int, ...]:
    """Only the commands that report secrets by their status may end with another than 0."""
    if Path(command[0]).name == "kingfisher":
        return 0, 200
    return (0, 1) if command[1] in ("scan", "scrub") else (0,)


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.environment = {"HOME": str(scratch), "PATH": os.environ["PATH"]}
        self.missed = 0

    def file(self, name: str, contents: bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        return path

    def seconds(self, command: Command, stdin: Path = NOTHING, variables: Mapping[str, str] = {}) -> float:
        """The best of several runs."""

        def once() -> float:
            with stdin.open("rb") as source:
                started, quiet = time.perf_counter(), subprocess.DEVNULL
                environment = {**self.environment, **variables}
                done = subprocess.run(command, stdin=source, stdout=quiet, stderr=quiet, env=environment)
            if done.returncode not in successes(command):
                raise SystemExit(f"{command} exited with {done.returncode}")
            return time.perf_counter() - started

        return min(once() for _ in range(RUNS))

    def peak_megabytes(self, command: Command) -> float:
        """Measured from a small process, since a child inherits the peak of the one that forked it."""
        probe = (
            "import resource, subprocess, sys;"
            "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
            f"assert done.returncode in {successes(command)};"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        peak = int(subprocess.check_output([sys.executable, "-c", probe, *command], env=self.environment))
        return peak * (1 if sys.platform == "darwin" else 1024) / MB

    def show(self, label: str, figures: str, is_met: bool = True) -> None:
        self.missed += not is_met
        print(f"  {label:<32}{figures}{'' if is_met else '   MISSED'}", flush=True)


def ordinary_text(megabytes: int, path: Path) -> Path:
    crates = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/src")
    folders: Command = [sysconfig.get_path("stdlib"), crates, ROOT / "node_modules"]
    sampler: Command = [sys.executable, ROOT / "tests/accuracy/clean_text.py", *folders]
    subprocess.run([*sampler, "--mb", str(megabytes), "--write", path], check=True)
    return path
