"""A made-up person who does a level's demonstration in front of a made-up Kinect."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from ossa.anatomy.clinical import Clinical
from ossa.anatomy.coordinates import SUFFIX, Side
from ossa.anatomy.person import Person
from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats
from ossa.capture.frame import Point, Recording, SourceInfo, Tracking
from ossa.estimate.planting import Planter
from ossa.exercise.level import Level
from ossa.multibody import State, forward_kinematics

RATE_HZ = 30
_PAUSE_S = 1.5  # before the first repetition, and after the last
_JITTER_M, _DRIFT_M, _DRIFT_S = 0.002, 0.003, 1.5
# A metre up and 2.8 m in front of the person, looking at them and tipped a little down.
_SENSOR_AT_M = np.array([2.8, 1.0, 0.0])
_WORLD_TO_SENSOR = Rotation.from_euler("yx", (90, -5), degrees=True).as_matrix()

_LIMB_LANDMARKS = {"Hand": "hand", "HandTip": "fingertip", "Foot": "forefoot"}
_SPINE_LANDMARKS = {
    "SpineBase": "pelvis",
    "SpineMid": "spine",
    "SpineShoulder": "chest",
    "Head": "head",
    "Neck": "head",
}


def _landmark(point: Point) -> str:
    for word, suffix in (("Left", "_l"), ("Right", "_r")):
        if point.name.endswith(word):
            part = point.name.removesuffix(word)
            return _LIMB_LANDMARKS.get(part, part.lower()) + suffix
    return _SPINE_LANDMARKS[point.name]


def demo_recording(level: Level, side: Side = "right", person: Person = Person()) -> Recording:
    """The level's repetitions, with a sensor's noise. The same arguments give the same frames."""
    shown = level.demonstration
    rest, peak = (
        {name: deg for key, deg in pose.items() for name in level.expand([key], side)}
        for pose in (shown.rest, shown.peak)
    )

    def angles_deg(time_s: float) -> dict[str, float]:
        turns = min(max((time_s - _PAUSE_S) / shown.seconds, 0.0), level.repetitions)
        # Out and back with least jerk, and a breath between repetitions.
        phase = max(1.0 - abs(turns % 1.0 - 0.5) / 0.44, 0.0)
        out = phase**3 * (10 - 15 * phase + 6 * phase**2)
        return rest | {name: rest.get(name, 0.0) + out * (deg - rest.get(name, 0.0)) for name, deg in peak.items()}

    seconds = 2 * _PAUSE_S + level.repetitions * shown.seconds
    return perform(angles_deg, seconds, person, standing_on="left" if side == "right" else "right")


def perform(
    angles_deg: Callable[[float], Mapping[str, float]], seconds: float, person: Person, standing_on: Side
) -> Recording:
    """Track a figure that takes these clinical angles over time, with one foot flat on the floor."""
    skeleton = Skeleton(person)
    model, clinical, planter = skeleton.model, Clinical(skeleton.model), Planter(skeleton)
    posed, figure = State(model), State(model)
    landmarks = [skeleton.landmarks[_landmark(point)] for point in Point]
    bodies = [model.body_index[landmark.body] for landmark in landmarks]
    in_body_m = np.array([(*landmark.in_body_m, 1.0) for landmark in landmarks])
    in_body_m[Point.SpineShoulder, 1] += 0.04
    in_body_m[Point.Neck, 1] -= 0.11
    feet = [model.body_index["foot_l"], model.body_index["foot_r"]]

    times_s = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    points_m = np.empty((len(times_s), len(Point), 3))
    for index, time_s in enumerate(times_s):
        angles = {name: math.radians(deg) for name, deg in angles_deg(time_s).items()}
        clinical.write_angles(angles, posed.q)
        hip, knee, ankle = (
            angles.get(name + SUFFIX[standing_on], 0.0)
            for name in ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")
        )
        posed.q[3:7] = 0.0, 0.0, math.sin((knee - hip - ankle) / 2), math.cos((knee - hip - ankle) / 2)
        forward_kinematics(model, posed)
        ankles_m = posed.body_to_world[feet, 1, 3]
        planter.plant(posed, 1.0 * (ankles_m - ankles_m.min() < 0.015), False, 1 / RATE_HZ, figure)
        points_m[index] = np.einsum("pij,pj->pi", figure.body_to_world[bodies, :3], in_body_m)

    points_m = (points_m - _SENSOR_AT_M) @ _WORLD_TO_SENSOR.T + _noise_m(points_m.shape)
    floors = np.tile([*_WORLD_TO_SENSOR[:, 1], _SENSOR_AT_M[1]], (len(times_s), 1))
    tracking = np.full(points_m.shape[:2], Tracking.TRACKED, np.uint8)
    return Recording(SourceInfo("demo", "Demonstration"), times_s, points_m, tracking, floors)


def _noise_m(shape: tuple[int, ...]) -> Floats:
    jitter, wander = np.random.default_rng(0).normal(size=(2, *shape))
    kept = math.exp(-1 / (RATE_HZ * _DRIFT_S))
    for index in range(1, len(wander)):
        wander[index] = kept * wander[index - 1] + math.sqrt(1 - kept**2) * wander[index]
    noise: Floats = _JITTER_M * jitter + _DRIFT_M * wander
    return noise
