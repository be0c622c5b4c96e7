"""Small helpers for single vectors, where numpy's general functions cost more than the work."""

import math

import numpy as np

from ossa.arrays import Floats


def length(v: Floats) -> float:
    return math.hypot(*v.tolist())


def direction(v: Floats) -> Floats:
    """Zero stays zero."""
    return v / max(length(v), 1e-12)


def cross(a: Floats, b: Floats) -> Floats:
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array((ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx))


def angle_between(a: Floats, b: Floats) -> float:
    return math.atan2(length(cross(a, b)), a @ b)


def frame_of(up: Floats, rightish: Floats) -> Floats:
    """The rotation whose columns are forward, up and right."""
    up = direction(up)
    forward = direction(cross(up, rightish))
    return np.array((forward, up, cross(forward, up))).T


def ramp(value: float, zero_at: float, one_at: float) -> float:
    """From 0 to 1 without a corner, in either direction."""
    share = min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)
