"""Which way is up: the sensor's floor plane where there is one, and otherwise what the person's body says.

Each cue says that some direction is level, to within an error that no amount of watching averages away. The cues are
summed as quadratic forms, and up is the direction that they object to least. Nothing favours the sensor's own axes,
so a tilted sensor gives the same answer.
"""

import math
from collections import deque

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.estimate.geometry import angle_between, cross, direction, length, ramp
from ossa.multibody import State, centre_of_mass

# In quiet stance the weight falls about 4.5 cm in front of an adult's ankles.
_WEIGHT_AHEAD_OF_ANKLES = 0.026  # of stature

_ERRORS_DEG = {
    "weight over the feet, fore and aft": 1.2,
    "weight over the feet, sideways": 1.0,  # for feet that are together
    "weight over one foot": 2.0,
    "weight over the feet, crouching": 4.0,
    "trunk upright": 8.0,
    "trunk upright, seated": 6.0,
    "hips and shoulders level": 10.0,
    "arms hanging": 10.0,
}
_FOOTPRINT_ERROR_M, _PATH_ERROR_M = 0.004, 0.02
_STANCE_PER_DEGREE_M = 0.06
_TRUSTED_AFTER_S = 0.5
_MEMORY_S = 120.0
_SPEED_SPAN_S = 0.15

_IDENTITY = np.eye(3)


