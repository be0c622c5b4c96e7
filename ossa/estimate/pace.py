"""How fast the person moves and how roughly they are tracked: together these set the filter's bandwidth.

Both come in threes: for the trunk with the legs, and for each arm.
"""

import math
from collections import deque

import numpy as np

from ossa.arrays import Floats
from ossa.multibody import Model, State, centre_of_mass

_SHORTEST_STEP_S, _SPAN_S = 0.02, 0.17
_PACE_MEMORY_S, _ROUGHNESS_MEMORY_S = 0.6, 1.5
# Noise of this size, in the centre of mass and in each wrist, costs no bandwidth.
_HARMLESS_M = np.array([0.0015, 0.006, 0.006])
_MOST_ROUGHNESS = 2.5
_SUDDEN_SHARE = 0.2  # of one frame's noise counts at once, before the glitch can become a spike


class Pace:
    def __init__(self, model: Model, rough: bool) -> None:
        """A `rough` source's points are smooth but wrong, so its noise is taken to be the worst."""
        self._model = model
        self._calm = np.array((np.zeros(3), rough * (10 * _MOST_ROUGHNESS * _HARMLESS_M) ** 2))
        names = ("hand_l", "hand_r", "foot_l", "foot_r", "humerus_l", "humerus_r")
        self._bodies = [model.body_index[name] for name in names]
        self._last: tuple[float, Floats] | None = None
        self._velocities: deque[tuple[float, Floats]] = deque()
        self._stir = self._calm

    def update(self, time_s: float, state: State) -> Floats:
        """(2, 3): the speeds in metres a second, and the variances of the noise."""
        if self._last is not None and time_s - self._last[0] < _SHORTEST_STEP_S:
            return self._stir
        joints = state.body_to_world[self._bodies, :3, 3]
        places = np.vstack(
            (centre_of_mass(self._model, state), joints[:2] - joints[4:], joints[2:4], joints[5] - joints[4])
        )
        last, self._last, self._stir = self._last, (time_s, places), self._calm.copy()
        if last is None:
            return self._stir
        step_s = time_s - last[0]
        self._velocities.append((time_s - step_s / 2, (places - last[1]) / step_s))
        while len(self._velocities) > 1 and time_s - self._velocities[0][0] > _SPAN_S + step_s / 2:
            self._velocities.popleft()

        if len(self._velocities) >= 2:
            # The most typical of the last few: a tracker's sudden steps are not movement. Unlike a median
            # along each axis, it is the same however the sensor is turned.
            recent = np.array([velocity for _, velocity in self._velocities])
            oddness = np.sqrt(((recent[:, None] - recent) ** 2).sum(axis=3)).sum(axis=1)
            typical = recent[oddness.round(9).argmin(axis=0), np.arange(len(places))]
            centre, left_hand, right_hand, *feet, _ = np.sqrt((typical**2).sum(axis=1))
            self._stir[0] = max(centre, max(feet) / 2), left_hand / 2, right_hand / 2
        if len(self._velocities) >= 3:
            # A third difference holds next to nothing of a body's movement, and 20 times white noise's variance.
            *_, (first_s, first), (second_s, second), (third_s, third) = self._velocities
            surprise = third - second - (second - first) * (third_s - second_s) / (second_s - first_s)
            centre, left_hand, right_hand, _, _, shoulders = (surprise**2).sum(axis=1)
            # A chest that jerks round leaves the centre of mass where it was, and has a lever a third as long.
            noise = np.array((max(centre, shoulders / 3**2), left_hand, right_hand))
            self._stir[1] += noise * min(step_s, second_s - first_s) ** 2 / 20
        return self._stir


def remembered(stir: Floats, earlier: Floats, step_s: float) -> Floats:
    """A pace fades slowly, because a movement is slowest just where it turns round and accelerates most."""
    pace = np.maximum(stir[0], earlier[0] * math.exp(-step_s / _PACE_MEMORY_S))
    noise = stir[1] + (earlier[1] - stir[1]) * math.exp(-min(step_s, 0.1) / _ROUGHNESS_MEMORY_S)
    return np.array((pace, np.maximum(noise, _SUDDEN_SHARE * stir[1])))


def roughness(stir: Floats) -> Floats:
    """1 for tracking that is smooth enough, and more by the ratio of its noise."""
    rough: Floats = np.minimum(np.maximum(np.sqrt(stir[1]) / _HARMLESS_M, 1.0), _MOST_ROUGHNESS)
    return rough


def cutoffs_hz(stir: Floats, resting_hz: float, hz_per_m_s: float, widest_hz: float) -> Floats:
    """(2, 3): for the pose, and for its speeds and accelerations, which noise harms far more."""
    for_pose = np.minimum(resting_hz + hz_per_m_s * stir[0], widest_hz)
    return np.array((for_pose, for_pose / roughness(stir)))
