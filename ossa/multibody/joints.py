"""The kinds of joint. Each is a short chain of steps: slides, turns and balls.

Wherever a joint takes a `Drive`, a name makes a coordinate, and a `Function` couples the joint to other coordinates.
Joints that name the same coordinate share it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ossa.multibody.functions import Function
from ossa.multibody.vectors import Vector, X, Y, Z

Drive = str | Function


@dataclass(frozen=True)
class Slide:
    drive: Drive
    axis: Vector


@dataclass(frozen=True)
class Turn:
    drive: Drive
    axis: Vector


@dataclass(frozen=True)
class Ball:
    """Four positions (a quaternion: x, y, z, w) and three speeds (angular velocity in the child's axes)."""

    name: str


Joint = tuple[Slide | Turn | Ball, ...]
"""Each step's axis is in the frame that the steps before it leave."""


def fixed() -> Joint:
    return ()


def revolute(angle: Drive, axis: Vector) -> Joint:
    return (Turn(angle, axis),)


def translational(distance: Drive, axis: Vector) -> Joint:
    return (Slide(distance, axis),)


def cylindrical(distance: Drive, angle: Drive, axis: Vector) -> Joint:
    return Slide(distance, axis), Turn(angle, axis)


def universal(first: Drive, second: Drive, first_axis: Vector = X, second_axis: Vector = Y) -> Joint:
    return Turn(first, first_axis), Turn(second, second_axis)


def planar(x: Drive, y: Drive, angle: Drive) -> Joint:
    """Slides in the joint frame's xy plane, and turns about its z."""
    return Slide(x, X), Slide(y, Y), Turn(angle, Z)


def spherical(name: str) -> Joint:
    return (Ball(name),)


def free(name: str) -> Joint:
    """Slides `<name>_x`, `_y` and `_z` along the parent's axes, then the ball `<name>`."""
    return Slide(f"{name}_x", X), Slide(f"{name}_y", Y), Slide(f"{name}_z", Z), Ball(name)


def function_based(
    rotations: Sequence[tuple[Drive, Vector]] = (), translations: Sequence[tuple[Drive, Vector]] = ()
) -> Joint:
    """Up to three translations along the parent's axes, and up to three successive rotations."""
    if len(rotations) > 3 or len(translations) > 3:
        raise ValueError("A function-based joint has at most three rotations and three translations.")
    return *(Slide(*translation) for translation in translations), *(Turn(*rotation) for rotation in rotations)
