"""Labelled samples. Harmless ones are mined from real text, and secrets are generated and put into real places."""

import re
import runpy
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from measuring import Measurer, Sample
from policy import Form, Sense, is_secret
from values import HARMLESS, SECRETS, SLOTS, Sort, Strength

SCANNER = Path(__file__).parent.parent
CASES = SCANNER.parent.parent / "tests" / "accuracy"
# The tests use seeds 1 to 5.
CASE_SEEDS = range(101, 104)
LAYOUT_REPEATS = 40
# Words that stand where a credential's name could, in code, in settings and in sentences.
PLAIN_NAME = re.compile(rb"name|value|type|path|data|text|result|option|file|string|message|version|error|index", re.I)
# A minifier calls a variable `Pw` sooner or later.
MINIFIED_LINE, MINIFIED_NAME = 500, re.compile(rb"\b[A-Za-z]{1,2}(?=]?[=:(])")
CREDENTIAL_NAMES = (b"password", b"password", b"password", b"secret", b"secret", b"token", b"apikey", b"auth", b"key")
PLAIN_LITERAL = re.compile(rb"[A-Za-z0-9]+([-_. ][A-Za-z0-9]+){0,4}!?")
# A word of code or output that a password could be taken for.
LOOKALIKE = re.compile(rb"(?<![^\s\"'=(,])[A-Za-z_][A-Za-z_.:/-]{1,40}[0-9][\w.:/-]{0,40}(?![^\s\"'(),;])")
# As in judge/features/mod.rs and text/looks.rs.
NO_SURPRISE, RANDOM_BITS = 64, 14

Case = tuple[bytes, list[bytes]]  # a text and its secrets


@dataclass(frozen=True, slots=True)
class Row:
    sample: Sample
    is_secret: bool
    source: str


def in_case_of(model: bytes, word: bytes) -> bytes:
    return word.upper() if model.isupper() else word.title() if model.istitle() else word


def synthetic_cases() -> Iterator[Case]:
    sys.path.append(str(CASES))
    for module in sorted(CASES.glob("cases_*.py")):
        make_cases = runpy.run_path(str(module))["cases"]
        for case in (case for seed in CASE_SEEDS for case in make_cases(seed)):
            yield case.text.encode(), [part.text.encode() for part in case.parts if not isinstance(part, str)]


def layout_cases(rng: Random) -> Iterator[Case]:
    """From layouts.txt, and from the examples in the scanner's rows of knowledge."""
    lines = Path(__file__).with_name("layouts.txt").read_text().splitlines()
    layouts = [line for line in lines if line != "#" and not line.startswith("# ")]
    for table in ("names", "words", "commands"):
        layouts += re.findall(r"^(?:hides|keeps): (.*)", (SCANNER / f"src/knowledge/{table}.txt").read_text(), re.M)
    for layout in layouts * LAYOUT_REPEATS:
        text = re.sub("{(" + "|".join(SLOTS) + ")}", lambda slot: SLOTS[slot[1]](rng), layout.replace("\\n", "\n"))
        yield re.sub("[«»]", "", text).encode() + b"\n", [secret.encode() for secret in re.findall("«(.*?)»", text)]


