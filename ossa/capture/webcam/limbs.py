"""The patient's limb lengths, and the depths at which limbs of those lengths fit the picture."""

import numpy as np

from ossa.arrays import Floats
from ossa.capture.webcam.bounds import Bound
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
    facing,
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
    *((ANKLES[side], TOES[side], 0.122, 0.02, 0.08) for side in (0, 1)),
    (*SHOULDERS, 0.2, 0.04, 0.04),
    (*HIPS, 0.11, 0.04, 0.03),
]
_FROM, _TO = (np.array([limb[end] for limb in _LIMBS]) for end in (0, 1))
_HEIGHT_SHARE, _LENGTH_ERROR_M, _DEPTH_ERROR_M = np.array([limb[2:] for limb in _LIMBS]).T
_LEARNT = ~np.isin(_TO, TOES)  # The model always makes a foot too short.
_JOINTS = np.unique([_FROM, _TO])
_AT = np.eye(LANDMARK_COUNT)[:, _JOINTS]
_AT_FROM, _AT_TO = _AT[_FROM], _AT[_TO]

# Small parts keep the model's depth from the joint that carries them.
_CARRIED = EARS + INDEX_FINGERS + LITTLE_FINGERS + HEELS
_CARRIERS = SHOULDERS + WRISTS + WRISTS + ANKLES

_LENGTH_MEMORY_S = 20.0
_GUESS_ERROR_M = 0.5
_HOLD_ERROR_M = 0.003
_AHEAD_OF_HIPS = SHOULDERS + ELBOWS + WRISTS + KNEES + ANKLES + TOES
_HEAD_START_M = 0.15
_SETTLED_M = 0.002
_ITERATIONS = 8


class Limbs:
    """Landmarks are (33, 3) in sensor space; `trust` is (33,), from 0 for a guess to 1."""

    def __init__(self, height_m: float) -> None:
        self._typical_m = height_m * _HEIGHT_SHARE
        self._lengths_m = self._typical_m.copy()
        self._evidence_s = np.full(len(_LIMBS), 1e-4)

    def learn(self, points_m: Floats, trust: Floats, duration_s: float) -> None:
        """Take the proportions from the picture, and the size from the patient's height."""
        limbs_m = points_m[_TO] - points_m[_FROM]
        towards_camera = np.vecdot(unit(limbs_m), unit(points_m[_TO] + points_m[_FROM]))
        clarity = _LEARNT * np.minimum(trust[_FROM], trust[_TO]) * (1 - towards_camera**2) ** 2
        lengths_m = np.linalg.norm(limbs_m, axis=1)
        weights = clarity / _LENGTH_ERROR_M**2 + 1e-3
        lengths_m *= (weights @ self._typical_m) / max(weights @ lengths_m, 1e-9)
        self._evidence_s = np.minimum(self._evidence_s + clarity * duration_s, _LENGTH_MEMORY_S)
        self._lengths_m += (lengths_m - self._lengths_m) * clarity * duration_s / self._evidence_s

    def fit(self, points_m: Floats, trust: Floats, bounds: list[Bound], hold: Hold | None = None) -> Floats:
        """Slide each landmark along its ray, by least squares on the limbs' lengths, the model's depths and the bounds.

        A limb that lies across the view changes little in length with depth, so the model decides. One that points at
        the camera is decided by its length.
        """
        rays = unit(points_m)
        guessed_m = np.linalg.norm(points_m, axis=1)
        # What is linear in the ranges: each limb's depth, and where the body is.
        rows = (_AT_TO - _AT_FROM) / _DEPTH_ERROR_M[:, None]
        targets = rows @ guessed_m[_JOINTS]
        held, held_m, error_m = (
            (HIPS, guessed_m[HIPS], _GUESS_ERROR_M) if hold is None else (hold.landmarks, hold.ranges_m, _HOLD_ERROR_M)
        )
        rows = np.vstack([rows, _AT[held] / error_m])
        targets = np.append(targets, held_m / error_m)

        # A limb that looks short fits two depths. Knees, trunk and feet go forwards, so the search starts there.
        ranges_m = guessed_m.copy()
        forward = facing(points_m, (points_m[SHOULDERS] - points_m[HIPS]).mean(axis=0))
        ranges_m[_AHEAD_OF_HIPS] += _HEAD_START_M * rays[_AHEAD_OF_HIPS] @ forward
        ranges_m[TOES] += _HEAD_START_M * rays[TOES] @ forward
        bound_rows = np.array([bound.weights[_JOINTS] for bound in bounds]).reshape(-1, len(_JOINTS))
        limits = np.array([bound.limit for bound in bounds])
        weights = np.minimum(trust[_FROM], trust[_TO]) / _LENGTH_ERROR_M
        for _ in range(_ITERATIONS):
            limbs_m = rays[_TO] * ranges_m[_TO, None] - rays[_FROM] * ranges_m[_FROM, None]
            along = unit(limbs_m)
            slopes = _AT_TO * np.vecdot(along, rays[_TO])[:, None] - _AT_FROM * np.vecdot(along, rays[_FROM])[:, None]
            slack = limits - bound_rows @ ranges_m[_JOINTS]
            pressed = slack < 0
            jacobian = np.vstack([rows, bound_rows[pressed], weights[:, None] * slopes])
            too_short_m = self._lengths_m - np.vecdot(along, limbs_m)
            errors = np.concatenate([targets - rows @ ranges_m[_JOINTS], slack[pressed], weights * too_short_m])
            change_m = np.linalg.solve(jacobian.T @ jacobian, jacobian.T @ errors)
            ranges_m[_JOINTS] += change_m
            if np.abs(change_m).max() < _SETTLED_M:
                break
        ranges_m[_CARRIED] += (ranges_m - guessed_m)[_CARRIERS]
        fitted: Floats = rays * ranges_m[:, None]
        return fitted
