"""Turns motion from the sensor's space into one whose Y is up, and whose X is the way that the person first faced.

It comes after the filter, so that a better idea of up never looks like a movement.
"""

import numpy as np

from ossa.arrays import Floats
from ossa.estimate.geometry import frame_of, quaternion_of_matrix
from ossa.multibody import State
from ossa.multibody.jit import kernel
from ossa.multibody.vectors import (
    Quaternion,
    load,
    load_quaternion,
    quaternion_product,
    quaternion_rotation,
    rotate,
    store,
    store_quaternion,
)


@kernel
def _turn_root(turn: Quaternion, q: Floats, v: Floats, a: Floats) -> None:
    """The root's angular speeds are in its own axes, so they stay as they are."""
    for values in (q, v, a):
        store(values, rotate(quaternion_rotation(turn), load(values)))
    store_quaternion(q, quaternion_product(turn, load_quaternion(q, 3)), 3)


class Levelling:
    def __init__(self) -> None:
        self._first_right: Floats | None = None
        self._up, self._axes, self._offset_m = np.zeros(3), np.zeros((3, 3)), np.zeros(3)
        self._sensor_to_level: Quaternion = (0.0, 0.0, 0.0, 1.0)

    def level(self, state: State, up: Floats) -> None:
        if self._first_right is None:
            self._first_right = np.array(quaternion_rotation(load_quaternion(state.q, 3))[2])
        if up is not self._up:
            axes = frame_of(up, self._first_right)
            # The world turns about the person, who would otherwise seem to rise or sink.
            self._offset_m += state.q[:3] @ (self._axes - axes)
            self._up, self._axes, self._sensor_to_level = up, axes, quaternion_of_matrix(axes.T)
        _turn_root(self._sensor_to_level, state.q, state.v, state.a)
        state.q[:3] += self._offset_m
