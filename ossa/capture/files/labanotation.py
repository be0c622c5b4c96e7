"""Microsoft's LabanotationSuite: time in 100 ns ticks, then 25 x (x, y, z, state)."""

from ossa.capture.files.headerless import are_states, read_matching
from ossa.capture.files.table import Table
from ossa.capture.files.tracks import KINECT_NAMES, Clock, Tracks, per_point


def read(table: Table) -> Tracks | None:
    rows = read_matching(table, 101, lambda row: are_states(row[4::4]))
    if rows is None:
        return None
    groups = per_point(rows.values[:, 1:])
    clock = Clock(rows.values[:, 0])
    return Tracks("labanotation", KINECT_NAMES, groups[..., :3], clock, rows.lines, groups[..., 3], units="m", up="y")
