"""KIMORE: 25 x (x, y, z, state), with no header and no times."""

from ossa.capture.files.headerless import are_states, read_matching
from ossa.capture.files.table import Table
from ossa.capture.files.tracks import KINECT_NAMES, KINECT_RATE_HZ, Clock, Tracks, per_point


def read(table: Table) -> Tracks | None:
    rows = read_matching(table, 100, lambda row: are_states(row[3::4]))
    if rows is None:
        return None
    groups = per_point(rows.values)
    clock = Clock(rate_hz=KINECT_RATE_HZ)
    return Tracks("kimore", KINECT_NAMES, groups[..., :3], clock, rows.lines, groups[..., 3], units="m", up="y")
