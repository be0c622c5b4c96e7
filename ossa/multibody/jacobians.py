"""How a body's points move with each speed."""

import numpy as np
from numpy.typing import ArrayLike

from ossa.arrays import Floats
from ossa.multibody.jit import kernel
from ossa.multibody.kinematics import point_position
from ossa.multibody.layout import WORLD, Motion, Tree
from ossa.multibody.model import Model, State
from ossa.multibody.vectors import ZERO, Vector, add, cross, load


@kernel
def fill_jacobian(tree: Tree, motion: Motion, body: int, in_world: Vector, is_point: bool, rows: Floats) -> None:
    """The (3, nv) velocity of a point, or of a direction, that the body carries."""
    for k in range(3):
        for speed in range(rows.shape[1]):
            rows[k, speed] = 0.0
    while body != WORLD:
        for index in range(tree.bodies[body]["first_column"], tree.bodies[body]["end_column"]):
            moved = motion.columns[index]
            velocity = add(cross(load(moved["angular"]), in_world), load(moved["linear"]) if is_point else ZERO)
            for k in range(3):
                rows[k, moved["speed"]] += velocity[k]
        body = tree.bodies[body]["parent"]


def point_jacobian(model: Model, state: State, body: int, point_in_body_m: ArrayLike = ZERO) -> Floats:
    """(3, nv): a point's velocity in the world for each speed, after `forward_kinematics`."""
    rows = np.empty((3, model.nv))
    x, y, z = point_position(state, body, point_in_body_m)
    fill_jacobian(model.tree, state.motion_of(model), range(len(state.bodies))[body], (x, y, z), True, rows)
    return rows


def angular_jacobian(model: Model, state: State, body: int) -> Floats:
    """(3, nv): a body's angular velocity in the world for each speed, after `forward_kinematics`."""
    rows = np.zeros((3, model.nv))
    while body != WORLD:
        record = model.tree.bodies[body]
        for moved in state.motion.columns[record["first_column"] : record["end_column"]]:
            rows[:, moved["speed"]] += moved["angular"]
        body = record["parent"]
    return rows
