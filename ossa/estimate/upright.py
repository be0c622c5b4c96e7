"""Which way is up: the sensor's floor plane where there is one, and otherwise what the person's body says.

Up is the direction that the body's cues object to least. Nothing favours the sensor's own axes, so a tilted sensor
gives the same answer.
"""

import math
from collections import deque
from collections.abc import Sequence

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
_DECIDED_AFTER_S, _SETTLING_BACK_S, _HELD_UP_MEMORY_S = 0.2, 0.15, 0.7
_KNOCKED_RAD = math.radians(3)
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
        self._cues: tuple[Directions | Places, ...] = (
            *(self._fore_and_aft, self._sideways, self._over_one_foot, self._standing_trunk, self._girdles),
            *(self._footprints, self._path),
        )
        self._until_standing = (self._crouching, self._seated_trunk, self._hanging_arms)

        self._floor_normal, self._resting_trunk, self._votes = Mean(3), Mean(3), Mean()
        self._held_up = Mean(2)
        self._recent: deque[tuple[float, Floats]] = deque()
        self.up: Floats | None = None
        """A unit vector in the sensor's space; None until a body or a floor has been seen."""

    def disagrees_with(self, floor: Floats) -> bool:
        return bool(self._floor_normal.seconds) and angle_between(floor[:3], self._floor_normal.total) > _KNOCKED_RAD

    def observe_floor(self, floor: Floats, seconds: float) -> None:
        self._floor_normal.add(floor[:3], seconds)
        self.up = direction(self._floor_normal.total)

    def observe_body(
        self, time_s: float, seconds: float, state: State, legs_are_seen: bool, ankles_are_bent: bool
    ) -> None:
        if self._floor_normal.seconds:
            return
        joints = state.body_to_world[self._joints, :3, 3].reshape(5, 2, 3)
        hips, _, _, shoulders, wrists = joints
        trunk = direction((shoulders - hips).sum(axis=0))
        for left, right in (hips, shoulders):
            self._girdles.level(direction(right - left), seconds / 2)
        if not (legs_are_seen and self._observe_legs(time_s, seconds, state, joints, trunk, ankles_are_bent)):
            self._observe_sitter(seconds, trunk, hips[1] - hips[0], shoulders - wrists)

        has_stood = self._standing_trunk.seconds > TRUSTED_AFTER_S
        cues = self._cues if has_stood else (*self._cues, *self._until_standing)
        # Until the cues fix a direction, the trunk breaks the tie.
        objections = sum((cue.objection() for cue in cues), -1e-3 * np.outer(trunk, trunk))
        up = np.linalg.eigh(objections)[1][:, 0]
        self.up = up if dot(up, trunk if self.up is None else self.up) > 0 else -up

    def _observe_sitter(self, seconds: float, trunk: Floats, right: Floats, arms: Floats) -> None:
        """Sitters lean forwards but hardly back, so upright is the furthest back that the trunk stays."""
        rest = direction(self._resting_trunk.total) if self._resting_trunk.seconds else trunk
        forward_deg = math.degrees(dot(trunk, direction(cross(rest, right))))
        kept = math.exp(-ramp(forward_deg, -6.0, -12.0) * seconds / _SETTLING_BACK_S)
        for cue in (self._resting_trunk, self._seated_trunk, self._hanging_arms):
            cue.fade(kept)
        seconds *= ramp(forward_deg, 8.0, 3.0)
        self._resting_trunk.add(trunk, seconds)
        self._seated_trunk.plumb(trunk, seconds)
        for arm in arms:
            is_straight = ramp(length(arm) / self._skeleton.lengths_m["upper_arm"], 1.6, 1.8)
            hangs = is_straight * ramp(dot(direction(arm), trunk), 0.85, 0.93)
            self._hanging_arms.level(direction(cross(arm, right)), hangs * seconds)

    def _observe_legs(
        self, time_s: float, seconds: float, state: State, joints: Floats, trunk: Floats, ankles_are_bent: bool
    ) -> bool:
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
        is_held_up = self._is_held_up(
            seconds, dot(apart, right), apart, (cross(right, forward), trunk - dot(trunk, forward) * forward)
        )
        down = [ramp(metres, 0.05, 0.01) * (1 - held) for metres, held in zip(higher_m, is_held_up, strict=True)]

        still, walks = ramp(speed, 0.4, 0.1), ramp(speed, 0.4, 0.7) * max(straight)
        quiet = still * min(straight) * ramp(max(higher_m), 0.05, 0.01)
        self._fore_and_aft.level(direction(cross(balance, right)), quiet * seconds)
        leeway = 1.0 + abs(dot(apart, right)) / _STANCE_PER_DEGREE_M
        self._sideways.level(direction(cross(forward, balance)) / leeway, (quiet * min(down) + walks) * seconds)
        for side in (0, 1):
            alone = still * straight[side] * ramp(higher_m[1 - side], 0.05, 0.12)
            self._over_one_foot.plumb(direction(above_feet[side]), alone * seconds)
            is_planted = down[side] * straight[side] * ramp(foot_speeds[side], 0.25, 0.1)
            self._footprints.visit(soles[side], is_planted * seconds)

        under_trunk = [ramp(dot(direction(leg), trunk), 0.6, 0.85) for leg in hips - ankles]
        stands = max(straight[0] * under_trunk[0], straight[1] * under_trunk[1])
        self._standing_trunk.plumb(trunk, stands * seconds)
        self._path.visit(hips.mean(axis=0), stands * seconds)
        # A sitter is at rest with their knees well bent, and neither shins nor trunk are thrown forward to balance.
        leans = angle_between(balance, trunk) > math.radians(50)
        crouches = self._began_on_feet(seconds, max(bends_deg) < 60 or speed > 0.35 or leans or ankles_are_bent)
        if stands > 0.5 or self._standing_trunk.seconds > TRUSTED_AFTER_S:
            return True
        self._crouching.plumb(balance, crouches * seconds)
        return crouches

    def _is_held_up(self, seconds: float, width_m: float, apart: Floats, body_ups: Sequence[Floats]) -> list[float]:
        """For each foot, judged by hips and trunk alike: up itself would just tip until the foot was down."""
        rises_m = [dot(apart, body_up) for body_up in body_ups]
        higher_m = np.array((-max(rises_m), min(rises_m))) - 0.06 * abs(width_m)
        self._held_up.fade(math.exp(-seconds / _HELD_UP_MEMORY_S))
        self._held_up.add(higher_m, seconds)
        return [ramp(metres, 0.012, 0.022) for metres in self._held_up.total / self._held_up.seconds]

    def _sole(self, state: State, suffix: str, up: Floats) -> Floats:
        """The forefoot, which stays down when a heel lifts, unless the heel is clearly the lower."""
        model, landmarks = self._skeleton.model, self._skeleton.landmarks
        heel, ball = landmarks["heel" + suffix].locate(model, state), landmarks["ball" + suffix].locate(model, state)
        share = ramp(dot(ball - heel, up), 0.0, 0.06)
        return share * heel + (1 - share) * ball

    def _began_on_feet(self, seconds: float, looks_so: bool) -> bool:
        """Decided by the first moments: later, a sitter who leans forward has the very shape of a squat, turned."""
        if self._votes.seconds < _DECIDED_AFTER_S:
            self._votes.add(np.array(1.0 if looks_so else -1.0), seconds)
        return not self._has_seat and bool(self._votes.total > 0)

    def _speeds(self, time_s: float, points_m: Floats) -> list[float]:
        self._recent.append((time_s, points_m))
        while len(self._recent) > 2 and time_s - self._recent[1][0] >= _SPEED_SPAN_S:
            self._recent.popleft()
        then_s, before_m = self._recent[0]
        if time_s - then_s < _SPEED_SPAN_S / 3:
            return [_UNKNOWN_SPEED_M_S] * len(points_m)
        return [length(moved) / (time_s - then_s) for moved in points_m - before_m]
