"""Which way is up: the sensor's floor plane where there is one, and otherwise what the person's body says.

Up is the direction that the body's cues object to least. Nothing favours the sensor's own axes, so a tilted sensor
gives the same answer.
"""

import math
from collections import deque

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.estimate.geometry import angle_between, cross, direction, dot, length, ramp
from ossa.estimate.level_cues import TRUSTED_AFTER_S, Directions, Mean, Places
from ossa.multibody import State, centre_of_mass

# In quiet stance the weight falls about 4.5 cm in front of an adult's ankles.
_WEIGHT_AHEAD_OF_ANKLES = 0.026  # of stature
# The wider the stance, the less the weight need be midway: a patient who spares one leg is not a tilted camera.
_STANCE_PER_DEGREE_M = 0.06
_SPEED_SPAN_S, _UNKNOWN_SPEED_M_S = 0.15, 0.3
_SUFFIXES = ("_l", "_r")


class Upright:
    def __init__(self, skeleton: Skeleton, has_seat: bool) -> None:
        self._skeleton, self._has_seat = skeleton, has_seat
        segments = ("femur", "tibia", "foot", "humerus", "hand")
        self._joints = [skeleton.model.body_index[segment + suffix] for segment in segments for suffix in _SUFFIXES]

        self._fore_and_aft, self._sideways = Directions(1.2), Directions(1.0)
        self._over_one_foot, self._crouching = Directions(2.0), Directions(4.0)
        self._standing_trunk, self._seated_trunk = Directions(8.0), Directions(6.0)
        self._girdles, self._hanging_arms = Directions(10.0), Directions(10.0)
        self._footprints, self._path = Places(0.004), Places(0.02)
        self._cues = [cue for cue in vars(self).values() if isinstance(cue, Directions | Places)]

        self._floor_normal = Mean(3)
        self._recent: deque[tuple[float, Floats]] = deque()
        self._bends_deg = math.inf, -math.inf
        self.up: Floats | None = None
        """A unit vector in the sensor's space; None until a body or a floor has been seen."""

    def observe_floor(self, floor: Floats, seconds: float) -> None:
        self._floor_normal.add(floor[:3], seconds)
        self.up = direction(self._floor_normal.total)

    def observe_body(self, time_s: float, seconds: float, state: State, legs_are_seen: bool) -> None:
        if self._floor_normal.seconds:
            return
        joints = state.body_to_world[self._joints, :3, 3].reshape(5, 2, 3)
        hips, _, _, shoulders, wrists = joints
        trunk = direction((shoulders - hips).sum(axis=0))
        for left, right in (hips, shoulders):
            self._girdles.level(direction(right - left), seconds / 2)
        if not (legs_are_seen and self._observe_legs(time_s, seconds, state, joints, trunk)):
            self._seated_trunk.plumb(trunk, seconds)
            for arm in shoulders - wrists:
                is_straight = ramp(length(arm) / self._skeleton.lengths_m["upper_arm"], 1.6, 1.8)
                hangs = is_straight * ramp(dot(direction(arm), trunk), 0.85, 0.93)
                self._hanging_arms.level(direction(cross(arm, hips[1] - hips[0])), hangs * seconds)

        # Until the cues fix a direction, the trunk breaks the tie.
        objections = sum((cue.objection() for cue in self._cues), -1e-3 * np.outer(trunk, trunk))
        up = np.linalg.eigh(objections)[1][:, 0]
        self.up = up if dot(up, trunk if self.up is None else self.up) > 0 else -up

    def _observe_legs(self, time_s: float, seconds: float, state: State, joints: Floats, trunk: Floats) -> bool:
        """Returns whether the legs told anything: a sitter's do not."""
        hips, knees, ankles = joints[:3]
        bends_deg = [math.degrees(angle_between(*bones)) for bones in zip(knees - hips, ankles - knees, strict=True)]
        straight = [ramp(bend_deg, 45.0, 25.0) for bend_deg in bends_deg]
        centre, up = centre_of_mass(self._skeleton.model, state), trunk if self.up is None else self.up
        *foot_speeds, speed = self._speeds(time_s, np.vstack((ankles, centre)))
        right = direction(hips[1] - hips[0])
        forward = direction(cross(up, right))
        above_feet = centre - ankles - _WEIGHT_AHEAD_OF_ANKLES * self._skeleton.lengths_m["stature"] * forward
        balance = direction(above_feet.sum(axis=0))

        # A foot is raised when it is higher than the other by more than any doubt about the slope explains.
        soles = [self._sole(state, suffix, up) for suffix in _SUFFIXES]
        apart = soles[1] - soles[0]
        higher_m = [sign * dot(apart, up) - 0.1 * length(apart) for sign in (-1, 1)]
        down, still = [ramp(metres, 0.05, 0.01) for metres in higher_m], ramp(speed, 0.4, 0.1)

        on_both, walks = still * min(down) * min(straight), ramp(speed, 0.4, 0.7) * max(straight)
        self._fore_and_aft.level(direction(cross(balance, right)), on_both * seconds)
        leeway = 1.0 + abs(dot(apart, right)) / _STANCE_PER_DEGREE_M
        self._sideways.level(direction(cross(forward, balance)) / leeway, (on_both + walks) * seconds)
        for side in (0, 1):
            alone = still * straight[side] * ramp(higher_m[1 - side], 0.05, 0.12)
            self._over_one_foot.plumb(direction(above_feet[side]), alone * seconds)
            self._footprints.visit(
                soles[side], down[side] * straight[side] * ramp(foot_speeds[side], 0.25, 0.1) * seconds
            )

        under_trunk = [ramp(dot(direction(leg), trunk), 0.6, 0.85) for leg in hips - ankles]
        stands = max(straight[0] * under_trunk[0], straight[1] * under_trunk[1])
        self._standing_trunk.plumb(trunk, stands * seconds)
        self._path.visit(hips.mean(axis=0), stands * seconds)
        if stands > 0.5 or self._standing_trunk.seconds > TRUSTED_AFTER_S:
            return True
        crouches = self._is_crouching(min(bends_deg), balance, trunk)
        self._crouching.plumb(balance, crouches * seconds)
        return crouches

    def _sole(self, state: State, suffix: str, up: Floats) -> Floats:
        """The forefoot, which stays down when a heel lifts, unless the heel is clearly the lower."""
        model, landmarks = self._skeleton.model, self._skeleton.landmarks
        heel, ball = landmarks["heel" + suffix].locate(model, state), landmarks["ball" + suffix].locate(model, state)
        share = ramp(dot(ball - heel, up), 0.0, 0.06)
        return share * heel + (1 - share) * ball

    def _is_crouching(self, bend_deg: float, balance: Floats, trunk: Floats) -> bool:
        """Before the person has been seen standing. Sitting upright and squatting are nearly one shape, turned."""
        self._bends_deg = least, most = min(self._bends_deg[0], bend_deg), max(self._bends_deg[1], bend_deg)
        # A sitter's knees are well bent and stay so, and their trunk is not thrown forward to balance.
        return not self._has_seat and (
            least < 60 or most - least > 35 or angle_between(balance, trunk) > math.radians(38)
        )

    def _speeds(self, time_s: float, points_m: Floats) -> list[float]:
        self._recent.append((time_s, points_m))
        while len(self._recent) > 2 and time_s - self._recent[1][0] >= _SPEED_SPAN_S:
            self._recent.popleft()
        then_s, before_m = self._recent[0]
        if time_s - then_s < _SPEED_SPAN_S / 3:
            return [_UNKNOWN_SPEED_M_S] * len(points_m)
        return [length(moved) / (time_s - then_s) for moved in points_m - before_m]
