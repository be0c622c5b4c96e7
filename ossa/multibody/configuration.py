"""Adding to and subtracting positions, which are not a flat space where a joint is a ball."""

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.multibody.jit import kernel
from ossa.multibody.model import Model
from ossa.multibody.vectors import (
    conjugate,
    load,
    load_quaternion,
    quaternion_of,
    quaternion_product,
    rotation_vector_of,
    store,
    store_quaternion,
)


@kernel
def displace(speed_positions: Ints, q: Floats, change: Floats, result: Floats) -> None:
    speed = 0
    while speed < len(change):
        at = speed_positions[speed]
        if at >= 0:
            result[at] = q[at] + change[speed]
            speed += 1
        else:
            turned = quaternion_product(load_quaternion(q, -1 - at), quaternion_of(load(change, speed)))
            store_quaternion(result, turned, -1 - at)
            speed += 3


@kernel
def displacement(speed_positions: Ints, start: Floats, end: Floats, change: Floats) -> None:
    speed = 0
    while speed < len(change):
        at = speed_positions[speed]
        if at >= 0:
            change[speed] = end[at] - start[at]
            speed += 1
        else:
            between = quaternion_product(conjugate(load_quaternion(start, -1 - at)), load_quaternion(end, -1 - at))
            store(change, rotation_vector_of(between), speed)
            speed += 3


def integrate(model: Model, q: Floats, change: Floats) -> Floats:
    """The positions after moving at the speeds `change` for one second."""
    if np.shape(q) != (model.nq,) or np.shape(change) != (model.nv,):
        raise ValueError(f"This model has {model.nq} positions and {model.nv} speeds.")
    result = np.empty(model.nq)
    displace(model.speed_positions, np.array(q, np.float64), np.array(change, np.float64), result)
    return result
