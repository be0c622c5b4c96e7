"""What may be carrying the body: how firmly each corner of each sole, and of a seat, touches.

A Kinect's feet wander together by 10 cm, so no foot's own height or speed says whether it is down. Each foot is
compared with the other instead, and is off the floor only when its ankle and its forefoot both say so.
"""

import math

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.estimate.geometry import cross, direction, dot, length, ramp
from ossa.estimate.seat import Seat
from ossa.multibody import State
from ossa.multibody.model import GRAVITY_M_S2

FEET, SEAT = (0, 1), 2
CORNERS = 4

_UP, _LEVEL = np.array([0.0, 1.0, 0.0]), np.array([1.0, 0.0, 1.0])
# Where pressure can centre, in statures from the ankle: forward, up, and half the width.
_HEEL = np.array([-0.028, -0.039, 0.014])
_BALL = np.array([0.079, -0.039, 0.024])
_TOES_BEYOND_BALL = 0.02
# Likewise from between the hips: the buttocks, and the thighs as far as a chair's edge.
_SEAT_CORNERS = np.array([(-0.05, -0.05, -0.08), (-0.05, -0.05, 0.08), (0.07, -0.05, -0.08), (0.07, -0.05, 0.08)])

# Each pair runs from where a thing is surely false to where it is surely true.
_END_IS_DOWN_M = 0.05, 0.012  # a heel above its forefoot, or the reverse
_FOOT_IS_DOWN_M = 0.09, 0.03  # above the other foot
_FOOT_STAYS_M_S = 1.2, 0.2  # faster than the other foot
_OTHER_FOOT_IS_TOO_FAR_M = 0.15, 0.3  # from under the centre of mass, to carry it alone
_OTHER_FOOT_CARRIES_ALL = 0.25, 0.12  # the centre of mass, as a share of the way from it to this one
# A foot's pitch is too poorly seen to forbid either end.
_LIFTED_END_FIRMNESS = 0.02
_FLIGHT_M, _FLOATING_M, _FLOOR_MEMORY_S = 0.08, 0.2, 1.0


