"""The lines of a text file, held by Arrow: a tall file has too many for Python objects."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes

from fslib._base.arrays import Ints, Mask
from fslib._base.errors import InputError
from fslib.data import limits
from fslib.data.spec import Reading

_BLANK = '^[\\s\v,;|"\xa0\u3000]*$'
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_LINE_END = ord("\n")
_CHUNK = 2**18  # bytes; small enough to stay in the processor's cache


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Lines:
    numbers: Ints
    texts: pa.LargeStringArray  # each with its line end, which the last may lack

    @classmethod
    def of(cls, lines: Iterable[Line]) -> Lines:
        numbers, texts = zip(*lines, strict=True)
        return cls(np.array(numbers), pa.array([f"{text}\n" for text in texts], pa.large_string()))

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Line]:
        return map(self.at, range(len(self)))

    def __getitem__(self, part: slice) -> Lines:
        return Lines(self.numbers[part], self.texts[part])

    def at(self, position: int) -> Line:
        return Line(int(self.numbers[position]), self.texts[position].as_py().rstrip("\r\n"))

    def matching(self, pattern: str) -> Mask:
        return pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)

    def keep(self, kept: Mask) -> Lines:
        rows = np.flatnonzero(kept)
        if len(rows) and rows[-1] - rows[0] < len(rows):  # a slice copies nothing
            return self[rows[0] : rows[-1] + 1]
        return Lines(self.numbers[rows], self.texts.take(rows))

    def content(self) -> pa.Buffer:
        """The lines as one run of UTF-8."""
        _, offsets, letters = self.texts.buffers()
        starts = np.frombuffer(offsets, np.int64)[self.texts.offset :]
        return letters[starts[0] : starts[len(self)]]


def read_lines(content: bytes, source: str, options: Reading) -> Lines:
    """The lines that hold anything."""
    letters = _as_utf8(content, source, options.encoding)
    # A carriage return that stands alone ends a line only where that is the file's usual way.
    if b"\r" in letters and (alone := letters.count(b"\r") - letters.count(b"\r\n")):
        letters = re.sub(rb"\r(?!\n)", b"\n" if alone > letters.count(b"\n") else b" ", letters)
    codes, count = np.frombuffer(letters, np.uint8), 0
    ends = [np.array([len(codecs.BOM_UTF8) if letters.startswith(codecs.BOM_UTF8) else 0])]
    for start in range(0, len(codes), _CHUNK):
        ends.append(np.flatnonzero(codes[start : start + _CHUNK] == _LINE_END) + start + 1)
        limits.check_shape(source, count := count + len(ends[-1]), 1)
    offsets = np.concatenate([*ends, [len(codes)]])
    texts = pa.LargeStringArray.from_buffers(count + 1, pa.py_buffer(offsets), pa.py_buffer(letters))
    lines = Lines(np.arange(1, len(texts) + 1), texts)[options.skip :]
    if not (lines := lines.keep(~lines.matching(_BLANK))):
        raise InputError(f"{source}: the file is empty. Export or download it again.")
    if "\0" in lines.at(0).text:
        raise InputError(f"{source}: not text. Give its `format`, or its `encoding`, such as utf-16-le.")
    return lines


def _as_utf8(content: bytes, source: str, stated: str | None) -> bytes:
    """A UTF-8 file is not copied."""
    encoding = stated
    if encoding is None:
        # The first that fits counts: by their scores, a short UTF-8 file would pass for another.
        fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
        encoding = min((name for fit in fitting for name in fit.could_be_from_charset), key=_ENCODINGS.index)
    try:
        return content if encoding == "utf_8" else content.decode(encoding).encode()
    except UnicodeError:
        raise InputError(
            f"{source}: not {encoding} text. Check its `encoding`, or leave that key out."
        ) from None
