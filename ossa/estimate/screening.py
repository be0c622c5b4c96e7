"""Judges each tracked point before it is used: inferred, jittering, jumping, frozen, or on the wrong side."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Bools, Bytes, Floats
from ossa.capture.frame import Frame, Tracking
from ossa.capture.frame import Point as P
from ossa.estimate.freezing import Freezing
from ossa.estimate.geometry import ramp
from ossa.estimate.limbs import ARMS, KEY_POINTS, LEGS, TRUNK
from ossa.estimate.reasons import Withheld
from ossa.estimate.swaps import Swaps

_TRUST = np.array([0.0, 0.1, 1.0])  # by Tracking

# A step that misses both where a point was and where it was heading by this much is no human movement.
# A Kinect's ordinary restlessness reaches about two thirds of it.
_JUMP_M = np.full(len(P), np.inf)
_JUMP_M[KEY_POINTS[ARMS]], _JUMP_M[KEY_POINTS[LEGS]], _JUMP_M[KEY_POINTS[TRUNK]] = 0.2, 0.16, 0.12
_JUMP_M[[P.SpineBase, P.SpineMid, P.Neck]] = 0.12
_GREATEST_ACCELERATION_M_S2 = 30.0
_BELIEVED_AFTER_S = 0.15
# A knee, ankle, elbow or wrist that was steady and at rest is suspect after half such a step, and for longer.
_LIMB_POINTS = np.isin(np.arange(len(P)), KEY_POINTS[1:, 1:])
_CALM_FLICKER_M, _CALM_M_S, _CALM_FOR_S, _CALM_BELIEVED_AFTER_S = 0.003, 0.4, 0.4, 1.1
# Lesser steps that keep coming spoil a limb too: from the root mean square that is useless to the one that is harmless.
_STEADY_SHARE_OF_JUMP, _FLICKER_MEMORY_S = (0.33, 0.2), 0.7

# These flicker between two places all the time, so they lose trust rather than spoil their limb.
_CARRIED_BY = {
    P.Head: P.Neck,
    **{P[f"Foot{side}"]: P[f"Ankle{side}"] for side in ("Left", "Right")},
    **{P[f"{end}{side}"]: P[f"Wrist{side}"] for end in ("Hand", "HandTip", "Thumb") for side in ("Left", "Right")},
}
_EXTREMITIES, _CARRIERS = np.array(list(_CARRIED_BY)), np.array(list(_CARRIED_BY.values()))
_CALM_JITTER_M = 0.045
_JITTER_MEMORY_S = 0.7

FORGOTTEN_AFTER_S = 0.4
"""After a longer gap, the frames before it say nothing about those after."""


@dataclass(frozen=True, slots=True)
class Sighting:
    time_s: float
    points_m: Floats
    """(25, 3), with left and right put back. Zero where there is no trust at all."""
    trust: Floats
    """(25,), 0 to 1."""
    faults: Bytes
    """(limbs,) of `Withheld`."""
    seen: Floats
    """(limbs,), 0 to 1, from the tracking states and the points' steadiness."""
    was_knocked: bool
    """The whole body has jumped and stayed there, as it does when the camera is moved."""


