"""Steady the patient's distance, which one picture gives badly, by what they stand or sit on."""

import math
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Bools, Floats
from ossa.capture.webcam.sighting import ANKLES, HIPS, SHOULDERS, Landmark, unit

_PLANTED_M_S = 0.4  # The landmark of a planted ankle wanders at up to about half of this.
_SPEED_SMOOTHING_S = 0.1
_STILL_AFTER_S = 0.5
_LONGEST_GAP_S = 0.5

# How long the held distance takes to follow the picture's. A limb can look shorter than it is but never longer, so a
# picture is soon believed if it puts the patient nearer; further, only if they have changed place and stand tall.
_BENT_S = 30.0
_CLEAR_S = 0.7
_AIRBORNE_S = 0.15
_FEET_UNSEEN_S = 1.5
_OTHER_PLACE_M = 0.05
_SETTLING_S = 2.5
_LARGEST_ERROR = 0.25  # Of the distance.

# How long one foot takes to follow the picture's step from the other.
_STANCE_S = 2.0
_SWING_S = 0.05
_STEP_M, _STEP_S = 0.1, 0.4
_FASTEST_M_S = (0.7, 5.0)  # Still in the picture, and moving in it.


@dataclass(frozen=True, slots=True)
class Hold:
    """How far from the camera a left and a right landmark are."""

    landmarks: list[Landmark]
    ranges_m: Floats
    stillness: float
    """1 when neither has moved of late, and 0 in a step."""


class Footing:
    """Planted feet keep their distance; with the feet out of view the hips do, or else the shoulders."""

    def __init__(self) -> None:
        self._last_m: Floats | None = None
        self._base = ANKLES
        self._ranges_m = np.zeros(2)
        self._settled_rays = np.zeros((2, 3))
        self._doubt = self._stillness = 1.0
        self._across_m_s = np.zeros((2, 3))
        self._reach_m_s = np.zeros(2)

    def hold(self, points_m: Floats, in_picture: Bools, straightness: float, step_s: float) -> Hold:
        """`points_m` are the landmarks as this picture alone places them."""
        base = next((pair for pair in (ANKLES, HIPS) if in_picture[pair].any()), SHOULDERS)
        pictured_m = np.linalg.norm(points_m[base], axis=1)
        if self._last_m is None or step_s > _LONGEST_GAP_S:
            self._ranges_m, self._settled_rays, self._doubt = pictured_m, unit(points_m[base]), 1.0
        else:
            if base is not self._base:  # The body stays where it was while the hold passes on.
                self._ranges_m = pictured_m * self._ranges_m.sum() / _ranges_m(self._last_m)[self._base].sum()
            self._measure_speeds(points_m, self._last_m, base, step_s)
            moving = -np.expm1(-((np.linalg.norm(self._across_m_s, axis=1) / _PLANTED_M_S) ** 4))
            self._stillness = min(self._stillness + step_s / _STILL_AFTER_S, 1 - moving.max())
            self._follow_step(pictured_m, moving if base is ANKLES else np.ones(2), step_s)
            self._weigh_doubt(unit(points_m[base]), moving, straightness * step_s)
            self._follow_distance(pictured_m, moving if base is ANKLES else None, straightness, step_s)
        self._last_m, self._base = points_m, base
        return Hold(base, self._ranges_m, self._stillness)

    def _measure_speeds(self, points_m: Floats, last_m: Floats, base: list[Landmark], step_s: float) -> None:
        blend = _share(step_s / _SPEED_SMOOTHING_S)
        across_m = (unit(points_m[base]) - unit(last_m[base])) * self._ranges_m[:, None]
        self._across_m_s += blend * (across_m / step_s - self._across_m_s)
        receded_m = _ranges_m(points_m) - _ranges_m(last_m)
        self._reach_m_s += blend * ((receded_m[base] - receded_m[HIPS].mean()) / step_s - self._reach_m_s)

    def _weigh_doubt(self, rays: Floats, moving: Floats, upright_s: float) -> None:
        """Moving puts the distance in doubt, and standing tall in one place settles it."""
        settling = _share(upright_s / _SETTLING_S)
        self._settled_rays += (rays - self._settled_rays) * settling
        moved_m = np.linalg.norm(rays - self._settled_rays, axis=1) * self._ranges_m
        self._doubt = max(self._doubt * (1 - settling), moving.max(), min(moved_m.min() / _OTHER_PLACE_M, 1.0) ** 4)

    def _follow_step(self, pictured_m: Floats, moving: Floats, step_s: float) -> None:
        error_m = float(np.diff(pictured_m - self._ranges_m)[0])
        rate_hz = 1 / _STANCE_S + moving.max() / _SWING_S + (error_m / _STEP_M) ** 2 / _STEP_S
        # A foot that reaches for the camera hardly moves in the picture, but it does leave the hips.
        blame = 0.1 + 10 * moving + (self._reach_m_s / _PLANTED_M_S) ** 2
        # A sudden leap in depth that the picture does not show is the model's mistake.
        furthest_m = step_s * np.interp(moving.max(), (0, 1), _FASTEST_M_S)
        change_m = np.clip(error_m * _share(rate_hz * step_s), -furthest_m, furthest_m)
        self._ranges_m = self._ranges_m + np.array([-1, 1]) * blame / blame.sum() * change_m

    def _follow_distance(
        self, pictured_m: Floats, feet_moving: Floats | None, straightness: float, step_s: float
    ) -> None:
        error_m = float(np.mean(pictured_m - self._ranges_m))
        believed = error_m < 0 or error_m > _LARGEST_ERROR * self._ranges_m.mean()
        if feet_moving is None:
            rate_hz = 1 / _FEET_UNSEEN_S
        else:
            clarity = 1.0 if believed else max(self._doubt * straightness, feet_moving.max())
            rate_hz = 1 / _BENT_S + clarity / _CLEAR_S + feet_moving.min() / _AIRBORNE_S
        self._ranges_m = self._ranges_m + error_m * _share(rate_hz * step_s)


def _share(time_constants: float) -> float:
    """How much of a gap a first-order lag closes."""
    return -math.expm1(-time_constants)


def _ranges_m(points_m: Floats) -> Floats:
    ranges_m: Floats = np.linalg.norm(points_m, axis=1)
    return ranges_m
