"""Generated values: the secrets that people choose and programs draw, and harmless values that resemble them."""

import base64
import re
import string
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from random import Random

from zxcvbn.frequency_lists import FREQUENCY_LISTS

KNOWLEDGE = Path(__file__).parent.parent / "src/knowledge/words.txt"
SMALL, CAPITALS, DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
BASE62, HEX = SMALL + CAPITALS + DIGITS, DIGITS + "abcdef"
FOREIGN_LETTERS = ("äöüßéèñçøå", "бвгджзилмнпфцшыэюя", "山川風花雪月星雲森海")
# The scanner's own words, such as `required`, are settings wherever they stand.
RESERVED = set(re.findall(r"\w+", " ".join(re.findall(r"^(?:words:|   ) .*", KNOWLEDGE.read_text(), re.M))))
WORDS: list[str] = [
    word
    for source, count in (("english_wikipedia", 20_000), ("passwords", 6_000), ("female_names", 1_000))
    for word in FREQUENCY_LISTS[source][:count]
    if word.isalpha() and word.isascii() and 4 <= len(word) <= 9 and word not in RESERVED
]
LEAKED = [word for word in FREQUENCY_LISTS["passwords"] if len(word) > 5 and not word.isalpha() and not word.isdigit()]
PROGRAM_WORDS = (
    "app api admin auth backend billing cache cert config credentials db default deploy gateway mail main mysql "
    "postgres prod redis registry secret service shop staging store tls token user web worker"
).split()


class Strength(IntEnum):
    """How much a value's looks alone say that it is a secret."""

    WORDS = 0
    NUMBERED = 1  # words with digits
    MIXED = 2  # that in both cases or with symbols, or a few random characters
    RANDOM = 3  # in one case, as digests and ids are too
    RANDOM_MIXED_CASE = 4  # random in both cases


Maker = Callable[[Random], str]


@dataclass(frozen=True)
class Sort:
    strength: Strength
    make: Maker
    weight: int = 1
    is_only_password: bool = False


def drawn(alphabet: str, *lengths: int) -> Maker:
    return lambda rng: "".join(rng.choices(alphabet, k=rng.choice(lengths)))


def number(rng: Random) -> str:
    return str(rng.choice((rng.randrange(10, 100), rng.randrange(100, 1000), rng.randrange(1970, 2030), 123, 1234)))


def words(rng: Random, least: int, most: int, case: Callable[[str], str] = str) -> list[str]:
    return [case(word) for word in rng.sample(WORDS, rng.randint(least, most))]


def leet(rng: Random) -> str:
    swaps = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$"}
    word = "".join(words(rng, 1, 2, str.title))
    swapped = (rng.choice(swaps[letter]) if letter in swaps and rng.random() < 0.7 else letter for letter in word)
    return "".join(swapped) + rng.choice((number(rng), number(rng) + "!", "1!"))


def chosen(rng: Random) -> str:
    parts = [rng.choice((str, str.title, str.title))(word) for word in words(rng, 1, rng.choice((1, 2, 2, 3)))]
    parts[0] = parts[0].title()
    joint, symbol = rng.choice(("", "", "", "", "-", "_", ".")), rng.choice("!!!!@#$%&*?")
    digits = number(rng)
    ending = rng.choice((digits, digits, digits + symbol, symbol + digits, joint + digits, digits[0] + symbol))
    return joint.join(parts) + ending


def foreign(rng: Random) -> str:
    letters = rng.choice(FOREIGN_LETTERS)
    if rng.random() < 0.5:
        return drawn(letters, 4, 6)(rng) + drawn(DIGITS, 2, 3)(rng) + drawn(BASE62, 0, 3)(rng)
    return rng.choice(WORDS).title() + drawn(letters, 1, 2)(rng) + rng.choice(WORDS) + number(rng)


def grouped(alphabet: str, joint: str) -> Maker:
    def make(rng: Random) -> str:
        size = rng.choice((4, 4, 5, 6))
        return joint.join(drawn(alphabet, size)(rng) for _ in range(rng.randint(4, 6)))

    return make


