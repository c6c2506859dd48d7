"""Delimited text, parsed by Arrow."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from fslib.data import limits
from fslib.data.readers import layout
from fslib.data.readers.bulk import Texts, parse_batch, read_in_bulk
from fslib.data.spec import Reading
from fslib.data.table import Column, Contents, Table, as_text
from fslib.errors import InputError

_SEPARATORS = "\t;,| "
_ROWS_SEEN = 25
_BLANK = re.compile('(?:[\\s,;|"]|\xa0|\u3000)*+$'.encode())
_COMMENT = re.compile(b'"?#')


class Line(NamedTuple):
    number: int
    raw: bytes | memoryview  # UTF-8. Most lines of a large file reach Arrow without a copy as text.

    @property
    def text(self) -> str:
        return str(self.raw, "utf-8")


def read_lines(content: bytes, source: str, keys: Reading) -> list[Line]:
    """The lines that hold anything."""
    content = _as_utf8(content, source, keys.encoding)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    view, lines = memoryview(content), []
    number = start = 0
    while start < len(content):
        if (number := number + 1) > limits.MAX_SIDE:
            limits.check_shape(source, number, 1)
        if (end := content.find(b"\n", start)) < 0:
            end = len(content)
        if number > keys.skip and not _BLANK.match(content, start, end):
            lines.append(Line(number, view[start:end]))
        start = end + 1
    if not lines:
        raise InputError(f"{source}: the file is empty. Export or download it again.")
    if "\0" in lines[0].text:
        raise InputError(
            f"{source}: not {keys.encoding} text. Give its `encoding` (utf-16?) or its `format`."
        )
    return lines


def _as_utf8(content: bytes, source: str, encoding: str) -> bytes:
    if encoding == "utf-8" and content.isascii():
        return content
    try:
        return content.decode("utf-8-sig" if encoding == "utf-8" else encoding).encode()
    except UnicodeError:
        raise InputError(
            f"{source}: not {encoding} text. Save it as UTF-8, or give its `encoding`, such as cp1252 or "
            "utf-16. If it is not text, give its `format`."
        ) from None


def read(content: bytes, source: str, keys: Reading) -> Contents:
    lines = read_lines(content, source, keys)
    start = next((position for position, line in enumerate(lines) if not _is_comment(line)), 0)
    comment, lines = lines[start - 1] if start else None, lines[start:]
    separator = keys.separator or _find_separator(lines[:_ROWS_SEEN], source)
    if comment and keys.header is True:
        attached = re.match(r"#\w", comment.text)  # as in #SampleID
        comment = Line(comment.number, comment.text.lstrip("# ").encode())
        rows = [cells for _, cells in split([comment, lines[0]], separator, source)]
        if len(rows) == 2 and (
            layout.is_header(*rows) or (attached and separator != " " and len(rows[0]) == len(rows[1]))
        ):
            lines.insert(0, comment)
    if keys.header is True:
        numbers, rows = zip(*islice(split(lines, separator, source), _ROWS_SEEN), strict=True)  # type: ignore[assignment]
        first = numbers[layout.find_header(rows)]
        lines = [line for line in lines if line.number >= first]
    return Contents(parse(lines, separator, source, keys))


def parse(lines: Sequence[Line], separator: str, source: str, keys: Reading) -> Table:
    """A table from its lines, the header first."""
    header = keys.header
    lines = [lines[0], *(line for line in lines[1:] if not _is_comment(line) or separator in line.text)]
    limits.check_shape(source, len(lines), 1 if separator == " " else lines[0].text.count(separator) + 1)
    top = list(islice(split(lines, separator, source), _ROWS_SEEN))
    (number, cells), width = top[0], layout.usual_width([row for _, row in top])
    if header is True:
        if len(top) < 2:
            raise InputError(f"{source}: a header and no rows. Export or download it again.")
        lines = [line for line in lines if line.number >= top[1][0]]
        while len(cells) > width and not cells[-1]:
            cells.pop()
        width = width if len(cells) == width - 1 else len(cells)
    limits.check_shape(source, len(lines), width)
    names = layout.column_names(source, number, header, cells, width)
    padded = [""] * (width - len(names)) + names
    texts = _plain_texts(lines, separator, source)
    columns = read_in_bulk(texts, separator, padded, [row for _, row in top[1:]], keys) or _columns(
        texts, lines, separator, source, width
    )
    numbers = [line.number for line in lines]
    if len(columns[0]) != len(numbers):
        numbers = _row_starts(lines, separator, source, width)
    table = Table(source, names + [""] * (width - len(names)), columns, numbers, separator=separator)
    return layout.without_margins(layout.with_row_names(table) if len(names) < width else table)


def split(lines: Sequence[Line], separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. This is the slow way, for headers and messages."""
    texts = (f"{line.text.strip() if separator == ' ' else line.text}\n" for line in lines)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    position = 0
    try:
        for cells in reader:
            yield lines[position].number, list(map(as_text, cells))
            position = reader.line_num
    except csv.Error:
        raise InputError(
            f"{source}, line {lines[position].number}: a cell does not end. Close its quotation mark, "
            "or give the `separator`."
        ) from None


