"""What a layout's reader hands on: the file's own numbers, and what the layout says about them."""

from dataclasses import dataclass

from ossa.arrays import Floats, Ints
from ossa.capture.files.markersets import KINECT_ORDER, Selection

KINECT_RATE_HZ = 30.0


@dataclass(frozen=True, slots=True)
class Clock:
    stamps: Floats | None = None
    """Each frame's time, in the file's unit."""
    seconds_per_tick: float | None = None
    """None if the layout does not say."""
    rate_hz: float | None = None
    """For a file with no times."""
    counts: Floats | None = None
    """Each frame's number, where frames may have been dropped."""


@dataclass(frozen=True, slots=True)
class Tracks:
    kind: str
    points: Floats
    """(n, selected labels, 3), in the file's units and axes. They are converted in place."""
    clock: Clock
    lines: Ints | None = None
    """Each frame's line in the file, for messages."""
    selection: Selection = KINECT_ORDER
    states: Floats | None = None
    """(n, selected labels) of `Tracking` values."""
    people: Floats | None = None
    """Whom each frame shows."""
    units: str | None = None
    up: str | None = None
    """The layout's own up axis. While the body agrees with it, the layout's axes are known to be right-handed."""