class Screen:
    def __init__(self) -> None:
        self._time_s = -math.inf
        self._points_m = np.full((len(P), 3), np.nan)
        self._velocities = np.zeros((len(P), 3))
        self._jitter_m2 = np.zeros(len(_EXTREMITIES))
        self._flicker_m2 = np.zeros(len(P))
        self._believed_m = self._points_m.copy()
        self._doubted_until_s = np.full(len(P), -math.inf)
        self._quiet_s = np.zeros(len(P))
        self._swaps, self._freezing = Swaps(), Freezing(KEY_POINTS.size)

    def look(self, frame: Frame) -> Sighting:
        tracking = np.where(np.isfinite(frame.points_m).all(axis=1), frame.tracking, Tracking.MISSING)
        points_m = np.where(tracking[:, None] > 0, frame.points_m, np.nan)
        step_s = frame.time_s - self._time_s
        if step_s > FORGOTTEN_AFTER_S:
            self._points_m[:], self._velocities[:], step_s = np.nan, 0.0, FORGOTTEN_AFTER_S

        faults = np.zeros(len(KEY_POINTS), np.uint8)
        expected_m = np.array((self._points_m, self._points_m + self._velocities * step_s))
        self._swaps.undo(frame.time_s, points_m, tracking, expected_m, faults)
        was_doubted = self._doubted_until_s > self._time_s
        is_frozen = self._freezing.is_frozen(frame.time_s, points_m[KEY_POINTS.ravel()])
        believed_m = self._believed_m.copy()
        doubted = self._find_jumps(frame.time_s, step_s, points_m)
        has_shifted = was_doubted & ~doubted & (((points_m - believed_m) ** 2).sum(axis=1) > _JUMP_M**2)
        self._time_s, self._points_m = frame.time_s, points_m

        trust = _TRUST[tracking] * ~doubted
        trust[_EXTREMITIES] /= 1 + (self._jitter_m2 / _CALM_JITTER_M**2) ** 2
        states = tracking[KEY_POINTS]
        inferred = (states == Tracking.INFERRED).sum(axis=1)
        # A sensor places one hidden point well enough from its neighbours, but a limb's whole end it only guesses.
        hidden = (states == Tracking.MISSING).any(axis=1) | (states[:, 1:] == Tracking.INFERRED).all(axis=1)
        faults[(faults == Withheld.NO) & doubted[KEY_POINTS].any(axis=1)] = Withheld.JUMP
        faults[hidden] = Withheld.HIDDEN if tracking.any() else Withheld.NOBODY
        if is_frozen and tracking.any():
            trust[:], faults[:] = 0.0, Withheld.FROZEN
        flicker = np.sqrt(self._flicker_m2[KEY_POINTS].max(axis=1)) / _JUMP_M[KEY_POINTS[:, 2]]
        seen = ~hidden * (1 - 0.25 * inferred) * [ramp(share, *_STEADY_SHARE_OF_JUMP) for share in flicker]
        return Sighting(
            frame.time_s,
            _or_zero(points_m),
            trust,
            faults,
            seen,
            bool(has_shifted[KEY_POINTS[TRUNK]].all() and (has_shifted | (tracking == 0))[KEY_POINTS[LEGS]].all()),
        )

    def _find_jumps(self, time_s: float, step_s: float, points_m: Floats) -> Bools:
        """A point that jumped is doubted until it comes back, or has stayed long enough to be believed."""
        moved = _or_zero(points_m - self._points_m)
        unexpected = moved - self._velocities * step_s
        miss_m2 = np.minimum((moved**2).sum(axis=1), (unexpected**2).sum(axis=1))
        possible_m = 0.5 * _GREATEST_ACCELERATION_M_S2 * step_s**2
        is_quiet = (self._flicker_m2 < _CALM_FLICKER_M**2) & ((self._velocities**2).sum(axis=1) < _CALM_M_S**2)
        self._quiet_s = (self._quiet_s + step_s) * (is_quiet & ~np.isnan(self._points_m[:, 0]))
        is_calm = _LIMB_POINTS & (self._quiet_s > _CALM_FOR_S)
        jumped = miss_m2 > (np.where(is_calm, _JUMP_M / 2, _JUMP_M) + possible_m) ** 2
        flicker_m2 = (np.maximum(np.sqrt(miss_m2) - possible_m, 0.0) * ~jumped) ** 2
        self._flicker_m2 += (flicker_m2 - self._flicker_m2) * min(step_s / _FLICKER_MEMORY_S, 0.1)
        # Stamps that crowd together say nothing about speed.
        self._velocities = moved * ~jumped[:, None] / max(step_s, 1 / 120)
        own_moved, own_unexpected = (step[_EXTREMITIES] - step[_CARRIERS] for step in (moved, unexpected))
        own_miss_m2 = np.minimum((own_moved**2).sum(axis=1), (own_unexpected**2).sum(axis=1))
        self._jitter_m2 = np.maximum(self._jitter_m2 * math.exp(-step_s / _JITTER_MEMORY_S), own_miss_m2)

        is_back = ((points_m - self._believed_m) ** 2).sum(axis=1) < (_JUMP_M / 3) ** 2
        is_alone = is_calm & ~jumped[KEY_POINTS[TRUNK]].any()
        self._doubted_until_s[jumped] = time_s + np.where(is_alone, _CALM_BELIEVED_AFTER_S, _BELIEVED_AFTER_S)[jumped]
        self._doubted_until_s[is_back] = -math.inf
        doubted: Bools = self._doubted_until_s > time_s
        self._believed_m[~doubted] = points_m[~doubted]
        return doubted


def _or_zero(values: Floats) -> Floats:
    return np.where(np.isnan(values), 0.0, values)
