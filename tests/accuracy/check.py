"""Holds the command to the accuracy targets, on every set of cases and five seeds: check.py COMMAND"""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from runner import redact_all
from score import Verdict, judge, load_cases, print_failures, tally

SEEDS = range(1, 6)
# The least recall, and the largest share of cases that may change where they should not.
STRICT = (0.99, 0.01)
# Each set keeps a few layouts in which nothing marks the secret, so on its own it is held to less.
LENIENT = (0.95, 0.02)


def score(command: str, module: Path, seed: int) -> list[Verdict]:
    cases = load_cases(module, seed)
    outputs, _ = redact_all(command, [case.text.encode() for case in cases], timeout=600)
    for once, twice in zip(outputs, redact_all(command, outputs, timeout=600)[0], strict=True):
        if once != twice:
            raise SystemExit(f"{module.stem}, seed {seed}: a second redaction turns {once!r} into {twice!r}")
    return [judge(case, data.decode(errors="replace")) for case, data in zip(cases, outputs, strict=True)]


def meets(label: str, verdicts: list[Verdict], targets: tuple[float, float]) -> bool:
    recall, collateral, benign = tally(verdicts)
    is_met = recall.value >= targets[0] and max(collateral.value, benign.value) <= targets[1]
    print(f"{label:<30} recall {recall}   collateral {collateral}   benign changed {benign}")
    if not is_met:
        print_failures(verdicts)
    return is_met


def main() -> int:
    command = shlex.join([sys.argv[1], "redact"])
    outcomes: list[bool] = []
    for seed in SEEDS:
        pooled: list[Verdict] = []
        for module in sorted(Path(__file__).parent.glob("cases_*.py")):
            verdicts = score(command, module, seed)
            targets = STRICT if module.stem == "cases_dev" else LENIENT
            outcomes.append(meets(f"seed {seed}, {module.stem}", verdicts, targets))
            pooled += verdicts
        outcomes.append(meets(f"seed {seed}, all", pooled, STRICT))
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_CACHE_HOME=home)
        raise SystemExit(main())
