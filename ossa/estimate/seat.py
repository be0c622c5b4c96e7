"""Whether a seat carries the body.

Sitting is a squat that could not stand by itself, so a seat is found when the weight comes to rest behind the feet.
Its height is then known, and the pelvis is on it for as long as it stays that low, however the trunk leans.
"""

import math

from ossa.estimate.geometry import ramp

# Each pair runs from where a thing is surely false to where it is surely true.
_THIGHS_ARE_LEVEL = 0.75, 0.55  # the cosine of their angle from plumb
_THIGHS_ARE_RAISED = 0.9, 0.8
_PELVIS_RESTS_M_S = 0.3, 0.05
_BEHIND_HEELS_M = {True: (-0.05, -0.01), False: (-0.02, 0.03)}  # by whether a seat was declared
_FAR_BEHIND_HEELS_M = 0.06, 0.13
_ABOVE_SEAT_M = 0.07, 0.03
_HEIGHT_MEMORY_S = 0.3


class Seat:
    def __init__(self, is_declared: bool) -> None:
        self._is_declared = is_declared
        self._hips_m = math.nan

    def touching(
        self, thighs_cosine: float, hips_m: float, rising_m_s: float, behind_heels_m: float, step_s: float
    ) -> float:
        """0 to 1. `hips_m` is their height above the floor, and `behind_heels_m` is where the centre of mass is."""
        rests = ramp(abs(rising_m_s), *_PELVIS_RESTS_M_S)
        # A Kinect often tracks a sitter's thighs far too steep. Weight that is well behind the feet then tells.
        is_perched = ramp(thighs_cosine, *_THIGHS_ARE_RAISED) * ramp(behind_heels_m, *_BEHIND_HEELS_M[False])
        thighs_are_level = max(ramp(thighs_cosine, *_THIGHS_ARE_LEVEL), is_perched)
        sits = thighs_are_level * rests * ramp(behind_heels_m, *_BEHIND_HEELS_M[self._is_declared])
        if sits > 0.9:
            before_m = hips_m if math.isnan(self._hips_m) else self._hips_m
            self._hips_m = hips_m + (before_m - hips_m) * math.exp(-step_s / _HEIGHT_MEMORY_S)
        elif not (thighs_are_level or self._is_declared):
            self._hips_m = math.nan  # A seat that was only inferred must be found anew each time.
        if math.isnan(self._hips_m):
            return sits
        stays = max(rests, ramp(behind_heels_m, *_FAR_BEHIND_HEELS_M)) * ramp(
            abs(hips_m - self._hips_m), *_ABOVE_SEAT_M
        )
        return max(sits, thighs_are_level * stays)