class _Mean:
    """A weighted mean over time, which counts for less until it has been fed for a while."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.total, self.seconds = np.zeros(shape), 0.0

    def add(self, value: Floats, seconds: float) -> None:
        kept = 1.0 - seconds / _MEMORY_S
        self.total, self.seconds = kept * self.total + seconds * value, kept * self.seconds + seconds

    def value(self) -> Floats:
        return self.total / max(self.seconds, _TRUSTED_AFTER_S)


class _Plane(_Mean):
    """Points that lie in one level plane."""

    def __init__(self) -> None:
        super().__init__((4, 4))

    def add_point(self, point_m: Floats, seconds: float) -> None:
        homogeneous = np.append(point_m, 1.0)
        self.add(np.outer(homogeneous, homogeneous), seconds)

    def scatter_m2(self) -> Floats:
        moments = self.value()
        scatter: Floats = moments[:3, :3] - np.outer(moments[:3, 3], moments[:3, 3]) / max(moments[3, 3], 1e-12)
        return scatter


class Upright:
    def __init__(self, skeleton: Skeleton, has_seat: bool) -> None:
        self._skeleton, self._has_seat = skeleton, has_seat
        self._joints = [
            skeleton.model.body_index[segment + suffix]
            for segment in ("femur", "tibia", "foot", "humerus", "hand")
            for suffix in ("_l", "_r")
        ]
        self._cues = {name: _Mean((3, 3)) for name in _ERRORS_DEG}
        self._footprints, self._path, self._floor_normal = _Plane(), _Plane(), _Mean((3,))
        self._recent: deque[tuple[float, Floats]] = deque()
        self._bends_deg = math.inf, -math.inf
        self.up: Floats | None = None
        """A unit vector in the sensor's space; None until a body or a floor has been seen."""

    def observe_floor(self, floor: Floats, step_s: float) -> None:
        self._floor_normal.add(floor[:3], step_s)
        self.up = direction(self._floor_normal.total)

    def observe_body(self, time_s: float, step_s: float, state: State, legs_are_seen: bool) -> None:
        if self._floor_normal.seconds:
            return
        joints = state.body_to_world[self._joints, :3, 3].reshape(5, 2, 3)
        hips, _, _, shoulders, wrists = joints
        trunk = direction((shoulders - hips).sum(axis=0))
        self._level("hips and shoulders level", direction(hips[1] - hips[0]), step_s / 2)
        self._level("hips and shoulders level", direction(shoulders[1] - shoulders[0]), step_s / 2)
        if not (legs_are_seen and self._observe_legs(time_s, step_s, state, joints, trunk)):
            self._plumb("trunk upright, seated", trunk, step_s)
            for arm in shoulders - wrists:
                hangs = ramp(length(arm) / self._skeleton.lengths_m["upper_arm"], 1.6, 1.8) * ramp(
                    direction(arm) @ trunk, 0.85, 0.93
                )
                self._level("arms hanging", direction(cross(arm, hips[1] - hips[0])), hangs * step_s)
        self._conclude(trunk)

    def _observe_legs(self, time_s: float, step_s: float, state: State, joints: Floats, trunk: Floats) -> bool:
        """Returns whether the person is on their feet."""
        hips, knees, ankles = joints[:3]
        bends_deg = [
            math.degrees(angle_between(knees[side] - hips[side], ankles[side] - knees[side])) for side in (0, 1)
        ]
        straight = [ramp(bend_deg, 45.0, 25.0) for bend_deg in bends_deg]
        centre = centre_of_mass(self._skeleton.model, state)
        speeds = self._speeds(time_s, np.vstack((ankles, centre)))
        up = trunk if self.up is None else self.up
        right = direction(hips[1] - hips[0])
        forward = direction(cross(up, right))
        above_feet = centre - ankles - _WEIGHT_AHEAD_OF_ANKLES * self._skeleton.lengths_m["stature"] * forward
        balance = direction(above_feet.sum(axis=0))

        # A foot is raised when it is higher than the other by more than any doubt about the slope explains.
        soles = [self._sole(state, suffix, up) for suffix in ("_l", "_r")]
        apart = soles[1] - soles[0]
        higher_m = [sign * (apart @ up) - 0.1 * length(apart) for sign in (-1, 1)]
        down = [ramp(metres, 0.05, 0.01) for metres in higher_m]
        still = ramp(speeds[2], 0.4, 0.1)
        both = still * min(down) * min(straight)
        either = both + ramp(speeds[2], 0.4, 0.7) * max(straight)  # a walker sways evenly about their feet
        self._level("weight over the feet, fore and aft", direction(cross(balance, right)), both * step_s)
        # The wider the stance, the looser this is: a patient who spares one leg must not be read as a tilted camera.
        leeway = 1.0 + abs(apart @ right) / _STANCE_PER_DEGREE_M
        self._level("weight over the feet, sideways", direction(cross(forward, balance)) / leeway, either * step_s)
        for side in (0, 1):
            alone = still * straight[side] * ramp(higher_m[1 - side], 0.05, 0.12)
            self._plumb("weight over one foot", direction(above_feet[side]), alone * step_s)
            self._footprints.add_point(
                soles[side], down[side] * straight[side] * ramp(speeds[side], 0.25, 0.1) * step_s
            )
        standing = max(
            straight[side] * ramp(direction(hips[side] - ankles[side]) @ trunk, 0.6, 0.85) for side in (0, 1)
        )
        self._plumb("trunk upright", trunk, standing * step_s)
        self._path.add_point(hips.mean(axis=0), standing * step_s)
        if standing > 0.5:
            return True

        is_crouching = self._is_crouching(min(bends_deg), balance, trunk)
        self._plumb("weight over the feet, crouching", balance, is_crouching * step_s)
        return is_crouching or self._cues["trunk upright"].seconds > _TRUSTED_AFTER_S

    def _sole(self, state: State, suffix: str, up: Floats) -> Floats:
        """The forefoot, which stays down when a heel lifts, unless the heel is clearly the lower."""
        heel, ball = (
            self._skeleton.landmarks[name + suffix].locate(self._skeleton.model, state) for name in ("heel", "ball")
        )
        return ball + ramp((ball - heel) @ up, 0.0, 0.06) * (heel - ball)

    def _is_crouching(self, bend_deg: float, balance: Floats, trunk: Floats) -> bool:
        """Before the person has been seen standing. Sitting upright and squatting are nearly one shape, turned."""
        if self._has_seat or self._cues["trunk upright"].seconds > _TRUSTED_AFTER_S:
            return False
        self._bends_deg = least, most = min(self._bends_deg[0], bend_deg), max(self._bends_deg[1], bend_deg)
        # A sitter's knees are well bent and stay so, and their trunk is not thrown forward to balance.
        return least < 60 or most - least > 35 or angle_between(balance, trunk) > math.radians(38)

    def _speeds(self, time_s: float, points_m: Floats) -> list[float]:
        """Unknown at first, and then taken to be a brisk but not a walking pace."""
        self._recent.append((time_s, points_m))
        while len(self._recent) > 2 and time_s - self._recent[1][0] >= _SPEED_SPAN_S:
            self._recent.popleft()
        then_s, before_m = self._recent[0]
        if time_s - then_s < _SPEED_SPAN_S / 3:
            return [0.3] * len(points_m)
        return [length(moved) / (time_s - then_s) for moved in points_m - before_m]

    def _level(self, cue: str, level: Floats, seconds: float) -> None:
        if seconds:
            self._cues[cue].add(np.outer(level, level), seconds)

    def _plumb(self, cue: str, vertical: Floats, seconds: float) -> None:
        if seconds:
            self._cues[cue].add(_IDENTITY - np.outer(vertical, vertical), seconds)

    def _conclude(self, trunk: Floats) -> None:
        footprints_m2 = self._footprints.scatter_m2()
        # Feet that are tracked unsteadily are also tracked wrongly.
        error_m2 = _FOOTPRINT_ERROR_M**2 + 0.25 * np.linalg.eigvalsh(footprints_m2)[0]
        objections = footprints_m2 / error_m2 + self._path.scatter_m2() / _PATH_ERROR_M**2
        for name, cue in self._cues.items():
            objections += cue.value() / math.radians(_ERRORS_DEG[name]) ** 2
        objections += 1e-3 * (_IDENTITY - np.outer(trunk, trunk))
        up = np.linalg.eigh(objections)[1][:, 0]
        self.up = up if up @ (trunk if self.up is None else self.up) > 0 else -up
