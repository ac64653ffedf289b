"""Trains the judge, and writes src/judge/model.bin and model.txt. The same inputs give the same model."""

import argparse
import struct
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import corpus
import lightgbm
import numpy
from dataset import SCANNER, Dataset, Row, layout_cases, synthetic_cases
from measuring import Measurer

SEED = 1
# As in judge/model.rs.
UNIT, DEPTH, TREES = 256, 6, 192
PARAMETERS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "learning_rate": 0.3,
    "min_data_in_leaf": 10,
    "lambda_l2": 3,
    "feature_fraction": 0.7,
    "boost_from_average": False,
    "seed": SEED,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
# Whatever the samples happen to show, more of these never makes a value less of a secret, or more of one.
DIRECTIONS = {
    **dict.fromkeys(("surprise", "surprise_rate", "stretch_surprise", "is_default"), 1),
    **dict.fromkeys(("sense", "common_share", "is_used_above", "follows_digest", "labels_above", "repeats_name"), -1),
    **dict.fromkeys(("has_slot", "is_instruction", "is_pattern", "is_file_name", "path_words", "is_quantity"), -1),
}
# Written and real samples count for more than drawn ones.
WEIGHTS = {"layouts": 3.0, "cases": 2.0, "outside": 3.0, "packages": 3.0, "sessions": 3.0}


def collect(measurer: Measurer, packages: Path, sessions: Path | None, outside: Path | None) -> list[Row]:
    rng = Random(SEED)
    data = Dataset(measurer, rng)
    files = [text for package in sorted((packages / "train").iterdir()) for text in corpus.package_files(package)]
    output = corpus.session_texts(sessions) if sessions else []
    mined = data.add_mined("packages", files) + data.add_mined("sessions", output)
    data.add_renamed(files + output)
    layouts = data.add_cases("layouts", layout_cases(rng))
    places = data.add_cases("cases", synthetic_cases())
    if outside:
        places += data.add_cases("outside", corpus.outside_cases(outside), is_complete=False)
    data.add_generated("in layouts", layouts, 70_000)
    data.add_generated("in cases", places, 50_000)
    data.add_generated("in mined places", mined, 40_000, is_any_word_a_place=True)
    data.add_harmless(layouts + places + mined, 6_000)
    data.add_variables(500)
    data.add_moved(mined, layouts + places, 30_000)
    data.add_lookalikes(files[::3] + output, layouts + places + mined[::4], 30_000)
    return data.rows


def mean(node: dict[str, Any]) -> tuple[float, int]:
    """The mean score of the samples under `node`, and their number."""
    if "leaf_value" in node:
        return node["leaf_value"], node.get("leaf_count", 1)
    children = [mean(node["left_child"]), mean(node["right_child"])]
    count = sum(count for _, count in children)
    return sum(score * count for score, count in children) / count, count


def packed(tree: dict[str, Any]) -> bytes:
    """The complete tree that model.rs reads. A leaf above the last level is repeated below itself."""
    nodes = [tree]
    for index in range(2**DEPTH - 1):
        nodes += [nodes[index].get(side, nodes[index]) for side in ("left_child", "right_child")]
    return b"".join(
        struct.pack("<BBh", node.get("split_feature", 0), int(node.get("threshold", 0)), round(mean(node)[0] * UNIT))
        for node in nodes
    )


def print_mistakes(rows: list[Row], scores: list[float], most_shown: int) -> None:
    totals = Counter((row.source, row.is_secret) for row in rows)
    scored = sorted(zip(rows, scores, strict=True), key=lambda pair: -abs(pair[1]))
    wrong = [(row, score) for row, score in scored if (score >= 0) != row.is_secret]
    for group, total in sorted(totals.items()):
        own = [(row, score) for row, score in wrong if (row.source, row.is_secret) == group]
        print(f"{group[0]}, {'secret' if group[1] else 'harmless'}: {len(own)} of {total} wrong")
        for row, score in own[:most_shown]:
            print(f"  {score:5.1f} {row.sample}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the scanner's example `samples`")
    parser.add_argument("packages", type=Path, help="the folder that packages.py filled")
    parser.add_argument("--sessions", type=Path, help="a folder of agents' logs that hold no credential")
    parser.add_argument("--outside", type=Path, help="labelled cases, as corpus.py reads them")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print the N worst mistakes of each source")
    args = parser.parse_args()

    measurer = Measurer(args.program)
    rows = collect(measurer, args.packages, args.sessions, args.outside)
    table = numpy.frombuffer(b"".join(row.sample.measures for row in rows), numpy.uint8).reshape(len(rows), -1)
    table = table.astype(numpy.float32)
    labels, weights = [int(row.is_secret) for row in rows], [WEIGHTS.get(row.source, 1.0) for row in rows]
    directions = [DIRECTIONS.get(feature, 0) for feature in measurer.features]
    parameters = {**PARAMETERS, "monotone_constraints": directions}
    model = lightgbm.train(parameters, lightgbm.Dataset(table, labels, weight=weights), TREES)

    trees = [tree["tree_structure"] for tree in model.dump_model()["tree_info"]]
    (SCANNER / "src/judge/model.bin").write_bytes(b"".join(map(packed, trees)))
    gains = model.feature_importance("gain")
    lines = [f"{gain / gains.sum():6.2%}\t{name}" for name, gain in zip(measurer.features, gains, strict=True)]
    heading = "The features of model.bin, each with its share of what the trees gain. Written by `make judge`."
    (SCANNER / "src/judge/model.txt").write_text("\n".join([heading, *lines, ""]))
    print_mistakes(rows, list(model.predict(table, raw_score=True)), args.show)


if __name__ == "__main__":
    main()
