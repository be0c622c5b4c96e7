"""What a body cannot do, for choosing among the poses that fit one picture."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Floats
from ossa.capture.webcam.sighting import ANKLES, ELBOWS, HIPS, KNEES, LANDMARK_COUNT, SHOULDERS, WRISTS, facing, unit

# De Leva's segment masses, each shared between the joints at its ends.
_MASS_SHARES = np.zeros(LANDMARK_COUNT)
_MASS_SHARES[[SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES]] = np.c_[[0.17, 0.02, 0.015, 0.185, 0.08, 0.03]]

_SWAY_M = 0.02
_BALANCE_ERROR_M = 0.02
_FALLEN_M = 0.4  # A body this far ahead of its feet is lying, or leaning on something.
_VERTICAL_MEMORY_S = 10.0
_KNEE_ERROR_M = 0.01
_PICTURED_MASS_ERROR_M = 0.05
_MOMENTUM_S = 0.25
_LONGEST_GAP_S = 0.5


@dataclass(frozen=True, slots=True)
class Bound:
    """`weights @ ranges` is at most `limit`, in units of its error. A range is a distance from the camera."""

    weights: Floats
    """(33,)"""
    limit: float


def knee_bound(points_m: Floats, side: int) -> Bound:
    """A leg that looks short is bent forwards, by at least half of what the model says."""
    blend = np.zeros(LANDMARK_COUNT)
    blend[[HIPS[side], KNEES[side], ANKLES[side]]] = -0.5, 1.0, -0.5
    backward = -facing(points_m, points_m[HIPS[side]] - points_m[ANKLES[side]])
    sight = unit(points_m[KNEES[side]])
    weights = blend * (backward @ sight) / _KNEE_ERROR_M
    return Bound(weights, float(weights @ np.linalg.norm(points_m, axis=1)) / 2)


class Balance:
    """The centre of mass does not pass the feet forwards. Backwards it may, as there could be a chair.

    Without this, a shallow squat seen from the front is taken for a straight body that tips towards the camera.
    """

    def __init__(self) -> None:
        self._up = np.zeros(3)
        self._evidence_s = 0.0

    def learn(self, points_m: Floats, duration_s: float) -> None:
        """Take the vertical from an upright stance."""
        up = unit(_MASS_SHARES @ points_m - points_m[ANKLES].mean(axis=0))
        if duration_s > 0:
            self._evidence_s = min(self._evidence_s + duration_s, _VERTICAL_MEMORY_S)
            self._up = unit(self._up + (up - self._up) * duration_s / self._evidence_s)

    def bounds(self, points_m: Floats) -> list[Bound]:
        forward = facing(points_m, self._up)
        blend = _MASS_SHARES.copy()
        blend[max(ANKLES, key=lambda ankle: float(points_m[ankle] @ forward))] -= 1
        if not self._evidence_s or blend @ points_m @ forward > _FALLEN_M:
            return []
        # Only depth is in doubt: a lean across the picture is real.
        sight = unit(points_m[HIPS].mean(axis=0))
        away = unit(sight - (sight @ self._up) * self._up)
        ahead = blend * (unit(points_m) @ away) * (forward @ away)
        return [Bound(ahead / _BALANCE_ERROR_M, _SWAY_M / _BALANCE_ERROR_M)]


class Momentum:
    """The centre of mass keeps its speed towards the camera. The model's depth swings far faster than a body can."""

    def __init__(self) -> None:
        self._range_m: float | None = None
        self._speed_m_s = 0.0

    def bounds(self, step_s: float) -> list[Bound]:
        if self._range_m is None or step_s > _LONGEST_GAP_S:
            return []
        error_m = _PICTURED_MASS_ERROR_M * math.sqrt(step_s / _MOMENTUM_S)
        expected_m = self._range_m + self._speed_m_s * step_s
        return [Bound(sign * _MASS_SHARES / error_m, sign * expected_m / error_m) for sign in (1, -1)]

    def follow(self, points_m: Floats, step_s: float) -> None:
        range_m = float(_MASS_SHARES @ np.linalg.norm(points_m, axis=1))
        if self._range_m is None or step_s > _LONGEST_GAP_S:
            self._speed_m_s = 0.0
        else:  # Four time constants damp it critically.
            self._speed_m_s += (range_m - self._range_m - self._speed_m_s * step_s) / (4 * _MOMENTUM_S)
        self._range_m = range_m
