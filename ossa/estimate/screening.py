"""Judges each tracked point before it is used: inferred, jittering, jumping, or on the wrong side."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Bools, Bytes, Floats
from ossa.capture.frame import Frame, Tracking
from ossa.capture.frame import Point as P
from ossa.estimate.geometry import cross, direction, ramp
from ossa.estimate.limbs import ARMS, KEY_POINTS, LEGS, TRUNK
from ossa.estimate.reasons import Withheld

_TRUST = np.array([0.0, 0.1, 1.0])  # by Tracking

# A step that misses both where a point was and where it was heading by this much is no human movement.
# A Kinect's ordinary restlessness reaches about two thirds of it.
_JUMP_M = np.full(len(P), np.inf)
_JUMP_M[KEY_POINTS[ARMS]], _JUMP_M[KEY_POINTS[LEGS]], _JUMP_M[KEY_POINTS[TRUNK]] = 0.2, 0.16, 0.12
_JUMP_M[[P.SpineBase, P.SpineMid, P.Neck]] = 0.12
_GREATEST_ACCELERATION_M_S2 = 30.0
_BELIEVED_AFTER_S = 0.15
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


def _pairs(*names: str) -> tuple[list[int], list[int]]:
    return [P[f"{name}Left"] for name in names], [P[f"{name}Right"] for name in names]


# The points that a sensor mixes up together, of which the first two are the evidence, and the limbs that they spoil.
_SWAPS = (
    (_pairs("Hip"), slice(None)),
    (_pairs("Shoulder"), slice(None)),
    (_pairs("Knee", "Ankle", "Foot"), LEGS),
    (_pairs("Elbow", "Wrist", "Hand", "HandTip", "Thumb"), ARMS),
)
_SWAP_EVIDENCE = np.array([[(sides[side] * 2)[:2] for sides, _ in _SWAPS] for side in (0, 1)])
_SWAP_DOUBTED_S = 1.0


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


class Screen:
    def __init__(self) -> None:
        self._time_s = -math.inf
        self._points_m = np.full((len(P), 3), np.nan)
        self._velocities = np.zeros((len(P), 3))
        self._jitter_m2 = np.zeros(len(_EXTREMITIES))
        self._flicker_m2 = np.zeros(len(P))
        self._believed_m = self._points_m.copy()
        self._doubted_until_s = np.full(len(P), -math.inf)
        self._swapped_since_s: list[float | None] = [None] * len(_SWAPS)

    def look(self, frame: Frame) -> Sighting:
        tracking = np.where(np.isfinite(frame.points_m).all(axis=1), frame.tracking, Tracking.MISSING)
        points_m = np.where(tracking[:, None] > 0, frame.points_m, np.nan)
        step_s = frame.time_s - self._time_s
        if step_s > FORGOTTEN_AFTER_S:
            self._points_m[:], self._velocities[:], step_s = np.nan, 0.0, FORGOTTEN_AFTER_S

        faults = np.zeros(len(KEY_POINTS), np.uint8)
        self._undo_swaps(frame.time_s, points_m, tracking, faults)
        doubted = self._find_jumps(frame.time_s, step_s, points_m)
        self._time_s, self._points_m = frame.time_s, points_m

        trust = _TRUST[tracking] * ~doubted
        trust[_EXTREMITIES] /= 1 + (self._jitter_m2 / _CALM_JITTER_M**2) ** 2
        states = tracking[KEY_POINTS]
        inferred = (states == Tracking.INFERRED).sum(axis=1)
        # A sensor places one hidden point well enough from its neighbours, but a limb's whole end it only guesses.
        hidden = (states == Tracking.MISSING).any(axis=1) | (states[:, 1:] == Tracking.INFERRED).all(axis=1)
        faults[(faults == Withheld.NO) & doubted[KEY_POINTS].any(axis=1)] = Withheld.JUMP
        faults[hidden] = Withheld.HIDDEN if tracking.any() else Withheld.NOBODY
        flicker = np.sqrt(self._flicker_m2[KEY_POINTS].max(axis=1)) / _JUMP_M[KEY_POINTS[:, 2]]
        seen = ~hidden * (1 - 0.25 * inferred) * [ramp(share, *_STEADY_SHARE_OF_JUMP) for share in flicker]
        return Sighting(frame.time_s, _or_zero(points_m), trust, faults, seen)

    def _find_jumps(self, time_s: float, step_s: float, points_m: Floats) -> Bools:
        """A point that jumped is doubted until it comes back, or has stayed long enough to be believed."""
        moved = _or_zero(points_m - self._points_m)
        unexpected = moved - self._velocities * step_s
        miss_m2 = np.minimum((moved**2).sum(axis=1), (unexpected**2).sum(axis=1))
        possible_m = 0.5 * _GREATEST_ACCELERATION_M_S2 * step_s**2
        jumped = miss_m2 > (_JUMP_M + possible_m) ** 2
        flicker_m2 = (np.maximum(np.sqrt(miss_m2) - possible_m, 0.0) * ~jumped) ** 2
        self._flicker_m2 += (flicker_m2 - self._flicker_m2) * min(step_s / _FLICKER_MEMORY_S, 0.1)
        # Stamps that crowd together say nothing about speed.
        self._velocities = moved * ~jumped[:, None] / max(step_s, 1 / 120)
        own_moved, own_unexpected = (step[_EXTREMITIES] - step[_CARRIERS] for step in (moved, unexpected))
        own_miss_m2 = np.minimum((own_moved**2).sum(axis=1), (own_unexpected**2).sum(axis=1))
        self._jitter_m2 = np.maximum(self._jitter_m2 * math.exp(-step_s / _JITTER_MEMORY_S), own_miss_m2)

        is_back = ((points_m - self._believed_m) ** 2).sum(axis=1) < (_JUMP_M / 2) ** 2
        self._doubted_until_s[jumped] = time_s + _BELIEVED_AFTER_S
        self._doubted_until_s[is_back] = -math.inf
        doubted: Bools = self._doubted_until_s > time_s
        self._believed_m[~doubted] = points_m[~doubted]
        return doubted

    def _undo_swaps(self, time_s: float, points_m: Floats, tracking: Bytes, faults: Bytes) -> None:
        is_impossible = _is_mislabelled(points_m)
        # Whether the line from right to left has reversed between two frames.
        now, before = (points[_SWAP_EVIDENCE[0]] - points[_SWAP_EVIDENCE[1]] for points in (points_m, self._points_m))
        reversed_ = ((now + 0.7 * before) * before).sum(axis=(1, 2)) < -0.002
        for group, ((left, right), limbs) in enumerate(_SWAPS):
            if not reversed_[group]:
                self._swapped_since_s[group] = None
                continue
            since_s = self._swapped_since_s[group] = self._swapped_since_s[group] or time_s
            faults[limbs] = Withheld.SWAPPED
            # Labels that last and make a possible body were right after all: it was the earlier ones that were wrong.
            if is_impossible or time_s - since_s < _SWAP_DOUBTED_S:
                points_m[left + right], tracking[left + right] = points_m[right + left], tracking[right + left]
        if _is_mislabelled(points_m) if reversed_.any() else is_impossible:
            faults[:] = Withheld.SWAPPED


def _or_zero(values: Floats) -> Floats:
    return np.where(np.isnan(values), 0.0, values)


def _is_mislabelled(points_m: Floats) -> bool:
    """Whether the shoulders face away from the hips, elbows or knees cross right over, or both feet point back."""
    across = (
        points_m[[P.HipRight, P.ShoulderRight, P.ElbowRight, P.KneeRight]]
        - points_m[[P.HipLeft, P.ShoulderLeft, P.ElbowLeft, P.KneeLeft]]
    )
    hips, shoulders = direction(across[0]), direction(across[1])
    if hips @ shoulders < -0.3 or across[2] @ shoulders < -0.12 or across[3] @ hips < -0.12:
        return True
    shanks = points_m[[P.KneeLeft, P.KneeRight]] - points_m[[P.AnkleLeft, P.AnkleRight]]
    feet = points_m[[P.FootLeft, P.FootRight]] - points_m[[P.AnkleLeft, P.AnkleRight]]
    return all(direction(cross(shank, hips)) @ direction(foot) < -0.6 for shank, foot in zip(shanks, feet, strict=True))
