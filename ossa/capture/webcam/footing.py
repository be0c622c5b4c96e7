"""Steady the patient's distance, which one picture gives badly, by what they stand or sit on."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Bools, Floats
from ossa.capture.webcam.sighting import ANKLES, HIPS, LANDMARK_COUNT, SHOULDERS, unit

_ONE_PICTURE_ERROR_M = 0.05
_PLANTED_MEMORY_S = 4.0
_AIRBORNE_MEMORY_S = 0.05
_FEET_UNSEEN_MEMORY_S = 0.5
_PLANTED_M_S = 0.3  # The landmark of a planted ankle wanders at up to about this speed.
_RESTING_M_S = 0.1
_SPEED_SMOOTHING_S = 0.15
_LONGEST_GAP_S = 0.5


@dataclass(frozen=True, slots=True)
class Hold:
    """A weighted mean of landmarks' distances from the camera that should stay as it was."""

    shares: Floats
    """(33,), adding up to 1."""
    range_m: float
    error_m: float


class Footing:
    def __init__(self) -> None:
        self._last: tuple[Floats, Floats] | None = None
        self._across_m_s = np.zeros((LANDMARK_COUNT, 3))
        self._reach_m_s = np.zeros(LANDMARK_COUNT)
        self._known_s = 0.0

    def hold(self, points_m: Floats, seen: Bools, step_s: float) -> Hold | None:
        """Planted feet keep their distance; with the feet out of view the hips do, or else the shoulders."""
        if self._last is None or step_s > _LONGEST_GAP_S:
            self._known_s = 0.0
            return None
        last_guess_m, last_fit_m = self._last
        last_ranges_m = np.linalg.norm(last_fit_m, axis=1)
        blend = -math.expm1(-step_s / _SPEED_SMOOTHING_S)
        across_m = (unit(points_m) - unit(last_guess_m)) * last_ranges_m[:, None]
        self._across_m_s += blend * (across_m / step_s - self._across_m_s)
        self._reach_m_s += blend * ((_reach_m(points_m) - _reach_m(last_guess_m)) / step_s - self._reach_m_s)
        self._known_s += step_s

        base = next((pair for pair in (ANKLES, HIPS) if seen[pair].any()), SHOULDERS)
        speeds_m_s = np.linalg.norm(self._across_m_s[base], axis=1)
        stillness = np.exp(-((speeds_m_s / _PLANTED_M_S) ** 2)) * seen[base] + 1e-6
        shares = np.zeros(LANDMARK_COUNT)
        # A foot that reaches for the camera hardly moves in the picture, but it does leave the hips.
        shares[base] = stillness / (_RESTING_M_S**2 + speeds_m_s**2 + self._reach_m_s[base] ** 2) ** 2
        shares /= shares.sum()
        least_s = _AIRBORNE_MEMORY_S if base is ANKLES else _FEET_UNSEEN_MEMORY_S
        memory_s = min(max(_PLANTED_MEMORY_S * stillness.max(), least_s), self._known_s)
        return Hold(shares, float(shares @ last_ranges_m), _ONE_PICTURE_ERROR_M * math.sqrt(step_s / memory_s))

    def remember(self, guess_m: Floats, fit_m: Floats) -> None:
        """The landmarks that `hold` was given, and where they were then placed."""
        self._last = guess_m, fit_m


def _reach_m(points_m: Floats) -> Floats:
    ranges_m: Floats = np.linalg.norm(points_m, axis=1)
    return ranges_m - float(ranges_m[HIPS].mean())
