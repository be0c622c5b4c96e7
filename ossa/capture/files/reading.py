"""Opening a file, and telling its layout from its content."""

from pathlib import Path

import numpy as np

from ossa.capture.files import irds, kimore, labanotation, trc
from ossa.capture.files.clock import seconds
from ossa.capture.files.limits import check_size
from ossa.capture.files.options import METRES_PER_UNIT, ReadOptions
from ossa.capture.files.table import Table
from ossa.capture.files.text import Text
from ossa.capture.files.tracks import KINECT_NAMES
from ossa.capture.frame import Recording, SourceInfo
from ossa.errors import OssaError


def read_recording(path: Path | str, options: ReadOptions = ReadOptions()) -> Recording:  # noqa: B008
    """Any recording that Ossa knows, as the 25 Kinect points in metres with Y roughly up."""
    path = Path(path)
    try:
        if path.is_dir():
            raise OssaError("It is a folder.", "Name a recording inside it.")
        check_size(path.stat().st_size)
        with path.open("rb") as stream:
            start = stream.read(4096)
        if not start:
            raise OssaError("It is empty.", "Record or export it again.")
        text = Text.detect(path, start)
        if text is None:
            raise OssaError("It is not a recording that Ossa knows.", "Export it as TRC.")
        table = Table.open(text)
        tracks = trc.read(table) or irds.read(table) or kimore.read(table) or labanotation.read(table)
        if tracks is None:
            raise OssaError("It holds no body points.", "Choose a recording of a movement.")
        points = np.full((len(tracks.points), 25, 3), np.nan)
        states = np.full((len(points), 25), 2, np.uint8)
        for column, name in enumerate(tracks.names):
            if name in KINECT_NAMES:
                points[:, KINECT_NAMES.index(name)] = tracks.points[:, column]
                if tracks.states is not None:
                    states[:, KINECT_NAMES.index(name)] = np.nan_to_num(tracks.states[:, column])
        states[~np.isfinite(points).all(2) | ~points.any(2)] = 0
        points[states == 0] = np.nan
        if not states.any():
            raise OssaError("It holds no body points.", "Choose a recording of a movement.")
        points *= METRES_PER_UNIT.get(options.units or tracks.units or "m", 1.0)
        times_s = seconds(tracks.clock, len(points), tracks.lines, options.rate_hz)
        return Recording(SourceInfo(tracks.kind, path.name), times_s, points, states)
    except OSError as error:
        raise OssaError(f"It cannot be read: {error.strerror}.", "Check the path.", file=path) from error
    except OssaError as error:
        raise OssaError(error.cause, error.remedy, file=path, place=error.place) from None