def prefixed(rng: Random) -> str:
    joint = rng.choice("_-_.")
    prefix = rng.choice((drawn(SMALL, 2, 3, 4)(rng), "sk", "key", "live", f"{rng.choice(WORDS)}{joint}live", "v1"))
    return prefix + joint + drawn(rng.choice((BASE62, BASE62, HEX)), 24, 32, 40, 48)(rng)


def patched(rng: Random) -> str:
    """A word and random characters, with any sign between them."""
    parts = [rng.choice(WORDS), drawn(BASE62, 12, 16, 20)(rng)]
    return rng.choice(("'", "'", "\\'", *"!#$%&*+-=?@^_~")).join(rng.sample(parts, 2))


def new_uuid(rng: Random) -> str:
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))


def encoded(rng: Random) -> str:
    return base64.b64encode(rng.randbytes(rng.choice((16, 20, 24, 30, 32, 32, 48, 64)))).decode()


def passphrase(rng: Random) -> str:
    case = rng.choice((str, str, str.title))
    return " ".join([*words(rng, 3, 5, case), *rng.choice(([number(rng)], [number(rng) + "!"], []))])


SECRETS = (
    Sort(Strength.WORDS, lambda rng: rng.choice((str, str, str.title))(rng.choice(WORDS)), 4),
    Sort(Strength.WORDS, lambda rng: rng.choice(("", "", "-", "_", ".")).join(words(rng, 2, 3)), 3),
    Sort(Strength.WORDS, lambda rng: "".join(words(rng, 2, 3, str.title))),
    Sort(Strength.WORDS, drawn(DIGITS, 4, 6, 8, 10), is_only_password=True),
    Sort(Strength.WORDS, passphrase, 3, is_only_password=True),
    Sort(Strength.WORDS, lambda rng: " ".join(words(rng, 12, 12)), is_only_password=True),
    Sort(Strength.NUMBERED, lambda rng: "-".join(words(rng, 4, 5)), is_only_password=True),
    Sort(Strength.NUMBERED, lambda rng: "".join(words(rng, 1, 2)) + number(rng), 4),
    Sort(Strength.NUMBERED, lambda rng: rng.choice(LEAKED), 2),
    Sort(Strength.MIXED, chosen, 6),
    Sort(Strength.MIXED, leet, 2),
    Sort(Strength.MIXED, lambda rng: rng.choice(WORDS).title() + drawn(BASE62, 3)(rng) + number(rng), 2),
    Sort(Strength.MIXED, foreign, 2, is_only_password=True),
    Sort(Strength.MIXED, lambda rng: drawn(BASE62, 3, 4, 5)(rng) + number(rng) + drawn(BASE62, 2, 3)(rng), 3),
    Sort(Strength.MIXED, drawn(SMALL, 16), is_only_password=True),
    Sort(Strength.RANDOM, drawn(HEX, 16, 20, 24, 32, 32, 32, 40, 48, 64, 128), 6),
    Sort(Strength.RANDOM, drawn(HEX.upper(), 32, 32, 64)),
    Sort(Strength.RANDOM, drawn(SMALL + DIGITS, 12, 16, 20, 25, 32, 40, 64), 3),
    Sort(Strength.RANDOM, drawn(CAPITALS + DIGITS, 12, 16, 20, 32, 40), 2),
    Sort(Strength.RANDOM, drawn(CAPITALS + "234567", 16, 32)),
    Sort(Strength.RANDOM, drawn(SMALL + DIGITS + "_-", 24, 40, 64)),
    Sort(Strength.RANDOM, drawn(SMALL + DIGITS + "!@#$%^&*(-_=+)", 50), 2),
    Sort(Strength.RANDOM, new_uuid, 2),
    Sort(Strength.RANDOM, grouped(CAPITALS + DIGITS, "-")),
    Sort(Strength.RANDOM, grouped("BCDFGHJKMPQRTVWXY", "-")),
    Sort(Strength.RANDOM, grouped(BASE62, " "), 2, is_only_password=True),
    Sort(Strength.RANDOM, prefixed, 2),
    Sort(Strength.RANDOM_MIXED_CASE, drawn(BASE62, 12, 14, 16, 20, 20, 24, 32, 40, 64, 200), 8),
    Sort(Strength.RANDOM_MIXED_CASE, drawn(SMALL + CAPITALS, 16, 24, 32)),
    Sort(Strength.RANDOM_MIXED_CASE, drawn(BASE62 + "-_", 20, 22, 32, 43, 86), 2),
    Sort(Strength.RANDOM_MIXED_CASE, encoded, 3),
    Sort(Strength.RANDOM_MIXED_CASE, patched, 3, is_only_password=True),
    Sort(
        Strength.RANDOM_MIXED_CASE,
        drawn(BASE62 + "!@#$%&*()-_=+[]{}<>:?", 12, 16, 16, 16, 20, 32),
        10,
        is_only_password=True,
    ),
    Sort(
        Strength.RANDOM_MIXED_CASE, drawn(BASE62 + string.punctuation, 12, 14, 16, 24, 32, 64), 6, is_only_password=True
    ),
)


