"""Small helpers for single vectors, where numpy's general functions cost more than the work."""

import math

import numpy as np

from ossa.arrays import Floats
from ossa.multibody.vectors import Quaternion


def length(v: Floats) -> float:
    return math.hypot(*v.tolist())


def direction(v: Floats) -> Floats:
    """Zero stays zero."""
    return v / max(length(v), 1e-12)


def dot(a: Floats, b: Floats) -> float:
    return float(a @ b)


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


def quaternion_of_matrix(rotation: Floats) -> Quaternion:
    """Of the four ways to read it off, the one that divides by the most."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    ways = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    x, y, z, w = ways[max(range(4), key=lambda way: ways[way][way])]
    size = math.hypot(x, y, z, w)
    return x / size, y / size, z / size, w / size


def ramp(value: float, zero_at: float, one_at: float) -> float:
    """From 0 to 1 without a corner, in either direction."""
    share = min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)