class Dataset:
    def __init__(self, measurer: Measurer, rng: Random) -> None:
        self.measurer, self.rng = measurer, rng
        self.rows: list[Row] = []

    def add_cases(self, source: str, cases: Iterable[Case], is_complete: bool = True) -> list[Sample]:
        """Returns the secrets' samples. Unless `is_complete`, a text with one secret may have others."""
        texts, secrets = zip(*cases, strict=True)
        places = []
        for text, samples, own in zip(texts, self.measurer.samples(texts), secrets, strict=True):
            exact = {sample.value for sample in samples}
            for sample in samples:
                # A secret may also have been decoded, or cut.
                overlaps = sample.value not in text or any(s[:8] in sample.value or sample.value[:8] in s for s in own)
                if sample.value in own:
                    places.append(sample)
                    self.rows.append(Row(sample, True, source))
                elif not own or is_complete and not overlaps and not self._looks_random(sample):
                    self.rows.append(Row(sample, False, source))
                elif any(secret in sample.value and (secret in exact or secret.startswith(b"$")) for secret in own):
                    # It would take more than the secret, which is found without it: `user:$2y$…`.
                    self.rows.append(Row(sample, False, source))
        return places

    def add_mined(self, source: str, texts: Sequence[bytes]) -> list[Sample]:
        """Adds each distinct candidate as harmless, unless it may be an example of a credential. Returns them all."""
        found = (sample for samples in self.measurer.samples(texts) for sample in samples)
        distinct = list({(sample.value, sample.measures): sample for sample in found}.values())
        harmless = [sample for sample in distinct if not self._may_be_example(sample)]
        self.rows += [Row(sample, False, source) for sample in harmless]
        return harmless

    def add_renamed(self, texts: Sequence[bytes]) -> None:
        """Gives ordinary variables the names of credentials, which turns all that code and prose say of them into
        harmless candidates. A plain literal is left out, since under its new name it would be a secret."""

        def renamed(text: bytes) -> bytes:
            new = self.rng.choice(CREDENTIAL_NAMES)
            if text.count(b"\n") * MINIFIED_LINE < len(text):
                text = MINIFIED_NAME.sub(lambda old: b"Pw" if self.rng.random() < 0.05 else old[0], text)
            return PLAIN_NAME.sub(lambda old: in_case_of(old[0], new), text)

        found = (sample for samples in self.measurer.samples([renamed(text) for text in texts]) for sample in samples)
        for sample in {sample.value: sample for sample in found}.values():
            is_plain_literal = self._cell(sample)[1] <= Form.BARE and PLAIN_LITERAL.fullmatch(sample.value)
            is_drawn = self._looks_random(sample) and (self._cell(sample)[1] < Form.DISTANT or len(sample.value) >= 16)
            if not (is_plain_literal or is_drawn):
                self.rows.append(Row(sample, False, "renamed"))

    def add_generated(
        self, source: str, places: Sequence[Sample], count: int, is_any_word_a_place: bool = False
    ) -> None:
        """Puts generated values into `places`. Where only chance made those candidates, nobody would put a weak one."""
        sorts = self.rng.choices(SECRETS, [sort.weight for sort in SECRETS], k=count)
        values = [sort.make(self.rng).encode() for sort in sorts]
        for sample, sort in zip(self._placed(places, values), sorts, strict=True):
            if sample and (label := is_secret(self.measurer, sample, sort)) is not None:
                if not (label and is_any_word_a_place and self._is_unlikely(sample, sort)):
                    self.rows.append(Row(sample, label, source))

    def add_harmless(self, places: Sequence[Sample], count: int) -> None:
        values = [make(self.rng).encode() for make in self.rng.choices(HARMLESS, k=count)]
        self.rows += [Row(sample, False, "drawn") for sample in self._placed(places, values) if sample]

    def add_variables(self, count: int) -> None:
        """Values with no text around them, as in the environment and in a tool's arguments."""
        for name in (b"DB_PASSWORD", b"APP_SECRET", b"API_TOKEN", b"APP_KEY", b"password", b"apiKey", b"token", b"key"):
            sorts = self.rng.choices(SECRETS, [sort.weight for sort in SECRETS], k=count)
            values = [sort.make(self.rng).encode() for sort in sorts]
            for samples, value, sort in zip(self.measurer.samples(values, name), values, sorts, strict=True):
                for sample in (sample for sample in samples if sample.value == value):
                    if (label := is_secret(self.measurer, sample, sort)) is not None:
                        self.rows.append(Row(sample, label, "variables"))

    def add_moved(self, harmless: Sequence[Sample], places: Sequence[Sample], count: int) -> None:
        """Moves mined values to secrets' places that demand no less, so that a place alone does not decide."""
        cells = self._by_cell(places)
        for (sense, form), samples in self._by_cell(s for s in harmless if not self._looks_random(s)).items():
            alike = [place for cell, group in cells.items() if cell[0] >= sense and cell[1] >= form for place in group]
            values = [sample.value for sample in self.rng.choices(samples, k=count * len(samples) // len(harmless))]
            moved = (sample for sample in self._placed(alike or samples, values) if sample)
            self.rows += [Row(sample, False, "moved") for sample in moved if not self._may_be_example(sample)]

    def add_lookalikes(self, texts: Sequence[bytes], places: Sequence[Sample], count: int) -> None:
        """Puts real identifiers, versions and paths with digits into places where code and prose can stand."""
        found = sorted({word for text in texts for word in LOOKALIKE.findall(text)})
        loose = [
            place for place in places if self._cell(place)[1] >= Form.BARE or self._cell(place)[0] >= Sense.AMBIGUOUS
        ]
        for sample in self._placed(loose, self.rng.choices(found, k=count)):
            if sample and not self._may_be_example(sample) and self.measurer.get(sample, "common_share") >= 50:
                self.rows.append(Row(sample, False, "lookalikes"))

    def _placed(self, places: Sequence[Sample], values: Sequence[bytes]) -> list[Sample | None]:
        """Each value's sample in a place drawn for it, if the scanner finds exactly the value there."""
        cells = list(self._by_cell(places).values())
        # Rare sorts of place get more than their share.
        groups = self.rng.choices(cells, [len(cell) ** 0.5 for cell in cells], k=len(values))
        drawn = [self.rng.choice(group) for group in groups]
        texts = [place.before + value + place.after for place, value in zip(drawn, values, strict=True)]
        return [
            next(
                (sample for sample in samples if sample.value == value and self._cell(sample) == self._cell(place)),
                None,
            )
            for samples, value, place in zip(self.measurer.samples(texts), values, drawn, strict=True)
        ]

    def _cell(self, sample: Sample) -> tuple[int, int]:
        return self.measurer.get(sample, "sense"), self.measurer.get(sample, "form")

    def _by_cell(self, samples: Iterable[Sample]) -> dict[tuple[int, int], list[Sample]]:
        cells = defaultdict(list)
        for sample in samples:
            cells[self._cell(sample)].append(sample)
        return cells

    def _is_unlikely(self, sample: Sample, sort: Sort) -> bool:
        is_literal = self._cell(sample)[1] <= Form.QUOTED
        is_weak = sort.strength < (Strength.NUMBERED if is_literal else Strength.RANDOM)
        return is_weak or sort.is_only_password and not is_literal

    def _looks_random(self, sample: Sample) -> bool:
        def measure(feature: str) -> int:
            return self.measurer.get(sample, feature)

        is_surprising = measure("surprise") >= NO_SURPRISE + RANDOM_BITS and measure("common_share") < 40
        return bool(measure("is_hex")) or is_surprising and not measure("brackets") and not measure("blanks")

    def _may_be_example(self, sample: Sample) -> bool:
        sense, form = self._cell(sample)
        is_numbered = re.fullmatch(rb"[\w!@#-]*[0-9][\w!@#-]*", sample.value) is not None
        is_word = sample.value.islower() and sample.value.isalpha() and self.measurer.get(sample, "unknown_words") > 0
        if self._looks_random(sample):
            return form < Form.DISTANT and not self.measurer.get(sample, "is_uuid")
        return form <= Form.QUOTED and (sense <= Sense.TOKEN and is_numbered or sense == Sense.PASSWORD and is_word)