def _row_starts(lines: Sequence[Line], separator: str, source: str, width: int) -> list[int]:
    """The first line of each row, where quoted cells span lines. Such a cell must not swallow whole rows."""
    starts = [number for number, _ in split(lines, separator, source)]
    known = set(starts)
    for line in lines:
        if line.number not in known and '"' not in line.text and line.text.count(separator) >= width - 1:
            opened = max(start for start in starts if start < line.number)
            raise InputError(
                f"{source}, line {opened}: a quotation mark opens and runs over later rows. Close it."
            )
    return starts


def _is_comment(line: Line) -> bool:
    return bool(_COMMENT.match(line.raw))


def _find_separator(lines: Sequence[Line], source: str) -> str:
    """The first separator that divides most rows alike."""
    limits.check_shape(source, 1, max(line.text.count(mark) for line in lines for mark in "\t;,|"))
    lines = [Line(line.number, line.text[:100_000].encode()) for line in lines]
    shares = {}
    for separator in _SEPARATORS:
        rows = [next(split([line], separator, source))[1] for line in lines]
        width = layout.usual_width(rows)
        alike = [
            len(row) > 1 and (len(row) in (width, width - 1) or len(line.text) == 100_000)
            for row, line in zip(rows, lines, strict=True)
        ]
        # Titles come first, so later rows weigh more.
        shares[separator] = sum(weight for weight, fits in enumerate(alike, 1) if fits)
    best = max(shares.values())
    return next(separator for separator, share in shares.items() if share >= 0.75 * best)


def _plain_texts(lines: Sequence[Line], separator: str, source: str) -> Texts:
    """Arrow knows neither runs of spaces nor padding before a quotation mark."""
    if separator != " " and not any(
        f'{separator} "' in line.text or line.text.startswith(' "') for line in lines[:_ROWS_SEEN]
    ):
        return [line.raw for line in lines]
    rows = (cells for _, cells in split(lines, separator, source))
    quoted = (('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    return [separator.join(row).encode() for row in quoted]


def _columns(texts: Texts, lines: Sequence[Line], separator: str, source: str, width: int) -> list[Column]:
    try:
        return parse_batch(texts, separator, [pa.string()] * width).columns
    except pa.ArrowInvalid as error:
        ragged = [
            (number, len(cells)) for number, cells in split(lines, separator, source) if len(cells) != width
        ]
        faults = [
            f"{source}, line {number}: {count} cells where the table has {width}. Mend or delete the line, or "
            "check the `separator` and the quotation marks."
            for number, count in ragged[:5]
        ]
        more = [f"{source}: {len(ragged) - 5:,} more lines are ragged."] if len(ragged) > 5 else []
        raise InputError("\n".join(faults + more) or f"{source}: {error}") from None
