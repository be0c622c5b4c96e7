"""Where the body's weight can be in depth: over the feet, and not far from where it was heading."""

import math

import numpy as np

from ossa.arrays import Floats
from ossa.capture.webcam.bounds import Bound, near
from ossa.capture.webcam.sighting import ANKLES, ELBOWS, HIPS, KNEES, LANDMARK_COUNT, SHOULDERS, WRISTS, facing, unit

# De Leva's segment masses, each shared between the joints at its ends.
_MASS_SHARES = np.zeros(LANDMARK_COUNT)
_MASS_SHARES[[SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES]] = np.c_[[0.17, 0.02, 0.015, 0.185, 0.08, 0.03]]

_SWAY_M = 0.01
_WEIGHT_SHIFT = 0.15  # Of the way from one foot to the other.
_RAISED_FOOT_M = (0.06, 0.14)
# How far ahead of its feet a body is surely, and then surely not, on a chair; and not, and then surely, leaning on
# something. The model can misplace a deep squat by 20 cm, so a chair that nobody mentioned takes that much to show.
_SEATED_M, _SEATED_UNANNOUNCED_M, _LEANING_M = (-0.06, -0.02), (-0.3, -0.22), (0.25, 0.4)
_OFFSET_SMOOTHING_S = 0.15
_VERTICAL_KNOWN_S, _VERTICAL_MEMORY_S = 0.5, 10.0

_TRUNK = np.eye(LANDMARK_COUNT)[[SHOULDERS, HIPS]].mean(axis=1)
_HIPS_ERROR_M = 0.1
_CHEST_ERROR_M = (0.1, 0.03)  # On a chair it can swing freely; on the feet, balance restrains it.
_MOMENTUM_S = 0.25
_LONGEST_GAP_S = 0.5


class Balance:
    """Without it, a shallow squat seen from the front is taken for a straight body that tips towards the camera."""

    def __init__(self, has_seat: bool) -> None:
        self._seated_m = _SEATED_M if has_seat else _SEATED_UNANNOUNCED_M
        self._up = np.zeros(3)
        self._evidence_s = 0.0
        self._ahead_m = 0.0

    def learn(self, points_m: Floats, duration_s: float) -> None:
        """Take the vertical from an upright stance."""
        up = unit(_MASS_SHARES @ points_m - points_m[ANKLES].mean(axis=0))
        if duration_s > 0:
            self._evidence_s = min(self._evidence_s + duration_s, _VERTICAL_MEMORY_S)
            self._up = unit(self._up + (up - self._up) * duration_s / self._evidence_s)

    def reliance(self, points_m: Floats, step_s: float) -> float:
        """From 0 to 1, how surely the feet alone carry the body, as this picture alone places it."""
        if not self._evidence_s:
            return 0.0
        ahead_m = (_MASS_SHARES @ points_m - points_m[ANKLES].mean(axis=0)) @ facing(points_m, self._up)
        self._ahead_m += (ahead_m - self._ahead_m) * -math.expm1(-step_s / _OFFSET_SMOOTHING_S)
        known = min(self._evidence_s / _VERTICAL_KNOWN_S, 1.0)
        return known * float(np.interp(self._ahead_m, (*self._seated_m, *_LEANING_M), (0, 1, 1, 0)))

    def bounds(self, points_m: Floats, ankles_m: Floats, reliance: float) -> list[Bound]:
        """`ankles_m` (2, 3) is where the feet are held."""
        if not reliance:
            return []
        stride_m = ankles_m[1] - ankles_m[0]
        down = np.interp(np.array([-1, 1]) * (stride_m @ self._up), _RAISED_FOOT_M, (1, 0))
        shares = down / down.sum()

        # The weight scatters round the middle of the feet, most along the line between them. The picture shows where
        # it is across the view, which is left alone; that makes one depth the likeliest.
        sight = unit(points_m[HIPS].mean(axis=0))
        away = unit(sight - (sight @ self._up) * self._up)
        across = np.cross(self._up, away)
        shift_across_m, shift_away_m = _WEIGHT_SHIFT * down.min() * (np.array([across, away]) @ stride_m)
        spread_m = math.hypot(_SWAY_M, shift_across_m)
        off_centre = np.clip((_MASS_SHARES @ points_m - shares @ points_m[ANKLES]) @ across / spread_m, -2, 2)
        explained_m = shift_across_m * shift_away_m / spread_m
        likeliest_m = shares @ ankles_m @ away + off_centre * explained_m
        error_m = math.sqrt(_SWAY_M**2 + shift_away_m**2 - explained_m**2)
        return near(_MASS_SHARES * (unit(points_m) @ away), likeliest_m, error_m / reliance)


class Momentum:
    """Chest and hips keep their speed towards the camera. The model's depth swings far faster than a body can."""

    def __init__(self) -> None:
        self._ranges_m: Floats | None = None
        self._speeds_m_s = np.zeros(2)

    def bounds(self, reliance_on_feet: float, step_s: float) -> list[Bound]:
        if self._ranges_m is None or step_s > _LONGEST_GAP_S:
            return []
        chest_m, hips_m = self._ranges_m + self._speeds_m_s * step_s
        chest_error_m = float(np.interp(reliance_on_feet, (0, 1), _CHEST_ERROR_M))
        share = math.sqrt(step_s / _MOMENTUM_S)
        return near(_TRUNK[0], chest_m, share * chest_error_m) + near(_TRUNK[1], hips_m, share * _HIPS_ERROR_M)

    def follow(self, points_m: Floats, step_s: float) -> None:
        ranges_m = _TRUNK @ np.linalg.norm(points_m, axis=1)
        if self._ranges_m is None or step_s > _LONGEST_GAP_S:
            self._speeds_m_s[:] = 0.0
        else:  # Four time constants damp it critically.
            self._speeds_m_s += (ranges_m - self._ranges_m - self._speeds_m_s * step_s) / (4 * _MOMENTUM_S)
        self._ranges_m = ranges_m
