"""IntelliRehabDS: counter, body, time in ms, then 25 x (Name,State,x,y,z,px,py)."""

from ossa.capture.files.headerless import per_point
from ossa.capture.files.states import read_state
from ossa.capture.files.table import Table
from ossa.capture.files.tracks import Clock, Tracks
from ossa.capture.frame import Point

_WIDTH = 3 + 7 * len(Point)
_NAMES = [f"({point.name.lower()}" for point in Point]


def read(table: Table) -> Tracks | None:
    rows_with_names = [line for line in table.head if _NAMES[0] in line.text.lower()]
    if not any([cell.lower() for cell in table.cells(line)[3:_WIDTH:7]] == _NAMES for line in rows_with_names):
        return None
    columns = [1, 2] + [start + offset for start in range(3, _WIDTH, 7) for offset in (2, 3, 4, 1)]
    readers = dict.fromkeys(range(4, _WIDTH, 7), read_state)
    lines, values = table.read(rows_with_names[0].number, _WIDTH, columns, readers=readers)
    groups = per_point(values[:, 2:])
    clock = Clock(values[:, 1], 1e-3)
    return Tracks("irds", groups[..., :3], clock, lines, states=groups[..., 3], people=values[:, 0], units="m", up="y")
