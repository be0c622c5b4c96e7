"""A pose worked out directly from the points, for the fit to start from when it has no last frame to go by."""

import math

import numpy as np

from ossa.arrays import Floats
from ossa.capture.frame import Point as P
from ossa.estimate.geometry import angle_between, cross, direction, frame_of, quaternion_of_matrix
from ossa.estimate.limbs import ARM_POINTS, LEG_POINTS
from ossa.estimate.screening import Sighting
from ossa.multibody import Model
from ossa.multibody.vectors import Quaternion, quaternion_of, quaternion_rotation

# A straighter limb does not show which way it bends.
_CLEARLY_BENT_RAD = math.radians(25)
_UP = np.array([0.0, 1.0, 0.0])


def first_guess(model: Model, sighting: Sighting) -> Floats:
    points, q, at = sighting.points_m, model.neutral(), model.position_index
    hips = (points[P.HipLeft] + points[P.HipRight]) / 2
    trunk = frame_of(points[P.SpineShoulder] - hips, points[P.HipRight] - points[P.HipLeft])
    q[at["pelvis_x"] : at["pelvis_x"] + 3] = hips
    if np.linalg.det(trunk) < 0.5:
        return q  # The points are all in a line: no body.
    q[at["pelvis"] : at["pelvis"] + 4] = quaternion_of_matrix(trunk)

    for suffix, sign, arm, leg in zip(("_l", "_r"), (-1, 1), ARM_POINTS, LEG_POINTS, strict=True):
        if sighting.trust[arm].all():
            upper_arm, q[at[f"elbow_flexion{suffix}"]] = _limb(points[arm] @ trunk, bends_forward=True)
            q[at[f"shoulder{suffix}"] : at[f"shoulder{suffix}"] + 4] = upper_arm
        if sighting.trust[leg].all():
            thigh, q[at[f"knee_flexion{suffix}"]] = _limb(points[leg] @ trunk, bends_forward=False)
            (_, _, across), (flexed, along, outward), (_, _, twisted) = quaternion_rotation(thigh)
            q[at[f"hip_flexion{suffix}"]] = math.atan2(-flexed, along)
            q[at[f"hip_abduction{suffix}"]] = -sign * math.asin(min(max(outward, -1.0), 1.0))
            q[at[f"hip_rotation{suffix}"]] = sign * math.atan2(-across, twisted)
    return q


def _limb(joints: Floats, bends_forward: bool) -> tuple[Quaternion, float]:
    """The upper bone's turn from hanging, and the bend below it."""
    upper, lower = joints[1] - joints[0], joints[2] - joints[1]
    bend = angle_between(upper, lower)
    if _CLEARLY_BENT_RAD < bend < math.pi - 0.1:
        hinge = cross(upper, lower) if bends_forward else cross(lower, upper)
        return quaternion_of_matrix(frame_of(-upper, hinge)), bend
    x, y, z = direction(cross(_UP, -upper)) * angle_between(_UP, -upper)
    return quaternion_of((x, y, z)), 0.0