def resource_name(rng: Random) -> str:
    """As Kubernetes and Docker name things."""
    suffix = rng.choice(([], [], [drawn("bcdfghkmt2456789", 5, 10)(rng)]))
    return "-".join([*rng.sample(PROGRAM_WORDS, rng.randint(2, 3)), *suffix])


def go_test_name(rng: Random) -> str:
    parts = ["".join(word.title() for word in rng.sample(PROGRAM_WORDS + WORDS[:500], rng.randint(1, 3))) for _ in "ab"]
    return "Test" + rng.choice(("_", "_", "", "/")).join(parts) + rng.choice(("", "401", "404", "V2", "2", "256"))


def shortened(rng: Random) -> str:
    return rng.choice(("", "", "sk-", "eyJ", "abc")) + drawn(rng.choice((BASE62, HEX)), 4, 6, 8, 12)(rng) + "..."


def reference(rng: Random) -> str:
    """A store's id and the name of a secret in it."""
    name = "_".join([rng.choice(WORDS), *rng.sample(PROGRAM_WORDS, 2), rng.choice(("secret", "key", "token"))])
    return rng.choice((drawn(HEX, 32), new_uuid))(rng) + rng.choice("//:") + rng.choice((str.upper, str))(name)


def object_name(rng: Random) -> str:
    return rng.choice((drawn(HEX, 32, 40), new_uuid))(rng) + rng.choice((".pdf", ".json", ".png", ".txt", ".pem"))


def constant(rng: Random) -> str:
    suffix = rng.choice(("L", "U", "u32", "_u32", "i64", "ULL"))
    if rng.random() < 0.3:
        return str(rng.randrange(10**3, 10**10)) + suffix
    return "0x" + drawn(rng.choice((HEX, HEX.upper())), 4, 8, 8, 16)(rng) + rng.choice(("", suffix))


# Harmless wherever they stand, though they are partly random.
HARMLESS = (shortened, reference, object_name, constant)

# What the slots of layouts.txt and of the scanner's rows of knowledge stand for.
SLOTS: dict[str, Maker] = {
    "word": lambda rng: rng.choice([word for word in rng.sample(WORDS[3_000:], 40) if len(word) > 6]),
    "made-up": lambda rng: SLOTS["word"](rng) + str(rng.randrange(10, 100)),
    "chosen": chosen,
    "password": drawn(BASE62, 17, 20),
    "token": drawn(BASE62, 32),
    "hex": drawn(HEX, 32),
    "commit": drawn(HEX, 40),
    "uuid": new_uuid,
    "count": lambda rng: str(rng.randrange(1000, 30_000)),
    "resource": resource_name,
    "pod": drawn("bcdfghkmt2456789", 10),
    "openpgp": drawn(HEX.upper(), 16, 16, 40),
    "test": go_test_name,
    "noun": lambda rng: rng.choice(PROGRAM_WORDS),
    "Noun": lambda rng: rng.choice(PROGRAM_WORDS).title(),
}
