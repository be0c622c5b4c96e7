"""IntelliRehabDS: counter, body, time in ms, then 25 x (Name,State,x,y,z,px,py)."""

from collections.abc import Iterator

import numpy as np

from ossa.capture.files.table import Table
from ossa.capture.files.text import Line
from ossa.capture.files.tracks import KINECT_NAMES, Clock, Tracks, per_point

_WIDTH = 3 + 7 * len(KINECT_NAMES)
_STATES = {"nottracked": 0.0, "inferred": 1.0, "tracked": 2.0, "": 0.0, "nan": 0.0}


def read(table: Table) -> Tracks | None:
    first = next((line for line in table.head if "(spinebase" in line.text.lower()), None)
    if first is None or len(cells := table.cells(first)) < 10 or cells[4].lower() not in _STATES:
        return None
    names = tuple(cell.lstrip("(") for cell in cells[3:_WIDTH:7])
    columns = [2] + [start + offset for start in range(3, _WIDTH, 7) for offset in (2, 3, 4, 1)]
    readers = dict.fromkeys(range(4, _WIDTH, 7), _state)
    rows = table.read(first.number, _WIDTH, columns, readers=readers, lines=_lines(table))
    groups = per_point(rows.values[:, 1:])
    clock = Clock(np.asarray(rows.values[:, 0]), 1e-3)
    return Tracks("irds", names, groups[..., :3], clock, rows.lines, groups[..., 3], units="m", up="y")


def _state(cell: str) -> float | None:
    return _STATES.get(cell.lower())


def _lines(table: Table) -> Iterator[Line]:
    return table.text.lines()