class Contacts:
    """In a world whose Y is up."""

    def __init__(self, skeleton: Skeleton, has_seat: bool) -> None:
        self._skeleton, self._seat = skeleton, Seat(has_seat)
        index = skeleton.model.body_index
        self._feet, self._thighs = [index["foot_l"], index["foot_r"]], [index["femur_l"], index["femur_r"]]
        self.corners_m = np.zeros((3, CORNERS, 3))
        self.firmness = np.zeros((3, CORNERS))
        """0 to 1. A corner that is less sure to touch is dearer to lean on."""
        self.touching = np.zeros(3)
        """0 to 1, for each foot and the seat."""
        self.in_flight = False
        self.is_floating = False
        """The feet are far from the floor, yet the body does not fall: the tracking is wrong, or something holds it."""
        self._floor_m = math.nan

    def find(self, state: State, centre_of_mass_m: Floats, step_s: float, legs_are_seen: bool) -> None:
        """After inverse dynamics without any support, so that the root's joint force is what the supports must give."""
        self._find_feet(state, centre_of_mass_m)
        self._find_seat(state, centre_of_mass_m, step_s)
        self._find_floor(state, step_s, legs_are_seen)
        self.firmness *= self.touching[:, None] ** 2

    def _find_feet(self, state: State, centre_of_mass_m: Floats) -> None:
        heights_m, speeds = zip(*(self._place_sole(state, side) for side in FEET), strict=True)
        middles_m = self.corners_m[:SEAT].mean(axis=1)
        for side, other in (FEET, FEET[::-1]):
            apart = (middles_m[side] - middles_m[other]) * _LEVEL
            towards_m = dot(centre_of_mass_m - middles_m[other], direction(apart))
            # In a lunge the hidden rear foot is tracked too low, but the other must be down all the same.
            is_needed = ramp(towards_m, *_OTHER_FOOT_IS_TOO_FAR_M)
            # A foot that balance does not need is believed when it lifts only a little.
            is_spare = ramp(towards_m / max(length(apart), 0.05), *_OTHER_FOOT_CARRIES_ALL)
            raised_m = (heights_m[side] - heights_m[other]).min() * (1 + 3 * is_spare) - 0.1 * is_needed
            self.touching[side] = ramp(raised_m, *_FOOT_IS_DOWN_M) * ramp(
                speeds[side] - speeds[other], *_FOOT_STAYS_M_S
            )

    def _place_sole(self, state: State, side: int) -> tuple[Floats, float]:
        """Returns the heights of the ankle and the forefoot, and the level speed of the slower."""
        body, stature_m = self._feet[side], self._skeleton.lengths_m["stature"]
        axes, ankle = state.body_to_world[body, :3, :3], state.body_to_world[body, :3, 3]
        right = direction(axes[:, 2] * _LEVEL)
        heel, ball = (ankle + axes[:, :2] @ place[:2] * stature_m for place in (_HEEL, _BALL))
        toes = ball + _TOES_BEYOND_BALL * stature_m * cross(_UP, right)
        narrow, wide = _HEEL[2] * stature_m * right, _BALL[2] * stature_m * right
        self.corners_m[side] = heel - narrow, heel + narrow, toes - wide, toes + wide
        for end, rise_m in ((slice(0, 2), heel[1] - ball[1]), (slice(2, 4), ball[1] - heel[1])):
            self.firmness[side, end] = max(ramp(rise_m, *_END_IS_DOWN_M), _LIFTED_END_FIRMNESS)

        spin, drift = state.bodies["angular_velocity"][body], state.bodies["linear_velocity"][body]
        speed = min(math.hypot(*(drift + cross(spin, point))[::2]) for point in (ankle, ball))
        return np.array((ankle[1], ball[1])), speed

    def _find_seat(self, state: State, centre_of_mass_m: Floats, step_s: float) -> None:
        pelvis = state.body_to_world[0]
        right = direction(pelvis[:3, 2] * _LEVEL)
        forward = cross(_UP, right)
        stature_m = self._skeleton.lengths_m["stature"]
        self.corners_m[SEAT], self.firmness[SEAT] = pelvis[:3, 3] + stature_m * _SEAT_CORNERS @ (forward, _UP, right), 1

        self.touching[SEAT] = self._seat.touching(
            thighs_cosine=state.body_to_world[self._thighs, 1, 1].max(),
            hips_m=state.q[1] - self.corners_m[:SEAT, :, 1].min(),
            rising_m_s=state.v[1],
            behind_heels_m=(self.corners_m[:SEAT, :2] @ forward).min() - centre_of_mass_m @ forward,
            step_s=step_s,
        )

    def _find_floor(self, state: State, step_s: float, legs_are_seen: bool) -> None:
        soles_m = self.corners_m[:SEAT, :, 1].min(axis=1)
        if not legs_are_seen or math.isinf(step_s):
            self._floor_m = soles_m.min()
        above_m, seated = soles_m.min() - self._floor_m, self.touching[SEAT]
        needed = state.bodies["joint_force"][0, 1] / (self._skeleton.model.mass_kg * GRAVITY_M_S2)
        is_high = above_m > 2 * _FLIGHT_M  # The filter rounds a short flight off, so it never looks quite weightless.
        self.in_flight = above_m > _FLIGHT_M and needed < (0.6 if is_high or self.in_flight else 0.15) and not seated
        self.is_floating = abs(above_m) > _FLOATING_M and not (self.in_flight or seated)
        if self.in_flight:
            self.touching[:] = 0.0
            return
        # Only someone seated can keep both feet off the floor, and then the floor stays where it was.
        if not (seated and above_m > 0.03):
            self._floor_m += above_m * -math.expm1(-step_s / _FLOOR_MEMORY_S)
        for side in FEET:
            under_hips = (state.q[1] - soles_m[side]) / self._skeleton.lengths_m["stature"]
            is_down = ramp(soles_m[side] - self._floor_m, 0.14, 0.07) * ramp(under_hips, 0.13, 0.18)
            self.touching[side] *= 1.0 - seated * (1.0 - is_down)
