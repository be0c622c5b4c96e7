"""The patient's limb lengths, and the depths at which limbs of those lengths fit the picture."""

import numpy as np

from ossa.arrays import Floats
from ossa.capture.webcam.footing import Hold
from ossa.capture.webcam.sighting import (
    ANKLES,
    EARS,
    ELBOWS,
    HEELS,
    HIPS,
    INDEX_FINGERS,
    KNEES,
    LANDMARK_COUNT,
    LITTLE_FINGERS,
    SHOULDERS,
    TOES,
    WRISTS,
    unit,
)

# From, to, typical length as a share of height (Winter; the arms and widths after de Leva), how far the length strays
# as the landmarks slide over the body, and how far the model's depth along it errs. The last two are in metres.
_LIMBS = [
    *((SHOULDERS[side], HIPS[side], 0.288, 0.04, 0.08) for side in (0, 1)),
    *((HIPS[side], KNEES[side], 0.245, 0.02, 0.06) for side in (0, 1)),
    *((KNEES[side], ANKLES[side], 0.246, 0.02, 0.06) for side in (0, 1)),
    *((SHOULDERS[side], ELBOWS[side], 0.162, 0.03, 0.06) for side in (0, 1)),
    *((ELBOWS[side], WRISTS[side], 0.154, 0.03, 0.06) for side in (0, 1)),
    (*SHOULDERS, 0.2, 0.04, 0.04),
    (*HIPS, 0.11, 0.04, 0.03),
]
_FROM, _TO = (np.array([limb[end] for limb in _LIMBS]) for end in (0, 1))
_HEIGHT_SHARE, _LENGTH_ERROR_M, _DEPTH_ERROR_M = np.array([limb[2:] for limb in _LIMBS]).T
_JOINTS = np.unique([_FROM, _TO])
_AT_FROM, _AT_TO = (np.eye(LANDMARK_COUNT)[ends][:, _JOINTS] for ends in (_FROM, _TO))

# Small parts keep the model's depth from the joint that carries them.
_CARRIED = EARS + INDEX_FINGERS + LITTLE_FINGERS + HEELS + TOES
_CARRIERS = SHOULDERS + WRISTS + WRISTS + ANKLES + ANKLES

_LENGTH_MEMORY_S = 20.0
_DISTANCE_ERROR_M = 0.5
_ITERATIONS = 4


class Limbs:
    """Landmarks are (33, 3) in sensor space; `trust` is (33,), from 0 for a guess to 1."""

    def __init__(self, height_m: float) -> None:
        self._typical_m = height_m * _HEIGHT_SHARE
        self._lengths_m = self._typical_m.copy()
        self._evidence_s = np.full(len(_LIMBS), 0.002)

    def to_scale(self, points_m: Floats, trust: Floats) -> Floats:
        """The same picture, of a person of the patient's height."""
        lengths_m, clarity = _measure(points_m, trust)
        weights = clarity / _LENGTH_ERROR_M**2 + 1e-3
        scaled: Floats = points_m * (weights @ self._typical_m) / max(weights @ lengths_m, 1e-9)
        return scaled

    def learn(self, points_m: Floats, trust: Floats, step_s: float) -> None:
        lengths_m, clarity = _measure(points_m, trust)
        self._evidence_s = np.minimum(self._evidence_s + clarity * step_s, _LENGTH_MEMORY_S)
        self._lengths_m += (lengths_m - self._lengths_m) * clarity * step_s / self._evidence_s

    def fit(self, points_m: Floats, trust: Floats, hold: Hold | None) -> Floats:
        """Slide each landmark along its ray, by least squares on the limbs' lengths, the model's depths and the hold.

        A limb that lies across the view changes little in length with depth, so the model decides. One that points at
        the camera is decided by its length.
        """
        rays = unit(points_m)
        guessed_m = np.linalg.norm(points_m, axis=1)
        # What is linear in the ranges: each limb's depth, the whole body's distance, and the hold.
        rows = np.vstack(
            [(_AT_TO - _AT_FROM) / _DEPTH_ERROR_M[:, None], np.full(len(_JOINTS), 1 / len(_JOINTS) / _DISTANCE_ERROR_M)]
        )
        targets = rows @ guessed_m[_JOINTS]
        if hold is not None:
            rows = np.vstack([rows, hold.shares[_JOINTS] / hold.error_m])
            targets = np.append(targets, hold.range_m / hold.error_m)

        weights = np.minimum(trust[_FROM], trust[_TO]) / _LENGTH_ERROR_M
        ranges_m = guessed_m.copy()
        for _ in range(_ITERATIONS):
            limbs_m = rays[_TO] * ranges_m[_TO, None] - rays[_FROM] * ranges_m[_FROM, None]
            along = unit(limbs_m)
            slopes = _AT_TO * np.vecdot(along, rays[_TO])[:, None] - _AT_FROM * np.vecdot(along, rays[_FROM])[:, None]
            jacobian = np.vstack([rows, weights[:, None] * slopes])
            errors = np.append(
                targets - rows @ ranges_m[_JOINTS], weights * (self._lengths_m - np.vecdot(along, limbs_m))
            )
            ranges_m[_JOINTS] += np.linalg.solve(jacobian.T @ jacobian, jacobian.T @ errors)
        ranges_m[_CARRIED] += (ranges_m - guessed_m)[_CARRIERS]
        fitted: Floats = rays * ranges_m[:, None]
        return fitted


def _measure(points_m: Floats, trust: Floats) -> tuple[Floats, Floats]:
    """Each limb's length, and how clearly the picture shows it: best when it lies across the view."""
    limbs_m = points_m[_TO] - points_m[_FROM]
    towards_camera = np.vecdot(unit(limbs_m), unit(points_m[_TO] + points_m[_FROM]))
    return np.linalg.norm(limbs_m, axis=1), np.minimum(trust[_FROM], trust[_TO]) * (1 - towards_camera**2) ** 4
