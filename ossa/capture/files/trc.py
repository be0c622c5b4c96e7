"""TRC, the marker format of Motion Analysis and OpenSim."""

import numpy as np

from ossa.arrays import Floats
from ossa.capture.files.table import Table
from ossa.capture.files.tracks import Clock, Tracks


def read(table: Table) -> Tracks | None:
    rows = [[cell.lower() for cell in table.cells(line)] for line in table.head[:40]]
    at = next((index for index, cells in enumerate(rows) if cells[:2] == ["frame#", "time"]), None)
    fields = next((index for index, cells in enumerate(rows[:at]) if "datarate" in cells), None)
    if at is None or fields is None:
        return None
    header = dict(zip(rows[fields], rows[fields + 1], strict=False))
    names = tuple(cell for cell in table.cells(table.head[at])[2:] if cell)
    start = table.head[at].number + 1
    if at + 1 < len(rows) and not table.starts_with_number(table.head[at + 1]):
        start = table.head[at + 1].number + 1
    lines, values = table.read(start, 2 + 3 * len(names), ragged=table.dialect.separator is not None)
    clock = _clock(values[:, 0], values[:, 1], table.dialect.number(header.get("datarate", "")))
    points = values[:, 2:].reshape(len(values), len(names), 3)
    return Tracks("trc", names, points, clock, lines, units=header.get("units"))


def _clock(counts: Floats, times_s: Floats, rate_hz: float | None) -> Clock:
    return Clock(np.asarray(times_s), 1.0, rate_hz, counts)
