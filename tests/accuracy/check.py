"""Holds the command to the accuracy targets on every set of cases: check.py COMMAND"""

import shlex
import sys
from pathlib import Path

from runner import redact_all
from score import judge, load_cases, print_failures, tally

SEEDS = range(1, 6)
MIN_RECALL = 0.99
MAX_COLLATERAL = 0.01
MAX_BENIGN_CHANGED = 0.01


def passes(command: str, module: Path, seed: int) -> bool:
    cases = load_cases(module, seed)
    outputs, _ = redact_all(command, [case.text.encode() for case in cases], timeout=600)
    verdicts = [judge(case, data.decode(errors="replace")) for case, data in zip(cases, outputs, strict=True)]
    recall, collateral, benign = tally(verdicts)
    is_met = recall.value >= MIN_RECALL and collateral.value <= MAX_COLLATERAL and benign.value <= MAX_BENIGN_CHANGED
    print(f"{module.stem:<20} seed {seed}   recall {recall}   collateral {collateral}   benign changed {benign}")
    if not is_met:
        print_failures(verdicts)
    return is_met


def main() -> int:
    command = shlex.join([sys.argv[1], "redact", "--config", "/dev/null"])
    modules = sorted(Path(__file__).parent.glob("cases_*.py"))
    outcomes = [passes(command, module, seed) for module in modules for seed in SEEDS]
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    raise SystemExit(main())
