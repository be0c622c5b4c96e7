"""Finds a sensor that has stuck, and repeats one frame."""

import math

import numpy as np

from ossa.arrays import Floats

_FROZEN_AFTER_S = 0.11
_LEAST_NOISE_M = 5e-5
_NOISY_SHARE, _MEMORY_FRAMES = 0.2, 15


class Freezing:
    """No real sensor holds every point exactly still. Made-up data may, so the points must have trembled first."""

    def __init__(self, points: int) -> None:
        self._points_m, self._moved_m, self._bent_m = np.full((3, points, 3), np.nan)
        self._trembling, self._changed_s = 0.0, -math.inf

    def is_frozen(self, time_s: float, points_m: Floats) -> bool:
        if not np.array_equal(points_m, self._points_m, equal_nan=True):
            moved_m = points_m - self._points_m
            bent_m = moved_m - self._moved_m
            # Noise bends a path one way and then the other; a movement goes on bending it the same way.
            trembles = (bent_m * self._bent_m).sum(axis=1) < -(_LEAST_NOISE_M**2)
            share = trembles.mean() if (moved_m != 0).any(axis=1).all() else 0.0
            self._trembling += (share - self._trembling) / _MEMORY_FRAMES
            self._points_m, self._moved_m, self._bent_m, self._changed_s = points_m, moved_m, bent_m, time_s
        return self._trembling > _NOISY_SHARE and time_s - self._changed_s > _FROZEN_AFTER_S
