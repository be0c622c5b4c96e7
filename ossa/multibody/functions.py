"""Functions of coordinates: they drive function-based joints, and couple one joint to another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from ossa.multibody.vectors import Vector

Piece = tuple[float, float, float, float, float]
"""Where a cubic starts, then its coefficients from the constant up. The first piece also reaches backwards."""


@dataclass(frozen=True)
class Tilt:
    """1 - cos of the angle by which a spherical joint has swung `axis`: unlike the angle, smooth in every pose."""

    joint: str
    axis: Vector


@dataclass(frozen=True)
class Curve:
    source: str | Tilt
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Function:
    """A sum of products of curves. Make one with `linear` or `spline`, and combine them with + and *."""

    terms: tuple[tuple[Curve, ...], ...]

    def __add__(self, other: "Function") -> "Function":
        return Function(self.terms + other.terms)

    def __mul__(self, other: "Function") -> "Function":
        return Function(tuple(mine + theirs for mine in self.terms for theirs in other.terms))


def linear(source: str | Tilt, gain: float = 1.0, offset: float = 0.0) -> Function:
    return Function(((Curve(source, ((0.0, offset, gain, 0.0, 0.0),)),),))


def spline(source: str | Tilt, knots: Sequence[float], values: Sequence[float]) -> Function:
    """A natural cubic spline. It runs on straight past its ends, so it is twice differentiable everywhere."""
    if len(knots) != len(values) or len(knots) < 2 or np.any(np.diff(knots) <= 0):
        raise ValueError(f"A spline of {source} needs two or more rising knots, with one value each.")
    cubic = CubicSpline(knots, values, bc_type="natural")
    before, after = ((knots[end], values[end], float(cubic(knots[end], 1)), 0.0, 0.0) for end in (0, -1))
    inside = ((start, c0, c1, c2, c3) for start, (c3, c2, c1, c0) in zip(knots, cubic.c.T.tolist(), strict=False))
    return Function(((Curve(source, (before, *inside, after)),),))
