"""Which generated values count as secrets in which places. This labels samples; the scanner never reads it."""

import re
from enum import IntEnum

from measuring import Measurer, Sample
from values import Sort, Strength


class Sense(IntEnum):
    """As in knowledge/lexicon.rs."""

    PASSWORD, SECRET, TOKEN, AMBIGUOUS, GENERIC = range(5)


class Form(IntEnum):
    """As in syntax/mark.rs."""

    DATA, QUOTED, BARE, ADJACENT, DISTANT = range(5)


class Kind(IntEnum):
    """As in judge/features/mod.rs."""

    PASSWORD, SECRET, API_KEY, TOKEN, CREDENTIAL, SECRET_KEY = range(6)


WORDS, NUMBERED, MIXED, RANDOM, RANDOM_MIXED_CASE = Strength
# The least strength and the least length, for each sense (down) and form (across).
DEMANDS = (
    ((WORDS, 4), (WORDS, 4), (WORDS, 6), (NUMBERED, 6), (MIXED, 8)),
    ((WORDS, 6), (WORDS, 8), (NUMBERED, 6), (MIXED, 8), (RANDOM, 12)),
    ((NUMBERED, 8), (NUMBERED, 8), (MIXED, 8), (RANDOM, 10), (RANDOM, 16)),
    ((RANDOM, 10), (RANDOM, 10), (RANDOM, 12), (RANDOM, 16), (RANDOM_MIXED_CASE, 16)),
    ((RANDOM, 20), (RANDOM, 20), (RANDOM, 20), (RANDOM_MIXED_CASE, 24), (RANDOM_MIXED_CASE, 1000)),
)
COMMIT = re.compile(rb"[0-9a-f]{40}")


def is_secret(measurer: Measurer, sample: Sample, sort: Sort) -> bool | None:
    """None where either answer would do, or where nobody would write such a value."""
    sense, form, kind = (measurer.get(sample, feature) for feature in ("sense", "form", "kind"))
    if measurer.get(sample, "name_is_plural") and sense == Sense.PASSWORD:
        form = max(form, Form.ADJACENT)
    least, shortest = DEMANDS[sense][form]
    if sense == Sense.TOKEN and form == Form.DATA and measurer.get(sample, "name_is_shouted"):
        least = WORDS if kind != Kind.CREDENTIAL else least
    if kind == Kind.API_KEY:
        least = min(least, RANDOM)
    if sort.is_only_password and (sense > Sense.SECRET if sort.strength < RANDOM_MIXED_CASE else form == Form.DISTANT):
        return None
    is_doubtful = sense == Sense.GENERIC or form == Form.DISTANT
    if measurer.get(sample, "is_uuid"):
        is_session = sense == Sense.AMBIGUOUS and kind == Kind.SECRET and form > Form.DATA
        return not (
            is_doubtful or is_session or form == Form.ADJACENT and sense > Sense.SECRET and kind != Kind.API_KEY
        )
    if form == Form.DISTANT and COMMIT.fullmatch(sample.value):
        return None if kind == Kind.API_KEY else False
    if sort.strength < least:
        is_close = sort.strength == least - 1 and (sort.strength >= MIXED or sort.is_only_password)
        return (
            None if is_close and sense < Sense.GENERIC and (sense, form) != (Sense.AMBIGUOUS, Form.DISTANT) else False
        )
    # Unquoted, a word with a capital or an underscore is as likely a program's.
    if sort.strength == WORDS and form == Form.BARE and not re.fullmatch(rb"[a-z0-9 -]+", sample.value):
        return None
    return len(sample.value) >= shortest or (False if form == Form.DISTANT else None)
