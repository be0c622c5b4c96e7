"""The shoulder's clinical angles and torques, from the ball joint that it is inside.

Everything here is for a right arm, in the thorax's axes; `sign` is -1 to mirror a left one. The order is that of
`COORDINATES`: elevation, plane, rotation, flexion, abduction.
"""

import math

from ossa.arrays import Floats
from ossa.multibody.jit import kernel
from ossa.multibody.vectors import (
    Quaternion,
    Vector,
    Y,
    cross,
    dot,
    quaternion_of,
    quaternion_product,
    quaternion_rotation,
    scale,
    unit,
)

# Nearer than this to hanging or overhead, the arm has no plane.
POLE_RAD = math.radians(10)


@kernel
def _mirrored(q: Quaternion, sign: float) -> Quaternion:
    return sign * q[0], sign * q[1], q[2], q[3]


@kernel
def shoulder_angles(ball: Quaternion, sign: float, angles: Floats) -> None:
    """Flexion and abduction share the elevation between them by its plane. What a pole leaves undefined is NaN."""
    q = _mirrored(ball, sign)
    forward, up, outward = scale(quaternion_rotation(q)[1], -1.0)
    elevation, plane = math.atan2(math.hypot(forward, outward), -up), math.atan2(forward, outward)
    angles[0], angles[1] = elevation, plane
    angles[2] = 2.0 * math.atan2(q[1] * math.copysign(1.0, q[3]), abs(q[3]))
    angles[3], angles[4] = elevation * math.sin(plane), elevation * math.cos(plane)
    if elevation < POLE_RAD:
        angles[1] = math.nan
    elif elevation > math.pi - POLE_RAD:
        angles[1] = angles[2] = angles[3] = angles[4] = math.nan


@kernel
def shoulder_torques(ball: Quaternion, sign: float, moment_in_thorax: Vector, torques: Floats) -> None:
    along_arm = quaternion_rotation(_mirrored(ball, sign))[1]
    moment = (sign * moment_in_thorax[0], sign * moment_in_thorax[1], moment_in_thorax[2])
    # From hanging, every way is up: there, all of the horizontal moment raises the arm.
    raised = min((1.0 - along_arm[1]) / (1.0 - math.cos(POLE_RAD)), 1.0)
    torques[0] = raised * dot(moment, unit(cross(Y, along_arm))) + (1.0 - raised) * math.hypot(moment[0], moment[2])
    torques[1], torques[2], torques[3], torques[4] = moment[1], dot(moment, along_arm), moment[2], -moment[0]


@kernel
def shoulder_ball(flexion: float, abduction: float, rotation: float, sign: float) -> Quaternion:
    swing, twist = quaternion_of((-abduction, 0.0, flexion)), quaternion_of((0.0, rotation, 0.0))
    return _mirrored(quaternion_product(swing, twist), sign)
