"""Writes the words that many packages have in their identifiers: vocabulary.py PACKAGES OUT"""

import re
import sys
from collections import Counter
from pathlib import Path

from corpus import package_files

FEWEST_PACKAGES = 3
# Two words or more, joined as programs join them. Base64 has no word this long in front of a capital.
IDENTIFIER = re.compile(rb"\b(?:[A-Za-z]{2,}(?:_[A-Za-z]{2,})+|[A-Z]?[a-z]{3,}(?:[A-Z][a-z]{2,})+)\b")
WORD = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")


def package_words(package: Path) -> set[bytes]:
    identifiers = {identifier for text in package_files(package) for identifier in IDENTIFIER.findall(text)}
    return {word.lower() for word in WORD.findall(b" ".join(identifiers)) if len(word) > 2}


if __name__ == "__main__":
    counts = Counter(word for package in Path(sys.argv[1], "train").iterdir() for word in package_words(package))
    common = sorted(word for word, count in counts.items() if count >= FEWEST_PACKAGES)
    Path(sys.argv[2]).write_bytes(b"\n".join(common) + b"\n")
