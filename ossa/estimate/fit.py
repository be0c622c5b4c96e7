"""Fits the skeleton to one frame's points. Where the points say nothing, habits of the human body decide.

Each wish is weighted by the miss that it can be expected to have, in metres or radians.
"""

import math

import numpy as np

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.capture.frame import Point as P
from ossa.estimate.feet import foot_trust, lowness
from ossa.estimate.first_guess import first_guess
from ossa.estimate.geometry import angle_between, cross, direction, ramp
from ossa.estimate.limbs import ARM_POINTS, KEY_POINTS, LEG_POINTS, LEGS
from ossa.estimate.reasons import Withheld
from ossa.estimate.screening import FORGOTTEN_AFTER_S, Sighting
from ossa.multibody import State
from ossa.multibody.inverse_kinematics import Fitter

_SIDES = (("Left", "_l"), ("Right", "_r"))

# A tracked point, its landmark, and the miss. A Kinect's shoulders slide about, and its mid-spine is interpolated.
_POINTS = (
    (P.SpineShoulder, "chest", 0.012),
    (P.SpineBase, "pelvis", 0.03),
    (P.SpineMid, "spine", 0.03),
    *(
        (P[name + side], name.lower() + suffix, miss_m)
        for name, miss_m in (
            ("Shoulder", 0.015),
            ("Elbow", 0.012),
            ("Wrist", 0.012),
            ("Hip", 0.012),
            ("Knee", 0.01),
            ("Ankle", 0.012),
        )
        for side, suffix in _SIDES
    ),
)
# Trackers disagree about where the head, hands and feet are, so only their directions are used.
_AIMS = (
    *((P[f"Ankle{side}"], P[f"Foot{side}"], f"forefoot{suffix}", 0.12) for side, suffix in _SIDES),
    *((P[f"Wrist{side}"], P[f"Hand{side}"], f"hand{suffix}", 0.35) for side, suffix in _SIDES),
    *((P[f"Wrist{side}"], P[f"HandTip{side}"], f"fingertip{suffix}", 0.3) for side, suffix in _SIDES),
    *((P[f"Wrist{side}"], P[f"Thumb{side}"], f"thumb{suffix}", 0.35) for side, suffix in _SIDES),
)
_HEAD_MISS_RAD = 0.15
_STANCE_SEGMENTS = ("femur", "tibia", "foot")

# The miss from neutral. The pelvis's tilt cannot be seen, so the back takes a share of each bend at the hips.
_NEUTRAL_RAD = {
    "trunk_bending": 0.3,
    "trunk_rotation": 0.5,
    "neck_flexion": 0.6,
    "neck_bending": 0.5,
    "shoulders_protraction": 0.2,
    **{
        name + suffix: miss_rad
        for name, miss_rad in (
            ("shoulder_shrug", 0.2),
            ("forearm_pronation", 0.7),
            ("wrist_flexion", 0.5),
            ("wrist_deviation", 0.25),
            ("ankle_dorsiflexion", 1.0),
            ("ankle_inversion", 0.25),
            ("hip_rotation", 1.0),
            ("elbow_flexion", 5.0),
        )
        for _, suffix in _SIDES
    },
}
BACK_PER_HIP_FLEXION = 0.3
_BACK_MISS_RAD = 0.1
_SEEN_FLAT_RAD, _UNSEEN_FLAT_RAD, _HIDDEN_LEG_RAD = 0.5, 0.15, 0.1
_UNSEEN_TWIST_RAD = 0.12

# How fast what is hardly seen may change. These hold a twist or a hidden limb still, and delay nothing that is seen.
_UNSEEN_RAD_S, _UNSEEN_TWIST_RAD_S = 15.0, 2.5
_RETRY_MISS_M = 0.04

