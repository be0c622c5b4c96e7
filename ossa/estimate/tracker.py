"""Frames to poses: screens the points, scales the skeleton, fits it, and learns which way is up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Bytes, Floats
from ossa.capture.frame import Frame
from ossa.capture.frame import Point as P
from ossa.estimate.fit import PoseFit
from ossa.estimate.geometry import direction, ramp
from ossa.estimate.lengths import Lengths
from ossa.estimate.limbs import KEY_POINTS, LEG_POINTS, LEGS, TRUNK
from ossa.estimate.pace import Pace
from ossa.estimate.reasons import Withheld
from ossa.estimate.screening import Screen, Sighting
from ossa.estimate.setup import Setup
from ossa.estimate.upright import Upright

_RESCALE_EVERY_S = 0.5
_LONGEST_STEP_S = 0.1
# A Kinect that is tracking well misses a rigid skeleton by 1 to 3 cm.
_GOOD_MISS_M, _BAD_MISS_M = 0.025, 0.075
_WORST_QUALITY = 0.2
_LEG_ENDS = np.array([LEG_POINTS[:, 1], LEG_POINTS[:, 2], (P.FootLeft, P.FootRight)])


@dataclass(frozen=True, slots=True)
class Pose:
    time_s: float
    q: Floats | None
    """In the sensor's space. None when not even the trunk could be placed."""
    faults: Bytes
    """(limbs,) of `Withheld`."""
    quality: Floats
    """(limbs,), 0 to 1."""
    paces: Floats
    """Metres a second, for the trunk with the legs, and for each arm."""


class Tracker:
    def __init__(self, skeleton: Skeleton, setup: Setup) -> None:
        self._skeleton, self._setup = skeleton, setup
        self._lengths = Lengths(skeleton, use_legs=not setup.wheelchair)
        self._upright = Upright(skeleton, has_seat=setup.seat or setup.wheelchair)
        self._is_learning = True
        self._rescaled_s = self._first_body_s = -math.inf
        self._rewind()

    @property
    def up(self) -> Floats:
        """In the sensor's space."""
        return np.array([0.0, 1.0, 0.0]) if self._upright.up is None else self._upright.up

    def stop_learning(self) -> None:
        """Keep the lengths and the upright learnt so far, and make ready to see the same frames again."""
        self._is_learning = False
        self._lengths.rescale()
        self._rewind()

    def _rewind(self) -> None:
        self._screen, self._fit = Screen(), PoseFit(self._skeleton, seated=self._setup.seat or self._setup.wheelchair)
        self._fit.resize(self._lengths.spine_m)
        self._pace, self._time_s = Pace(self._skeleton.model), -math.inf

    def track(self, frame: Frame) -> Pose:
        step_s, self._time_s = min(frame.time_s - self._time_s, _LONGEST_STEP_S), frame.time_s
        sighting = self._without_guessed_legs(self._screen.look(frame))
        faults = sighting.faults.copy()
        if self._is_learning and frame.floor is not None:
            self._upright.observe_floor(frame.floor, step_s)
        if not sighting.trust[KEY_POINTS[TRUNK]].all():
            return Pose(frame.time_s, None, np.full_like(faults, faults[TRUNK]), np.zeros(len(faults)), np.zeros(3))

        if self._is_learning:
            self._learn_lengths(sighting)
        spine = sighting.points_m[P.SpineShoulder] - sighting.points_m[[P.HipLeft, P.HipRight]].mean(axis=0)
        misses_m = self._fit.solve(sighting, direction(spine) if self._upright.up is None else self._upright.up)
        quality = sighting.seen * [ramp(miss_m, _BAD_MISS_M, _GOOD_MISS_M) for miss_m in misses_m]
        faults[(faults == Withheld.NO) & (quality < _WORST_QUALITY)] = Withheld.POOR_FIT
        if faults[TRUNK]:
            faults[faults == Withheld.NO] = faults[TRUNK]
        elif self._is_learning:
            self._upright.observe_body(frame.time_s, step_s, self._fit.state, legs_are_seen=not faults[LEGS].any())
        if self._setup.wheelchair:
            faults[LEGS] = Withheld.WHEELCHAIR
        paces = self._pace.update(frame.time_s, self._fit.state)
        return Pose(frame.time_s, self._fit.state.q.copy(), faults, quality * (faults == Withheld.NO), paces)

    def _without_guessed_legs(self, sighting: Sighting) -> Sighting:
        """A sensor's guess at a hidden leg, or at legs in a wheelchair, can be anywhere, and would drag the pelvis."""
        faults, trust = sighting.faults.copy(), sighting.trust.copy()
        if self._setup.wheelchair:
            faults[LEGS] = Withheld.HIDDEN
        trust[_LEG_ENDS[:, faults[LEGS] == Withheld.HIDDEN]] = 0.0
        return replace(sighting, faults=faults, trust=trust)

    def _learn_lengths(self, sighting: Sighting) -> None:
        self._lengths.observe(sighting)
        if self._first_body_s == -math.inf:
            self._first_body_s = sighting.time_s
        # Often at first, while the medians still move.
        if sighting.time_s - self._rescaled_s >= min((sighting.time_s - self._first_body_s) / 10, _RESCALE_EVERY_S):
            self._rescaled_s = sighting.time_s
            self._lengths.rescale()
            self._fit.resize(self._lengths.spine_m)
