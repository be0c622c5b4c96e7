"""What a layout's reader hands on: the file's own numbers, and what the layout says about them."""

from dataclasses import dataclass

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.capture.frame import Point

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
    names: tuple[str, ...]
    points: Floats
    """(n, len(names), 3), in the file's units and axes."""
    clock: Clock
    lines: Ints | None = None
    """Each frame's line in the file, for messages."""
    states: Floats | None = None
    """(n, len(names)) of `Tracking` values."""
    people: Floats | None = None
    """Whom each frame shows."""
    units: str | None = None
    up: str | None = None
    """Set only by a layout that fixes its axes, which are then right-handed too."""


KINECT_NAMES = tuple(point.name for point in Point)


def per_point(values: Floats) -> Floats:
    """Rows of 25 equal groups, as (n, 25, group)."""
    return np.reshape(values, (len(values), len(Point), -1))
