"""Poses to smooth motion. The bandwidth follows the pace: narrow for a steady gauge at rest, wide for a quick step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ossa.arrays import Floats, Ints
from ossa.estimate.kalman import filter_step, smooth_step
from ossa.estimate.limbs import arm_names
from ossa.estimate.screening import FORGOTTEN_AFTER_S
from ossa.estimate.tracker import Pose
from ossa.multibody import Model, State
from ossa.multibody.jit import kernel
from ossa.multibody.vectors import add_scaled, conjugate, load_quaternion, quaternion_product, scale, store

# What is assumed of speed and acceleration before any has been seen, against a measurement's unit variance.
_FIRST_COVARIANCE = np.diag([30.0, 3e5, 3e6])
_LONGEST_WORTH_S = 0.07


@dataclass(frozen=True, slots=True)
class Filtered:
    """The filter just after one pose. The groups are the trunk with the legs, the left arm and the right arm."""

    time_s: float
    step_s: float
    """Since the one before; infinite where the filter started afresh."""
    signals: Floats
    """(3, nq): positions and their two derivatives."""
    covariances: Floats
    cutoffs_hz: Floats


class MotionFilter:
    def __init__(self, model: Model) -> None:
        groups = np.zeros(model.nq, np.int64)
        for group, suffix in ((1, "_l"), (2, "_r")):
            for name in arm_names(model, suffix):
                groups[model.position_index[name] :][: 4 if model.is_ball(name) else 1] = group
        self._groups = [np.flatnonzero(groups == group) for group in range(3)]
        self._balls = [slice(at, at + 4) for name, at in model.position_index.items() if model.is_ball(name)]
        self._last: Filtered | None = None

    def update(self, pose: Pose, cutoffs_hz: Floats) -> Filtered | None:
        """None for a pose that has no body."""
        if pose.q is None:
            return None
        last, measured = self._last, pose.q.copy()
        if last is None or pose.time_s - last.time_s > FORGOTTEN_AFTER_S:
            now = Filtered(pose.time_s, math.inf, np.zeros((3, len(measured))), np.zeros((3, 3, 3)), cutoffs_hz)
            now.signals[0], now.covariances[:] = measured, _FIRST_COVARIANCE
        else:
            now = Filtered(
                pose.time_s, pose.time_s - last.time_s, last.signals.copy(), last.covariances.copy(), cutoffs_hz
            )
            for ball in self._balls:
                measured[ball] *= math.copysign(1.0, measured[ball] @ last.signals[0, ball])
            worth_s = min(now.step_s, _LONGEST_WORTH_S)
            for signals, covariance, cutoff_hz in zip(self._groups, now.covariances, cutoffs_hz, strict=True):
                filter_step(now.signals, covariance, signals, measured, now.step_s, cutoff_hz, worth_s)
        self._last = now
        return now

    def smooth(self, run: Sequence[Filtered]) -> list[Floats]:
        """Each one's signals, corrected by all those after it."""
        smoothed = [filtered.signals.copy() for filtered in run]
        for index in range(len(run) - 2, -1, -1):
            after = run[index + 1]
            if math.isfinite(after.step_s):
                for signals, covariance, hz in zip(self._groups, run[index].covariances, after.cutoffs_hz, strict=True):
                    smooth_step(smoothed[index], covariance, signals, smoothed[index + 1], after.step_s, hz)
        return smoothed


def write_state(model: Model, signals: Floats, state: State) -> None:
    _to_state(signals, model.speed_positions, state.q, state.v, state.a)


@kernel
def _to_state(signals: Floats, speed_positions: Ints, q: Floats, v: Floats, a: Floats) -> None:
    """A ball's four numbers were filtered separately, so their length is not quite one, and changes."""
    speed = 0
    while speed < len(v):
        at = speed_positions[speed]
        if at >= 0:
            q[at], v[speed], a[speed] = signals[0, at], signals[1, at], signals[2, at]
            speed += 1
            continue
        at = -1 - at
        turned = conjugate(load_quaternion(signals[0], at))
        size = quaternion_product(turned, load_quaternion(signals[0], at))[3]
        rate = quaternion_product(turned, load_quaternion(signals[1], at))
        second = quaternion_product(turned, load_quaternion(signals[2], at))
        spin = scale((rate[0], rate[1], rate[2]), 2.0 / size)
        store(v, spin, speed)
        store(a, add_scaled(scale((second[0], second[1], second[2]), 2.0 / size), spin, -2.0 * rate[3] / size), speed)
        for k in range(4):
            q[at + k] = signals[0, at + k] / math.sqrt(size)
        speed += 3
