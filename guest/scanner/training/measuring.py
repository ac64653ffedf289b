"""Has the scanner find and measure candidates, through its example program `samples`."""

import struct
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Sample:
    """A candidate, with one measure for each feature."""

    measures: bytes
    before: bytes
    value: bytes
    after: bytes

    def __str__(self) -> str:
        line = self.before.rpartition(b"\n")[2][-70:], self.value[:90], self.after.partition(b"\n")[0][:20]
        return "{}«{}»{}".format(*(part.decode(errors="replace") for part in line)).strip()


def _fields(data: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(data):
        (length,) = struct.unpack_from("<I", data, at)
        at += 4 + length
        yield data[at - length : at]


class Measurer:
    def __init__(self, program: Path) -> None:
        self._program = program
        self.features = next(self._run([])).decode().split("\n")
        self._index = {name: index for index, name in enumerate(self.features)}

    def _run(self, fields: Sequence[bytes]) -> Iterator[bytes]:
        data = b"".join(struct.pack("<I", len(field)) + field for field in fields)
        return _fields(subprocess.run([self._program], input=data, stdout=subprocess.PIPE, check=True).stdout)

    def samples(self, texts: Sequence[bytes], name: bytes = b"") -> list[list[Sample]]:
        """The samples of each text. `name` is the key under which each is stored as a whole."""
        fields = self._run([field for text in texts for field in (name, text)])
        next(fields)
        return [
            [Sample(measures, next(fields), next(fields), next(fields)) for measures in iter(fields.__next__, b"")]
            for _ in texts
        ]

    def get(self, sample: Sample, feature: str) -> int:
        return sample.measures[self._index[feature]]
