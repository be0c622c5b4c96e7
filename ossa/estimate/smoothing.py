"""Poses to smooth motion. The bandwidth follows the pace: narrow for a steady gauge at rest, wide for a quick step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ossa.anatomy.coordinates import LIMBS
from ossa.arrays import Bools, Floats, Ints
from ossa.estimate.kalman import filter_step, smooth_step
from ossa.estimate.limbs import LEGS, TRUNK, limb_positions
from ossa.estimate.reasons import Withheld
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
    """The filters just after one pose: a wider one for positions, and a narrower one for their derivatives.

    Each has a bandwidth for the trunk with the legs, one for the left arm and one for the right.
    """

    time_s: float
    step_s: float
    """Since the one before; infinite where the filter started afresh."""
    states: Floats
    """(2, 3, nq)"""
    covariances: Floats
    """(2, 3, 3, 3)"""
    cutoffs_hz: Floats
    """(2, 3)"""
    snapped: Bools | None = None
    """(nq,): the positions that were put straight where they were measured, as their change was no movement."""


class MotionFilter:
    def __init__(self, model: Model) -> None:
        self._limbs = limb_positions(model)
        groups = np.where(self._limbs < LEGS.start, self._limbs, TRUNK)
        self._parts = [((width, group), np.flatnonzero(groups == group)) for width in range(2) for group in range(3)]
        self._balls = [slice(at, at + 4) for name, at in model.position_index.items() if model.is_ball(name)]
        self._last: Filtered | None = None
        self._faults = np.zeros(len(LIMBS), np.uint8)

    def update(self, pose: Pose, cutoffs_hz: Floats) -> Filtered | None:
        """None for a pose that has no body."""
        if pose.q is None:
            if pose.faults[TRUNK] in (Withheld.JUMP, Withheld.FROZEN):
                self._faults = pose.faults
            return None
        # A limb that is lost, found again or jumping takes up its new pose without having moved there.
        snaps, self._faults = (pose.faults != self._faults) | (pose.faults == Withheld.JUMP), pose.faults
        last, measured = self._last, pose.q.copy()
        if last is None or pose.time_s - last.time_s > FORGOTTEN_AFTER_S:
            now = Filtered(pose.time_s, math.inf, np.zeros((2, 3, len(measured))), np.zeros((2, 3, 3, 3)), cutoffs_hz)
            now.states[:, 0], now.covariances[:] = measured, _FIRST_COVARIANCE
        else:
            step_s, snapped = pose.time_s - last.time_s, snaps[self._limbs] if snaps.any() else None
            now = Filtered(pose.time_s, step_s, last.states.copy(), last.covariances.copy(), cutoffs_hz, snapped)
            for ball in self._balls:
                measured[ball] *= math.copysign(1.0, measured[ball] @ last.states[0, 0, ball])
            if snapped is not None:
                now.states[:, 2, snapped] = 0.0
                now.states[:, 0, snapped] = measured[snapped] - step_s * now.states[:, 1, snapped]
            worth_s = min(step_s, _LONGEST_WORTH_S)
            for at, signals in self._parts:
                filter_step(now.states[at[0]], now.covariances[at], signals, measured, step_s, cutoffs_hz[at], worth_s)
        self._last = now
        return now

    def smooth(self, run: Sequence[Filtered]) -> None:
        """Correct each one's states, in place, by all those after it."""
        for now, after in zip(run[-2::-1], run[:0:-1], strict=True):
            if math.isfinite(after.step_s):
                for at, signals in self._parts:
                    signals = signals if after.snapped is None else signals[~after.snapped[signals]]
                    state, later = now.states[at[0]], after.states[at[0]]
                    smooth_step(state, now.covariances[at], signals, later, after.step_s, after.cutoffs_hz[at])


def write_state(model: Model, filtered: Filtered, state: State) -> None:
    signals = filtered.states[1].copy()
    signals[0] = filtered.states[0, 0]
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