_TRACKED = np.array([point for point, _, _ in _POINTS])
_POINT_WEIGHTS = np.array([miss_m**-2 for _, _, miss_m in _POINTS])
_AIM_FROM, _AIM_TO = (np.array([*(aim[end] for aim in _AIMS), head]) for end, head in enumerate((P.Neck, P.Head)))
_AIM_WEIGHTS = np.array([*(aim[3] for aim in _AIMS), _HEAD_MISS_RAD]) ** -2
_KEY_TARGETS = np.array([[_TRACKED.tolist().index(point) for point in limb] for limb in KEY_POINTS])


class PoseFit:
    """The pose is in the sensor's space."""

    def __init__(self, skeleton: Skeleton, seated: bool) -> None:
        self._skeleton, self._seated = skeleton, seated
        model, speed = skeleton.model, skeleton.model.speed_index
        self.state = State(model)
        self._time_s = -math.inf

        segments = [
            *(skeleton.landmarks[landmark].body for _, landmark, _ in _POINTS),
            *(skeleton.landmarks[landmark].body for _, _, landmark, _ in _AIMS),
            "head",
            *(segment + suffix for _, suffix in _SIDES for segment in _STANCE_SEGMENTS),
        ]
        self._fitter = Fitter(model, len(segments), habits=len(_NEUTRAL_RAD) + 1, untwisted=2)
        self._goals = goals = self._fitter.goals
        goals.bounds[:] = skeleton.ranges_rad
        goals.targets["body"] = [model.body_index[segment] for segment in segments]
        goals.targets["in_body"] = (0.0, 1.0, 0.0)
        self._points, self._aims, stances = np.split(goals.targets, np.cumsum([len(_POINTS), len(_AIM_FROM)]))
        self._stances = stances.reshape(2, -1)
        self._points["is_point"] = 1

        for habit, (name, miss_rad) in enumerate(_NEUTRAL_RAD.items()):
            goals.habits[habit] = (speed[name], 0, 0), (1.0, 0.0, 0.0), 0.0, miss_rad**-2
        bending = [speed[name] for name in ("trunk_flexion", "hip_flexion_l", "hip_flexion_r")]
        goals.habits[-1] = bending, (1.0, -BACK_PER_HIP_FLEXION / 2, -BACK_PER_HIP_FLEXION / 2), 0.0, _BACK_MISS_RAD**-2
        goals.untwisted["speed"], goals.untwisted["axis"] = [speed["shoulder_l"], speed["shoulder_r"]], (0.0, 1.0, 0.0)
        self._hip_twist_habits = [list(_NEUTRAL_RAD).index(f"hip_rotation{suffix}") for _, suffix in _SIDES]
        self._twists = [
            speed["shoulder_l"] + 1,
            speed["shoulder_r"] + 1,
            speed["hip_rotation_l"],
            speed["hip_rotation_r"],
        ]
        self._pronations = [speed["forearm_pronation_l"], speed["forearm_pronation_r"]]

    def resize(self, spine_m: float, flat_foot: Floats) -> None:
        """Follow the skeleton after it is scaled. `spine_m` reaches the tracked top of the spine."""
        landmarks, trunk_m = self._skeleton.landmarks, self._skeleton.lengths_m["trunk"]
        self._points["in_body"] = [landmarks[landmark].in_body_m for _, landmark, _ in _POINTS]
        self._points["in_body"][0, 1] += spine_m - trunk_m
        self._aims["in_body"][:-1] = [direction(np.asarray(landmarks[name].in_body_m)) for _, _, name, _ in _AIMS]
        self._aims["in_body"][:2] = flat_foot

    def solve(self, sighting: Sighting, up: Floats) -> Floats:
        """Fit `state`, and return each limb's miss in metres."""
        self._aim_at_points(sighting)
        self._aim_legs(sighting, up)
        straightness = self._straightness(sighting)
        self._goals.untwisted["weight"] = 1.0 + straightness[:2] * _UNSEEN_TWIST_RAD**-2
        self._goals.habits["weight"][self._hip_twist_habits] = 1.0 + straightness[2:] * _UNSEEN_TWIST_RAD**-2

        step_s, self._time_s = sighting.time_s - self._time_s, sighting.time_s
        if step_s > FORGOTTEN_AFTER_S:
            self._solve_afresh(sighting)
            return self._misses_m(sighting)

        step_s = max(step_s, 1 / 120)
        self._goals.anchor[:] = self.state.q
        self._goals.anchor_weights[:] = (_UNSEEN_RAD_S * step_s) ** -2
        self._goals.anchor_weights[self._twists] += straightness * (_UNSEEN_TWIST_RAD_S * step_s) ** -2
        self._goals.anchor_weights[self._pronations] = (2 * _UNSEEN_TWIST_RAD_S * step_s) ** -2
        cost = self._fitter.solve(self.state)
        if self._misses_m(sighting).max() > _RETRY_MISS_M:
            # The last pose may have led into a dead end, such as an elbow that would have to bend backwards.
            followed = self.state.q.copy()
            if self._solve_afresh(sighting) > 0.5 * cost:
                self.state.q[:] = followed
                self._fitter.solve(self.state, most_steps=0)
        return self._misses_m(sighting)

    def _solve_afresh(self, sighting: Sighting) -> float:
        self._goals.anchor[:] = self.state.q[:] = first_guess(self._skeleton.model, sighting)
        self._goals.anchor_weights[:] = 0.1
        return self._fitter.solve(self.state, most_steps=40)

    def _aim_at_points(self, sighting: Sighting) -> None:
        points, trust = sighting.points_m, sighting.trust
        self._points["goal"], self._points["weight"] = points[_TRACKED], _POINT_WEIGHTS * trust[_TRACKED]
        reaches = points[_AIM_TO] - points[_AIM_FROM]
        reaches_m = np.sqrt((reaches**2).sum(axis=1)) + 1e-9
        weights = _AIM_WEIGHTS * trust[_AIM_TO] * trust[_AIM_FROM] * np.minimum(reaches_m / 0.06, 1.0) ** 2
        weights[:2] = _AIM_WEIGHTS[:2] * foot_trust(sighting, self._skeleton.forefoot_m)
        self._aims["goal"], self._aims["weight"] = reaches / reaches_m[:, None], weights

    def _aim_legs(self, sighting: Sighting, up: Floats) -> None:
        """A low foot tends to be flat. A leg that is out of view stands, or sits if there is a seat."""
        self._stances["goal"], self._stances["weight"] = up, 0.0
        unseen = 1.0 - self._aims["weight"][:2] / _AIM_WEIGHTS[:2]
        self._stances["weight"][:, 2] = lowness(sighting, up) * (_SEEN_FLAT_RAD**-2 + unseen * _UNSEEN_FLAT_RAD**-2)
        for side in np.flatnonzero(sighting.faults[LEGS] == Withheld.HIDDEN):
            self._stances["weight"][side] = _HIDDEN_LEG_RAD**-2
            if self._seated:
                hips = sighting.points_m[P.HipRight] - sighting.points_m[P.HipLeft]
                self._stances["goal"][side, 0] = direction(cross(hips, up))

    def _straightness(self, sighting: Sighting) -> Floats:
        """For each arm and then each leg: 1 while its bend is too slight to show its twist."""
        straightness = np.ones(4)
        for index, limb in enumerate((*ARM_POINTS, *LEG_POINTS)):
            if sighting.trust[limb].all():
                top, middle, end = sighting.points_m[limb]
                straightness[index] = ramp(math.degrees(angle_between(middle - top, end - middle)), 45.0, 15.0) ** 2
        return straightness

    def _misses_m(self, sighting: Sighting) -> Floats:
        """The root mean square over each limb's key points."""
        squares = ((self._points["reached"] - self._points["goal"]) ** 2).sum(axis=1) * sighting.trust[_TRACKED]
        misses: Floats = np.sqrt(squares[_KEY_TARGETS].mean(axis=1))
        return misses
