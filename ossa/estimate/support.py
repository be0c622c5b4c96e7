"""Shares the force and moment that the whole body needs among its contacts.

Each corner of a contact pushes along the four edges of its friction pyramid, so any non-negative solution pushes only,
inside friction and inside the sole. Among them, non-negative least squares finds the one that comes nearest to the
needed wrench with the least effort in the legs. Forces are in body weights here, and moments in body weight metres.
"""

import numpy as np
from scipy.optimize import nnls

from ossa.anatomy.skeleton import Skeleton
from ossa.arrays import Floats, Ints
from ossa.estimate.contact import CORNERS, SEAT, Contacts
from ossa.multibody import State
from ossa.multibody.dynamics import push
from ossa.multibody.jit import kernel
from ossa.multibody.layout import Motion
from ossa.multibody.model import GRAVITY_M_S2
from ossa.multibody.vectors import ZERO, Vector, add, add_scaled, column, cross, dot, load, scale, store, subtract

FRICTION = 0.8
_EDGES = ((FRICTION, 1.0, 0.0), (-FRICTION, 1.0, 0.0), (0.0, 1.0, FRICTION), (0.0, 1.0, -FRICTION))
_UNKNOWNS = 3 * CORNERS * len(_EDGES)

# The error to expect in what the tracked motion needs: force along X, Y and Z, then moment about the centre of mass.
_NEED_ERRORS = np.array([0.02, 0.005, 0.02, 0.012, 0.03, 0.012])
# The moment that counts as one unit of effort at the hip, knee and ankle, about the segment's X, Y and Z. The knee's
# ligaments carry all but its flexion.
_EFFORTS = np.array([(0.15, 0.1, 0.3), (0.5, 0.5, 0.3), (0.04, 0.1, 0.2)])
# The push, and the shear, that count as one unit at a corner that firmly touches.
_CORNER_PUSH, _CORNER_SHEAR = 0.6, 0.15
_LEAST_FIRMNESS = 1e-5
_PIVOT = 0.3

_EFFORT_ROW = 6
_CORNER_ROW = _EFFORT_ROW + 2 * 9
_ROWS = _CORNER_ROW + 3 * 3 * CORNERS


@kernel
def _pose_problem(
    motion: Motion,
    legs: Ints,
    corners: Floats,
    firmness: Floats,
    centre: Vector,
    weight_n: float,
    errors: Floats,
    efforts: Floats,
    cp: float,
    cs: float,
    pivot: Vector,
    standing: float,
    matrix: Floats,
    wanted: Floats,
) -> None:
    """From the joint wrenches of a body that nothing holds up."""
    pelvis = motion.bodies[0]
    force = load(pelvis["joint_force"])
    moment = add(load(pelvis["joint_moment"]), cross(subtract(column(pelvis["body_to_world"], 3), centre), force))
    for k in range(3):
        wanted[k], wanted[3 + k] = force[k] / weight_n / errors[k], moment[k] / weight_n / errors[3 + k]

    for contact in range(3):
        for corner in range(CORNERS):
            at = load(corners[contact, corner])
            corner_row = _CORNER_ROW + 3 * (contact * CORNERS + corner)
            aim = subtract(pivot, at) if contact != SEAT else (0.0, 1.0, 0.0)
            aim = (aim[0] / aim[1] * standing, 0.0, aim[2] / aim[1] * standing)
            dearness = max(firmness[contact, corner], _LEAST_FIRMNESS) ** -0.5
            for edge in range(len(_EDGES)):
                unknown, unit_force = (contact * CORNERS + corner) * len(_EDGES) + edge, _EDGES[edge]
                unit_moment = cross(subtract(at, centre), unit_force)
                for k in range(3):
                    matrix[k, unknown], matrix[3 + k, unknown] = (
                        unit_force[k] / errors[k],
                        unit_moment[k] / errors[3 + k],
                    )
                    matrix[corner_row + k, unknown] = (unit_force[k] - aim[k]) * dearness / (cp if k == 1 else cs)
                for joint in range(0 if contact == SEAT else 3):
                    moving = motion.bodies[legs[contact, joint]]
                    relief = cross(subtract(at, column(moving["body_to_world"], 3)), unit_force)
                    for k in range(3):
                        axis = scale(column(moving["body_to_world"], k), 1.0 / efforts[joint, k])
                        row = _EFFORT_ROW + 9 * contact + 3 * joint + k
                        matrix[row, unknown] = dot(relief, axis)
                        wanted[row] = dot(load(moving["joint_moment"]), axis) / weight_n


@kernel
def _apply(motion: Motion, bodies: Ints, corners: Floats, pushes_n: Floats, forces: Floats, centres: Floats) -> None:
    for contact in range(3):
        total, weighted, middle = ZERO, ZERO, ZERO
        for corner in range(CORNERS):
            at, force = load(corners[contact, corner]), ZERO
            for edge in range(len(_EDGES)):
                force = add_scaled(force, _EDGES[edge], pushes_n[contact, corner, edge])
            push(motion.bodies[bodies[contact]], force, at, ZERO)
            total, weighted = add(total, force), add_scaled(weighted, at, force[1])
            middle = add_scaled(middle, at, 1.0 / CORNERS)
        store(forces[contact], total)
        store(centres[contact], scale(weighted, 1.0 / total[1]) if total[1] > 0.0 else middle)


class SupportSolver:
    def __init__(self, skeleton: Skeleton) -> None:
        self._model = model = skeleton.model
        self._legs = np.array(
            [[model.body_index[s + suffix] for s in ("femur", "tibia", "foot")] for suffix in ("_l", "_r")]
        )
        self.bodies = np.array([*self._legs[:, 2], model.body_index["pelvis"]])
        self._matrix, self._wanted = np.zeros((_ROWS, _UNKNOWNS)), np.zeros(_ROWS)
        self.forces_n, self.centres_m = np.zeros((3, 3)), np.zeros((3, 3))
        """For each foot and the seat."""

    def carry(self, state: State, contacts: Contacts, centre_of_mass_m: Floats, errors: Floats = _NEED_ERRORS) -> float:
        """Add the supports' forces to a state that inverse dynamics has just run on.

        Returns what is left unexplained, as the metres by which the body's weight would have to move to explain it.
        """
        weight_n = self._model.mass_kg * GRAVITY_M_S2
        x, y, z = centre_of_mass_m
        corners_m = contacts.corners_m
        _pose_problem(
            state.motion,
            self._legs,
            corners_m,
            contacts.firmness,
            (x, y, z),
            weight_n,
            errors,
            _EFFORTS,
            _CORNER_PUSH,
            _CORNER_SHEAR,
            (x, y + _PIVOT, z),
            1.0 - contacts.touching[SEAT],
            self._matrix,
            self._wanted,
        )
        pushes = np.zeros(_UNKNOWNS)
        usable = np.flatnonzero(np.repeat(contacts.firmness > _LEAST_FIRMNESS, len(_EDGES)))
        if len(usable):
            pushes[usable] = nnls(self._matrix[:, usable], self._wanted, maxiter=30 * _UNKNOWNS)[0]
        pushes_n = (pushes * weight_n).reshape(3, CORNERS, len(_EDGES))
        _apply(state.motion, self.bodies, corners_m, pushes_n, self.forces_n, self.centres_m)

        left = (self._matrix[:6] @ pushes - self._wanted[:6]) * errors
        height_m = y - corners_m[:SEAT, :, 1].min()
        return float(np.hypot(left[5] - left[0] * height_m, left[3] + left[2] * height_m))
