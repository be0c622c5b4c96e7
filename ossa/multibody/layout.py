"""The arrays that kernels run over. They are arrays of records, so a call from Python passes few of them."""

from typing import NamedTuple

import numpy as np

from ossa.arrays import Floats, Records

WORLD = -1
SLIDE, TURN, BALL = 0, 1, 2

_VECTOR = (np.float64, (3,))

BODY = np.dtype(
    [
        # Topology: fixed. Parents come before their children, and each range is first to one past last.
        ("parent", np.int64),
        ("first_step", np.int64),
        ("end_step", np.int64),
        ("first_column", np.int64),
        ("end_column", np.int64),
        ("is_oriented", np.int64),  # whether `orientation` was given
        # Size: may change in place.
        ("offset", _VECTOR),  # the joint frame's origin, in the parent's frame
        ("orientation", np.float64, (3, 3)),
        ("mass", np.float64),
        ("centre_of_mass", _VECTOR),
        ("inertia", np.float64, (3, 3)),  # about the centre of mass, in the body's axes
    ]
)

STEP = np.dtype(
    [
        ("kind", np.int64),
        ("axis", _VECTOR),
        ("gain", np.float64),  # multiplies the drive; may change in place
        ("position", np.int64),  # into q, for a step that one coordinate drives directly
        ("speed", np.int64),  # into v, likewise
        ("first_curve", np.int64),  # an empty range for such a step
        ("end_curve", np.int64),
    ]
)

CURVE = np.dtype(
    [
        ("position", np.int64),
        ("speed", np.int64),
        ("is_tilt", np.int64),
        ("tilt_axis", _VECTOR),
        ("first_piece", np.int64),
        ("end_piece", np.int64),
        ("ends_term", np.int64),  # the last factor of a product
    ]
)

MOTION = np.dtype(
    [
        # Written by the caller. World axes; the moment is about the world's origin.
        ("external_force", _VECTOR),
        ("external_moment", _VECTOR),
        # Written by kinematics. Spatial vectors in world axes, at the world's origin.
        ("body_to_world", np.float64, (4, 4)),
        ("angular_velocity", _VECTOR),
        ("linear_velocity", _VECTOR),
        ("angular_acceleration", _VECTOR),
        ("linear_acceleration", _VECTOR),
        # Written by dynamics: what the parent exerts on the body. World axes; the moment is about the body's origin.
        ("joint_force", _VECTOR),
        ("joint_moment", _VECTOR),
    ]
)

# How a joint moves its child for one unit of one speed. A coupled speed has a column in each joint that it moves.
COLUMN = np.dtype([("speed", np.int64), ("slope", np.float64), ("angular", _VECTOR), ("linear", _VECTOR)])


class Tree(NamedTuple):
    bodies: Records
    steps: Records
    curves: Records
    pieces: Floats
    gravity: Floats


class Motion(NamedTuple):
    q: Floats
    v: Floats
    a: Floats
    torque: Floats
    bodies: Records
    columns: Records
