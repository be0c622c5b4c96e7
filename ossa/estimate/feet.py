"""What a tracker's foot points are worth, and how they lie when a foot is flat."""

import math

import numpy as np

from ossa.arrays import Floats
from ossa.capture.frame import Point as P
from ossa.estimate.geometry import angle_between, direction, dot, length, ramp
from ossa.estimate.limbs import LEG_POINTS, LEGS
from ossa.estimate.reasons import Withheld
from ossa.estimate.screening import Sighting

FEET = (P.FootLeft, P.FootRight)

# The line from ankle to forefoot slopes down by about this much in a flat foot; more for a Kinect, whose ankle is high.
_USUAL_SLOPE_DEG, _SLOPES_DEG = 16, range(5, 41)
# A heel can lift but cannot sink, so flat is the middle of the least slopes: those within this of the lowest tenth.
_FLAT_SPREAD_DEG = 11
# Between shin and foot. Upright stance is 100 to 120, and few sit with their feet tucked back as far as this.
_BENT_ANKLE_RAD = math.radians(87)


def foot_trust(sighting: Sighting, forefoot_m: float) -> Floats:
    """A Kinect that loses the toes puts the foot's point close under the ankle."""
    reaches = sighting.points_m[FEET,] - sighting.points_m[LEG_POINTS[:, 2]]
    trust: Floats = sighting.trust[FEET,] * sighting.trust[LEG_POINTS[:, 2]]
    return trust * [ramp(length(reach) / forefoot_m, 0.7, 0.95) for reach in reaches]


def lowness(sighting: Sighting, up: Floats) -> Floats:
    """For each foot, 0 to 1: how much it looks like one that is standing on the floor."""
    knees, ankles = sighting.points_m[LEG_POINTS[:, 1]], sighting.points_m[LEG_POINTS[:, 2]]
    is_seen, heights_m = sighting.faults[LEGS] != Withheld.HIDDEN, ankles @ up
    raised_m = (heights_m - heights_m.min()) * is_seen.all()
    uprightness = [ramp(dot(direction(shank), up), 0.4, 0.65) for shank in knees - ankles]
    low: Floats = is_seen * np.array([ramp(metres, 0.12, 0.04) for metres in raised_m]) * uprightness
    return low


def ankles_are_bent(sighting: Sighting, forefoot_m: float) -> bool:
    knees, ankles, feet = (sighting.points_m[points,] for points in (LEG_POINTS[:, 1], LEG_POINTS[:, 2], FEET))
    angles_rad = [angle_between(*bones) for bones in zip(knees - ankles, feet - ankles, strict=True)]
    return max(angles_rad) < _BENT_ANKLE_RAD and bool(foot_trust(sighting, forefoot_m).min() > 0.5)


class FlatFoot:
    def __init__(self) -> None:
        self._counts = np.zeros((2, len(_SLOPES_DEG)))

    def observe(self, sighting: Sighting, up: Floats, forefoot_m: float, seconds: float) -> None:
        for side, weight in enumerate(foot_trust(sighting, forefoot_m) * lowness(sighting, up)):
            foot = sighting.points_m[FEET[side]] - sighting.points_m[LEG_POINTS[side, 2]]
            slope_deg = min(max(round(math.degrees(angle_between(foot, up))) - 90, _SLOPES_DEG[0]), _SLOPES_DEG[-1])
            self._counts[side, slope_deg - _SLOPES_DEG[0]] += weight * seconds

    def direction(self) -> Floats:
        """From ankle to forefoot, in the foot's axes. The flatter foot tells, as the other may be spared."""
        totals = [counts.cumsum() for counts in self._counts if counts.sum() > 0.1 * self._counts.sum()]
        flat = [total[: np.searchsorted(total, 0.1 * total[-1]) + _FLAT_SPREAD_DEG] for total in totals]
        slopes_deg = [_SLOPES_DEG[np.searchsorted(total, total[-1] / 2)] for total in flat]
        slope_rad = np.radians(min(slopes_deg, default=_USUAL_SLOPE_DEG))
        return np.array([np.cos(slope_rad), -np.sin(slope_rad), 0.0])
