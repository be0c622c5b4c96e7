"""How fast the person is moving, which sets the filter's bandwidth."""

import math
from collections import deque

import numpy as np

from ossa.arrays import Floats
from ossa.multibody import Model, State

_SPAN_S = 0.17
_MEMORY_S = 0.6


class Pace:
    def __init__(self, model: Model) -> None:
        names = ("pelvis", "foot_l", "foot_r", "hand_l", "hand_r", "humerus_l", "humerus_r")
        self._bodies = [model.body_index[name] for name in names]
        self._last: tuple[float, Floats] | None = None
        self._velocities: deque[tuple[float, Floats]] = deque()

    def update(self, time_s: float, state: State) -> Floats:
        """Metres a second, for the trunk with the legs, and for each arm."""
        places = state.body_to_world[self._bodies, :3, 3]
        places[3:5] -= places[5:]
        if self._last is not None and time_s - self._last[0] < 0.02:
            return self._speeds()
        if self._last is not None:
            self._velocities.append((time_s, (places - self._last[1])[:5] / (time_s - self._last[0])))
            while time_s - self._velocities[0][0] > _SPAN_S:
                self._velocities.popleft()
        self._last = time_s, places
        return self._speeds()

    def _speeds(self) -> Floats:
        if len(self._velocities) < 2:
            return np.zeros(3)
        # The median: a tracker's sudden steps are not movement.
        ordered = np.sort([velocity for _, velocity in self._velocities], axis=0)
        median = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
        pelvis, left_foot, right_foot, left_hand, right_hand = np.sqrt((median**2).sum(axis=1))
        return np.array([max(pelvis, left_foot / 2, right_foot / 2), left_hand / 2, right_hand / 2])


def held(paces: Floats, earlier: Floats, step_s: float) -> Floats:
    """A pace fades slowly, because a movement is slowest just where it turns round and accelerates most."""
    return np.maximum(paces, earlier * math.exp(-step_s / _MEMORY_S))
