"""TRC, MOT and STO files for OpenSim."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.capture.files.disk import first_bytes, replacing
from ossa.capture.frame import Point, Recording

_TIME_DECIMALS = 7
_TRC_LABELS = "\t".join(["Frame#", "Time", *(f"{point.name}\t\t" for point in Point)])


def write_trc(path: Path | str, recording: Recording) -> None:
    """The 25 points in metres, in sensor space. A missing point is NaN."""
    path = Path(path)
    rows = _rising(recording.times_s)
    times_s = recording.times_s[rows]
    rate = f"{1 / np.median(np.diff(times_s)):.5g}" if len(rows) > 1 else "30"
    facts = {
        "DataRate": rate,
        "CameraRate": rate,
        "NumFrames": len(rows),
        "NumMarkers": len(Point),
        "Units": "m",
        "OrigDataRate": rate,
        "OrigDataStartFrame": 1,
        "OrigNumFrames": len(rows),
    }
    with replacing(path) as stream:
        print("PathFileType", 4, "(X/Y/Z)", _one_word(path.name), sep="\t", file=stream)
        print(*facts, sep="\t", file=stream)
        print(*facts.values(), sep="\t", file=stream)
        print(_TRC_LABELS, file=stream)
        print("", "", *(f"{axis}{point + 1}" for point in Point for axis in "XYZ"), sep="\t", end="\n\n", file=stream)
        points_m = recording.points_m[rows].reshape(len(rows), 3 * len(Point))
        table = np.column_stack([np.arange(1, len(rows) + 1), times_s, points_m])
        _write_rows(stream, table, ["%d", f"%.{_TIME_DECIMALS}f"] + ["%.6f"] * points_m.shape[1])


def is_exported_trc(path: Path) -> bool:
    """Whether `write_trc` made it."""
    return first_bytes(path).splitlines()[3:4] == [_TRC_LABELS.encode()]


def write_motion(path: Path | str, times_s: Floats, columns: Mapping[str, Floats], in_degrees: bool) -> None:
    """A MOT or STO file, which differ only in name. A withheld value is NaN. `in_degrees` says what angles are in."""
    path = Path(path)
    for name, values in columns.items():
        if name != _one_word(name) or name in ("", "time") or np.shape(values) != np.shape(times_s):
            raise ValueError(f"column {name!r} needs a name of its own without spaces, and one value for each time")
    rows = _rising(times_s)
    with replacing(path) as stream:
        # The title is fixed: OpenSim would take a file named "endheader" or "a=b" for part of the header.
        # Below version 2, OpenSim's tools use an old reader that silently stops at the first NaN.
        print(
            "Ossa",
            "version=3",
            "DataType=double",
            f"nRows={len(rows)}",
            f"nColumns={len(columns) + 1}",
            sep="\n",
            file=stream,
        )
        print(f"inDegrees={'yes' if in_degrees else 'no'}", "endheader", sep="\n", file=stream)
        print("time", *columns, sep="\t", file=stream)
        table = np.column_stack([times_s, *columns.values()])[rows]
        _write_rows(stream, table, [f"%.{_TIME_DECIMALS}f"] + ["%.9g"] * len(columns))


def _rising(times_s: Floats) -> Ints:
    """OpenSim refuses two rows with one time, so only the first of them is kept."""
    steps = np.diff(np.round(times_s, _TIME_DECIMALS), prepend=-np.inf)
    if not (steps >= 0).all():
        raise ValueError("times must never decrease")
    return np.flatnonzero(steps > 0)


def _one_word(text: str) -> str:
    return re.sub(r"\s", "_", text)


def _write_rows(stream: TextIO, table: Floats, formats: list[str]) -> None:
    template = "\t".join(formats) + "\n"
    table[np.isinf(table)] = np.nan
    stream.writelines((template % tuple(row.tolist())).replace("nan", "NaN") for row in table)
