"""Rows of numbers in a text file, as people and spreadsheets save them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.capture.files.dialect import Dialect
from ossa.capture.files.limits import check_frames
from ossa.capture.files.text import Line, Text
from ossa.errors import OssaError

_HEAD_LINES = 200
_CHUNK_LINES = 500
_MEND = "Mend or delete that line."

CellReader = Callable[[str], float | None]
"""Reads a cell that may hold words: NaN for a gap, None if it makes no sense."""


class Rows(NamedTuple):
    lines: Ints
    values: Floats


@dataclass(frozen=True, slots=True)
class Table:
    text: Text
    dialect: Dialect
    head: list[Line]
    """The file's first lines, by which a layout is recognised."""

    @classmethod
    def open(cls, text: Text) -> "Table":
        head = list(islice(text.lines(), _HEAD_LINES))
        fullest = sorted(head, key=lambda line: sum(map(line.text.count, "0123456789")))[-3:]
        return cls(text, Dialect.detect([line.text[:2000] for line in fullest]), head)

    def cells(self, line: Line) -> list[str]:
        """A line's cells, without the empty ones at its end."""
        cells = self.dialect.split(line.text)
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def starts_with_number(self, line: Line) -> bool:
        return re.match(r"""["' ]*[-+\u2212]?[.,]?\d""", line.text.lstrip()) is not None

    def is_numeric(self, line: Line) -> bool:
        """Whether a line is a row of data, even a damaged one, rather than a title or a header."""
        cells = [cell for cell in self.cells(line) if cell]
        return len(cells) >= 4 and sum(self.dialect.number(cell) is not None for cell in cells) > 0.7 * len(cells)

    def read(
        self,
        start: int,
        width: int,
        columns: Sequence[int] | None = None,
        *,
        readers: Mapping[int, CellReader] | None = None,
        ragged: bool = False,
        lines: Iterable[Line] | None = None,
    ) -> Rows:
        """The given columns of each row from line `start` on. A last row that was cut short is left out.

        A row has `width` cells; if `ragged`, the gaps at its end may be left off. `lines` stands in for the file's.
        """
        parser = _Parser(self.dialect, width, list(range(width) if columns is None else columns), readers or {}, ragged)
        source = (
            line
            for line in (self.text.lines() if lines is None else lines)
            if line.number >= start
            and not line.text.startswith("#")
            or line.text.startswith("#N")
            and line.number >= start
        )
        numbers: list[int] = []
        blocks = []
        for chunk in parser.chunks(source):
            numbers.extend(line.number for line in chunk)
            check_frames(len(numbers))
            blocks.append(parser.parse(chunk))
        if not numbers:
            raise OssaError("It holds no whole frame.", "Record or export it again.")
        return Rows(np.array(numbers, np.int64), np.concatenate(blocks))


@dataclass(frozen=True, slots=True)
class _Parser:
    dialect: Dialect
    width: int
    columns: list[int]
    readers: Mapping[int, CellReader]
    ragged: bool

    def chunks(self, lines: Iterator[Line]) -> Iterator[list[Line]]:
        chunk = list(islice(lines, _CHUNK_LINES))
        before: list[Line] = []
        while following := list(islice(lines, _CHUNK_LINES)):
            yield chunk
            before, chunk = chunk, following
        if chunk and self._is_cut(chunk[-1], (before + chunk)[-30:-1]):
            chunk.pop()
        if chunk:
            yield chunk

    def _is_cut(self, last: Line, before: list[Line]) -> bool:
        cells = self.dialect.split(last.text.rstrip("\x00\x1a"))
        ended = last.text.endswith("\n")
        if len(cells) < self.width:
            return not (self.ragged and ended and any(len(self.dialect.split(row.text)) < self.width for row in before))
        if len(cells) > self.width or self.width - 1 not in self.columns:
            return False
        # A cut inside the very last number shows only as lost digits.
        rows = [row for row in (self.dialect.split(line.text) for line in before) if len(row) >= self.width]
        shortest = min((self._precision(row[self.width - 1]) for row in rows), default=0)
        return not ended and self._precision(cells[-1]) < min(shortest, 4)

    def _precision(self, cell: str) -> int:
        return 1 + len(cell.partition(self.dialect.decimal)[2]) if cell.strip("+-") else 0

    def parse(self, chunk: list[Line]) -> Floats:
        try:
            return self._parse_plain(chunk)
        except ValueError:
            return np.array([self._parse_row(line) for line in chunk])

    def _parse_plain(self, chunk: list[Line]) -> Floats:
        """The quick way, for rows of even length and plain numbers. It raises ValueError on any others."""
        separator = self.dialect.separator
        texts = [line.text.rstrip("\n") for line in chunk]
        if self.dialect.decimal == ",":
            if separator == "," or any("." in text for text in texts):
                raise ValueError
            texts = [text.replace(",", ".") for text in texts]
        if separator is None:
            if any(len(text.split()) != self.width for text in texts):
                raise ValueError
        else:
            texts = [self._fill_gaps(text, separator) for text in texts]
        converters = {column: _strict(reader) for column, reader in self.readers.items()}
        return np.loadtxt(
            texts, delimiter=separator, usecols=self.columns, converters=converters, comments=None, ndmin=2
        )

    def _fill_gaps(self, text: str, separator: str) -> str:
        spare = text.count(separator) + 1 - self.width
        if spare < 0 or not text.endswith(separator * spare) or '"' in text:
            raise ValueError
        gap, filled = separator * 2, f"{separator}nan{separator}"
        return f"{separator}{text}{separator}".replace(gap, filled).replace(gap, filled)[1:]

    def _parse_row(self, line: Line) -> list[float]:
        cells = self.dialect.split(line.text.rstrip("\x00\x1a"))
        if any(cells[self.width :]) or (len(cells) < self.width and not self.ragged):
            count = max((index + 1 for index, cell in enumerate(cells) if cell), default=0)
            raise line.error(f"It has {count} values where a frame has {self.width}.", _MEND)
        cells += [""] * (self.width - len(cells))
        values = []
        for column in self.columns:
            value = self.readers.get(column, self.dialect.number)(cells[column])
            if value is None:
                raise line.error(f"Value {column + 1}, {cells[column][:30]!r}, is not a number.", _MEND)
            values.append(value)
        return values


def _strict(reader: CellReader) -> Callable[[str], float]:
    def convert(cell: str) -> float:
        if (value := reader(cell.strip())) is None:
            raise ValueError
        return value

    return convert
