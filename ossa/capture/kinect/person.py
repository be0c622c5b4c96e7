"""What is remembered of someone whom the Kinect has followed: where they were, and their build."""

import math
from collections import deque

import numpy as np

from ossa.arrays import Floats
from ossa.capture.frame import Point, Tracking
from ossa.capture.kinect.body import Body

SETTLE_FRAMES = 15
"""Half a second: body frames come at 30 Hz."""
_SETTLE_RADIUS_M = 0.25
_BUILD_FRAMES = 300
_FEWEST_SAMPLES = 5
_FEWEST_SPANS = 3

_TRUNK = [Point.SpineBase, Point.SpineMid, Point.SpineShoulder, Point.HipLeft, Point.HipRight]
_SPANS = np.array(
    [
        (Point.SpineBase, Point.SpineShoulder),
        (Point.SpineShoulder, Point.Head),
        (Point.ShoulderLeft, Point.ShoulderRight),
        (Point.ShoulderLeft, Point.ElbowLeft),
        (Point.ShoulderRight, Point.ElbowRight),
        (Point.ElbowLeft, Point.WristLeft),
        (Point.ElbowRight, Point.WristRight),
        (Point.HipLeft, Point.KneeLeft),
        (Point.HipRight, Point.KneeRight),
        (Point.KneeLeft, Point.AnkleLeft),
        (Point.KneeRight, Point.AnkleRight),
    ]
)


def place_of(body: Body) -> Floats | None:
    """Across and away from the sensor. None if no point of the trunk is seen."""
    trunk_m = body.points_m[_TRUNK][body.tracking[_TRUNK] != Tracking.MISSING]
    return trunk_m.mean(axis=0)[[0, 2]] if len(trunk_m) else None


class Person:
    """Frames are counted, not timed, so that a spell with the sensor unplugged takes no time."""

    def __init__(self, frame: int, place_m: Floats) -> None:
        self.first_frame = self.last_frame = frame
        self.first_place_m = self.place_m = place_m
        self._places_m: deque[Floats] = deque(maxlen=SETTLE_FRAMES)
        self._lengths_m: deque[Floats] = deque(maxlen=_BUILD_FRAMES)

    def see(self, frame: int, place_m: Floats, body: Body) -> None:
        self.last_frame, self.place_m = frame, place_m
        self._places_m.append(place_m)
        lengths_m = np.linalg.norm(body.points_m[_SPANS[:, 0]] - body.points_m[_SPANS[:, 1]], axis=1)
        measured = (body.tracking[_SPANS] == Tracking.TRACKED).all(axis=1) & (lengths_m > 0)
        self._lengths_m.append(np.where(measured, lengths_m, np.nan))

    @property
    def is_settled(self) -> bool:
        """Not merely passing through."""
        return len(self._places_m) == SETTLE_FRAMES and all(
            math.dist(place_m, self.place_m) < _SETTLE_RADIUS_M for place_m in self._places_m
        )

    def mismatch(self, other: "Person") -> float:
        """The weighted mean relative difference of their bodies' lengths. Infinite if too few were measured on both."""
        own_m, others_m = self._build_m(), other._build_m()
        shared = np.isfinite(own_m * others_m)
        if shared.sum() < _FEWEST_SPANS:
            return math.inf
        # The sensor errs by about as many centimetres on a short span as on a long one, so the long ones say more.
        return float(np.average(np.abs(np.log(own_m / others_m))[shared], weights=(own_m * others_m)[shared]))

    def _build_m(self) -> Floats:
        lengths_m = np.array(self._lengths_m)
        known = np.isfinite(lengths_m).sum(axis=0) >= _FEWEST_SAMPLES
        build_m = np.full(len(_SPANS), np.nan)
        build_m[known] = np.nanmedian(lengths_m[:, known], axis=0)
        return build_m
