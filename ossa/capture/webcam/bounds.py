"""What a body cannot do, for choosing among the poses that fit one picture."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Floats
from ossa.capture.webcam.sighting import ANKLES, HIPS, KNEES, LANDMARK_COUNT, TOES, facing, unit

_ERROR_M = 0.01
_TOE_AHEAD_M = 0.1


@dataclass(frozen=True, slots=True)
class Bound:
    """`weights @ ranges` is at most `limit`, in units of its error. A range is a distance from the camera."""

    weights: Floats
    """(33,)"""
    limit: float


def near(weights: Floats, value_m: float, error_m: float) -> list[Bound]:
    return [Bound(sign * weights / error_m, sign * value_m / error_m) for sign in (1, -1)]


def knee_bound(points_m: Floats, side: int, resting_deg: float) -> Bound:
    """A leg that looks short has its knee forward: by half of what the model says, and no less than at rest."""
    hip, knee, ankle = HIPS[side], KNEES[side], ANKLES[side]
    leg_m = points_m[hip] - points_m[ankle]
    forward = facing(points_m, leg_m)
    resting_m = np.linalg.norm(leg_m) / 2 * math.tan(math.radians(resting_deg) / 2)
    share = np.clip(resting_m / max((points_m[knee] - points_m[hip]) @ forward, 1e-6), 0.5, 1)
    weights = np.zeros(LANDMARK_COUNT)
    weights[[hip, knee, ankle]] = np.array([0.5, -1, 0.5]) * (forward @ unit(points_m[knee])) / _ERROR_M
    return Bound(weights, float(share * weights @ np.linalg.norm(points_m, axis=1)))


def toe_bound(points_m: Floats, side: int) -> Bound:
    """A foot that looks short points forward from its shank."""
    ends = [ANKLES[side], TOES[side]]
    forward = facing(points_m, points_m[KNEES[side]] - points_m[ANKLES[side]])
    leverage = unit(points_m[ends]) @ forward
    firmness = leverage[1] ** 2 / _ERROR_M  # From the side, depth has no say in it.
    weights = np.zeros(LANDMARK_COUNT)
    weights[ends] = firmness * leverage * (1, -1)
    return Bound(weights, -firmness * _TOE_AHEAD_M)
