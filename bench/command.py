"""Times the command as whole processes, against peers and against itself: command.py COMMAND KINGFISHER [SESSIONS]

Each target is a ratio of figures from this one run. SESSIONS is a folder of real sessions.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import shapes
from timing import MB, ROOT, Bench, Command, ordinary_text

SHAPE_BYTES = 4 * MB
# Ten times this holds nearly as many secrets as can be remembered.
SECRETS_BYTES = 1_300_000
# Past 64 MiB Kingfisher skips base64.
KIND_BYTES = 60 * MB
PIECE_BYTES = MB
SESSION_BYTES = 2 * MB
USUAL_SESSIONS = 5
FLAT_IN_MEMORY = ("report, a folder",)
SOURCE_TREE = ROOT / "node_modules/@earendil-works"
ONE_CORE = {"RAYON_NUM_THREADS": "1"}
KINGFISHER_OPTIONS = "--no-update-check scan --no-validate --git-history none".split()
PARSE_LINES = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json*"):
    with path.open(encoding="utf-8") as file:
        for document in file if path.suffix == ".jsonl" else [file.read()]:
            try:
                json.loads(document)
            except ValueError:
                pass
"""


class CommandBench(Bench):
    def __init__(self, gateway: Path, kingfisher: Path, scratch: Path) -> None:
        super().__init__(scratch)
        self.gateway, self.kingfisher = gateway, kingfisher
        self.empty = self.file("empty.txt", b"")

    def redact(self, path: Path) -> float:
        return self.seconds([self.gateway, "redact"], path)

    def replay(self, path: Path) -> float:
        return self.seconds([self.gateway, "replay", path])

    def scan_by_kingfisher(self, path: Path) -> float:
        return self.seconds([self.kingfisher, *KINGFISHER_OPTIONS, "-j", "1", path])

    def in_pieces(self, path: Path) -> Path:
        """The same lines as a folder of small files. On some text, Kingfisher's time is not linear in file size."""
        shutil.rmtree(self.scratch / "pieces", ignore_errors=True)
        with path.open("rb") as file:
            for number, lines in enumerate(iter(lambda: file.readlines(PIECE_BYTES), [])):
                self.file(f"pieces/{number}.txt", b"".join(lines))
        return self.scratch / "pieces"

    def scans_by_kingfisher(self, path: Path) -> tuple[float, float]:
        """Its time for the file, and for the same in pieces."""
        return self.scan_by_kingfisher(path), self.scan_by_kingfisher(self.in_pieces(path))

    def sessions(self, ordinary: bytes, count: int) -> Path:
        for index in range(count):
            path = self.file(f"sessions-{count}/{index}.jsonl", shapes.session(ordinary[index * MB :])(SESSION_BYTES))
        return path.parent

    def compare(self, label: str, ours: float, theirs: float, target: float) -> None:
        figures = f"{ours * 1e3:7.1f} ms against {theirs * 1e3:5.0f} ms: {theirs / ours:5.1f}x (target {target}x)"
        self.show(label, figures, theirs / ours >= target)

    def against_kingfisher(self, small: Path, large: Path) -> None:
        print("redact against Kingfisher, each on one thread. It gets one file or pieces of 1 MB, whichever is faster")
        self.compare("empty input", self.redact(self.empty), self.scan_by_kingfisher(self.empty), 20)
        for label, path, target in ("20 MB", small, 10), ("60 MB", large, 5):
            self.compare(label, self.redact(path), min(self.scans_by_kingfisher(path)), target)

    def per_byte(self, ordinary: bytes, real_sessions: Path | None) -> None:
        print("The same per byte, start-up taken off")
        our_start_up, their_start_up = self.redact(self.empty), self.scan_by_kingfisher(self.empty)
        kinds = shapes.text_kinds(ordinary)
        if real_sessions:
            logs = b"".join(path.read_bytes() for path in sorted(real_sessions.rglob("*.jsonl")))
            kinds["real sessions"] = lambda size: logs[:size]
        for label, kind in kinds.items():
            path = self.file("kind.txt", kind(KIND_BYTES))
            ours = self.redact(path) - our_start_up
            whole, pieces = (seconds - their_start_up for seconds in self.scans_by_kingfisher(path))
            theirs = min(whole, pieces)
            size, target = path.stat().st_size, 2 if label in ("source", "real sessions") else 1
            times = f"{ours / size * 1e9:7.2f} ns against {theirs / size * 1e9:5.2f} ns"
            ratios = f"{theirs / ours:5.1f}x (target {target}x); as one file {whole / ours:4.1f}x"
            self.show(label, f"{times}: {ratios}", theirs / ours >= target)

    def source_tree(self) -> None:
        print("scan against Kingfisher, each on every core")
        ours = self.seconds([self.gateway, "scan", SOURCE_TREE])
        self.compare("Pi's packages", ours, self.seconds([self.kingfisher, *KINGFISHER_OPTIONS, SOURCE_TREE]), 1)

    def against_json_loads(self, label: str, sessions: Path, report_target: float | None) -> None:
        print(f"On one core, against Python's json.loads of the same {label}")
        parse: Command = [sys.executable, "-c", PARSE_LINES, sessions]
        theirs = self.seconds(parse) - self.seconds([sys.executable, "-c", "import json, pathlib"])
        for name, target in ("report", report_target), ("scrub", None), ("scan", None):
            ours = self.seconds([self.gateway, name, sessions], variables=ONE_CORE)
            figures = f"{ours * 1e3:7.1f} ms against {theirs * 1e3:5.0f} ms: {ours / theirs:5.2f}x as long"
            is_met = target is None or ours / theirs <= target
            self.show(name, f"{figures} (target {target}x)" if target else figures, is_met)

    def circumstances(self, ordinary: Path) -> None:
        print("What ordinary circumstances cost, as whole processes")

        def show(label: str, cost: float, target: float) -> None:
            self.show(label, f"{cost:7.2f}x (target {target}x)", cost <= target)

        session = shapes.session(ordinary.read_bytes())(10 * MB).replace(b"<SECRET:", b"<secret:")
        recalling = session.replace(b"DB_PASSWORD=", b"<SECRET:password:0123456789ab> DB_PASSWORD=", 1)
        paths = self.file("plain.jsonl", session), self.file("recalling.jsonl", recalling)
        for name in "replay", "report":
            plain, recalled = (self.seconds([self.gateway, name, path]) for path in paths)
            show(f"a placeholder, in {name}", recalled / plain, 1.5)

        prefixes = (f"{word}{number}_" for word in ("acme", "corp", "zeta", "int-") for number in range(8))
        rules = [{"kind": "in-house", "pattern": f"{prefix}[a-z0-9]{{24}}"} for prefix in prefixes]
        config = self.file("rules.jsonc", json.dumps({"firewall": {"rules": rules}}).encode())
        with_rules = self.seconds([self.gateway, "redact", "--config", config], ordinary)
        show("32 rules with prefixes", with_rules / self.redact(ordinary), 2)

    def awkward_input(self, ordinary: bytes) -> None:
        print("Ten times the input (target 12x), and time per byte against ordinary text (target 20x); no start-up")
        start_up, baseline = self.redact(self.empty), 0.0
        for label, shape in {**shapes.text_shapes(ordinary), "session (replay)": shapes.session(ordinary)}.items():
            timed = self.replay if "replay" in label else self.redact
            size = SECRETS_BYTES if "secrets" in label else SHAPE_BYTES
            small, large = (timed(self.file("shape", shape(n * size))) - start_up for n in (1, 10))
            baseline = baseline or large / size
            growth, slowdown = large / small, large / size / baseline
            figures = f"{10 * size / large / MB:7.0f} MB/s   ten times: {growth:4.1f}x   per byte: {slowdown:4.1f}x"
            self.show(label, figures, growth <= 12 and slowdown <= 20)

    def commands(self, ordinary: bytes, scale: int) -> dict[str, Command]:
        size, sessions = scale * SESSION_BYTES, self.sessions(ordinary, scale * USUAL_SESSIONS)
        session = self.file(f"session-{scale}.jsonl", shapes.session(ordinary)(size))
        secrets = shapes.distinct_secrets(" was issued to one more machine for its builds\n")
        dense = self.file(f"dense-{scale}.jsonl", shapes.session(secrets(size))(size))
        wide = self.file(f"wide-{scale}.jsonl", session.read_text().encode("utf-16"))
        for start in range(0, size, 10_000):
            tree = self.file(f"tree-{scale}/{start}.txt", ordinary[start : start + 10_000]).parent
        return {
            "redact": ["redact", self.file(f"text-{scale}.txt", ordinary[:size])],
            "redact --out-dir": ["redact", "--out-dir", self.scratch / "clean", tree],
            "scan": ["scan", tree],
            "replay": ["replay", session],
            "show": ["show", session],
            "show, UTF-16": ["show", wide],
            "report, a secret on each line": ["report", dense],
            "report, a folder": ["report", sessions],
            "report --html, a folder": ["report", "--html", self.scratch / "report.html", sessions],
            "scrub, a folder": ["scrub", sessions],
        }

    def every_command(self, ordinary: bytes) -> None:
        print(f"Each command on {SESSION_BYTES // MB} MB, or {USUAL_SESSIONS} such sessions, and on ten times that")
        usual, tenfold = self.commands(ordinary, 1), self.commands(ordinary, 10)
        for label in usual:
            pair = [[self.gateway, *commands[label]] for commands in (usual, tenfold)]
            (small, large), peaks = map(self.seconds, pair), [self.peak_megabytes(command) for command in pair]
            figures = f"{small * 1e3:7.0f} ms {peaks[0]:4.0f} MB {large * 1e3:7.0f} ms {peaks[1]:4.0f} MB"
            self.show(label, f"{figures}   {large / small:4.1f}x (target 12x)", large / small <= 12)
            if label in FLAT_IN_MEMORY:
                self.show("  its memory", f"{peaks[1] / peaks[0]:7.2f}x (target 1.5x)", peaks[1] <= 1.5 * peaks[0])

    def streaming(self, ordinary: Path) -> None:
        print("Peak memory")
        script = 'for _ in 0 1 2 3 4 5 6 7 8 9; do cat "$1"; done | "$0" redact'
        peak = self.peak_megabytes(["sh", "-c", script, self.gateway, ordinary])
        self.show("redact, 600 MB through a pipe", f"{peak:7.0f} MB (target 150 MB)", peak < 150)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        gateway, kingfisher, *given = (Path(argument).resolve() for argument in sys.argv[1:])
        real_sessions = given[0] if given else None
        bench = CommandBench(gateway, kingfisher, Path(folder))
        small, large = (ordinary_text(size, bench.scratch / f"{size}.txt") for size in (20, KIND_BYTES // MB))
        ordinary = large.read_bytes()
        bench.against_kingfisher(small, large)
        bench.per_byte(ordinary, real_sessions)
        bench.source_tree()
        if real_sessions:
            bench.against_json_loads("real sessions", real_sessions, 1.5)
        bench.against_json_loads("made-up sessions", bench.sessions(ordinary, 10 * USUAL_SESSIONS), None)
        bench.circumstances(small)
        bench.awkward_input(ordinary)
        bench.every_command(ordinary)
        bench.streaming(large)
    print(f"{bench.missed} targets missed")
    return int(bench.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
